"""Listing and reading the user's conversations, on any site that has a manifest."""

from ctxport.browser.api.tabs import tabs
from ctxport.browser.catalog import with_hosts
from ctxport.browser.settings import bundle_options, load_settings
from ctxport.browser.site_tabs import SiteTab
from ctxport.browser.window import win
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted, matches_any
from ctxport.core.record import to_record
from ctxport.history.pages import next_page
from ctxport.protocol.client_problems import NO_LIST, NOT_SAVED, SERVER_REMOVED, UNKNOWN_URL
from ctxport.protocol.clients import (
    LIST_HISTORY,
    MAY_LIST_ON,
    MAY_READ_ON,
    READ_HISTORY,
    ChatRead,
    ForSite,
    ForUrl,
    HistoryPage,
    HistoryPlace,
    ListWanted,
)
from ctxport.protocol.tab import IDENTIFY, READ_CHAT
from ctxport.worker.clients.call_log import ClientCall, offer
from ctxport.worker.clients.site_access import access_at, access_named, open_site
from ctxport.worker.clients.site_calls import SiteCall, installations

_LIST_MS = 50_000
_READ_MS = 240_000  # a long conversation can take many paced requests


async def _site_named(name: str, call: ClientCall) -> AdapterManifest:
    access = await access_named(name)
    call.target = access["site"]["name"]
    return open_site(access)


async def _site_at(url: str, call: ClientCall) -> AdapterManifest:
    access = await access_at(url)
    if access is None:
        raise UNKNOWN_URL.error()
    parsed = win.URL.parse(url)
    call.target = parsed.origin + parsed.pathname
    return open_site(access)


def _top_of(host: str) -> HistoryPlace:
    return {"host": host, "account": None, "bookmark": None}


async def _page_at(place: HistoryPlace, tab: SiteTab, job: Job) -> HistoryPage:
    job.account = place["account"] or await tab.ask(IDENTIFY.of(None), job)
    page = await next_page(tab, place["bookmark"], job)
    following: HistoryPlace = {"host": place["host"], "account": job.account, "bookmark": page["next"]}
    return {"rows": page["rows"], "place": following if page["next"] else None}


async def _list(params: ListWanted, call: ClientCall) -> HistoryPage:
    site = await _site_named(params["site"], call)
    if not site.get("lists"):
        raise NO_LIST.error(site["name"])
    each = installations(site)
    hosts = [installation["urls"]["host_permissions"][0] for installation in each]
    place = params["place"] or _top_of(hosts[0])
    if place["host"] not in hosts:
        raise SERVER_REMOVED.error(site["name"])
    index = hosts.index(place["host"])
    page = await SiteCall(each[index], call.signal, _LIST_MS).run(lambda tab, job: _page_at(place, tab, job))
    await _site_named(params["site"], call)  # the user may have closed it meanwhile
    if page["place"] is None and index + 1 < len(hosts):
        page["place"] = _top_of(hosts[index + 1])
    return page


async def _read(params: ForUrl, call: ClientCall) -> ChatRead:
    url = params["url"]
    site = await _site_at(url, call)
    # Not `unsaved_url_patterns`: a temporary chat is no part of the history that the user opened.
    if not matches_any(site["urls"]["conversation_url_patterns"], url):
        raise NOT_SAVED.error(site["name"])
    hosts = [each for each in site["urls"]["host_permissions"] if is_permitted(url, [each])]
    front = await tabs.query({"active": True})
    showing = [tab.id for tab in front if tab.url == url]  # only that tab can fall back on reading the page
    conversation = await SiteCall(with_hosts(site, hosts[:1]), call.signal, _READ_MS).run(
        lambda tab, job: tab.ask(READ_CHAT.of({"url": url}), job), preferred_tab=showing[0] if showing else None
    )
    if call.signal.aborted:
        raise CtxPortError("cancelled")
    await _site_at(url, call)
    return {"record": to_record(conversation), "options": bundle_options(await load_settings())}


async def _may_list_on(params: ForSite, call: ClientCall) -> None:
    await _site_named(params["site"], call)


async def _may_read_on(params: ForUrl, call: ClientCall) -> None:
    await _site_at(params["url"], call)


def install() -> None:
    offer(LIST_HISTORY, "list_conversations", _list)
    offer(MAY_LIST_ON, "list_conversations", _may_list_on)
    offer(READ_HISTORY, "read_conversation", _read)
    offer(MAY_READ_ON, "read_conversation", _may_read_on)
