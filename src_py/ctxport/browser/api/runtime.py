"""The extension itself: its files, its manifest, its life, and its port to the desktop."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar

from typing_extensions import TypedDict

from ctxport.browser.api import ChromeEvent
from ctxport.browser.window import chrome

Message = TypeVar("Message")


class ExtensionManifest(TypedDict):
    version: str
    host_permissions: list[str]


class Installation(Protocol):
    reason: str
    """Such as `install` or `update`."""


class LastError(Protocol):
    message: str


class Port(Protocol[Message]):
    onMessage: ChromeEvent[Callable[[Message], object]]
    onDisconnect: ChromeEvent[Callable[[], object]]
    """Also how a host that cannot start is reported. `lastError` has the reason while the handler runs."""

    def postMessage(self, message: Message, /) -> None: ...


class Context(Protocol):
    documentUrl: str
    tabId: int


class Runtime(Protocol):
    id: str
    lastError: LastError | None
    onInstalled: ChromeEvent[Callable[[Installation], object]]
    onStartup: ChromeEvent[Callable[[], object]]

    def getURL(self, path: str, /) -> str: ...
    def getManifest(self) -> ExtensionManifest: ...
    def openOptionsPage(self) -> Awaitable[None]: ...
    def getContexts(self, wanted: dict[str, list[str]], /) -> Awaitable[list[Context]]: ...
    def reload(self) -> None: ...
    def connectNative(self, host_name: str, /) -> Port[Any]: ...


runtime: Runtime = chrome.runtime


async def open_pages(path: str) -> list[Context]:
    """The tabs that show that page of the extension."""
    pages = await runtime.getContexts({"contextTypes": ["TAB"]})
    return [page for page in pages if page.documentUrl.startswith(runtime.getURL(path))]
