"""Finds the page that a call should run in. No tab is ever activated, and no window focused."""

from typing import Any

from ctxport.browser.window import chrome, delay, now
from ctxport.core.errors import CtxPortError
from ctxport.protocol.tool_problems import tool_error
from ctxport.protocol.tools import AdapterPage
from ctxport.worker.tools.catalog import Adapter, covers
from ctxport.worker.tools.tabs import find_tab, scan

_PATIENCE_MS = 8000
_POLL_MS = 100

# A flow of calls crosses pages and subdomains, and expects to stay in one tab.
_last_page: dict[str, AdapterPage] = {}


def stay_in(page: AdapterPage) -> None:
    """Make this the tab that the adapter's next call prefers."""
    _last_page[page["adapter"]] = page


def tool_in(page: AdapterPage, tool_name: str) -> Any:
    found = [tool for tool in page["tools"] if tool["name"] == tool_name]
    return found[0] if found else None


async def page_in(tab: Any, adapter: Adapter) -> AdapterPage | None:
    scanned = await scan(tab)
    pages = [page for page in scanned if page["adapter"] == adapter["id"]]
    return pages[0] if pages else None


async def choose_tab(adapter: Adapter, tool_name: str, busy_tabs: list[str]) -> int:
    """The tab of the adapter's last call, else the most recently used; in that order, the first with the tool."""
    last_id = _last_page[adapter["id"]]["tab_id"] if adapter["id"] in _last_page else None
    every_tab = await chrome.tabs.query({})
    tabs = [tab for tab in every_tab if covers(adapter["match"], tab.url or tab.pendingUrl)]
    if not tabs:
        raise tool_error("no_tab", f"No tab is open on {' or '.join(adapter['match'])}. Open one, then call again.")
    tabs.sort(key=lambda tab: [tab.id == last_id, tab.lastAccessed or 0], reverse=True)
    mid_flow = tabs[0].id == last_id and (str(last_id) in busy_tabs or tabs[0].status == "loading")
    if len(tabs) > 1 and not mid_flow:
        for tab in tabs:
            page = await page_in(tab, adapter)
            if page is not None and tool_in(page, tool_name) is not None:
                return page["tab_id"]
    return int(tabs[0].id)


async def page_with_tool(tab_id: int, adapter: Adapter, tool_name: str, signal: Any) -> AdapterPage:
    """Waits for the tab to load, and a little for the tool, which the page that the tab is heading for may have."""
    give_up_at = now() + _PATIENCE_MS
    revived = False
    while not signal.aborted:
        tab = await find_tab(tab_id)
        if tab is None:
            raise tool_error("tab_closed", "The tab was closed before the call began.")
        if tab.status == "unloaded" and not revived and covers(adapter["match"], tab.url):
            revived = True  # discarded or crashed, so there is nothing in it to lose
            await chrome.tabs.reload(tab_id)
        elif not tab.pendingUrl:
            page = await page_in(tab, adapter)
            impatient = now() > give_up_at
            if page is not None and tool_in(page, tool_name) is not None:
                if tab.status == "complete" or impatient or _was_used(page):
                    stay_in(page)
                    return page
            elif impatient or tab.frozen:
                raise _missing(page, adapter, tool_name)
        await delay(_POLL_MS)
    raise tool_error("cancelled", "The call was cancelled before it began.")


def _was_used(page: AdapterPage) -> bool:
    return page["adapter"] in _last_page and _last_page[page["adapter"]]["document_id"] == page["document_id"]


def _missing(page: AdapterPage | None, adapter: Adapter, tool_name: str) -> CtxPortError:
    if page is None:
        return tool_error("no_tab", f"The tab is not on {' or '.join(adapter['match'])}.")
    if not page["document_id"]:
        reason = " ".join(page["problems"]) or "It is still loading."
        return tool_error("page_lost", f"The tab on {page['origin']} cannot run tools. {reason}")
    names = ", ".join(tool["name"] for tool in page["tools"]) or "none"
    message = f"{adapter['id']} has no tool {tool_name} on {page['origin']}. Its tools there: {names}."
    return tool_error("unknown_tool", " ".join([message] + page["problems"]))
