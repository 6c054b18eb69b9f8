"""Running code in an adapter's user-script world.

An adapter has one world per origin, because a world's CSP is what confines its requests to the page's own origin.
"""

from collections.abc import Awaitable

from ctxport.browser.api.navigation import top_frame
from ctxport.browser.api.scripting import Target
from ctxport.browser.api.tabs import Tab, tabs
from ctxport.browser.api.user_scripts import Outcome, Source, World, user_scripts
from ctxport.browser.window import win
from ctxport.core.errors import as_failure
from ctxport.core.runtime.boundary import parse_json, spawn, to_json
from ctxport.protocol.method import Call, Result
from ctxport.protocol.tool_problems import ADAPTER_SAID, SYNTAX_ERROR, TOOL_SKIPPED
from ctxport.protocol.tools import DESCRIBE, RUN_TOOL, WHERE, AdapterPage, Ending, ToolAdapter

_MOST_WORLDS = 80  # Chrome keeps the settings of at most 100

_configured: dict[str, Awaitable[None]] = {}


def forget_worlds() -> None:
    _configured.clear()


def _world_id(adapter_id: str, origin: str) -> str:
    return f"{adapter_id} {origin}".replace(".", ",")  # Chrome cannot reset a world that has a dot in its id


async def _configure(world_id: str, origin: str) -> None:
    worlds = await user_scripts().getWorldConfigurations()
    if len(worlds) >= _MOST_WORLDS:
        await _drop_idle(worlds)
    # Chrome falls back on the default world's settings, and on that world itself past ten in one document.
    await user_scripts().configureWorld({"messaging": False, "csp": "default-src 'none'"})
    own = f"{origin} blob: data:"
    csp = f"default-src 'none'; connect-src {own}; img-src {own}; style-src {own} 'unsafe-inline'"
    await user_scripts().configureWorld({"worldId": world_id, "messaging": False, "csp": csp})


async def _drop_idle(worlds: list[World]) -> None:
    every_tab = await tabs.query({})
    open_origins = [win.URL.parse(tab.url).origin for tab in every_tab if tab.url]
    for world in worlds:
        world_id = world.get("worldId")
        if world_id and world_id.partition(" ")[2].replace(",", ".") not in open_origins:
            _configured.pop(world_id, None)
            await user_scripts().resetWorldConfiguration(world_id)


async def _execute(page: AdapterPage, sources: list[Source]) -> Outcome:
    """In the page's document or, until that is known, in whichever the tab has."""
    world_id = _world_id(page["adapter"], page["origin"])
    if world_id not in _configured:
        _configured[world_id] = spawn(_configure(world_id, page["origin"]))
    try:
        await _configured[world_id]
    except Exception:
        _configured.pop(world_id, None)
        raise
    target: Target = {"tabId": page["tab_id"]}
    if page["document_id"]:
        target["documentIds"] = [page["document_id"]]
    frames = await user_scripts().execute(
        {"worldId": world_id, "target": target, "js": sources, "injectImmediately": True}
    )
    return frames[0]


def _asking(call: Call[Result]) -> Source:
    return {"code": f"__ctxport.{call.name}({to_json(to_json(call.params))})"}


def _answer(call: Call[Result], outcome: Outcome) -> Result | None:
    """None if the document went before it answered."""
    answer: Result | None = parse_json(outcome.result) if outcome.result else None
    return answer


async def _ask(page: AdapterPage, call: Call[Result]) -> Result | None:
    return _answer(call, await _execute(page, [_asking(call)]))


def blank_page(adapter: ToolAdapter, tab: Tab) -> AdapterPage:
    return {
        "adapter": adapter["id"],
        "sha256": adapter["sha256"],
        "tab_id": tab.id,
        "document_id": "",
        "origin": win.URL.parse(tab.url).origin,
        "tools": [],
        "problems": [],
    }


async def inject(adapter: ToolAdapter, tab: Tab) -> AdapterPage:
    """Run the adapter in the tab's document unless it already has. A document that is not ready gets no id."""
    page = blank_page(adapter, tab)
    # The tab may have moved on since its URL was read, so ask the document itself, and then address it by id.
    outcome = await _execute(page, [{"file": "adapters/shell.js"}, _asking(WHERE.of(None))])
    where = _answer(WHERE.of(None), outcome)
    if where is None or where["origin"] != page["origin"] or where["loading"]:
        return page
    page["document_id"] = outcome.documentId
    state = await _ask(page, DESCRIBE.of(None))
    if state and state["sha256"] != adapter["sha256"]:
        outcome = await _execute(page, [{"file": f"adapters/{adapter['file']}"}])
        state = await _ask(page, DESCRIBE.of(None))
    if state is None:
        return blank_page(adapter, tab)
    if state["sha256"] != adapter["sha256"]:
        problems = [ADAPTER_SAID.error(outcome.error) if outcome.error else SYNTAX_ERROR.error()]
    else:
        page["tools"] = state["tools"]
        problems = [TOOL_SKIPPED.error(name) for name in state["skipped"]]
        problems += [] if state["thrown"] is None else [ADAPTER_SAID.error(state["thrown"])]
    page["problems"] = [as_failure(problem) for problem in problems]
    return page


async def is_showing(page: AdapterPage) -> bool:
    """Whether the page's document is still the one in its tab."""
    frame = await top_frame(page["tab_id"])
    return frame is not None and frame.documentId == page["document_id"]


async def run_handler(page: AdapterPage, tool_name: str, arguments: object) -> Ending | None:
    """If the document goes, this gives None or never ends."""
    try:
        return await _ask(page, RUN_TOOL.of({"sha256": page["sha256"], "tool": tool_name, "arguments": arguments}))
    except Exception:
        return None
