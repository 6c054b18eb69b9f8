"""Which of a site's regions the user is on. Each has its own accounts, so a tab on another would find nothing."""

from typing import Any

from ctxport.browser.window import chrome, win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted, matches_any

_VERSION = 1


def _key(site: AdapterManifest) -> str:
    return f"region:{site['id']}"


async def _remembered(site: AdapterManifest) -> Any:
    return (await chrome.storage.local.get(_key(site))).get(_key(site), {})


def _shows_chat(site: AdapterManifest, url: str) -> bool:
    return matches_any(site["urls"]["conversation_url_patterns"], url)


async def note_visit(site: AdapterManifest, url: str) -> None:
    """Any link can lead to the other region, so only a chat there outweighs a chat here."""
    known = await _remembered(site)
    visit = {"version": _VERSION, "origin": win.URL.parse(url).origin, "has_chats": _shows_chat(site, url)}
    if visit != known and (visit["has_chats"] or not known.get("has_chats")):
        await chrome.storage.local.set({_key(site): visit})


async def user_regions(site: AdapterManifest) -> list[str]:
    """The user's origin alone or, while nothing tells which it is, every region's."""
    hosts = site["urls"]["host_permissions"]
    known = (await _remembered(site)).get("origin", "")
    if is_permitted(known + "/", hosts):
        return [known]
    tabs = await chrome.tabs.query({"url": hosts})
    urls = [tab.url for tab in tabs if not tab.incognito]
    origins = {win.URL.parse(url).origin for url in [url for url in urls if _shows_chat(site, url)] or urls}
    return list(origins) if len(origins) == 1 else site["urls"]["regions"]
