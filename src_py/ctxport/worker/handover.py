"""Continue in another site: open a new chat there, and pass the text to that tab by message, never by URL."""

from typing import Any

from ctxport.browser.catalog import all_sites
from ctxport.browser.messaging import answer, ask_tab
from ctxport.browser.settings import load_settings
from ctxport.browser.site_tabs import tab_loaded
from ctxport.browser.window import chrome
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import AdapterManifest


def _new_chats(site: AdapterManifest) -> list[dict[str, str]]:
    """One, or for a self-hosted site one on each of the user's servers."""
    url = site["injection"]["composer"]["new_chat_url"]
    if not site["urls"].get("self_hosted"):
        return [{"id": site["id"], "name": site["name"], "url": url}]
    origins = [host.removesuffix("/*") for host in site["urls"]["host_permissions"]]
    return [
        {
            "id": f"{site['id']} {origin}",
            "name": site["name"] if len(origins) == 1 else f"{site['name']} ({origin.split('//')[1]})",
            "url": url.replace("{origin}", origin),
        }
        for origin in origins
    ]


async def _destinations(payload: Any, sender: Any) -> list[dict[str, str]]:
    disabled = (await load_settings())["disabled_sites"]
    sites = sorted(await all_sites(), key=lambda site: site["name"].lower())
    return [
        destination
        for site in sites
        if "composer" in site["injection"] and site["id"] not in disabled
        for destination in _new_chats(site)
    ]


def _ask_composer(tab_id: int, entry: str, argument: str) -> Any:
    return ask_tab(tab_id, "site.act", {"part": "composer", "entry": entry, "argument": argument})


async def _hand_over(request: Any, sender: Any) -> dict[str, Any]:
    """The new tab, and how filling its composer went: see `on_demand/composer.py`."""
    destinations = await _destinations(None, sender)
    urls = [destination["url"] for destination in destinations if destination["id"] == request["site"]]
    if not urls:
        return {"result": "no_composer", "tab": None}
    tab = await chrome.tabs.create({"url": urls[0], "openerTabId": sender.tab.id, "windowId": sender.tab.windowId})
    await tab_loaded(tab.id)
    result = await _ask_composer(tab.id, "fill", request["text"]).catch(lambda: None)
    return {"result": result or "no_composer", "tab": tab.id}


async def _explain(handed: Any, sender: Any) -> None:
    """The text went to the clipboard instead. The user is in the new tab, so say it there, or bring them back."""
    try:
        await _ask_composer(handed["tab"], "explain_clipboard", handed["result"])
    except CtxPortError:
        await chrome.tabs.update(sender.tab.id, {"active": True})


def install() -> None:
    answer("handover.destinations", _destinations)
    answer("handover.start", _hand_over)
    answer("handover.explain", _explain)
