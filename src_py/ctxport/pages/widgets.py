"""Pieces that several pages show."""

from ctxport.browser.api.toolbar import commands
from ctxport.browser.catalog import all_sites
from ctxport.browser.dom import Element
from ctxport.browser.elements import element
from ctxport.browser.i18n import t
from ctxport.browser.regions import user_regions
from ctxport.browser.window import is_mac, win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.text.links import host_of


async def _homes(site: AdapterManifest) -> list[str]:
    if "regions" in site["urls"]:
        origins = await user_regions(site)
        return [origin + "/" for origin in origins]
    return [host.removesuffix("*") for host in site["urls"]["host_permissions"][:1]] or ["options.html#servers"]


async def sites_by_name() -> list[AdapterManifest]:
    return sorted(await all_sites(), key=lambda site: site["name"].lower())


async def show_site_links(listing: Element) -> None:
    for site in await sites_by_name():
        homes = await _homes(site)
        for home in homes:
            name = f"{site['name']} ({host_of(home)})" if len(homes) > 1 else site["name"]
            listing.append(element("li", {}, element("a", {"href": home, "target": "_blank"}, name)))


async def show_shortcuts() -> None:
    """Fill each `data-shortcut` element with the keys that are really bound: the user or Chrome may have others."""
    for command in await commands.getAll():
        for node in win.document.querySelectorAll(f'[data-shortcut="{command.name}"]'):
            heard_by_page = command.name == "copy" and not is_mac()  # see `add_copy_key`
            node.textContent = command.shortcut or ("Alt+Shift+C" if heard_by_page else t("shortcut_unset"))
