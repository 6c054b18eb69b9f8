"""Which site a URL belongs to."""

from ctxport.browser.catalog import all_sites
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted


async def site_at(url: str) -> AdapterManifest | None:
    """By the hosts that the content script runs on."""
    for site in await all_sites():
        if is_permitted(url, site["urls"]["host_permissions"]):
            return site
    return None
