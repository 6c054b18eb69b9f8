"""Note the requests that a tab makes to its own origin, until `stop` is called."""

from ctxport.browser.api.web_requests import SentRequest, WebRequest, watch_requests
from ctxport.browser.window import now, win
from ctxport.core.host import AppCall
from ctxport.core.http.app_calls import lendable

_MOST_CALLS = 200


class AppWatch:
    def __init__(self, origin: str, tab_id: int) -> None:
        self.calls: list[AppCall] = []
        self.first_call_at: float | None = None
        self._origin = origin
        self._page_origin = win.URL.parse(origin).origin  # without a server's sub-path
        self._unanswered: dict[str, str] = {}
        """Each request's method, by its id."""
        self._last_at = now()
        self.stop = watch_requests(origin, tab_id, self._note_sent, self._note_answered)

    def quiet_ms(self, since: float) -> float:
        """An app that awaits an answer, which may bring its token, is not quiet."""
        return 0 if len(self._unanswered) > 0 else now() - max(since, self._last_at)

    def is_posting(self) -> bool:
        return "POST" in list(self._unanswered.values())

    def _note_sent(self, sent: SentRequest) -> None:
        """Chrome's patterns may ignore the port, and a frame may be anyone's."""
        if sent.frameId == 0 and sent.initiator == self._page_origin and sent.url.startswith(self._origin + "/"):
            self._unanswered[sent.requestId] = sent.method
            if sent.type != "script":
                self.first_call_at = self.first_call_at or now()
            headers = lendable({header.name: header.value or "" for header in sent.requestHeaders})
            if headers:
                call: AppCall = {"url": sent.url, "headers": headers}
                self.calls = self.calls[-_MOST_CALLS:] + [call]

    def _note_answered(self, request: WebRequest) -> None:
        if request.requestId in self._unanswered:
            del self._unanswered[request.requestId]
            self._last_at = now()
