"""What the options may see and change. The command line may look and start a round, and can turn nothing on."""

from ctxport.browser.catalog import name_at, site_by_id
from ctxport.browser.messaging import answer, failure_of
from ctxport.browser.site_tabs import SiteTab, user_tabs
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.identity import server_of
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Account
from ctxport.protocol.sync import (
    ADD_ACCOUNT,
    ERASED,
    REMOVE_ACCOUNT,
    SET_ACCOUNT,
    SET_SWITCH,
    SITE_OFF,
    STANDINGS,
    SYNC_NOW,
    TALLY,
    Place,
    Standing,
    Wish,
)
from ctxport.protocol.tab import IDENTIFY
from ctxport.worker.native_link import ask_desktop, provide
from ctxport.worker.sync.accounts import account_with, accounts, change, key_of, note_failure, site_of, switch_of
from ctxport.worker.sync.running import set_alarm, start, stop, under_way
from ctxport.worker.sync.schedule import Synced


async def _standings() -> list[Standing]:
    # Before the rest is read: a round that ends meanwhile must not pass for one that has left nothing.
    progress = under_way()
    standings = []
    for synced in await accounts.read():
        standing = await _standing(synced)
        standing["progress"] = progress.get(standing["key"]) if standing["on"] else None
        standings.append(standing)
    return standings


async def _standing(synced: Synced) -> Standing:
    site = await site_by_id(synced["site"])
    standing: Standing = {
        "key": key_of(synced),
        "account_id": synced["account"]["id"],
        "name": synced["name"],
        "on": synced["on"],
        "has_list": site is None or bool(site.get("lists")),
        "progress": None,
        "left": synced["left"],
        "due": synced["due"],
        "failure": synced["failure"],
        "tally": None,
    }
    try:
        if synced["on"]:
            standing["tally"] = await ask_desktop(TALLY.of({"switch": await switch_of(synced)}))
    except CtxPortError as error:
        standing["failure"] = failure_of(error)
        if error.kind == ERASED.kind:
            standing["on"] = False
            await note_failure(standing["key"], failure_of(error))
    return standing


async def _sync_now(wish: Wish) -> None:
    for synced in await accounts.read():
        if synced["on"] and wish["key"] in ("", key_of(synced)):
            start(key_of(synced), is_asked_for=True, retries=wish["retries"])


async def _signed_in(site: AdapterManifest, place: Account) -> Account:
    """A site can have another account in each tab, so the tab that was used last is asked."""
    latest = sorted(await user_tabs(site["urls"]["host_permissions"]), key=lambda tab: -(tab.lastAccessed or 0))
    tab = SiteTab(site, latest[0].id if latest else None)
    job = Job()
    job.account = place
    try:
        account = await tab.ask(IDENTIFY.of(None), job)
        if not account["id"] or "check" in site["auth"]:  # only the list tells a user from a guest
            await tab.list_page(None, job)
        return account
    finally:
        await tab.close()


async def _add(place: Place) -> str:
    site = await site_by_id(place["site"])
    if site is None:
        raise SITE_OFF.error(place["site"])
    origin = place["origin"]
    synced: Synced = {
        "account": {"site": site["provider"], "origin": origin, "id": ""},
        "site": site["id"],
        "server": server_of(site, origin),
        "name": name_at(site, origin),
        "on": False,
        "due": 0,
        "ended": 0,
        "strikes": 0,
        "left": 0,
        "failure": None,
        "edition": "",
    }
    if site.get("lists"):
        synced["account"] = await _signed_in(await site_of(synced), synced["account"])
    key = key_of(synced)
    await accounts.change(lambda every: every if key in [key_of(each) for each in every] else every + [synced])
    await change(key, lambda each: each | {"site": site["id"], "name": synced["name"]})  # a pack's id can change
    await _set(key, True)
    return key


async def _set(key: str, is_on: bool) -> None:
    """The library must agree before it is on. It need not be there to turn it off."""
    synced = await account_with(key)
    if synced is None:
        return
    setting = SET_SWITCH.of({"switch": await switch_of(synced), "on": is_on})
    if is_on:
        await ask_desktop(setting)
    stop(key)
    await change(key, lambda each: each | {"on": is_on, "failure": None, "strikes": 0})
    await set_alarm()
    if is_on:
        start(key, is_asked_for=True)
        return
    try:
        await ask_desktop(setting)
    except CtxPortError as error:
        failure_of(error)  # which logs its cause


async def _remove(key: str) -> None:
    await _set(key, False)
    await accounts.change(lambda every: [each for each in every if key_of(each) != key])


def install() -> None:
    answer(STANDINGS, lambda _, sender: _standings())
    answer(SYNC_NOW, lambda wish, sender: _sync_now(wish))
    answer(ADD_ACCOUNT, lambda place, sender: _add(place))
    answer(SET_ACCOUNT, lambda choice, sender: _set(choice["key"], choice["on"] is True))
    answer(REMOVE_ACCOUNT, lambda key, sender: _remove(key))
    provide(STANDINGS, lambda _, signal: _standings())
    provide(SYNC_NOW, lambda wish, signal: _sync_now(wish))
