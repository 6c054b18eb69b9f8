"""The sites' manifests. This is their only copy at run time: a content script asks the worker for its own."""

from ctxport.browser.api.runtime import runtime
from ctxport.browser.servers import Server, allowed_servers
from ctxport.browser.window import win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted

_sites: list[AdapterManifest] = []


async def built_in_sites() -> list[AdapterManifest]:
    if not _sites:
        reply = await win.fetch(runtime.getURL("sites.json"))
        _sites[:] = await reply.json()
    return _sites


def _at_servers(site: AdapterManifest, servers: list[Server]) -> AdapterManifest:
    hosts = [server["origin"] + "/*" for server in servers if server["site"] == site["id"]]
    placed = site.copy()
    placed["urls"] = site["urls"] | {"host_permissions": hosts}
    return placed


async def all_sites() -> list[AdapterManifest]:
    """A self-hosted site's `host_permissions` are the servers that the user has added, and may be empty."""
    servers = await allowed_servers()
    sites = await built_in_sites()
    return [_at_servers(site, servers) if site["urls"].get("self_hosted") else site for site in sites]


async def site_by_id(site_id: str) -> AdapterManifest | None:
    sites = await all_sites()
    found = [site for site in sites if site["id"] == site_id]
    return found[0] if found else None


async def site_at(url: str) -> AdapterManifest | None:
    """By the hosts that the content script runs on."""
    for site in await all_sites():
        if is_permitted(url, site["urls"]["host_permissions"]):
            return site
    return None
