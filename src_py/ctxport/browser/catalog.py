"""The sites' manifests, with the packs. This is their only copy at run time: a content script asks the worker."""

from collections.abc import Awaitable, Callable
from typing import Any

from ctxport.browser.api.permissions import Access, permissions
from ctxport.browser.api.runtime import runtime
from ctxport.browser.messaging import ask
from ctxport.browser.packs.store import all_changes
from ctxport.browser.servers import Server, access_for, allowed_servers
from ctxport.browser.window import win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted
from ctxport.core.packs import Standing, with_packs
from ctxport.protocol.packs import PACK_STANDINGS


async def _ask_worker() -> list[Standing]:
    return await ask(PACK_STANDINGS.of(None)) if await all_changes() else []


_USUAL_MAX_TOKENS = 25_000  # a guess: it leaves a model of 32K the room to answer
_built: dict[str, Any] = {}
_judges: list[Callable[[], Awaitable[list[Standing]]]] = [_ask_worker]


async def built_file(path: str) -> Any:
    if path not in _built:
        reply = await win.fetch(runtime.getURL(path))
        _built[path] = await reply.json()
    return _built[path]


async def built_in_sites() -> list[AdapterManifest]:
    sites: list[AdapterManifest] = await built_file("sites.json")
    return sites


def judge_packs_with(judge: Callable[[], Awaitable[list[Standing]]]) -> None:
    """For the worker, which the pages ask."""
    _judges[:] = [judge]


async def pack_standings() -> list[Standing]:
    return await _judges[0]()


def access_of(site: AdapterManifest) -> Access:
    return access_for(site["urls"]["host_permissions"] + site.get("file_hosts", []))


async def needs_access(standing: Standing) -> bool:
    """Whether it adds a site whose hosts the user has yet to grant."""
    site = standing["manifest"]
    return site is not None and not standing["built_in"] and not await permissions.contains(access_of(site))


def with_hosts(site: AdapterManifest, hosts: list[str]) -> AdapterManifest:
    """The site, on these hosts only. Each host has its own cookies, and may have its own account."""
    placed = site.copy()
    placed["urls"] = site["urls"] | {"host_permissions": hosts}
    return placed


def hosts_at(site: AdapterManifest, origin: str) -> list[str]:
    """Those of a server or a region. None are left if the user has removed it."""
    return [host for host in site["urls"]["host_permissions"] if is_permitted(origin + "/", [host])]


def own_servers(site: AdapterManifest) -> list[str]:
    """Of a self-hosted site, the addresses that the user has added."""
    return [host.removesuffix("/*") for host in site["urls"]["host_permissions"]]


def name_at(site: AdapterManifest, origin: str) -> str:
    """The site's name, with the server or region if there is one."""
    return f"{site['name']} ({origin.split('//')[-1]})" if origin else site["name"]


def max_tokens_of(site: AdapterManifest) -> int:
    """In one message. The site must have a composer."""
    return site["injection"]["composer"].get("max_tokens", _USUAL_MAX_TOKENS)


def _at_servers(site: AdapterManifest, servers: list[Server]) -> AdapterManifest:
    return with_hosts(site, [server["origin"] + "/*" for server in servers if server["site"] == site["id"]])


async def all_sites() -> list[AdapterManifest]:
    """A self-hosted site's `host_permissions` are the servers that the user has added, and may be empty."""
    servers = await allowed_servers()
    granted = []
    for standing in await pack_standings():
        if not await needs_access(standing):
            granted.append(standing)
    sites = with_packs(await built_in_sites(), granted)
    return [_at_servers(site, servers) if site["urls"].get("self_hosted") else site for site in sites]


async def sites_by_name() -> list[AdapterManifest]:
    return sorted(await all_sites(), key=lambda site: site["name"].lower())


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
