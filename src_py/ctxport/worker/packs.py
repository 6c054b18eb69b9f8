"""Install and remove site packs, bring a change to the open tabs, and tell the desktop of it."""

from collections.abc import Awaitable

from ctxport.browser.api.permissions import give_up
from ctxport.browser.api.tabs import tabs
from ctxport.browser.catalog import (
    access_of,
    all_sites,
    built_in_sites,
    judge_packs_with,
    needs_access,
    pack_standings,
    site_by_id,
)
from ctxport.browser.dom import AbortSignal
from ctxport.browser.messaging import answer, ask_tab
from ctxport.browser.packs.store import all_changes, announce_packs, own_changes, save_change
from ctxport.browser.servers import with_port
from ctxport.browser.window import detach, now, win
from ctxport.core.errors import CtxPortError
from ctxport.core.packs import Change, Standing, new_change
from ctxport.core.runtime.boundary import spawn
from ctxport.core.validation.faults import fault
from ctxport.core.validation.judging import judge, judge_all
from ctxport.protocol.packs import INSTALL_PACK, KEEP_PACKS, PACK_STANDINGS, RELOAD_PACK, REMOVE_PACK, Loaded
from ctxport.protocol.tab import ALLOW
from ctxport.worker.added_hosts import reconcile_scripts
from ctxport.worker.native_link import ask_desktop, provide, when_linked
from ctxport.worker.pack_schema import has_validator, pack_schema

_judged: list[tuple[list[Change], list[Standing]]] = []
_last_read: list[Awaitable[list[Standing]]] = []


def reread_packs() -> Awaitable[list[Standing]]:
    """After a change, and whenever a page asks, since the command line may have made one unannounced."""
    _last_read[:] = [spawn(_standings())]
    return _last_read[0]


async def _standings() -> list[Standing]:
    changes = await all_changes()
    if not changes:
        return []
    if not _judged or _judged[0][0] != changes:
        _judged[:] = [(changes, judge_all(changes, await built_in_sites(), await pack_schema()))]
    return _judged[0][1]


async def _install_pack(text: str) -> Standing:
    """One with faults is not stored."""
    standing = judge(text, await built_in_sites(), await reread_packs(), await pack_schema())
    if not has_validator():
        standing["faults"] = [fault("", "no_validator")]
    if not standing["faults"]:
        await _change(standing["id"], text)
    return standing


async def _remove_pack(site_id: str) -> None:
    site = await site_by_id(site_id)
    await _change(site_id, None)
    if site:
        others = await all_sites()
        in_use = [origin for other in others for origin in access_of(other)["origins"]]
        await give_up({"origins": [origin for origin in access_of(site)["origins"] if origin not in in_use]})


async def _change(site_id: str, text: str | None) -> None:
    await save_change(new_change(site_id, text, now(), await all_changes()))
    detach(_tell_desktop())
    await _take_effect(site_id)


async def _take_effect(site_id: str) -> None:
    await reread_packs()
    await reconcile_scripts()
    site = await site_by_id(site_id)
    hosts = [with_port(host) for host in site["urls"]["host_permissions"]] if site else []
    for tab in await tabs.query({"url": hosts, "discarded": False}) if hosts else []:
        win.Promise.allSettled([ask_tab(tab.id, ALLOW.of(True))])  # a frozen tab answers late, and some never
    await announce_packs()


async def _tell_desktop() -> None:
    changes = await own_changes()
    try:
        if changes:
            await ask_desktop(KEEP_PACKS.of(changes))
    except CtxPortError:
        pass  # it is told again when it is next linked


async def _reload(site_id: str, cancelled: AbortSignal) -> Loaded:
    await _take_effect(site_id)
    changes, standings = await all_changes(), await pack_standings()
    times = [change["at"] for change in changes if change["id"] == site_id]
    own = [standing for standing in standings if standing["id"] == site_id]
    return {"at": max([0.0] + times), "needs_access": bool(own) and await needs_access(own[0])}


def install() -> None:
    judge_packs_with(lambda: _last_read[0] if _last_read else reread_packs())
    answer(PACK_STANDINGS, lambda _, sender: reread_packs())
    answer(INSTALL_PACK, lambda text, sender: _install_pack(text))
    answer(REMOVE_PACK, lambda site_id, sender: _remove_pack(site_id))
    provide(RELOAD_PACK, _reload)
    when_linked(lambda: detach(_tell_desktop()))
