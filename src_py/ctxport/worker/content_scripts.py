"""Give tabs their site's manifest and the scripts that load on demand, and enter the open ones after an update."""

from ctxport.browser.api.scripting import Target, scripting
from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import tabs
from ctxport.browser.catalog import all_sites, built_in_sites, site_at
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import detach
from ctxport.core.manifest import AdapterManifest
from ctxport.protocol.worker import LOAD_SCRIPT, SITE_HERE


async def _site_here(_: None, sender: Sender) -> AdapterManifest | None:
    """As it was built: a page is not told of the user's other servers."""
    site = await site_at(sender.url)
    built = await built_in_sites()
    return site and [one for one in built if one["id"] == site["id"]][0]


async def _load_script(key: str, sender: Sender) -> None:
    target: Target = {"tabId": sender.tab.id, "documentIds": [sender.documentId]}
    await scripting.executeScript({"target": target, "files": [f"on_demand/{key}.js"], "injectImmediately": True})


async def _enter_open_tabs() -> None:
    """Once per run of the extension: session storage is emptied by an update, and by turning it off and on."""
    entered: Stored[bool] = Stored("session", "entered")
    if await entered.load():
        return
    await entered.save(True)
    for site in await all_sites():
        if site["urls"].get("self_hosted"):
            continue  # see own_servers.py
        for tab in await tabs.query({"url": site["urls"]["host_permissions"], "discarded": False}):
            detach(scripting.executeScript({"target": {"tabId": tab.id}, "files": ["engine.js"]}))


def install() -> None:
    answer(SITE_HERE, _site_here)
    answer(LOAD_SCRIPT, _load_script)
    detach(_enter_open_tabs())
