"""Every chat of an account, although its lists change while they are read.

- `pages.py` closes the gaps between a list's pages. Pages that go by number cannot overlap, and a site's own cursor
  may be no more than an offset. Such a list is read again, until no chat of the reading before has left it.
- A chat that is edited moves to the top, so the top is read again, until a page has no news.
- A chat can move from a list that is still to be read into one that has been. So the short lists, such as the
  archive and the projects, are read both before and after the long one.
"""

from collections.abc import Callable

from typing_extensions import TypedDict

from ctxport.core.errors import CtxPortError, Failure, as_failure, stops_the_rest
from ctxport.core.host import Job
from ctxport.core.http.listing import list_start
from ctxport.core.model import Summary
from ctxport.history.chats import Chats
from ctxport.history.pages import (
    MOST_RESTARTS,
    Bookmark,
    BookmarkedPage,
    bookmark_after,
    bookmark_at,
    may_skip,
    next_page,
    restless,
    row_key,
)


class Listing(TypedDict):
    chats: list[Summary]
    """Each once, the latest first."""
    failure: Failure | None
    """Why there may be more."""


async def list_chats(chats: Chats, job: Job, on_count: Callable[[int], None] | None = None) -> Listing:
    """Raises if it fails before it has found any chat."""
    lister = _Lister(chats, job, on_count)
    try:
        await lister.read_all()
    except CtxPortError as error:
        lister.error = error
    if lister.error and not lister.found:
        raise lister.error
    return {
        "chats": sorted(lister.found.values(), key=lambda chat: chat["updated"], reverse=True),
        "failure": as_failure(lister.error) if lister.error else None,
    }


class _Lister:
    def __init__(self, chats: Chats, job: Job, on_count: Callable[[int], None] | None) -> None:
        self.found: dict[str, Summary] = {}
        self.error: CtxPortError | None = None
        self._chats = chats
        self._site = chats.manifest
        self._job = job
        self._on_count = on_count
        self._long: tuple[Bookmark, BookmarkedPage] | None = None
        """Where the long list starts, and its first page."""

    async def read_all(self) -> None:
        if not self._site.get("lists"):
            return
        await self._read_short_lists(True)
        self.error = None  # whatever failed is asked for again
        if self._long:
            try:
                await self._read_list(self._long[0], self._long[1])
            except CtxPortError as error:
                self._survive(error)
        await self._read_short_lists(False)

    async def _read_short_lists(self, finds_long: bool) -> None:
        """The first that goes on past one page is taken to be the long one, and put off."""
        start: Bookmark | None = bookmark_at(list_start(0))
        while start:
            place = start["place"]
            following = bookmark_after(self._site, place)
            try:
                if not (self._long and self._long[0]["place"]["list"] == place["list"]):
                    first = await self._page(start)
                    is_plain = "for_each" not in self._site["lists"][place["list"]]
                    if finds_long and is_plain and not (self._long or first["ends_list"]):
                        self._long = (start, first)
                    else:
                        following = await self._read_list(start, first)
            except CtxPortError as error:
                self._survive(error)
            start = following

    def _survive(self, error: CtxPortError) -> None:
        """One list that is broken must not hide the others."""
        if stops_the_rest(error.kind) or error.kind in ("offline", "timeout", "tab_gone"):
            raise error
        self.error = self.error or error

    async def _read_list(self, start: Bookmark, first: BookmarkedPage) -> Bookmark | None:
        """Gives the start of the next list."""
        if first["ends_list"]:
            return first["next"]
        rows, following = await self._read_on(first, None)
        if not may_skip(self._site, start["place"]):
            await self._read_on(await self._page(start), {row_key(row) for row in rows})
            return following
        for _ in range(MOST_RESTARTS):
            again, following = await self._read_on(await self._page(start), None)
            if not {row["id"] for row in rows} - {row["id"] for row in again}:
                return following
            rows = again
        raise restless(self._site)

    async def _read_on(self, page: BookmarkedPage, known: set[str] | None) -> tuple[list[Summary], Bookmark | None]:
        """To the list's end, or to a page whose rows are all `known`."""
        rows = list(page["rows"])
        while not page["ends_list"]:
            if known and page["rows"] and all(row_key(row) in known for row in page["rows"]):
                break
            page = await self._page(page["next"])
            rows.extend(page["rows"])
        return rows, page["next"]

    async def _page(self, bookmark: Bookmark | None) -> BookmarkedPage:
        page = await next_page(self._chats, bookmark, self._job)
        for row in page["rows"]:
            if row["id"] not in self.found or row["updated"] >= self.found[row["id"]]["updated"]:
                self.found[row["id"]] = row
        if self._on_count:
            self._on_count(len(self.found))
        return page
