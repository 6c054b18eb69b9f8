"""The tab that the popup speaks of."""

from typing import Any

from ctxport.browser.window import chrome, new, win


async def active_tab() -> Any:
    """`popup.html?tab=ID` names one, for when the popup is opened as a tab itself."""
    named = new(win.URLSearchParams, win.location.search).get("tab")
    if named:
        return await chrome.tabs.get(int(named))
    tabs = await chrome.tabs.query({"active": True, "currentWindow": True})
    return tabs[0]
