"""The built-in sites' manifests, for the worker and the pages, which do not load the sites' code."""

from typing import Any

from ctxport.browser.servers import Server, allowed_servers
from ctxport.browser.window import chrome, win
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import AdapterManifest

_sites: list[AdapterManifest] = []


async def _built_in() -> list[AdapterManifest]:
    if not _sites:
        reply = await win.fetch(chrome.runtime.getURL("sites.json"))
        _sites[:] = await reply.json()
    return _sites


def _at_servers(site: Any, servers: list[Server]) -> AdapterManifest:
    hosts = [server["origin"] + "/*" for server in servers if server["site"] == site["id"]]
    placed: AdapterManifest = site | {"urls": site["urls"] | {"host_permissions": hosts}}
    return placed


async def all_sites() -> list[AdapterManifest]:
    """A self-hosted site's `host_permissions` are the servers that the user has added, and may be empty."""
    servers = await allowed_servers()
    sites = await _built_in()
    return [_at_servers(site, servers) if site["urls"].get("self_hosted") else site for site in sites]


async def site_by_id(site_id: str) -> AdapterManifest | None:
    sites = await all_sites()
    found = [site for site in sites if site["id"] == site_id]
    return found[0] if found else None


async def hosts_for(site: AdapterManifest, tab_id: int | None) -> list[str]:
    """Where one job may run. Servers do not share their chats, so it stays on that tab's, or else on the first."""
    hosts = site["urls"]["host_permissions"]
    if not hosts:
        raise CtxPortError("offline", site["name"])
    if not site["urls"].get("self_hosted"):
        return hosts
    url = "" if tab_id is None else await chrome.tabs.get(tab_id).then(lambda tab: tab.url, lambda: "")
    return [host for host in hosts if url.startswith(host.removesuffix("*"))] or hosts[:1]
