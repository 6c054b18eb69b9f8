"""Turn a list's pages without skipping a chat.

A chat that leaves a list pulls the later ones up, past an offset that has already been read. So each page is asked
to begin a few rows early, and is trusted only if it has one of them.
"""

from typing_extensions import TypedDict

from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.http.listing import ListPlace, after_list, list_start
from ctxport.core.manifest import AdapterManifest, Paging
from ctxport.core.model import Summary
from ctxport.core.runtime.boundary import parse_json, to_json
from ctxport.history.chats import Chats

MOST_RESTARTS = 8
_OVERLAP = 4


class Bookmark(TypedDict):
    """Where to go on. It is JSON data, and may be kept for later."""

    place: ListPlace
    overlap: list[str]
    """The rows that the page is to begin with."""
    size: int
    """Of the page before."""
    restarts: int


class BookmarkedPage(TypedDict):
    rows: list[Summary]
    """A row comes again if its list had to be begun again, or has grown and is paged by number."""
    next: Bookmark | None
    ends_list: bool


def bookmark_at(place: ListPlace) -> Bookmark:
    return {"place": place, "overlap": [], "size": 0, "restarts": 0}


def row_key(row: Summary) -> str:
    """A chat that has changed has moved, and so says nothing of the rows around it."""
    return f"{row['id']} {row['updated']}"


def _paging(site: AdapterManifest, place: ListPlace) -> Paging:
    """Of a list that has more than one page."""
    return site["lists"][place["list"]]["endpoint"]["paging"]


def may_skip(site: AdapterManifest, place: ListPlace) -> bool:
    """Whether a change can hide a chat between pages. It cannot if they overlap, or each starts from the last row."""
    paging = _paging(site, place)
    return paging.get("counts") != "items" and "cursor_params" not in paging


def restless(site: AdapterManifest) -> CtxPortError:
    return CtxPortError("server_error", site["name"], "its list keeps changing", "", "list")


async def next_page(chats: Chats, bookmark: Bookmark | None, job: Job) -> BookmarkedPage:
    """One request's worth of the site's lists, which follow each other. Begin with None."""
    mark = bookmark or bookmark_at(list_start(0))
    place = mark["place"]
    page = await chats.list_page(to_json(place), job)
    rows = page["rows"]
    keys = [row_key(row) for row in rows]
    met = [index for index, key in enumerate(keys) if key in mark["overlap"]]
    if mark["overlap"] and not met:
        return _begin_again(chats.manifest, mark)
    fresh = [row for row in rows[met[0] if met else 0 :] if row_key(row) not in mark["overlap"]]
    following: ListPlace | None = parse_json(page["cursor"]) if page["cursor"] else None
    if following is None or following["cursor"] is None:
        return {"rows": fresh, "next": bookmark_at(following) if following else None, "ends_list": True}
    if _paging(chats.manifest, place).get("counts") != "items":
        return {"rows": fresh, "next": bookmark_at(following), "ends_list": False}
    if not fresh and len(rows) < mark["size"]:
        return {"rows": [], "next": bookmark_after(chats.manifest, following), "ends_list": True}
    restarts = mark["restarts"] + (0 if fresh else 1)
    if restarts > MOST_RESTARTS:
        raise CtxPortError("changed", chats.manifest["name"], "its list repeats a page", "", "list")
    overlap = keys[len(keys) - min(_OVERLAP, len(keys) // 2) :]
    following["cursor"] = str(int(following["cursor"]) - len(overlap))
    following["last_id"] = ""  # a page that comes again is counted above
    return {
        "rows": fresh,
        "next": {"place": following, "overlap": overlap, "size": len(rows), "restarts": restarts},
        "ends_list": False,
    }


def bookmark_after(site: AdapterManifest, place: ListPlace) -> Bookmark | None:
    following = after_list(place)
    return bookmark_at(following) if following["list"] < len(site["lists"]) else None


def _begin_again(site: AdapterManifest, mark: Bookmark) -> BookmarkedPage:
    if mark["restarts"] >= MOST_RESTARTS:
        raise restless(site)
    top = bookmark_at(list_start(mark["place"]["list"], mark["place"]["parents"]))
    top["restarts"] = mark["restarts"] + 1
    return {"rows": [], "next": top, "ends_list": False}
