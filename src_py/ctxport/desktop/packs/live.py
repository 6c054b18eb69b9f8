"""Bring a change to the browsers that are running."""

from ctxport import locations
from ctxport.core.errors import CtxPortError
from ctxport.core.packs import Change
from ctxport.desktop.link.client import Link
from ctxport.protocol.packs import RELOAD_PACK


async def tell_browsers(change: Change) -> list[str]:
    """A sentence for each browser, saying whether it now uses the change."""
    said = []
    async with Link() as link:
        for browser in await link.browsers():
            try:
                loaded = await browser.request(RELOAD_PACK.of(change["id"]))
            except CtxPortError as error:
                said.append(f"Not live in {browser.name}. {error}")
                continue
            if loaded["at"] < change["at"]:
                folder = locations.extension_folder()
                said.append(f"Not live in {browser.name}, which loaded CtxPort from another folder than {folder}.")
            elif loaded["needs_access"]:
                said.append(f"It waits for your consent in {browser.name}.")
            else:
                said.append(f"Live in {browser.name}.")
    return said
