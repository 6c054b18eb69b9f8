"""Note where the user visits a site that has regions, for the times when no tab of it is open."""

from ctxport.browser.api.tabs import Tab, TabChange, tabs
from ctxport.browser.catalog import site_at
from ctxport.browser.regions import note_visit
from ctxport.browser.window import detach


async def _note(url: str) -> None:
    site = await site_at(url)
    if site and "regions" in site["urls"]:
        await note_visit(site, url)


def _on_updated(tab_id: int, change: TabChange, tab: Tab) -> None:
    # CtxPort's own tabs are never active.
    if (change.url or change.status == "complete") and tab.url and tab.active and not tab.incognito:
        detach(_note(tab.url))


def install() -> None:
    tabs.onUpdated.addListener(_on_updated)
