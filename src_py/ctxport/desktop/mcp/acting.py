"""The tools that work in the user's tabs: adapters' tools, `open_browser` and `capture_screenshot`."""

import json
from typing import Any

from mcp import types

from ctxport.desktop.link.client import NO_BROWSER, Browser, LinkError
from ctxport.desktop.mcp.adapter_tools import AdapterTools
from ctxport.desktop.mcp.browsers import Browsers
from ctxport.desktop.mcp.results import data_result, text_block, text_result
from ctxport.desktop.tool_adapters.store import Installed, Tool

_CALL_SECONDS = 300  # the prompt, the tab's queue and the tool itself
_SECONDS = 45
_NOT_SEEN_YET = "Its tools are unknown until one of its pages has been open. Use open_browser."


class Actor:
    def __init__(self, browsers: Browsers, tools: AdapterTools) -> None:
        self._browsers = browsers
        self._tools = tools

    async def _act(self, method: str, params: dict[str, Any], timeout: float) -> Any:
        """Never repeated: it may have taken effect before the link broke."""

        async def attempt(browser: Browser) -> Any:
            result = await browser.request(method, params, timeout)
            self._browsers.prefer(browser)
            return result

        try:
            return await self._browsers.first_able(attempt)
        except LinkError as error:
            advice = {
                "disconnected": " It may or may not have been done: check before you repeat it.",
                "no_tab": " open_browser opens a tab.",
            }
            raise LinkError(error.code, f"{error}{advice.get(error.code, '')}") from None

    async def call_tool(self, client: str, arguments: dict[str, Any]) -> types.CallToolResult:
        value = await self._act("clients.call", arguments | {"client": client}, _CALL_SECONDS)
        return text_result(value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False))

    async def open_browser(self, client: str, arguments: dict[str, Any]) -> types.CallToolResult:
        opened = await self._act("clients.open", {"client": client, "url": arguments["url"]}, _SECONDS)
        pages = opened["pages"]
        tools = [{"adapter": page["adapter"], "tool": tool["name"]} for page in pages for tool in page["tools"]]
        notes = [problem for page in pages for problem in page["problems"]]
        if not opened["loaded"]:
            notes.append("The page is still loading.")
        return data_result({"origin": opened["origin"], "tools": tools, "notes": notes})

    async def capture_screenshot(self, client: str, arguments: dict[str, Any]) -> types.CallToolResult:
        shot = await self._act("clients.screenshot", {"client": client}, _SECONDS)
        caption = f"The visible part of the active tab, on {shot['origin']}, at {shot['width']}x{shot['height']}."
        if arguments.get("fullPage"):
            caption += " The rest of the page cannot be captured."
        picture = types.ImageContent(data=shot["jpeg"], mime_type="image/jpeg")
        return types.CallToolResult(content=[text_block(caption), picture])

    async def list_site_tools(self, client: str, arguments: dict[str, Any]) -> types.CallToolResult:
        running = await self._browsers.running()
        replies = await self._browsers.read_all(running, "clients.overview", None, _SECONDS)
        overviews = [reply for reply in replies if not isinstance(reply, LinkError)]
        notes = [str(reply) for reply in replies if isinstance(reply, LinkError)] if running else [NO_BROWSER]
        self._tools.refresh()
        wanted = [pair for pair in self._tools.installed if arguments.get("adapter") in (None, "", pair[0].id)]
        if arguments.get("adapter") and not wanted:
            known = ", ".join(adapter.id for adapter, _ in self._tools.installed) or "none"
            raise LinkError("not_installed", f"That adapter is not installed. Installed: {known}.")
        if not wanted:
            notes.append("No adapter is installed. The user can add one with `ctxport adapter install`.")
        sites: dict[str, Any] = {}
        for site in (site for overview in overviews for site in overview["sites"]):
            if site["site"] not in sites or site["state"] == "open":
                sites[site["site"]] = site
        adapters = [_described(adapter, tools, overviews) for adapter, tools in wanted]
        return data_result({"adapters": adapters, "history": list(sites.values()), "notes": notes})


def _described(adapter: Installed, tools: list[Tool], overviews: list[Any]) -> dict[str, Any]:
    def pages_in(overview: Any) -> list[Any]:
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
    notes = sorted({problem for page in pages for problem in page["problems"]}) + ([] if tools else [_NOT_SEEN_YET])
    return {"adapter": adapter.id, "name": adapter.name, "hosts": adapter.match, "tools": described, "notes": notes}
