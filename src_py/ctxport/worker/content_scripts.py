"""Give tabs their site's manifest and the scripts that load on demand, and enter the open ones after an update."""

from ctxport.browser.api.scripting import Target, scripting
from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import tabs
from ctxport.browser.catalog import built_in_sites, site_at, with_hosts
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import detach
from ctxport.core.identity import origin_at
from ctxport.core.manifest import AdapterManifest
from ctxport.protocol.worker import LOAD_SCRIPT, SITE_HERE
from ctxport.worker.packs import reread_packs


async def _site_here(_: None, sender: Sender) -> AdapterManifest | None:
    await reread_packs()
    site = await site_at(sender.url)
    if site and site["urls"].get("self_hosted"):  # a page is not told of the user's other servers
        return with_hosts(site, [origin_at(site, sender.origin, sender.url) + "/*"])
    return site


async def _load_script(key: str, sender: Sender) -> None:
    built_in = await built_in_sites()
    if key.startswith("hooks.") and key not in [f"hooks.{site['id']}" for site in built_in]:
        return  # a site that a pack adds has none
    target: Target = {"tabId": sender.tab.id, "documentIds": [sender.documentId]}
    await scripting.executeScript({"target": target, "files": [f"on_demand/{key}.js"], "injectImmediately": True})


async def _enter_open_tabs() -> None:
    """Once per run of the extension: session storage is emptied by an update, and by turning it off and on."""
    entered: Stored[bool] = Stored("session", "entered")
    if await entered.load():
        return
    await entered.save(True)
    for site in await built_in_sites():
        if site["urls"].get("self_hosted"):
            continue  # see added_hosts.py
        for tab in await tabs.query({"url": site["urls"]["host_permissions"], "discarded": False}):
            detach(scripting.executeScript({"target": {"tabId": tab.id}, "files": ["engine.js"]}))


def install() -> None:
    answer(SITE_HERE, _site_here)
    answer(LOAD_SCRIPT, _load_script)
    detach(_enter_open_tabs())
