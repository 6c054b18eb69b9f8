"""Tell a tab what became of the requests that its page made on being scrolled. A content script sees none in flight."""

from typing import Protocol, cast

from ctxport.browser.api.web_requests import SentRequest, WebRequest, watch_requests
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import delay, now, win
from ctxport.protocol.any_page import AWAIT_REQUESTS, WATCH_REQUESTS

_REACTION_MS = 1000  # a later request is not the scroll's doing
_DRAWING_MS = 500
_POLL_MS = 100
_LONGEST_MS = 30_000  # the tab may go away without asking


class _Ended(Protocol):
    statusCode: int | None


class _Watch:
    def __init__(self, origin: str, tab_id: int) -> None:
        self._since = now()
        self._unanswered: set[str] = set()
        self._drawn_by: float = 0
        self._has_failed = False
        self.stop = watch_requests(origin, tab_id, self._sent, self._ended)
        win.setTimeout(self.stop, _LONGEST_MS)

    async def outcome(self) -> bool:
        while (self._unanswered or now() < self._drawn_by) and now() < self._since + _LONGEST_MS:
            await delay(_POLL_MS)
        self.stop()
        return not (self._unanswered or self._has_failed)

    def _sent(self, request: SentRequest) -> None:
        if request.frameId == 0 and now() < self._since + _REACTION_MS:
            self._unanswered.add(request.requestId)

    def _ended(self, request: WebRequest) -> None:
        """One with no status, or a refusal, is no sign: blockers and sites do that to a page's own statistics."""
        if request.requestId in self._unanswered:
            self._unanswered.discard(request.requestId)
            self._drawn_by = now() + _DRAWING_MS
            status = cast(_Ended, request).statusCode or 0
            self._has_failed = self._has_failed or status == 429 or status >= 500


_watches: dict[str, _Watch] = {}


def _watch(_: None, sender: Sender) -> None:
    key = str(sender.tab.id)
    if key in _watches:
        _watches[key].stop()
    _watches[key] = _Watch(sender.origin, sender.tab.id)


async def _await(_: None, sender: Sender) -> bool:
    watch = _watches.pop(str(sender.tab.id), None)
    return watch is None or await watch.outcome()


def install() -> None:
    answer(WATCH_REQUESTS, _watch)
    answer(AWAIT_REQUESTS, _await)
