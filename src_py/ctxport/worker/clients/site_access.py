"""Which sites' history the user has opened to clients."""

from typing import Any

from typing_extensions import TypedDict

from ctxport.browser.catalog import all_sites
from ctxport.browser.settings import load_settings, on_settings
from ctxport.browser.window import chrome
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted
from ctxport.worker.clients.records import Record
from ctxport.worker.native_link import LinkError, notify

_opened = Record("sites")


class Access(TypedDict):
    site: AdapterManifest
    state: str
    """`open`, `closed`, or `disabled` where CtxPort itself is off for the site."""


def where_to_allow() -> str:
    return f'in the options of CtxPort, under "AI clients" ({chrome.runtime.getURL("options.html#ai-clients")})'


async def every_access() -> list[Access]:
    """A self-hosted site counts once it has an address."""
    opened = await _opened.read()
    settings = await load_settings()
    sites = await all_sites()

    def state(site_id: str) -> str:
        return "disabled" if site_id in settings["disabled_sites"] else "open" if site_id in opened else "closed"

    return [{"site": site, "state": state(site["id"])} for site in sites if site["urls"]["host_permissions"]]


async def access_named(name: str) -> Access:
    accesses = await every_access()
    for access in accesses:
        if name.strip().lower() in (access["site"]["id"], access["site"]["name"].lower()):
            return access
    known = ", ".join(access["site"]["id"] for access in accesses)
    raise LinkError("unknown_site", f"There is no such site. The sites are: {known}.")


async def access_at(url: str) -> Access | None:
    accesses = await every_access()
    found = [access for access in accesses if is_permitted(url, access["site"]["urls"]["host_permissions"])]
    return found[0] if found else None


def open_site(access: Access) -> AdapterManifest:
    """The site, or the refusal that tells the model how to ask for it."""
    name = access["site"]["name"]
    if access["state"] == "open":
        return access["site"]
    first = f"turn CtxPort back on for {name}, and to " if access["state"] == "disabled" else ""
    raise LinkError(
        "closed", f"{name} is closed to AI clients. Ask the user to {first}switch on {name} {where_to_allow()}."
    )


def search_kind(site: AdapterManifest) -> str:
    return "full_text" if "search" in site else "titles" if site.get("lists") else "none"


async def describe_sites() -> list[Any]:
    accesses = await every_access()
    return [
        {
            "site": access["site"]["id"],
            "name": access["site"]["name"],
            "state": access["state"],
            "search": search_kind(access["site"]),
        }
        for access in accesses
    ]


async def set_site(site_id: str, is_open: bool) -> None:
    await _opened.change(lambda ids: [each for each in ids if each != site_id] + ([site_id] if is_open else []))
    _announce_change()


def _announce_change() -> None:
    """A server may hold a result that its client has yet to collect."""
    notify("clients.access_changed", None)


def install() -> None:
    on_settings(lambda settings: _announce_change())
