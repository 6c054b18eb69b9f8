"""Tell the desktop which sites the user has ticked for AI clients, so that it obeys while this browser is closed."""

from ctxport.browser.packs.store import on_packs
from ctxport.browser.servers import on_servers
from ctxport.browser.settings import bundle_options, load_settings, on_settings
from ctxport.browser.window import detach, win
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import AdapterManifest
from ctxport.protocol.clients import CURRENT_TICKS, KEEP_TICKS, TickedSite, Ticks
from ctxport.worker.clients.site_access import SITES_URL, every_access
from ctxport.worker.native_link import ask_desktop, own_profile, provide, when_linked

_DAY_MS = 24 * 60 * 60 * 1000


def _ticked(site: AdapterManifest) -> TickedSite:
    servers = site["urls"]["host_permissions"] if site["urls"].get("self_hosted") else []
    return {"site": site["id"], "name": site["name"], "servers": servers}


async def _current() -> Ticks:
    accesses = await every_access()
    return {
        "profile": await own_profile(),
        "open": [_ticked(access["site"]) for access in accesses if access["state"] == "open"],
        "closed": [access["site"]["id"] for access in accesses if access["state"] != "open"],
        "options": bundle_options(await load_settings()),
        "options_url": SITES_URL,
    }


async def _tell() -> bool:
    try:
        await ask_desktop(KEEP_TICKS.of(await _current()))
    except CtxPortError as error:
        return error.kind in ("no_desktop", "unknown_method")  # such a desktop keeps none
    return True


async def tell_ticks() -> bool:
    """False if the desktop may still go by earlier ones. It is told again when it is next linked."""
    told: bool = await win.navigator.locks.request("ticks", lambda: _tell())  # so that the last to arrive is the latest
    return told


def install() -> None:
    provide(CURRENT_TICKS, lambda asked, cancelled: _current())
    when_linked(lambda: detach(tell_ticks()))
    on_settings(lambda settings: detach(tell_ticks()))
    on_servers(lambda: detach(tell_ticks()))
    on_packs(lambda: detach(tell_ticks()))
    win.setInterval(lambda: detach(tell_ticks()), _DAY_MS)  # the desktop lets old ones lapse
