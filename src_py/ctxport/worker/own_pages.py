"""Open the extension's pages: on install, and for a content script, which cannot."""

from ctxport.browser.api.runtime import Installation, runtime
from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import tabs
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import win
from ctxport.protocol.worker import OPEN_EXPORT, OPEN_OPTIONS, Chat, ExportWanted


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


def install() -> None:
    runtime.onInstalled.addListener(_welcome)
    answer(OPEN_EXPORT, _open_export)
    answer(OPEN_OPTIONS, lambda payload, sender: runtime.openOptionsPage())
