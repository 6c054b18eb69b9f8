"""Adapter tools, behind the user's Off, Ask or Allow."""

from typing import Any

from ctxport.browser.window import chrome, detach
from ctxport.worker.clients.call_log import Call, offer
from ctxport.worker.clients.prompts import ask_user
from ctxport.worker.clients.site_access import describe_sites, where_to_allow
from ctxport.worker.clients.tool_access import describe_adapters, edition_of, level_of, note_tools, set_level
from ctxport.worker.native_link import LinkError, provide
from ctxport.worker.tools.calls import CallOptions, call_tool, runnable_adapter
from ctxport.worker.tools.catalog import Adapter
from ctxport.worker.tools.routing import choose_tab, page_with_tool, tool_in
from ctxport.worker.tools.schema import schema_faults
from ctxport.worker.tools.tabs import open_pages, when_seen
from ctxport.worker.tools.worlds import is_showing


async def _needs_asking(adapter: Adapter, tool: str) -> bool:
    level = await level_of(adapter, tool)
    if level == "off":
        raise LinkError("off", f"The user has turned off {tool}. They can turn it on {where_to_allow()}.")
    return level != "allow"


async def _approved_tab(adapter: Adapter, name: str, args: Any, call: Call) -> int:
    """The user is asked only about a call that could run, and their answer holds for the page that they were shown."""
    tab_id = await choose_tab(adapter, name, [])
    page = await page_with_tool(tab_id, adapter, name, call.signal)
    tool = tool_in(page, name)
    faults = schema_faults(tool["parameters"], args)
    if faults:
        raise LinkError("invalid_arguments", " ".join(faults))
    tab = await chrome.tabs.get(tab_id)
    question = {"client": call.client, "adapter": adapter["name"], "tool": name, "description": tool["description"]}
    await ask_user(
        question | {"origin": page["origin"], "title": tab.title, "arguments": args},
        call.signal,
        lambda: _needs_asking(adapter, name),
        lambda: set_level(adapter["id"], edition_of(adapter), name, "allow"),
    )
    await _needs_asking(adapter, name)  # it may have been turned off meanwhile
    if not await is_showing(page):
        raise LinkError("page_changed", "The tab closed or left its page while the user was asked. Nothing ran.")
    return tab_id


async def _call(params: Any, call: Call) -> Any:
    call.target = params["adapter"]
    adapter = await runnable_adapter(params["adapter"], None)
    options: CallOptions = {"sha256": adapter["sha256"], "signal": call.signal}
    if await _needs_asking(adapter, params["tool"]):
        options["tab_id"] = await _approved_tab(adapter, params["tool"], params["arguments"], call)
    return await call_tool(adapter["id"], params["tool"], params["arguments"], options)


async def _overview(params: Any, signal: Any) -> Any:
    pages = await open_pages()
    return {"pages": pages, "adapters": await describe_adapters(), "sites": await describe_sites()}


def install() -> None:
    offer("clients.call", "call_site_tool", _call)
    provide("clients.overview", _overview)
    when_seen(lambda seen: detach(note_tools(seen)))
