"""Searching every open site at once. One that fails or is slow costs only its own results."""

from typing import Any

from typing_extensions import TypedDict

from ctxport.browser.window import win
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Summary
from ctxport.protocol.tab import LIST_CHATS, SEARCH_CHATS
from ctxport.worker.clients.call_log import Call, offer
from ctxport.worker.clients.site_access import access_named, every_access, open_site, search_kind, where_to_allow
from ctxport.worker.clients.site_calls import SiteCall, installations
from ctxport.worker.native_link import LinkError, as_link_error

_LIMIT_MS = 25_000
_ENOUGH = 25
_SEARCH_IS_BROKEN = ("changed", "not_found", "forbidden", "server_error")


class Finding(TypedDict):
    site: str
    name: str
    search: str
    """As `search_kind` gives it."""
    rows: list[Summary]
    checked: int
    """How many conversations the site gave, matching or not."""
    complete: bool
    error: str
    """Why it stopped. The rows found until then are kept."""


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
        await _gather(site_call, query, finding)
        finding["error"] = f"Its own search failed: {as_link_error(error).message}"


async def _search_site(site: AdapterManifest, query: str, signal: Any) -> Finding:
    finding: Finding = {
        "site": site["id"],
        "name": site["name"],
        "search": search_kind(site),
        "rows": [],
        "checked": 0,
        "complete": False,
        "error": "",
    }
    if finding["search"] == "none":
        finding["error"] = f"{site['name']} has neither a search nor a list. Its conversations can be read by URL."
        return finding
    site_call = SiteCall(site, signal, _LIMIT_MS)
    try:
        await _gather_somehow(site, site_call, query, finding)
    except Exception as error:
        known = as_link_error(error)
        if not (known.code == "timeout" and finding["checked"]):  # a long history runs out of time in good health
            finding["error"] = known.message
    finally:
        site_call.end()
    return finding


async def _open_sites(name: str | None, call: Call) -> list[AdapterManifest]:
    if name:
        access = await access_named(name)
        call.target = access["site"]["name"]
        return [open_site(access)]
    accesses = await every_access()
    sites = [access["site"] for access in accesses if access["state"] == "open"]
    if not sites:
        raise LinkError(
            "closed", f"Every site is closed to AI clients. Ask the user to switch on some {where_to_allow()}."
        )
    call.target = ", ".join(site["name"] for site in sites)
    return sites


async def _search(params: Any, call: Call) -> Any:
    sites = await _open_sites(params["site"], call)
    findings = await win.Promise.all(
        [_search_site(each, params["query"], call.signal) for site in sites for each in installations(site)]
    )
    if call.signal.aborted:
        raise CtxPortError("cancelled")
    await _open_sites(params["site"], call)  # the user may have closed some meanwhile
    accesses = await every_access()
    closed = [access["site"]["id"] for access in accesses if access["state"] != "open"]
    call.failed = all(finding["error"] and not finding["checked"] for finding in findings)
    return {
        "findings": [finding for finding in findings if finding["site"] not in closed],
        "closed": closed,
        "where_to_allow": where_to_allow(),
    }


def install() -> None:
    offer("history.search", "search_conversations", _search)
