"""The tools that work in the user's tabs: adapters' tools, `open_browser` and `capture_screenshot`."""

import json

from mcp import types

from ctxport.desktop.link.client import Browser
from ctxport.desktop.mcp.adapter_tools import AdapterTools
from ctxport.desktop.mcp.browsers import Browsers
from ctxport.desktop.mcp.fixed_tools import CallArguments, ListToolsArguments, OpenArguments, ScreenshotArguments
from ctxport.desktop.mcp.results import data_result, text_block, text_result
from ctxport.desktop.tool_adapters.store import Installed, Tool
from ctxport.protocol.client_problems import NO_SUCH_ADAPTER
from ctxport.protocol.clients import CALL_TOOL, OPEN_TAB, OVERVIEW, TAKE_SCREENSHOT, Overview, SiteAccess, ToolWanted
from ctxport.protocol.link import NO_BROWSER
from ctxport.protocol.method import Call, Result
from ctxport.protocol.tools import AdapterPage

_CALL_SECONDS = 300  # the prompt, the tab's queue and the tool itself
_SECONDS = 45
_NOT_SEEN_YET = "Its tools are unknown until one of its pages has been open. Use open_browser."


class Actor:
    def __init__(self, browsers: Browsers, tools: AdapterTools) -> None:
        self._browsers = browsers
        self._tools = tools

    async def _act(self, call: Call[Result], timeout: float) -> Result:
        async def attempt(browser: Browser) -> Result:
            result = await self._browsers.ask(browser, call, timeout)
            self._browsers.prefer(browser)
            return result

        return await self._browsers.first_able(attempt)

    async def call_tool(self, client: str, arguments: CallArguments) -> types.CallToolResult:
        wanted: ToolWanted = {"client": client, **arguments, "arguments": arguments.get("arguments", {})}
        value = await self._act(CALL_TOOL.of(wanted), _CALL_SECONDS)
        return text_result(value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False))

    async def open_browser(self, client: str, arguments: OpenArguments) -> types.CallToolResult:
        opened = await self._act(OPEN_TAB.of({"client": client, "url": arguments["url"]}), _SECONDS)
        pages = opened["pages"]
        tools = [{"adapter": page["adapter"], "tool": tool["name"]} for page in pages for tool in page["tools"]]
        notes = [problem["message"] for page in pages for problem in page["problems"]]
        if not opened["loaded"]:
            notes.append("The page is still loading.")
        return data_result({"origin": opened["origin"], "tools": tools, "notes": notes})

    async def capture_screenshot(self, client: str, arguments: ScreenshotArguments) -> types.CallToolResult:
        shot = await self._act(TAKE_SCREENSHOT.of({"client": client}), _SECONDS)
        caption = f"The visible part of the active tab, on {shot['origin']}, at {shot['width']}x{shot['height']}."
        if arguments.get("fullPage"):
            caption += " The rest of the page cannot be captured."
        picture = types.ImageContent(data=shot["jpeg"], mime_type="image/jpeg")
        return types.CallToolResult(content=[text_block(caption), picture])

    async def list_site_tools(self, client: str, arguments: ListToolsArguments) -> types.CallToolResult:
        running = await self._browsers.running()
        overviews, errors = await self._browsers.ask_all(running, OVERVIEW.of(None), _SECONDS)
        notes = [error.message for error in errors] if running else [NO_BROWSER.english]
        self._tools.refresh()
        wanted = [pair for pair in self._tools.installed if arguments.get("adapter") in (None, "", pair[0].id)]
        if arguments.get("adapter") and not wanted:
            known = ", ".join(adapter.id for adapter, _ in self._tools.installed) or "none"
            raise NO_SUCH_ADAPTER.error(known)
        if not wanted:
            notes.append("No adapter is installed. The user can add one with `ctxport adapter install`.")
        sites: dict[str, SiteAccess] = {}
        for site in (site for overview in overviews for site in overview["sites"]):
            if site["site"] not in sites or site["state"] == "open":
                sites[site["site"]] = site
        adapters = [_described(adapter, tools, overviews) for adapter, tools in wanted]
        return data_result({"adapters": adapters, "history": list(sites.values()), "notes": notes})


def _described(adapter: Installed, tools: list[Tool], overviews: list[Overview]) -> dict[str, object]:
    def pages_in(overview: Overview) -> list[AdapterPage]:
        return [page for page in overview["pages"] if page["adapter"] == adapter.id]

    pages = [page for overview in overviews for page in pages_in(overview)]
    # The permissions of the profile that a call would go to.
    likeliest = sorted(overviews, key=lambda overview: not pages_in(overview))[:1]
    entries = [entry for overview in likeliest for entry in overview["adapters"] if entry["adapter"] == adapter.id]
    levels = {row["tool"]: row["level"] for entry in entries for row in entry["tools"]}
    described = [
        {
            "tool": tool.name,
            "description": tool.description,
            "input_schema": tool.parameters,
            "permission": levels.get(tool.name, "ask") if entries else None,
            "open_on": sorted({page["origin"] for page in pages if any(t["name"] == tool.name for t in page["tools"])}),
        }
        for tool in tools
    ]
    notes = sorted({problem["message"] for page in pages for problem in page["problems"]}) + (
        [] if tools else [_NOT_SEEN_YET]
    )
    return {"adapter": adapter.id, "name": adapter.name, "hosts": adapter.match, "tools": described, "notes": notes}
