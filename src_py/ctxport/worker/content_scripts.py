"""Put scripts into tabs: the parts that load on demand, and the whole content script after an install or update."""

from typing import Any

from ctxport.browser.catalog import all_sites
from ctxport.browser.messaging import answer
from ctxport.browser.window import chrome, detach


async def _load_part(name: str, sender: Any) -> None:
    target = {"tabId": sender.tab.id, "documentIds": [sender.documentId]}
    await chrome.scripting.executeScript(
        {"target": target, "files": [f"on_demand/{name}.js"], "injectImmediately": True}
    )


async def _enter_open_tabs() -> None:
    """Once per run of the extension: session storage is emptied by an update, and by turning it off and on."""
    if await chrome.storage.session.get("entered"):
        return
    await chrome.storage.session.set({"entered": True})
    for site in await all_sites():
        if site["urls"].get("self_hosted"):
            continue  # see own_servers.py
        files = ["engine.js", f"sites/{site['id']}.js"]
        for tab in await chrome.tabs.query({"url": site["urls"]["host_permissions"], "discarded": False}):
            detach(chrome.scripting.executeScript({"target": {"tabId": tab.id}, "files": files}))


def install() -> None:
    answer("scripts.load", _load_part)
    detach(_enter_open_tabs())
