"""Running code in an adapter's user-script world.

An adapter has one world per origin, because a world's CSP is what confines its requests to the page's own origin.
"""

from typing import Any

from ctxport.browser.window import chrome, win
from ctxport.core.runtime.boundary import parse_json, spawn, to_json
from ctxport.protocol.tools import AdapterPage
from ctxport.worker.tools.catalog import Adapter

_MOST_WORLDS = 80  # Chrome keeps the settings of at most 100
_WHERE = "[location.origin, document.readyState]"

_configured: dict[str, Any] = {}


def user_scripts_allowed() -> bool:
    try:
        chrome.userScripts.getScripts()  # undefined until allowed, and throws once that is withdrawn
    except Exception:
        return False
    return True


def forget_worlds() -> None:
    _configured.clear()


def _world_id(adapter_id: str, origin: str) -> str:
    return f"{adapter_id} {origin}".replace(".", ",")  # Chrome cannot reset a world that has a dot in its id


async def _configure(world_id: str, origin: str) -> None:
    worlds = await chrome.userScripts.getWorldConfigurations()
    if len(worlds) >= _MOST_WORLDS:
        await _drop_idle(worlds)
    # Chrome falls back on the default world's settings, and on that world itself past ten in one document.
    await chrome.userScripts.configureWorld({"messaging": False, "csp": "default-src 'none'"})
    own = f"{origin} blob: data:"
    csp = f"default-src 'none'; connect-src {own}; img-src {own}; style-src {own} 'unsafe-inline'"
    await chrome.userScripts.configureWorld({"worldId": world_id, "messaging": False, "csp": csp})


async def _drop_idle(worlds: Any) -> None:
    every_tab = await chrome.tabs.query({})
    open_origins = [win.URL.parse(tab.url).origin for tab in every_tab if tab.url]
    for world in worlds:
        if world.worldId and world.worldId.partition(" ")[2].replace(",", ".") not in open_origins:
            _configured.pop(world.worldId, None)
            await chrome.userScripts.resetWorldConfiguration(world.worldId)


async def _execute(world_id: str, target: Any, sources: list[Any]) -> Any:
    injection = {"worldId": world_id, "target": target, "js": sources, "injectImmediately": True}
    frames = await chrome.userScripts.execute(injection)
    return frames[0]


async def _top_frame(adapter_id: str, origin: str, tab_id: int) -> Any:
    world_id = _world_id(adapter_id, origin)
    if world_id not in _configured:
        _configured[world_id] = spawn(_configure(world_id, origin))
    try:
        await _configured[world_id]
    except Exception:
        _configured.pop(world_id, None)
        raise
    return await _execute(world_id, {"tabId": tab_id}, [{"file": "adapters/shell.js"}, {"code": _WHERE}])


async def _in_document(page: AdapterPage, source: Any) -> Any:
    target = {"tabId": page["tab_id"], "documentIds": [page["document_id"]]}
    return await _execute(_world_id(page["adapter"], page["origin"]), target, [source])


def blank_page(adapter: Adapter, tab: Any) -> AdapterPage:
    origin = win.URL.parse(tab.url).origin
    return {
        "adapter": adapter["id"],
        "sha256": adapter["sha256"],
        "tab_id": tab.id,
        "document_id": "",
        "origin": origin,
        "tools": [],
        "problems": [],
    }


async def inject(adapter: Adapter, tab: Any) -> AdapterPage:
    """Run the adapter in the tab's document unless it already has. A document that is not ready gets no id."""
    page = blank_page(adapter, tab)
    # The tab may have moved on since its URL was read, so ask the document itself, and then address it by id.
    frame = await _top_frame(adapter["id"], page["origin"], tab.id)
    if not frame.result or frame.result[0] != page["origin"] or frame.result[1] == "loading":
        return page
    page["document_id"] = frame.documentId
    state = await _describe(page)
    if state["sha256"] != adapter["sha256"]:
        loaded = await _in_document(page, {"file": f"adapters/{adapter['file']}"})
        state = await _describe(page)
        if state["sha256"] != adapter["sha256"]:
            page["problems"] = [loaded.error or "The script has a syntax error. The page's console shows where."]
            return page
    page["tools"] = state["tools"]
    page["problems"] = state["problems"]
    return page


async def _describe(page: AdapterPage) -> Any:
    frame = await _in_document(page, {"code": "__ctxport.describe()"})
    return parse_json(frame.result)


async def is_showing(page: AdapterPage) -> bool:
    """Whether the page's document is still the one in its tab."""
    try:
        tab = await chrome.tabs.get(page["tab_id"])
        if win.URL.parse(tab.url).origin != page["origin"]:
            return False
        frame = await _top_frame(page["adapter"], page["origin"], page["tab_id"])
    except Exception:
        return False
    return bool(frame.documentId == page["document_id"])


async def run_handler(page: AdapterPage, tool_name: str, args: Any) -> Any:
    """The shell's envelope, `{"value"}` or `{"thrown"}`. If the document goes, this gives None or never ends."""
    request = to_json({"sha256": page["sha256"], "name": tool_name, "args": args})
    try:
        frame = await _in_document(page, {"code": f"__ctxport.call({to_json(request)})"})
    except Exception:
        return None
    return parse_json(frame.result) if frame.result else None
