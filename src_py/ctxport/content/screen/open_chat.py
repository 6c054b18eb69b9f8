"""The open chat's screen, looked at while its request is in flight."""

from ctxport.browser.window import win
from ctxport.content.departures import departures_of, may_draw_chat
from ctxport.content.screen.snapshot import Snapshot
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import spawn
from ctxport.core.screen.comparison import Comparison
from ctxport.core.screen.turns import Turn


class Screen:
    def __init__(self, site: AdapterManifest, url: str) -> None:
        self._site = site
        self._url = url
        self._is_awaited = False
        self._snapshot = spawn(self._look())
        self.disagrees = False
        """`checked` found that the copy lacks a whole role, or has little in common with the page."""
        self.starts_earlier = False
        """`checked` found turns before the copy's first, so there may be more above them."""

    async def turns(self) -> list[Turn]:
        """As many as there was time for."""
        self._is_awaited = True
        snapshot = await self._snapshot
        return snapshot.turns() if snapshot else []

    def is_stale(self) -> bool:
        """Whether it shows another chat than the one that was asked for."""
        has_left = self._url != win.location.href
        return has_left or ("dom" in self._site and departures_of(self._site).shows_previous_chat())

    async def checked(self, conversation: Conversation) -> Conversation:
        """With what the page shows and it lacks."""
        if not Comparison(await self.turns(), conversation["messages"]).suspects():
            return conversation
        from ctxport.content.screen.taking import Taking

        if self.is_stale():
            return conversation
        taking = Taking(self._site, conversation)
        await taking.notice_a_growing_reply()
        self.disagrees = taking.disagrees()
        self.starts_earlier = taking.starts_earlier()
        return taking.mended_copy()

    async def _look(self) -> Snapshot | None:
        """None where the page is no witness. A thread's reply is a page itself."""
        if "endpoint" not in self._site or not may_draw_chat(self._site):
            return None
        await win.scheduler.postTask(lambda: None)  # lets the request go first
        if self.is_stale():
            return None
        snapshot = Snapshot(self._site["dom"])
        while True:
            await win.scheduler.postTask(lambda: None)
            if self._is_awaited or not snapshot.take_more():
                return snapshot
