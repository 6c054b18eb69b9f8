"""The options' list of sites. Only here is a site opened to AI clients, under the text that says what that grants."""

from ctxport.browser.i18n import t
from ctxport.browser.messaging import ask
from ctxport.browser.window import new, win
from ctxport.pages.site_list.columns import Column, Switch, shown_column
from ctxport.pages.site_list.table import SiteList
from ctxport.protocol.clients import NEWS, SET_SITE, SITE_ACCESS, SiteAccess

_news = new(win.BroadcastChannel, NEWS)


def _switch(site: SiteAccess) -> Switch:
    is_off = site["state"] == "disabled"
    note = t("clients_site_disabled") if is_off else t(f"clients_search_{site['search']}")
    return {"on": site["state"] == "open", "locked": is_off, "note": note}


async def _read(_: list[str]) -> dict[str, Switch]:
    sites = await ask(SITE_ACCESS.of(None))
    return {site["site"]: _switch(site) for site in sites}


def install() -> None:
    clients: Column = {
        "name": "clients-site",
        "heading": t("sites_clients"),
        "label": lambda name: t("sites_clients_on", name),
        "explained_by": "sites-clients-hint",
        "read": _read,
        "write": lambda site_id, is_on: ask(SET_SITE.of({"site": site_id, "open": is_on})),
    }
    sites = SiteList([shown_column(), clients])
    _news.onmessage = lambda: sites.refresh()
