"""Note the requests that a tab makes to its own origin, until `stop` is called."""

from ctxport.browser.api.web_requests import SentRequest, watch_requests
from ctxport.browser.window import now
from ctxport.core.host import AppCall
from ctxport.core.http.app_calls import lendable

_MOST_CALLS = 200


class AppWatch:
    def __init__(self, origin: str, tab_id: int) -> None:
        self.calls: list[AppCall] = []
        self.last_at = now()
        self._origin = origin
        self.stop = watch_requests(origin, tab_id, self._note)

    def _note(self, sent: SentRequest) -> None:
        """Chrome's patterns may ignore the port, and a frame may be anyone's."""
        if sent.frameId == 0 and sent.initiator == self._origin and sent.url.startswith(self._origin + "/"):
            self.last_at = now()
            headers = lendable({header.name: header.value or "" for header in sent.requestHeaders})
            if headers:
                call: AppCall = {"url": sent.url, "headers": headers}
                self.calls = self.calls[-_MOST_CALLS:] + [call]
