"""Find an account's chats: by the site's own search, or by their titles where it has none that works."""

from collections.abc import Awaitable
from typing import Literal, Protocol

from typing_extensions import TypedDict

from ctxport.core.errors import CtxPortError, Failure, as_failure
from ctxport.core.host import Job
from ctxport.core.http.listing import ListPage
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Summary
from ctxport.core.runtime.boundary import folded
from ctxport.history.chats import Chats
from ctxport.history.pages import next_page

SearchKind = Literal["full_text", "titles", "none"]

_ENOUGH = 25
_SEARCH_IS_BROKEN = ("changed", "not_found", "forbidden", "server_error")


class SearchableChats(Chats, Protocol):
    def search_page(self, query: str, cursor: str | None, job: Job) -> Awaitable[ListPage]: ...


class Finding(TypedDict):
    site: str
    search: SearchKind
    rows: list[Summary]
    checked: int
    """How many conversations the site gave, matching or not."""
    complete: bool
    failure: Failure | None
    """Why it stopped. The rows found until then are kept."""
    own_search_failure: Failure | None
    """Why titles were searched instead."""


def search_kind(site: AdapterManifest) -> SearchKind:
    return "full_text" if "search" in site else "titles" if site.get("lists") else "none"


async def search_chats(chats: SearchableChats, query: str, job: Job) -> Finding:
    """Never raises. It goes on until it has enough matches, or the job is cancelled."""
    finding: Finding = {
        "site": chats.manifest["id"],
        "search": search_kind(chats.manifest),
        "rows": [],
        "checked": 0,
        "complete": False,
        "failure": None,
        "own_search_failure": None,
    }
    try:
        if finding["search"] == "full_text":
            await _ask_the_site(chats, query, job, finding)
        if finding["search"] == "titles":
            await _look_through_titles(chats, query, job, finding)
    except Exception as error:
        finding["failure"] = as_failure(error)
    return finding


def _wants_more(finding: Finding) -> bool:
    return not finding["complete"] and len(finding["rows"]) < _ENOUGH


def _take(rows: list[Summary], words: list[str], seen: set[str], finding: Finding) -> None:
    for row in rows:
        if row["id"] not in seen and all(word in folded(row["title"]) for word in words):
            finding["rows"].append(row)
        seen.add(row["id"])
    finding["checked"] = len(seen)


async def _ask_the_site(chats: SearchableChats, query: str, job: Job, finding: Finding) -> None:
    seen: set[str] = set()
    cursor = None
    try:
        while _wants_more(finding):
            page = await chats.search_page(query, cursor, job)
            _take(page["rows"], [], seen, finding)
            cursor = page["cursor"]
            finding["complete"] = cursor is None
    except CtxPortError as error:
        if finding["rows"] or error.kind not in _SEARCH_IS_BROKEN or not chats.manifest.get("lists"):
            raise
        finding["search"] = "titles"
        finding["own_search_failure"] = as_failure(error)


async def _look_through_titles(chats: Chats, query: str, job: Job, finding: Finding) -> None:
    words = folded(query).replace('"', " ").split()
    seen: set[str] = set()
    bookmark = None
    while _wants_more(finding):
        page = await next_page(chats, bookmark, job)
        _take(page["rows"], words, seen, finding)
        bookmark = page["next"]
        finding["complete"] = bookmark is None
