"""Note the requests that a site's app makes in some tabs, for as long as someone is waiting for them."""

from ctxport.browser.api.web_requests import SentRequest, watch_requests
from ctxport.browser.window import now
from ctxport.core.host import AppCall
from ctxport.core.http.app_calls import lendable

_MOST_CALLS = 200


class AppWatch:
    def __init__(self, origin: str) -> None:
        self.last_at = now()
        self._origin = origin
        self._calls: dict[str, list[AppCall]] = {}
        self.stop = watch_requests(origin, self._note)

    def follow(self, tab_id: int) -> None:
        self._calls[str(tab_id)] = []

    def calls_in(self, tab_id: int) -> list[AppCall]:
        return self._calls[str(tab_id)]

    def _note(self, sent: SentRequest) -> None:
        """Chrome's patterns may ignore the port, and a frame may be anyone's."""
        is_apps = sent.frameId == 0 and sent.initiator == self._origin and sent.url.startswith(self._origin + "/")
        tab = str(sent.tabId)
        if is_apps and tab in self._calls:
            self.last_at = now()
            headers = lendable({header.name: header.value or "" for header in sent.requestHeaders})
            if headers:
                call: AppCall = {"url": sent.url, "headers": headers}
                self._calls[tab] = self._calls[tab][-_MOST_CALLS:] + [call]
