"""Listing and reading the user's conversations, on any site that has a manifest."""

from typing import Any

from ctxport.browser.settings import bundle_options, load_settings
from ctxport.browser.window import chrome, win
from ctxport.bundle.markdown import render
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted, matches_any
from ctxport.core.runtime.boundary import iso_time
from ctxport.protocol.tab import LIST_CHATS, READ_CHAT
from ctxport.worker.clients.call_log import Call, offer
from ctxport.worker.clients.site_access import access_at, access_named, open_site
from ctxport.worker.clients.site_calls import SiteCall, installations, on_host
from ctxport.worker.native_link import LinkError

_LIST_MS = 50_000
_READ_MS = 240_000  # a long conversation can take many paced requests


async def _site_named(name: str, call: Call) -> AdapterManifest:
    access = await access_named(name)
    call.target = access["site"]["name"]
    return open_site(access)


async def _site_at(url: str, call: Call) -> AdapterManifest:
    access = await access_at(url)
    if access is None:
        raise LinkError(
            "unknown_site",
            "That URL is not on a site that CtxPort reads. Use a `url` from search_conversations or "
            "list_conversations.",
        )
    parsed = win.URL.parse(url)
    call.target = parsed.origin + parsed.pathname
    return open_site(access)


async def _list(params: Any, call: Call) -> Any:
    """`place` is None at first, then what the last answer gave: which installation, and the engine's cursor there."""
    site = await _site_named(params["site"], call)
    if not site.get("lists"):
        raise LinkError("unsupported", f"{site['name']} has no list of conversations. Read one by its URL.")
    each = installations(site)
    place: Any = params["place"] or [0, None]
    index, cursor = place
    if index >= len(each):
        raise LinkError("unknown_site", f"That address of {site['name']} has been removed. List again from the start.")
    site_call = SiteCall(each[index], call.signal, _LIST_MS)
    try:
        page = await site_call.ask(LIST_CHATS.of({"cursor": cursor}))
    finally:
        site_call.end()
    await _site_named(params["site"], call)  # the user may have closed it meanwhile
    following: Any = [index, page["cursor"]] if page["cursor"] else [index + 1, None]
    return {"site": site["id"], "rows": page["rows"], "place": following if following[0] < len(each) else None}


async def _read(params: Any, call: Call) -> Any:
    url = params["url"]
    site = await _site_at(url, call)
    # Not `unsaved_url_patterns`: a temporary chat is no part of the history that the user opened.
    if not matches_any(site["urls"]["conversation_url_patterns"], url):
        raise LinkError("not_a_conversation", f"That is not the URL of a saved {site['name']} conversation.")
    hosts = [each for each in site["urls"]["host_permissions"] if is_permitted(url, [each])]
    tabs = await chrome.tabs.query({"active": True})
    showing = [tab.id for tab in tabs if tab.url == url]  # only that tab can fall back on reading the page
    site_call = SiteCall(on_host(site, hosts[0]), call.signal, _READ_MS, showing[0] if showing else None)
    try:
        conversation = await site_call.ask(READ_CHAT.of({"url": url}))
    finally:
        site_call.end()
    if call.signal.aborted:
        raise CtxPortError("cancelled")
    await _site_at(url, call)
    options = bundle_options(await load_settings())
    if params["format"]:
        options["format"] = params["format"]
    return render(conversation, options, iso_time(params["date"]))["text"]


async def _confirm(params: Any, call: Call) -> None:
    """The server asks before it hands out each further page of what it holds."""
    await (_site_at(params["url"], call) if "url" in params else _site_named(params["site"], call))


def install() -> None:
    offer("history.list", "list_conversations", _list)
    offer("history.list_on", "list_conversations", _confirm)
    offer("history.read", "read_conversation", _read)
    offer("history.read_on", "read_conversation", _confirm)
