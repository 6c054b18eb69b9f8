"""The accounts that the user has chosen to sync."""

from collections.abc import Callable

from ctxport.browser.catalog import hosts_at, site_by_id, with_hosts
from ctxport.browser.settings import load_settings
from ctxport.core.errors import Failure
from ctxport.core.identity import account_key
from ctxport.core.manifest import AdapterManifest
from ctxport.protocol.sync import ERASED, NEWS, SITE_OFF, Switch
from ctxport.worker.clients.stored_lists import StoredList
from ctxport.worker.native_link import own_profile
from ctxport.worker.sync.schedule import Synced

accounts: StoredList[Synced] = StoredList("accounts", home=NEWS)


def key_of(synced: Synced) -> str:
    return account_key(synced["account"])


async def account_with(key: str) -> Synced | None:
    every = await accounts.read()
    found = [each for each in every if key_of(each) == key]
    return found[0] if found else None


async def change(key: str, edit: Callable[[Synced], Synced]) -> None:
    await accounts.change(lambda every: [edit(each) if key_of(each) == key else each for each in every])


async def note_failure(key: str, failure: Failure) -> None:
    """If the library has turned it off, it stays off until the user says otherwise."""
    is_on = failure["kind"] != ERASED.kind
    await change(key, lambda synced: synced | {"failure": failure, "on": is_on} if synced["on"] else synced)


async def site_of(synced: Synced) -> AdapterManifest:
    """Narrowed to the account's server or region. Raises if the user has removed it, or turned it off."""
    site = await site_by_id(synced["site"])
    origin = synced["account"]["origin"]
    is_off = synced["site"] in (await load_settings())["disabled_sites"]
    hosts = (hosts_at(site, origin) if origin else site["urls"]["host_permissions"]) if site else []
    if site is None or not hosts or is_off:
        raise SITE_OFF.error(synced["name"])
    return with_hosts(site, hosts)


async def switch_of(synced: Synced) -> Switch:
    return {
        "account": synced["account"],
        "site": synced["site"],
        "server": synced["server"],
        "profile": await own_profile(),
    }
