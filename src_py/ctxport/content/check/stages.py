"""Run each stage of a copy, of listing, and of placing the controls, and say how it went."""

from ctxport.browser.window import win
from ctxport.content.check.recorder import Exchange, Recorder
from ctxport.content.controls.sidebar import Sidebar
from ctxport.content.departures import shows_chat
from ctxport.content.page_host import PageHost
from ctxport.content.reading import new_adapter, read_shown
from ctxport.content.visibility import first_shown
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import Failure, as_failure
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Conversation, Summary
from ctxport.core.screen.branches import Drawn
from ctxport.protocol.tab import Stage

_COPYING = ["url", "auth", "request", "parse"]
_UNREADABLE = ("the reply is not JSON", "an error in the reply")


async def copying_stages(adapter: ManifestAdapter, recorder: Recorder) -> list[Stage]:
    """One copy, by every layer. The first stages tell of the site's API alone."""
    stages: list[Stage] = [{"name": name, "state": "ok", "note": ""} for name in _COPYING]
    url = win.location.href
    job = Job(False, 0)

    async def ask(drawn: Drawn) -> Conversation:
        try:
            page = await adapter.parse({"type": "ext", "url": url, "document": win.document}, job, drawn)
        except Exception as error:
            _mark_broken(stages, as_failure(error), adapter.manifest, recorder.exchanges)
            raise
        warned = len(page["warnings"])
        stages[-1]["state"] = "warning" if warned else "ok"
        stages[-1]["note"] = "warnings" if warned else "messages"
        stages[-1]["count"] = warned or len(page["messages"])
        stages[-1]["causes"] = page.get("causes", [])
        return page

    try:
        layer = _layer_of(await read_shown(adapter, url, job, ask), adapter.manifest, job)
    except Exception as error:
        if any("failure" in stage for stage in stages):
            return stages + [{"name": "layer", "state": "skipped", "note": "by_nothing"}]
        failure = as_failure(error)
        unserved = _failed("layer", failure)
        if failure["kind"] == "page_only":  # there may be no chat yet
            unserved["state"] = "warning"
        return stages + [unserved]
    is_as_meant = layer == ("by_api" if "endpoint" in adapter.manifest else "by_page")
    return stages + [{"name": "layer", "state": "ok" if is_as_meant else "warning", "note": layer}]


def _layer_of(conversation: Conversation, manifest: AdapterManifest, job: Job) -> str:
    codes = [notice["code"] for notice in conversation.get("notices", {}).values()]
    if "from_page_guessed" in codes:
        return "by_guess"
    if "endpoint" not in manifest or any(code.startswith("from_page_") for code in codes):
        return "by_page"
    if "from_screen" in codes:
        return "by_screen"
    if "screen_differs" in codes:
        return "by_api_alone"
    return "by_borrowing" if job.borrowed else "by_api"


def _mark_broken(stages: list[Stage], failure: Failure, manifest: AdapterManifest, exchanges: list[Exchange]) -> None:
    broken = 0
    if failure["kind"] != "page_only":
        broken = _COPYING.index(_stage_of(failure, manifest, exchanges))
        stages[broken] = _failed(_COPYING[broken], failure)
    if failure["kind"] in ("not_a_conversation", "no_id_yet", "empty"):
        stages[broken]["state"] = "warning"
        stages[broken]["note"] = failure["kind"]
    for stage in stages[broken + 1 :]:
        stage["state"] = "skipped"


def _failed(name: str, failure: Failure) -> Stage:
    causes = [failure["cause"]] if "cause" in failure else []
    return {"name": name, "state": "failed", "note": "", "failure": failure, "causes": causes}


def _stage_of(failure: Failure, manifest: AdapterManifest, exchanges: list[Exchange]) -> str:
    kind = failure["kind"]
    if kind in ("not_a_conversation", "no_id_yet"):
        return "url"
    if kind == "signed_out" or all(_is_for_auth(exchange["request"]["url"], manifest) for exchange in exchanges):
        return "auth"
    refused = failure["detail"].startswith("HTTP ") or failure["detail"] in _UNREADABLE
    return "parse" if kind in ("changed", "empty", "internal") and not refused else "request"


def _is_for_auth(url: str, manifest: AdapterManifest) -> bool:
    lookups = [lookup for ways in manifest.get("variables", {}).values() for lookup in ways if "request" in lookup]
    templates = [lookup["request"]["url_template"] for lookup in lookups] + [
        manifest["auth"].get("session_endpoint", "")
    ]
    return url.partition("?")[0] in [
        template.replace("{origin}", PageHost(manifest).origin()) for template in templates
    ]


async def list_stage(manifest: AdapterManifest, recorder: Recorder, *, rows_shown: int) -> Stage:
    """The first page of each list, since an export needs them all."""
    if "lists" not in manifest:
        return {"name": "list", "state": "skipped", "note": "no_list"}
    chats: list[Summary] = []
    undated = False
    for rows in manifest["lists"]:
        try:
            adapter = await new_adapter(manifest | {"lists": [rows]}, recorder)
            found = (await adapter.list_page(None, Job(False, 0)))["rows"]
        except Exception as error:
            return _failed("list", as_failure(error) | {"subject": "list"})
        chats += found
        undated = undated or (bool(found) and "updated_path" in rows and not any(chat["updated"] for chat in found))
    if rows_shown and not chats:
        return {"name": "list", "state": "warning", "note": "list_empty"}
    if undated:
        return {"name": "list", "state": "warning", "note": "list_undated"}
    count = len({chat["id"] for chat in chats})
    return {"name": "list", "state": "ok", "note": "listed" if count else "none_listed", "count": count}


def header_stage(adapter: ManifestAdapter) -> Stage:
    selectors = adapter.manifest["injection"]["copy_button"]["selectors"]
    if not shows_chat(adapter.manifest):
        return {"name": "header", "state": "skipped", "note": ""}
    if not selectors:
        return {"name": "header", "state": "ok", "note": "floats"}
    if first_shown(selectors):
        return {"name": "header", "state": "ok", "note": ""}
    return {"name": "header", "state": "failed", "note": "no_header"}


def sidebar_stage(sidebar: Sidebar | None) -> Stage:
    """No rows is no proof of a fault: the list may be closed, or empty."""
    if sidebar is None:
        return {"name": "sidebar", "state": "skipped", "note": "no_sidebar"}
    count = len([link for link in sidebar.links() if sidebar.id_of(link)])
    return {
        "name": "sidebar",
        "state": "ok" if count else "warning",
        "note": "rows" if count else "no_rows",
        "count": count,
    }
