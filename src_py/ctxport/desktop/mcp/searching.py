"""`search_conversations`: every profile's findings, merged."""

import itertools

from mcp import types

from ctxport.desktop.mcp.browsers import Browsers, most_telling, worth_a_note
from ctxport.desktop.mcp.fixed_tools import SearchArguments
from ctxport.desktop.mcp.results import data_result
from ctxport.desktop.mcp.rows import row_of
from ctxport.desktop.mcp.sizes import fitting
from ctxport.history.search import Finding
from ctxport.protocol.client_problems import WHERE_TO_ALLOW
from ctxport.protocol.clients import SEARCH_HISTORY

_SECONDS = 40


async def search(browsers: Browsers, client: str, arguments: SearchArguments) -> types.CallToolResult:
    call = SEARCH_HISTORY.of({"client": client, "query": arguments["query"].strip(), "site": arguments.get("site")})
    answers, errors = await browsers.ask_all(await browsers.awaited(), call, _SECONDS)
    if not answers:
        raise most_telling(errors)
    findings = [finding for answer in answers for finding in answer["findings"]]
    rows = _interleaved(findings)
    shown = rows[: fitting(rows)]
    urls = {row["url"] for row in shown}
    result: dict[str, object] = {"results": shown, "sites": [_report(finding, urls) for finding in findings]}
    notes = [f"A browser profile was not searched. {error.message}" for error in worth_a_note(errors)]
    closed = [site for site in answers[0]["closed"] if all(site != finding["site"] for finding in findings)]
    if closed and not arguments.get("site"):
        where = f"{WHERE_TO_ALLOW} ({answers[0]['options_url']})"
        notes.append(f"Closed to AI clients, so not searched: {', '.join(closed)}. The user can open them {where}.")
    failed = all(finding["failure"] and not finding["checked"] for finding in findings)
    return data_result(result | {"notes": notes}, is_error=failed)


def _interleaved(findings: list[Finding]) -> list[dict[str, str]]:
    """Every site's best, then every site's second best: their own rankings cannot be compared."""
    columns = [[{"site": finding["site"]} | row_of(row) for row in finding["rows"]] for finding in findings]
    rows: dict[str, dict[str, str]] = {}
    for row in itertools.chain.from_iterable(itertools.zip_longest(*columns)):
        if row:
            rows.setdefault(row["url"], row)
    return list(rows.values())


def _report(finding: Finding, shown: set[str]) -> dict[str, object]:
    complete = finding["complete"] and all(row["url"] in shown for row in finding["rows"])
    report = {"site": finding["site"], "search": finding["search"], "found": len(finding["rows"]), "complete": complete}
    notes = []
    if finding["search"] == "titles" and (finding["checked"] or finding["complete"]):
        which = "all" if finding["complete"] else "the first"
        notes.append(f"Matched titles only, not the text, in {which} {finding['checked']} conversations.")
    if not complete and finding["rows"]:
        notes.append("There may be more matches. Narrow the query, or name the site.")
    errors = [f"Its own search failed: {own['message']}"] if (own := finding["own_search_failure"]) else []
    errors += [finding["failure"]["message"]] if finding["failure"] else []
    optional = {"note": " ".join(notes), "error": " ".join(errors)}
    return report | {key: value for key, value in optional.items() if value}
