"""Which of a site's regions the user is on. Each has its own accounts, so a tab on another would find nothing."""

from typing_extensions import TypedDict

from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import tabs
from ctxport.browser.window import win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted, matches_any

_VERSION = 1


class _Region(TypedDict):
    version: int
    origin: str
    has_chats: bool


def _remembered(site: AdapterManifest) -> Stored[_Region]:
    return Stored("local", f"region:{site['id']}")


def _shows_chat(site: AdapterManifest, url: str) -> bool:
    return matches_any(site["urls"]["conversation_url_patterns"], url)


async def note_visit(site: AdapterManifest, url: str) -> None:
    """Any link can lead to the other region, so only a chat there outweighs a chat here."""
    known = await _remembered(site).load()
    visit: _Region = {"version": _VERSION, "origin": win.URL.parse(url).origin, "has_chats": _shows_chat(site, url)}
    if visit != known and (visit["has_chats"] or not (known and known["has_chats"])):
        await _remembered(site).save(visit)


async def user_regions(site: AdapterManifest) -> list[str]:
    """The user's origin alone or, while nothing tells which it is, every region's."""
    hosts = site["urls"]["host_permissions"]
    known = await _remembered(site).load()
    if known and is_permitted(f"{known['origin']}/", hosts):
        return [known["origin"]]
    open_tabs = await tabs.query({"url": hosts})
    urls = [tab.url for tab in open_tabs if not tab.incognito]
    origins = {win.URL.parse(url).origin for url in [url for url in urls if _shows_chat(site, url)] or urls}
    return list(origins) if len(origins) == 1 else site["urls"]["regions"]
