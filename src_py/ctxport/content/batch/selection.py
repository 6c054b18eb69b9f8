"""Which chats are ticked, and where each stands in the sidebar, whether or not its row is still drawn."""

from typing_extensions import TypedDict

from ctxport.browser.dom import Element
from ctxport.browser.window import new, win
from ctxport.content.controls.sidebar import Sidebar
from ctxport.content.scrolling import scroller_of
from ctxport.protocol.worker import Chat

_ROWS_PER_TASK = 200
_MOST_SCREENS_DRAWN = 3  # by a sidebar that draws only the rows near its view


async def _next_frame() -> None:
    await new(win.Promise, lambda resolve: win.requestAnimationFrame(lambda: win.setTimeout(resolve)))


class Row(TypedDict):
    """A chat can have two, as when it is both pinned and recent."""

    id: str
    height: float


def _nearest(rows: list[Row], height: float) -> float:
    return min([row["height"] for row in rows], key=lambda other: abs(other - height)) if rows else height


def _drawn_until(rows: list[Row], top: float, gap: float) -> float:
    """How far down from `top` the rows go on without a gap. Pinned rows stay drawn, however far off the others are."""
    for height in sorted([row["height"] for row in rows]):
        if top < height <= top + gap:
            top = height
    return top


class Selection:
    def __init__(self, sidebar: Sidebar) -> None:
        self._sidebar = sidebar
        self._seen: dict[str, Chat] = {}
        self._heights: dict[str, float] = {}
        """Of the row by which each chat was ticked."""
        self._scroller: Element | None = None
        self._everything: int | None = None
        self.ticked: set[str] = set()

    def _measure(self, link: Element) -> Row:
        chat = self._sidebar.chat_of(link)
        self._seen[chat["id"]] = chat
        if not (self._scroller and self._scroller.contains(link)):
            self._scroller = scroller_of(link)
        scrolled = self._scroller.scrollTop if self._scroller else 0
        return {"id": chat["id"], "height": link.getBoundingClientRect().top + scrolled}

    def place(self, link: Element) -> Row:
        """Remember the row that the user has chosen."""
        row = self._measure(link)
        self._heights[row["id"]] = row["height"]
        return row

    def follow(self, links: list[Element]) -> None:
        """See where the ticked chats among these are by now."""
        rows: dict[str, list[Row]] = {}
        for link in links:
            key = self._sidebar.id_of(link)
            if key in self.ticked:
                rows.setdefault(key, []).append(self._measure(link))
        for key, own in rows.items():
            self._heights[key] = _nearest(own, self._heights.get(key, 0))

    def add(self, chat: Chat) -> None:
        self._seen.setdefault(chat["id"], chat)
        self.ticked.add(chat["id"])

    def has_all(self) -> bool:
        return self._everything is not None and len(self.ticked) >= self._everything

    def chats(self) -> list[Chat]:
        """The ticked chats in the sidebar's order."""
        self.follow(self._sidebar.links())
        ticked = [chat for chat in self._seen.values() if chat["id"] in self.ticked]
        return sorted(ticked, key=lambda chat: self._heights.get(chat["id"], 0))

    async def tick_all(self) -> None:
        self._tick(await self._survey(0, float("inf")))
        self._everything = len(self.ticked)

    async def tick_between(self, first: Row, last: Row, ticked: bool) -> None:
        rows = await self._survey(*sorted([first["height"], last["height"]]))
        top, bottom = sorted(  # either end may have moved since it was clicked
            [_nearest([row for row in rows if row["id"] == end["id"]], end["height"]) for end in (first, last)]
        )
        between = [row for row in rows if top <= row["height"] <= bottom]
        if ticked:
            self._tick(between)
        else:
            self.ticked -= {row["id"] for row in between}

    def _tick(self, rows: list[Row]) -> None:
        for row in sorted(rows, key=lambda row: -row["height"]):
            self._heights[row["id"]] = row["height"]
            self.ticked.add(row["id"])

    async def _survey(self, top: float, bottom: float) -> list[Row]:
        """At least the rows between two heights. A sidebar that draws only what is in view is scrolled through."""
        rows = await self._drawn()
        scroller = self._scroller
        if scroller is None or not rows:
            return rows
        edge = scroller.getBoundingClientRect().top
        top = max(top, edge)
        bottom = min(bottom, edge + scroller.scrollHeight)
        slack = scroller.clientHeight
        resting = scroller.scrollTop
        in_view = edge + resting <= top and bottom <= edge + resting + slack
        draws_all = (
            bottom - top > _MOST_SCREENS_DRAWN * slack and bottom <= _drawn_until(rows, top, slack / 2) + slack / 2
        )
        if in_view or draws_all:
            return rows
        while top < bottom and scroller.isConnected:
            scroller.scrollTo({"top": top - edge, "behavior": "instant"})
            await _next_frame()
            await _next_frame()
            drawn = await self._drawn()
            rows += drawn
            top = max(top + slack * 0.8, _drawn_until(drawn, top, slack / 2))
        scroller.scrollTo({"top": resting, "behavior": "instant"})
        return rows

    async def _drawn(self) -> list[Row]:
        await win.scheduler["yield"]()  # finding the links of a long list is a task's worth of work
        rows = []
        for index, link in enumerate(self._sidebar.links()):
            if index % _ROWS_PER_TASK == 0:
                await win.scheduler["yield"]()
            if self._sidebar.is_row(link):
                rows.append(self._measure(link))
        return rows
