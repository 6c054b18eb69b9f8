"""The requests that pages' scripts make. Without `extraHeaders`, Chrome shows no cookies."""

from collections.abc import Callable
from typing import Protocol

from ctxport.browser.window import chrome


class Header(Protocol):
    name: str
    value: str | None


class SentRequest(Protocol):
    url: str
    frameId: int
    initiator: str | None
    requestHeaders: list[Header]


def watch_requests(origin: str, tab_id: int, handler: Callable[[SentRequest], object]) -> Callable[[], object]:
    """Call the handler for each request of the tab to the origin, until the function that this returns is called."""
    event = chrome.webRequest.onSendHeaders
    wanted = {"urls": [origin + "/*"], "tabId": tab_id, "types": ["xmlhttprequest"]}
    event.addListener(handler, wanted, ["requestHeaders"])
    return lambda: event.removeListener(handler)
