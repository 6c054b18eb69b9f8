"""The built-in sites' manifests, for the worker and the pages, which do not load the sites' code."""

from ctxport.browser.window import chrome, win
from ctxport.core.manifest import AdapterManifest

_sites: list[AdapterManifest] = []


async def all_sites() -> list[AdapterManifest]:
    if not _sites:
        reply = await win.fetch(chrome.runtime.getURL("sites.json"))
        _sites[:] = await reply.json()
    return _sites


async def site_by_id(site_id: str) -> AdapterManifest | None:
    sites = await all_sites()
    found = [site for site in sites if site["id"] == site_id]
    return found[0] if found else None
