"""Keeps each tab's adapters running and its badge true, and tells clients which tools there are."""

from collections.abc import Callable

from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.tabs import Tab, TabChange, find_tab, tabs
from ctxport.browser.api.toolbar import show_badge
from ctxport.browser.api.user_scripts import user_scripts_allowed
from ctxport.browser.waiting import within
from ctxport.browser.window import detach, win
from ctxport.core.errors import as_failure
from ctxport.core.runtime.boundary import to_json
from ctxport.protocol.tool_problems import MUST_RESTART, PAGE_ASLEEP, PAGE_REFUSED
from ctxport.protocol.tools import TOOLS_CHANGED, TOOLS_SEEN, AdapterPage, SeenTools, ToolAdapter
from ctxport.worker.native_link import notify, when_linked
from ctxport.worker.tools.catalog import adapters_for, needs_restart, offer_for
from ctxport.worker.tools.worlds import blank_page, forget_worlds, inject

_GREEN = "#22c55e"
_ORANGE = "#f97316"
_ANSWER_MS = 5000

_latest_scan: dict[str, object] = {}
_announced: dict[str, str] = {}
_when_seen: list[Callable[[SeenTools], object]] = []


def when_seen(listener: Callable[[SeenTools], object]) -> None:
    """Call it whenever the tools that a tab has are news."""
    _when_seen.append(listener)


async def scan(tab: Tab) -> list[AdapterPage]:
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
        count = sum(len(page["tools"]) for page in pages)
        await show_badge(tab.id, str(count) if count else "!" if offer else None, _GREEN if count else _ORANGE)
    return pages


async def open_pages() -> list[AdapterPage]:
    """Every adapter in every open tab, with the tools it has there."""
    every_tab = await tabs.query({})
    scans = await win.Promise.all([scan(tab) for tab in every_tab])
    return [page for pages in scans for page in pages]


async def _page_of(adapter: ToolAdapter, tab: Tab) -> AdapterPage:
    problem = PAGE_ASLEEP
    try:
        found = None if tab.frozen else await within(_ANSWER_MS, inject(adapter, tab))
        if found is not None:
            return found
    except Exception:
        problem = MUST_RESTART if await needs_restart() else PAGE_REFUSED
    page = blank_page(adapter, tab)
    page["problems"] = [as_failure(problem.error())]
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


async def _scan_by_id(tab_id: int) -> None:
    tab = await find_tab(tab_id)
    if tab is not None:
        await scan(tab)


def _on_updated(_: int, change: TabChange, tab: Tab) -> None:
    if change.status == "complete" or change.frozen is False or change.discarded:
        detach(scan(tab))


def _on_linked() -> None:
    _announced.clear()
    detach(open_pages())


def install() -> None:
    tabs.onUpdated.addListener(_on_updated)
    tabs.onRemoved.addListener(lambda tab_id: _announce(str(tab_id), []))
    # Nothing signals that user scripts were just allowed, so look again when the user comes back to a tab.
    tabs.onActivated.addListener(lambda active: detach(_scan_by_id(active.tabId)))
    runtime.onInstalled.addListener(lambda _: detach(open_pages()))
    runtime.onStartup.addListener(lambda: detach(open_pages()))
    when_linked(_on_linked)
