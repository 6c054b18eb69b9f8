"""The requests that pages' scripts make. Without `extraHeaders`, Chrome shows no cookies."""

from collections.abc import Callable
from typing import Protocol

from ctxport.browser.window import chrome


class Header(Protocol):
    name: str
    value: str | None


class SentRequest(Protocol):
    url: str
    tabId: int
    frameId: int
    initiator: str | None
    requestHeaders: list[Header]


def watch_requests(origin: str, handler: Callable[[SentRequest], object]) -> Callable[[], object]:
    """Call the handler for each request to the origin, until the function that this returns is called."""
    event = chrome.webRequest.onSendHeaders
    event.addListener(handler, {"urls": [origin + "/*"], "types": ["xmlhttprequest"]}, ["requestHeaders"])
    return lambda: event.removeListener(handler)
