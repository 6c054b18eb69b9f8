"""The page's side of "Check this site": the stages, and a bug report that is safe to post."""

from ctxport.browser.api.runtime import runtime
from ctxport.browser.messaging import causes
from ctxport.browser.window import now, win
from ctxport.content.check.recorder import Exchange, Recorder
from ctxport.content.check.shapes import Shapes
from ctxport.content.check.stages import copying_stages, header_stage, list_stage, sidebar_stage
from ctxport.content.page import Page
from ctxport.content.reading import new_adapter
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import first_capture
from ctxport.core.runtime.boundary import iso_time
from ctxport.protocol.tab import SiteCheck, Stage

_MOST_EXCHANGES = 8


async def check_site(page: Page) -> SiteCheck:
    manifest = page.site
    url = win.location.href
    recorder = Recorder(manifest)
    adapter = await new_adapter(manifest, recorder)  # its own, so that no token or lookup comes from a cache
    stages = await copying_stages(adapter, recorder)
    sidebar = sidebar_stage(page.injector.sidebar)
    lister = Recorder(manifest)
    listing: Stage = {"name": "list", "state": "skipped", "note": ""}
    if not any(stage["name"] == "auth" and stage["state"] == "failed" for stage in stages):
        listing = await list_stage(manifest, lister, rows_shown=sidebar.get("count", 0))
    stages += [listing, header_stage(adapter), sidebar]
    shapes = Shapes(manifest)
    secrets = _id_in(adapter, url).split("/")[:2]
    browser = first_capture([r"Chrome/(\d+)"], win.navigator.userAgent)
    lines = [
        f"# CtxPort site check: {manifest['name']}",
        "",
        f"- CtxPort {runtime.getManifest()['version']}, {manifest['id']} {manifest['version']}, Chrome {browser}",
        f"- Site pack: {'in use' if 'confined' in manifest else 'none'}",
        f"- Date: {iso_time(now())[:10]}",
        f"- Page: `{shapes.of_url(url, secrets)}`",
        "",
        "## Stages",
        "",
    ]
    lines += [_stage_line(stage, shapes) for stage in stages]
    met = list(causes) + [cause for stage in stages for cause in stage.get("causes", [])]
    if met:
        lines += ["", "## Causes", "", "```"] + sorted({shapes.of_cause(cause) for cause in met}) + ["```"]
    lines += ["", "## Selectors", ""] + _selector_lines(manifest)
    for exchange in _abridged(recorder.exchanges) + ([] if listing["state"] == "ok" else _abridged(lister.exchanges)):
        lines += _exchange_lines(exchange, shapes, secrets)
    return {"stages": stages, "report": "\n".join(lines) + "\n"}


def _abridged(exchanges: list[Exchange]) -> list[Exchange]:
    """The first ones and the last, which is where a failure is."""
    return exchanges[: _MOST_EXCHANGES - 1] + exchanges[_MOST_EXCHANGES - 1 :][-1:]


def _id_in(adapter: ManifestAdapter, url: str) -> str:
    try:
        return adapter.conversation_id(url) or ""
    except CtxPortError:  # the stages have this failure
        return ""


def _stage_line(stage: Stage, shapes: Shapes) -> str:
    facts: list[str] = [stage["state"]]
    if "failure" in stage:
        facts += [stage["failure"]["kind"], shapes.of_detail(stage["failure"]["detail"])]
    else:
        facts.append(f"{stage['count']} {stage['note']}" if stage.get("count") else stage["note"])
    return f"- {stage['name']}: " + ", ".join([fact for fact in facts if fact])


def _selector_lines(manifest: AdapterManifest) -> list[str]:
    """How many elements each finds."""
    injection = manifest["injection"]
    selectors = list(injection["copy_button"]["selectors"])
    if "list_item" in injection:
        selectors.append(injection["list_item"]["link_selector"])
    if "dom" in manifest:
        selectors += [role["selector"] for role in [manifest["dom"]["user"], manifest["dom"].get("assistant")] if role]
    return [f"- {win.document.querySelectorAll(selector).length} of `{selector}`" for selector in selectors]


def _exchange_lines(exchange: Exchange, shapes: Shapes, secrets: list[str]) -> list[str]:
    request = exchange["request"]
    reply = exchange["reply"]
    lines = ["", f"## {request['method']} `{shapes.of_url(request['url'], secrets)}`", ""]
    if reply is None:
        return lines + ["No reply."]
    return lines + [f"HTTP {reply['status']}", "", "```", shapes.of_reply(reply["text"]), "```"]
