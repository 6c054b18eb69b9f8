"""`search_conversations`: every profile's findings, merged."""

import itertools
from typing import Any

from mcp import types

from ctxport.desktop.link.client import LinkError
from ctxport.desktop.mcp.browsers import Browsers, most_telling
from ctxport.desktop.mcp.results import data_result
from ctxport.desktop.mcp.rows import row_of
from ctxport.desktop.mcp.sizes import fitting

_SECONDS = 40


async def search(browsers: Browsers, client: str, arguments: dict[str, Any]) -> types.CallToolResult:
    params = {"client": client, "query": arguments["query"].strip(), "site": arguments.get("site")}
    replies = await browsers.read_all(await browsers.awaited(), "history.search", params, _SECONDS)
    answers = [reply for reply in replies if not isinstance(reply, LinkError)]
    errors = [reply for reply in replies if isinstance(reply, LinkError)]
    if not answers:
        raise most_telling(errors)
    findings = [finding for answer in answers for finding in answer["findings"]]
    rows = _interleaved(findings)
    shown = rows[: fitting(rows)]
    urls = {row["url"] for row in shown}
    result: dict[str, Any] = {"results": shown, "sites": [_report(finding, urls) for finding in findings]}
    notes = [f"A browser profile was not searched. {e}" for e in errors if e.code not in ("closed", "unknown_site")]
    closed = [site for site in answers[0]["closed"] if all(site != finding["site"] for finding in findings)]
    if closed and not params["site"]:
        where = answers[0]["where_to_allow"]
        notes.append(f"Closed to AI clients, so not searched: {', '.join(closed)}. The user can open them {where}.")
    failed = all(finding["error"] and not finding["checked"] for finding in findings)
    return data_result(result | {"notes": notes}, is_error=failed)


def _interleaved(findings: list[Any]) -> list[dict[str, str]]:
    """Every site's best, then every site's second best: their own rankings cannot be compared."""
    columns = [[{"site": finding["site"]} | row_of(row) for row in finding["rows"]] for finding in findings]
    rows: dict[str, dict[str, str]] = {}
    for row in itertools.chain.from_iterable(itertools.zip_longest(*columns)):
        if row:
            rows.setdefault(row["url"], row)
    return list(rows.values())


def _report(finding: Any, shown: set[str]) -> dict[str, Any]:
    complete = finding["complete"] and all(row["url"] in shown for row in finding["rows"])
    report = {"site": finding["site"], "search": finding["search"], "found": len(finding["rows"]), "complete": complete}
    notes = []
    if finding["search"] == "titles" and (finding["checked"] or finding["complete"]):
        which = "all" if finding["complete"] else "the first"
        notes.append(f"Matched titles only, not the text, in {which} {finding['checked']} conversations.")
    if not complete and finding["rows"]:
        notes.append("There may be more matches. Narrow the query, or name the site.")
    optional = {"note": " ".join(notes), "error": finding["error"]}
    return report | {key: value for key, value in optional.items() if value}
