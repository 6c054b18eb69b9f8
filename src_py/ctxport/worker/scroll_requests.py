"""Tell a tab what became of the requests that its page made on being scrolled. A content script sees none in flight."""

from typing import Protocol, cast

from ctxport.browser.api.web_requests import SentRequest, WebRequest, watch_requests
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import delay, now, win
from ctxport.core.runtime.boundary import Regex
from ctxport.protocol.any_page import AWAIT_REQUESTS, WATCH_REQUESTS

_REACTION_MS = 1000  # a later request is not the scroll's doing
_RENEWAL_MS = 250  # between the end of one long poll and the start of the next
_DRAWING_MS = 500
_POLL_MS = 100
_LONGEST_MS = 25_000  # the tab may go away without asking, and Chrome stops an idle worker after 30 s
_STATISTICS = Regex(
    r"/(?:analytics|beacon|collect|envelope|heartbeat|ingest|log|logging|metrics|monitoring|ping|rum|sentry|stats"
    r"|telemetry|track|tracking)(?:/|$)",
    "i",
)


class _Ended(Protocol):
    statusCode: int | None


def _path_of(request: WebRequest) -> str:
    return cast(str, win.URL.parse(request.url).pathname)


class _Watch:
    """It lasts over several scrolls: a list may redraw, and be scrolled again, before the answer to the first comes."""

    def __init__(self, sender: Sender) -> None:
        self._document = sender.documentId
        self._scrolled_at: float = 0
        self._unanswered: set[str] = set()
        self._others_ended_at: dict[str, float] = {}
        """By path, when the last request ended that no scroll had set off."""
        self._drawn_by: float = 0
        self._like_polls: set[str] = set()
        """Not waited for. A site with one path for all its calls makes any look like that, so a failure counts."""
        self._has_failed = False
        self._timer: int | None = None
        self._stop_listening = watch_requests(sender.origin, sender.tab.id, self._sent, self._ended)

    def expect_scroll(self) -> None:
        self._scrolled_at = now()
        win.clearTimeout(self._timer)
        self._timer = win.setTimeout(self._stop, _LONGEST_MS)

    async def outcome(self) -> bool:
        while (self._unanswered or now() < self._drawn_by) and now() < self._scrolled_at + _LONGEST_MS:
            await delay(_POLL_MS)
        self._stop()
        return not (self._unanswered or self._has_failed)

    def _stop(self) -> None:
        win.clearTimeout(self._timer)
        self._stop_listening()
        if _watches.get(self._document) is self:
            del _watches[self._document]

    def _sent(self, request: SentRequest) -> None:
        path = _path_of(request)
        is_reaction = request.frameId == 0 and now() < self._scrolled_at + _REACTION_MS
        is_next_poll = now() < self._others_ended_at.get(path, 0) + _RENEWAL_MS
        is_statistics = request.method != "GET" and _STATISTICS.test(path)
        if is_reaction and not is_statistics:
            (self._like_polls if is_next_poll else self._unanswered).add(request.requestId)

    def _ended(self, request: WebRequest) -> None:
        """One with no status, or a refusal, is no sign: blockers and sites do that to a page's own statistics."""
        status = cast(_Ended, request).statusCode or 0
        if request.requestId in self._unanswered or request.requestId in self._like_polls:
            self._has_failed = self._has_failed or status == 429 or status >= 500
        if request.requestId in self._unanswered:
            self._unanswered.discard(request.requestId)
            self._drawn_by = now() + _DRAWING_MS
        else:
            self._others_ended_at[_path_of(request)] = now()


_watches: dict[str, _Watch] = {}
"""By document."""


def _watch(_: None, sender: Sender) -> None:
    if sender.documentId not in _watches:
        _watches[sender.documentId] = _Watch(sender)
    _watches[sender.documentId].expect_scroll()


async def _await(_: None, sender: Sender) -> bool:
    watch = _watches.pop(sender.documentId, None)
    return watch is None or await watch.outcome()


def install() -> None:
    answer(WATCH_REQUESTS, _watch)
    answer(AWAIT_REQUESTS, _await)
