"""The tab that the popup speaks of."""

from ctxport.browser.api.tabs import Tab, find_tab, tabs
from ctxport.browser.window import new, win


async def active_tab() -> Tab:
    """`popup.html?tab=ID` names one, for when the popup is opened as a tab itself."""
    named = new(win.URLSearchParams, win.location.search).get("tab")
    tab = await find_tab(int(named)) if named else None
    return tab or (await tabs.query({"active": True, "currentWindow": True}))[0]
