"""Tabs and windows. The user can close one at any moment: Chrome's methods then raise, and our functions do not."""

from collections.abc import Awaitable, Callable
from typing import Literal, NotRequired, Protocol

from typing_extensions import TypedDict

from ctxport.browser.api import ChromeEvent
from ctxport.browser.window import chrome, deferred, win

LOAD_MS = 30_000


class Tab(Protocol):
    id: int
    windowId: int
    url: str
    """Empty until the tab's first page has begun to arrive."""
    pendingUrl: str | None
    title: str
    status: Literal["unloaded", "loading", "complete"]
    active: bool
    incognito: bool
    frozen: bool
    lastAccessed: float | None


class TabChange(Protocol):
    """None for what has not changed."""

    url: str | None
    status: str | None
    frozen: bool | None
    discarded: bool | None


class Activation(Protocol):
    tabId: int


class TabFilter(TypedDict, total=False):
    url: list[str]
    """Match patterns."""
    active: bool
    currentWindow: bool
    lastFocusedWindow: bool
    discarded: bool
    frozen: bool


class NewTab(TypedDict):
    url: str
    openerTabId: NotRequired[int]
    windowId: NotRequired[int]


class Picture(TypedDict):
    format: Literal["png", "jpeg"]


class Tabs(Protocol):
    onUpdated: ChromeEvent[Callable[[int, TabChange, Tab], object]]
    onActivated: ChromeEvent[Callable[[Activation], object]]
    onRemoved: ChromeEvent[Callable[[int], object]]

    def query(self, wanted: TabFilter, /) -> Awaitable[list[Tab]]: ...
    def create(self, tab: NewTab, /) -> Awaitable[Tab]: ...
    def reload(self, tab_id: int, /) -> Awaitable[None]: ...
    def captureVisibleTab(self, window_id: int, picture: Picture, /) -> Awaitable[str]:
        """A data URL of whichever tab is in front in that window by then."""


class BrowserWindow(Protocol):
    id: int
    state: str


class NewWindow(TypedDict):
    url: str
    type: Literal["normal", "popup"]
    width: int
    height: int


class Windows(Protocol):
    onRemoved: ChromeEvent[Callable[[int], object]]
    onFocusChanged: ChromeEvent[Callable[[int], object]]

    def create(self, window: NewWindow, /) -> Awaitable[BrowserWindow]: ...


tabs: Tabs = chrome.tabs
windows: Windows = chrome.windows


async def find_tab(tab_id: int) -> Tab | None:
    try:
        tab: Tab = await chrome.tabs.get(tab_id)
    except Exception:  # thrown at once for an id that cannot be one
        return None
    return tab


async def new_tab(url: str, *, active: bool, window_id: int | None = None) -> int:
    """The browser can be running with no window, as it often is on macOS."""
    if await chrome.windows.getAll({"windowTypes": ["normal"]}):
        tab: Tab = await chrome.tabs.create({"url": url, "active": active, "windowId": window_id})
    else:
        tab = (await chrome.windows.create({"url": url, "state": "normal" if active else "minimized"})).tabs[0]
    return tab.id


async def show_tab(tab: Tab) -> None:
    """Bring it to the front, and its window too."""
    await chrome.tabs.update(tab.id, {"active": True}).catch(lambda: None)
    await chrome.windows.update(tab.windowId, {"focused": True}).catch(lambda: None)


async def keep_this_tab_loaded() -> None:
    """Chrome would else discard it when memory is short."""
    await chrome.tabs.update((await chrome.tabs.getCurrent()).id, {"autoDiscardable": False})


async def close_tab(tab_id: int) -> None:
    await chrome.tabs.remove(tab_id).catch(lambda: None)


def watch_tab(tab_id: int, handler: Callable[[], object]) -> Callable[[], object]:
    """Call the handler whenever the tab changes or closes, until the function that this returns is called."""

    def heard(changed_id: int) -> None:
        if changed_id == tab_id:
            handler()

    events = [chrome.tabs.onUpdated, chrome.tabs.onRemoved]
    for event in events:
        event.addListener(heard)
    return lambda: [event.removeListener(heard) for event in events]


async def tab_loaded(tab_id: int) -> None:
    """Wait until the tab has loaded or closed, or has had long enough."""
    loaded = deferred()

    async def look() -> None:
        tab = await find_tab(tab_id)
        if tab is None or tab.status == "complete":
            loaded.resolve(None)

    stop_watching = watch_tab(tab_id, look)
    timer = win.setTimeout(lambda: loaded.resolve(None), LOAD_MS)
    await look()
    await loaded.promise
    win.clearTimeout(timer)
    stop_watching()


async def find_window(window_id: int) -> BrowserWindow | None:
    window: BrowserWindow | None = await chrome.windows.get(window_id).catch(lambda: None)
    return window


async def close_window(window_id: int) -> None:
    await chrome.windows.remove(window_id).catch(lambda: None)
