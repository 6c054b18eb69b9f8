"""Which adapters are installed and which the hub offers, as the installer left them in the extension's folder."""

from collections.abc import Awaitable
from typing import Any

from typing_extensions import TypedDict

from ctxport.browser.api.runtime import ExtensionManifest, runtime
from ctxport.browser.window import now, win
from ctxport.core.runtime.boundary import spawn
from ctxport.protocol.tools import Offer, ToolAdapter


class _Index(TypedDict):
    installed: list[ToolAdapter]
    hub: list[Offer]


class _Cache(TypedDict, total=False):
    index: Awaitable[_Index]
    read_at: float


_FRESH_MS = 1000  # an install without --reload changes the folder unannounced

_cache: _Cache = {}


async def _read(path: str) -> Any:
    reply = await win.fetch(runtime.getURL(path), {"cache": "no-store"})
    return await reply.json()


async def _index() -> _Index:
    if "index" not in _cache or now() - _cache["read_at"] > _FRESH_MS:
        _cache["index"] = spawn(_read("adapters/index.json"))
        _cache["read_at"] = now()
    try:
        return await _cache["index"]
    except Exception:
        forget_catalog()  # the folder is being rebuilt
        raise


def forget_catalog() -> None:
    _cache.pop("index", None)


async def needs_restart() -> bool:
    """Whether the hosts on disk differ from those that Chrome granted when the extension started."""
    on_disk: ExtensionManifest = await _read("manifest.json")
    return sorted(on_disk["host_permissions"]) != sorted(runtime.getManifest()["host_permissions"])


def covers(hosts: list[str], url: str | None) -> bool:
    """Whether the URL is a web page on one of the hosts or a subdomain of one."""
    parsed = win.URL.parse(url or "")
    if parsed is None or parsed.protocol not in ("http:", "https:"):
        return False
    return any(parsed.hostname == host or parsed.hostname.endswith(f".{host}") for host in hosts)


async def installed_adapters() -> list[ToolAdapter]:
    index = await _index()
    return list(index["installed"])


async def adapters_for(url: str | None) -> list[ToolAdapter]:
    adapters = await installed_adapters()
    return [adapter for adapter in adapters if covers(adapter["match"], url)]


async def offer_for(url: str | None) -> Offer | None:
    """The hub's listing for a page that has no installed adapter, or None."""
    index = await _index()
    listings = [listing for listing in index["hub"] if covers(listing["match"], url)]
    return listings[0] if listings and not await adapters_for(url) else None
