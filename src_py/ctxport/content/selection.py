"""Which chats are ticked, and where each stands in the sidebar, whether or not its row is still drawn."""

from typing import Any

from ctxport.browser.window import new, win
from ctxport.content.sidebar import Chat, Sidebar

_ROWS_PER_TASK = 200


def _scroller_of(node: Any) -> Any:
    while node and not (node.scrollHeight > node.clientHeight and _scrolls(node)):
        node = node.parentElement
    return node


def _scrolls(node: Any) -> bool:
    return win.getComputedStyle(node).overflowY in ("auto", "scroll")


async def _next_frame() -> None:
    await new(win.Promise, lambda resolve: win.requestAnimationFrame(lambda: win.setTimeout(resolve)))


class Selection:
    def __init__(self, sidebar: Sidebar) -> None:
        self._sidebar = sidebar
        self._seen: dict[str, Chat] = {}
        self._heights: dict[str, float] = {}
        self._surveyed: set[str] = set()
        self._scroller: Any = None
        self._everything: int | None = None
        self.ticked: set[str] = set()

    def note(self, link: Any) -> str:
        """Remember a row, and give its id."""
        chat = self._sidebar.chat_of(link)
        if not (self._scroller and self._scroller.contains(link)):
            self._scroller = _scroller_of(link)
        self._seen[chat["id"]] = chat
        self._heights[chat["id"]] = link.getBoundingClientRect().top + (
            self._scroller.scrollTop if self._scroller else 0
        )
        return chat["id"]

    def add(self, chat: Chat) -> None:
        self._seen.setdefault(chat["id"], chat)
        self.ticked.add(chat["id"])

    def has_all(self) -> bool:
        return self._everything is not None and len(self.ticked) >= self._everything

    def chats(self) -> list[Chat]:
        """The ticked chats in the sidebar's order."""
        for link in self._sidebar.links():
            if self._sidebar.id_of(link) in self.ticked:
                self.note(link)
        ticked = [chat for chat in self._seen.values() if chat["id"] in self.ticked]
        return sorted(ticked, key=lambda chat: self._heights.get(chat["id"], 0))

    async def tick_all(self) -> None:
        await self._survey(0, float("inf"))
        self.ticked |= self._surveyed
        self._everything = len(self.ticked)

    async def tick_between(self, first: str, last: str, ticked: bool) -> None:
        await self._survey(*self._span(first, last))
        top, bottom = self._span(first, last)
        between = {key for key in self._surveyed if top <= self._heights[key] <= bottom}
        self.ticked = self.ticked | between if ticked else self.ticked - between

    def _span(self, first: str, last: str) -> list[float]:
        return sorted([self._heights[first], self._heights[last]])

    async def _survey(self, top: float, bottom: float) -> None:
        """Note every row between two heights. A sidebar that draws only what is in view is scrolled through."""
        self._surveyed = set()
        drawn = await self._note_drawn()
        scroller = self._scroller
        if scroller is None or not drawn:
            return
        edge = scroller.getBoundingClientRect().top
        top = max(top, edge)
        bottom = min(bottom, edge + scroller.scrollHeight)
        slack = scroller.clientHeight
        if drawn[0] - slack / 2 <= top and bottom <= drawn[-1] + slack / 2:
            return
        resting = scroller.scrollTop
        while top < bottom and scroller.isConnected:
            scroller.scrollTo({"top": top - edge, "behavior": "instant"})
            await _next_frame()
            await _next_frame()
            drawn = await self._note_drawn()
            top = max(top + slack * 0.8, drawn[-1] if drawn and drawn[0] <= top + slack / 2 else 0)
        scroller.scrollTo({"top": resting, "behavior": "instant"})

    async def _note_drawn(self) -> list[float]:
        heights = []
        for index, link in enumerate(self._sidebar.links()):
            if index % _ROWS_PER_TASK == 0:
                await win.scheduler["yield"]()
            if self._sidebar.is_row(link):
                key = self.note(link)
                self._surveyed.add(key)
                heights.append(self._heights[key])
        return sorted(heights)
