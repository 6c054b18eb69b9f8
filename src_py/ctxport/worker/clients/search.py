"""Searching every open site at once. One that fails or is slow costs only its own results."""

from typing import Any

from ctxport.browser.dom import AbortSignal
from ctxport.browser.messaging import failure_of
from ctxport.browser.window import win
from ctxport.core.errors import CtxPortError, as_failure
from ctxport.core.manifest import AdapterManifest
from ctxport.protocol.client_problems import ALL_CLOSED, NO_SEARCH
from ctxport.protocol.clients import SEARCH_HISTORY, Finding, Findings, SearchWanted
from ctxport.protocol.tab import LIST_CHATS, SEARCH_CHATS
from ctxport.worker.clients.call_log import ClientCall, offer
from ctxport.worker.clients.site_access import OPTIONS_URL, access_named, every_access, open_site, search_kind
from ctxport.worker.clients.site_calls import SiteCall, installations

_LIMIT_MS = 25_000
_ENOUGH = 25
_SEARCH_IS_BROKEN = ("changed", "not_found", "forbidden", "server_error")


def _folded(text: Any) -> str:
    folded: str = text.normalize("NFKC").lower()
    return folded


async def _gather(site_call: SiteCall, query: str, finding: Finding) -> None:
    by_title = finding["search"] == "titles"
    words = _folded(query).replace('"', " ").split() if by_title else []
    seen: set[str] = set()
    cursor = None
    while not finding["complete"] and len(finding["rows"]) < _ENOUGH:
        call = LIST_CHATS.of({"cursor": cursor}) if by_title else SEARCH_CHATS.of({"query": query, "cursor": cursor})
        page = await site_call.ask(call)
        for row in page["rows"]:
            if row["id"] not in seen and all(word in _folded(row["title"]) for word in words):
                finding["rows"].append(row)
            seen.add(row["id"])
        cursor = page["cursor"]
        finding["checked"] = len(seen)
        finding["complete"] = cursor is None


async def _gather_somehow(site: AdapterManifest, site_call: SiteCall, query: str, finding: Finding) -> None:
    try:
        await _gather(site_call, query, finding)
    except CtxPortError as error:
        untouched = finding["search"] == "full_text" and not finding["rows"]
        if not (untouched and error.kind in _SEARCH_IS_BROKEN and site.get("lists")):
            raise
        finding["search"] = "titles"
        finding["own_search_failure"] = as_failure(error)
        await _gather(site_call, query, finding)


async def _search_site(site: AdapterManifest, query: str, signal: AbortSignal) -> Finding:
    finding: Finding = {
        "site": site["id"],
        "search": search_kind(site),
        "rows": [],
        "checked": 0,
        "complete": False,
        "failure": None,
        "own_search_failure": None,
    }
    if finding["search"] == "none":
        finding["failure"] = as_failure(NO_SEARCH.error(site["name"]))
        return finding
    site_call = SiteCall(site, signal, _LIMIT_MS)
    try:
        await _gather_somehow(site, site_call, query, finding)
    except Exception as error:
        failure = failure_of(error)
        if not (failure["kind"] == "timeout" and finding["checked"]):  # a long history runs out of time in health
            finding["failure"] = failure
    finally:
        site_call.end()
    return finding


async def _open_sites(name: str | None, call: ClientCall) -> list[AdapterManifest]:
    if name:
        access = await access_named(name)
        call.target = access["site"]["name"]
        return [open_site(access)]
    accesses = await every_access()
    sites = [access["site"] for access in accesses if access["state"] == "open"]
    if not sites:
        raise ALL_CLOSED.error(OPTIONS_URL)
    call.target = ", ".join(site["name"] for site in sites)
    return sites


async def _search(params: SearchWanted, call: ClientCall) -> Findings:
    sites = await _open_sites(params["site"], call)
    findings: list[Finding] = await win.Promise.all(
        [_search_site(each, params["query"], call.signal) for site in sites for each in installations(site)]
    )
    if call.signal.aborted:
        raise CtxPortError("cancelled")
    await _open_sites(params["site"], call)  # the user may have closed some meanwhile
    accesses = await every_access()
    closed = [access["site"]["id"] for access in accesses if access["state"] != "open"]
    call.failed = all(finding["failure"] and not finding["checked"] for finding in findings)
    return {
        "findings": [finding for finding in findings if finding["site"] not in closed],
        "closed": closed,
        "options_url": OPTIONS_URL,
    }


def install() -> None:
    offer(SEARCH_HISTORY, "search_conversations", _search)
