"""Continue in another site: open a new chat there, and pass the text to that tab by message, never by URL."""

from typing import Literal

from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import find_tab, show_tab, tab_loaded, tabs
from ctxport.browser.catalog import max_tokens_of, name_at, own_servers, sites_by_name
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.regions import user_regions
from ctxport.browser.settings import load_settings
from ctxport.browser.waiting import answer_of_tab
from ctxport.browser.window import delay
from ctxport.core.manifest import AdapterManifest
from ctxport.protocol.handover import (
    CANCEL_FILLING,
    CANCEL_HANDOVER,
    DESTINATIONS,
    FILL_COMPOSER,
    START_HANDOVER,
    Delivered,
    Destination,
    Handover,
    HandoverWanted,
)

_MOST_LOADS = 3  # a new chat's page may reload, or move on to another
_LEAVING_MS = 200  # a page stops answering just before its tab closes, or starts to load

_cancelled: set[str] = set()


async def _new_chats(site: AdapterManifest) -> list[Destination]:
    """One, or one on each of the user's servers, or in each region that may be the user's."""
    url = site["injection"]["composer"]["new_chat_url"]
    self_hosted = site["urls"].get("self_hosted")
    regions = await user_regions(site) if "regions" in site["urls"] else [""]
    origins = own_servers(site) if self_hosted else regions
    return [
        {
            "id": f"{site['id']} {origin}" if self_hosted or len(origins) > 1 else site["id"],
            "name": name_at(site, origin if len(origins) > 1 else ""),
            "url": url.replace("{origin}", origin),
            "max_tokens": max_tokens_of(site),
        }
        for origin in origins
    ]


async def _destinations() -> list[Destination]:
    disabled = (await load_settings())["disabled_sites"]
    destinations = []
    for site in await sites_by_name():
        if "composer" in site["injection"] and site["id"] not in disabled:
            destinations += await _new_chats(site)
    return destinations


def _tab_of(handover_id: str) -> Stored[int]:
    """It is stored, so that a worker that was stopped and is asked again does not open a second tab."""
    return Stored("session", f"handover:{handover_id}")


async def _open(destination_id: str, handover_id: str, sender: Sender) -> int | None:
    destinations = await _destinations()
    urls = [destination["url"] for destination in destinations if destination["id"] == destination_id]
    if not urls or handover_id in _cancelled:
        return None
    tab = await tabs.create({"url": urls[0], "openerTabId": sender.tab.id, "windowId": sender.tab.windowId})
    await _tab_of(handover_id).save(tab.id)
    return tab.id


async def _fill(tab_id: int, handover: Handover) -> Delivered | None:
    for _ in range(_MOST_LOADS):
        await tab_loaded(tab_id)
        result = None if handover["id"] in _cancelled else await answer_of_tab(tab_id, FILL_COMPOSER.of(handover))
        if result:
            return result
        await delay(_LEAVING_MS)
        if not await find_tab(tab_id):
            return "cancelled"  # by closing the tab
    return None


async def _start(request: HandoverWanted, sender: Sender) -> Delivered | Literal["unreached"]:
    handover_id = request["handover"]["id"]
    tab_id = await _tab_of(handover_id).load() or await _open(request["site"], handover_id, sender)
    result = await _fill(tab_id, request["handover"]) if tab_id else None
    await _tab_of(handover_id).forget()
    if handover_id in _cancelled:
        return "cancelled"
    if result is None:  # the tab that asked will explain
        await show_tab(sender.tab)
    return result or "unreached"


async def _cancel(handover_id: str, sender: Sender) -> None:
    _cancelled.add(handover_id)
    tab_id = await _tab_of(handover_id).load()
    if tab_id:
        await answer_of_tab(tab_id, CANCEL_FILLING.of(handover_id))


def install() -> None:
    answer(DESTINATIONS, lambda _, sender: _destinations())
    answer(START_HANDOVER, _start)
    answer(CANCEL_HANDOVER, _cancel)
