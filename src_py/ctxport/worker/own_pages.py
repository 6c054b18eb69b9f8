"""Open the extension's pages: on install, and for a content script, which cannot."""

from typing import Any

from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import chrome, win
from ctxport.protocol.worker import OPEN_EXPORT, OPEN_OPTIONS


async def _welcome(details: Any) -> None:
    # An unpacked extension that is loaded from the command line is "installed" at every start.
    if details.reason == "install" and not await chrome.storage.local.get("welcomed"):
        await chrome.storage.local.set({"welcomed": True})
        await chrome.tabs.create({"url": "welcome.html"})


async def _open_export(request: Any, sender: Sender) -> None:
    url = f"export.html?site={win.encodeURIComponent(request['site'])}&tab={sender.tab.id}"
    if request.get("chats"):
        await chrome.storage.session.set({f"picked:{request['site']}": request["chats"]})
        url += "&picked=1"
    await chrome.tabs.create({"url": url, "openerTabId": sender.tab.id, "windowId": sender.tab.windowId})


def install() -> None:
    chrome.runtime.onInstalled.addListener(_welcome)
    answer(OPEN_EXPORT, _open_export)
    answer(OPEN_OPTIONS, lambda payload, sender: chrome.runtime.openOptionsPage())
