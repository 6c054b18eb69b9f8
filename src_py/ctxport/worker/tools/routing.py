"""Finds the page that a call should run in. No tab is ever activated, and no window focused."""

from ctxport.browser.api.tabs import Tab, find_tab, tabs
from ctxport.browser.dom import AbortSignal
from ctxport.browser.window import delay, now
from ctxport.core.errors import CtxPortError, as_error
from ctxport.protocol.problem import joined
from ctxport.protocol.tool_problems import (
    CALL_CANCELLED,
    CANNOT_RUN_TOOLS,
    CLOSED_BEFORE_CALL,
    NO_TAB,
    NO_TOOLS_THERE,
    STILL_LOADING,
    TAB_ELSEWHERE,
    UNKNOWN_TOOL,
)
from ctxport.protocol.tools import AdapterPage, Tool, ToolAdapter
from ctxport.worker.tools.catalog import covers
from ctxport.worker.tools.tabs import scan

_PATIENCE_MS = 8000
_POLL_MS = 100

# A flow of calls crosses pages and subdomains, and expects to stay in one tab.
_last_page: dict[str, AdapterPage] = {}


def stay_in(page: AdapterPage) -> None:
    """Make this the tab that the adapter's next call prefers."""
    _last_page[page["adapter"]] = page


def _tool_in(page: AdapterPage | None, tool_name: str) -> Tool | None:
    found = [tool for tool in page["tools"] if tool["name"] == tool_name] if page else []
    return found[0] if found else None


async def _page_in(tab: Tab, adapter: ToolAdapter) -> AdapterPage | None:
    scanned = await scan(tab)
    pages = [page for page in scanned if page["adapter"] == adapter["id"]]
    return pages[0] if pages else None


async def choose_tab(adapter: ToolAdapter, tool_name: str, busy_tabs: list[str]) -> int:
    """The tab of the adapter's last call, else the most recently used; in that order, the first with the tool."""
    last_id = _last_page[adapter["id"]]["tab_id"] if adapter["id"] in _last_page else None
    every_tab = await tabs.query({})
    open_tabs = [tab for tab in every_tab if covers(adapter["match"], tab.url or tab.pendingUrl)]
    if not open_tabs:
        raise NO_TAB.error(", ".join(adapter["match"]))
    open_tabs.sort(key=lambda tab: [tab.id == last_id, tab.lastAccessed or 0], reverse=True)
    mid_flow = open_tabs[0].id == last_id and (str(last_id) in busy_tabs or open_tabs[0].status == "loading")
    if len(open_tabs) > 1 and not mid_flow:
        for tab in open_tabs:
            if _tool_in(await _page_in(tab, adapter), tool_name):
                return tab.id
    return open_tabs[0].id


async def page_with_tool(
    tab_id: int, adapter: ToolAdapter, tool_name: str, signal: AbortSignal
) -> tuple[AdapterPage, Tool]:
    """Waits for the tab to load, and a little for the tool, which the page that the tab is heading for may have."""
    give_up_at = now() + _PATIENCE_MS
    revived = False
    while not signal.aborted:
        tab = await find_tab(tab_id)
        if tab is None:
            raise CLOSED_BEFORE_CALL.error()
        if tab.status == "unloaded" and not revived and covers(adapter["match"], tab.url):
            revived = True  # discarded or crashed, so there is nothing in it to lose
            await tabs.reload(tab_id)
        elif not tab.pendingUrl:
            page = await _page_in(tab, adapter)
            impatient = now() > give_up_at
            tool = _tool_in(page, tool_name)
            if page and tool:
                if tab.status == "complete" or impatient or _was_used(page):
                    stay_in(page)
                    return page, tool
            elif impatient or tab.frozen:
                raise _missing(page, adapter, tool_name)
        await delay(_POLL_MS)
    raise CALL_CANCELLED.error()


def _was_used(page: AdapterPage) -> bool:
    return page["adapter"] in _last_page and _last_page[page["adapter"]]["document_id"] == page["document_id"]


def _missing(page: AdapterPage | None, adapter: ToolAdapter, tool_name: str) -> CtxPortError:
    if page is None:
        return TAB_ELSEWHERE.error(", ".join(adapter["match"]))
    problems = [as_error(problem) for problem in page["problems"]]
    if not page["document_id"]:
        return joined([CANNOT_RUN_TOOLS.error(page["origin"])] + (problems or [STILL_LOADING.error()]))
    names = ", ".join(tool["name"] for tool in page["tools"])
    unknown = UNKNOWN_TOOL if names else NO_TOOLS_THERE
    return joined([unknown.error(adapter["id"], tool_name, page["origin"], names)] + problems)
