"""Open the extension's pages: on install, and for a content script, which cannot."""

from ctxport.browser.api.runtime import Installation, open_pages, runtime
from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import close_tab, find_tab, tab_loaded, tabs
from ctxport.browser.messaging import Sender, answer, ask_tab
from ctxport.browser.window import win
from ctxport.bundle.html.chats import Html
from ctxport.core.errors import CtxPortError
from ctxport.protocol.pages.opening import OPEN_EXPORT, OPEN_OPTIONS, ExportWanted
from ctxport.protocol.pages.printing import OPEN_PRINT, SHOW_PRINTOUT, Printout
from ctxport.protocol.worker import Chat


async def _welcome(details: Installation) -> None:
    welcomed: Stored[bool] = Stored("local", "welcomed")
    # An unpacked extension that is loaded from the command line is "installed" at every start.
    if details.reason == "install" and not await welcomed.load():
        await welcomed.save(True)
        await tabs.create({"url": "welcome.html"})


async def _open_export(request: ExportWanted, sender: Sender) -> None:
    url = f"export.html?site={win.encodeURIComponent(request['site'])}&tab={sender.tab.id}"
    if request["chats"]:
        picked: Stored[list[Chat]] = Stored("session", f"picked:{request['site']}")
        await picked.save(request["chats"])
        url += "&picked=1"
    await tabs.create({"url": url, "openerTabId": sender.tab.id, "windowId": sender.tab.windowId})


async def _open_print(printout: Printout, sender: Sender) -> Html:
    """An earlier print page is closed: while its dialog is open, Chrome lets no other page of the extension load."""
    for earlier in await open_pages("print.html"):
        await close_tab(earlier.tabId)
    tab = await tabs.create({"url": "print.html", "openerTabId": sender.tab.id, "windowId": sender.tab.windowId})
    await tab_loaded(tab.id)
    try:
        return await ask_tab(tab.id, SHOW_PRINTOUT.of({"tab": sender.tab.id, "printout": printout}))
    except CtxPortError:
        if not await find_tab(tab.id):
            raise CtxPortError("cancelled") from None  # by closing it
        await close_tab(tab.id)  # the tab that asked will explain
        raise


def install() -> None:
    runtime.onInstalled.addListener(_welcome)
    answer(OPEN_EXPORT, _open_export)
    answer(OPEN_PRINT, _open_print)
    answer(OPEN_OPTIONS, lambda payload, sender: runtime.openOptionsPage())
