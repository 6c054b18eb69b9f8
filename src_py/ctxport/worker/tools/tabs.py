"""Keeps each tab's adapters running and its badge true, and tells clients which tools there are."""

from collections.abc import Callable
from typing import Any

from ctxport.browser.window import chrome, detach, win
from ctxport.core.runtime.boundary import to_json
from ctxport.protocol.tools import TOOLS_CHANGED, TOOLS_SEEN, AdapterPage, SeenTools
from ctxport.worker.native_link import notify, when_linked
from ctxport.worker.tools.catalog import Adapter, adapters_for, needs_restart, offer_for
from ctxport.worker.tools.waiting import within
from ctxport.worker.tools.worlds import blank_page, forget_worlds, inject, user_scripts_allowed

GREEN = "#22c55e"
ORANGE = "#f97316"
_INK = "#111111"  # white on either colour falls short of AA contrast
_ANSWER_MS = 5000

_latest_scan: dict[str, object] = {}
_announced: dict[str, str] = {}
_when_seen: list[Callable[[Any], object]] = []


def when_seen(listener: Callable[[Any], object]) -> None:
    """Call it with `{"adapter", "sha256", "tools"}` whenever the tools that a tab has are news."""
    _when_seen.append(listener)


async def find_tab(tab_id: int) -> Any:
    try:
        return await chrome.tabs.get(tab_id)
    except Exception:
        return None


async def scan(tab: Any) -> list[AdapterPage]:
    """Inject what the tab lacks, and bring its badge up to date."""
    key = str(tab.id)
    token = win.Symbol()
    _latest_scan[key] = token
    adapters = await adapters_for(tab.url)
    pages: list[AdapterPage] = []
    if adapters and tab.status != "unloaded":
        if user_scripts_allowed():
            pages = await win.Promise.all([_page_of(adapter, tab) for adapter in adapters])
        else:
            forget_worlds()
    offer = await offer_for(tab.url)
    if _latest_scan.get(key) is token:
        del _latest_scan[key]
        _announce(key, pages)
        await _show_badge(tab.id, sum(len(page["tools"]) for page in pages), offer is not None)
    return pages


async def open_pages() -> list[AdapterPage]:
    """Every adapter in every open tab, with the tools it has there."""
    every_tab = await chrome.tabs.query({})
    scans = await win.Promise.all([scan(tab) for tab in every_tab])
    return [page for pages in scans for page in pages]


async def _page_of(adapter: Adapter, tab: Any) -> AdapterPage:
    problem = "The page does not answer. It may be asleep, busy or showing a dialog: open its tab."
    try:
        found: AdapterPage | None = None if tab.frozen else await within(_ANSWER_MS, inject(adapter, tab))
        if found is not None:
            return found
    except Exception:
        refused = "Chrome would not run the adapter in this page. It may show an error, or a policy may block it."
        problem = "CtxPort must restart: run `ctxport adapter refresh`." if await needs_restart() else refused
    page = blank_page(adapter, tab)
    page["problems"] = [problem]
    return page


def _announce(key: str, pages: list[AdapterPage]) -> None:
    offered: list[SeenTools] = [
        {"adapter": p["adapter"], "sha256": p["sha256"], "tools": p["tools"]} for p in pages if p["tools"]
    ]
    if to_json(offered) == _announced.get(key, "[]"):
        return
    _announced.pop(key, None)
    for seen in offered:
        _announced[key] = to_json(offered)
        notify(TOOLS_SEEN.of(seen))  # the host saves it before it passes anything on
        for listener in _when_seen:
            listener(seen)
    notify(TOOLS_CHANGED.of(None))


async def _show_badge(tab_id: int, count: int, has_offer: bool) -> None:
    text = str(count) if count else "!" if has_offer else None
    try:
        if text is not None:
            await chrome.action.setBadgeBackgroundColor({"tabId": tab_id, "color": GREEN if count else ORANGE})
            await chrome.action.setBadgeTextColor({"tabId": tab_id, "color": _INK})
        await chrome.action.setBadgeText({"tabId": tab_id, "text": text})
    except Exception:
        pass  # the tab has closed


async def _scan_by_id(tab_id: int) -> None:
    tab = await find_tab(tab_id)
    if tab is not None:
        await scan(tab)


def _on_updated(_: int, change: Any, tab: Any) -> None:
    if change.status == "complete" or change.frozen is False or change.discarded:
        detach(scan(tab))


def _on_linked() -> None:
    _announced.clear()
    detach(open_pages())


def install() -> None:
    chrome.tabs.onUpdated.addListener(_on_updated)
    chrome.tabs.onRemoved.addListener(lambda tab_id: _announce(str(tab_id), []))
    # Nothing signals that user scripts were just allowed, so look again when the user comes back to a tab.
    chrome.tabs.onActivated.addListener(lambda active: detach(_scan_by_id(active.tabId)))
    chrome.runtime.onInstalled.addListener(lambda: detach(open_pages()))
    chrome.runtime.onStartup.addListener(lambda: detach(open_pages()))
    when_linked(_on_linked)
