"""The protocol's side: listing tools, telling clients when they change, and dispatching calls."""

import asyncio
import contextlib
import itertools
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from importlib.metadata import version
from typing import Any

from jsonschema import Draft202012Validator
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp.shared.exceptions import MCPError

from ctxport.core.errors import CtxPortError, Kind, as_failure
from ctxport.desktop.link.client import Link
from ctxport.desktop.mcp import fixed_tools
from ctxport.desktop.mcp.acting import Actor
from ctxport.desktop.mcp.adapter_tools import AdapterTools
from ctxport.desktop.mcp.browsers import Browsers
from ctxport.desktop.mcp.fixed_tools import INSTRUCTIONS, Arguments, FixedTool
from ctxport.desktop.mcp.history.listing import Lister
from ctxport.desktop.mcp.history.reading import Reader
from ctxport.desktop.mcp.history.searching import Searcher
from ctxport.desktop.mcp.history.view import View
from ctxport.desktop.mcp.jobs import Jobs
from ctxport.desktop.mcp.results import text_result
from ctxport.desktop.mcp.sizes import shortened
from ctxport.desktop.refusal import RefusalError
from ctxport.desktop.terminal import encodable
from ctxport.protocol.clients import ACCESS_CHANGED
from ctxport.protocol.link import DISCONNECTED
from ctxport.protocol.tools import TOOLS_CHANGED

Context = ServerRequestContext[Any, Any]
Handler = Callable[[str, Arguments], Awaitable[types.CallToolResult]]
"""Takes the client's name and the arguments."""

_WATCH_SECONDS = 2  # an install without --reload tells nobody
_PROGRESS_SECONDS = 10
_ACTIONS = (fixed_tools.CALL_SITE_TOOL.name, fixed_tools.OPEN_BROWSER.name)
_ADVICE: dict[Kind, str] = {"no_tab": " open_browser opens a tab."}

_log = logging.getLogger(__name__)


class _Service:
    def __init__(self) -> None:
        self.link = Link()
        self.bus = InMemorySubscriptionBus()
        self.jobs = Jobs()
        self._browsers = Browsers(self.link)
        self._adapters = AdapterTools()
        self._fixed: dict[str, types.Tool] = {}
        self._handlers: dict[str, Handler[Any]] = {}
        self._session: ServerSession | None = None
        self._announced = self._adapters.listings()
        self._look_again = asyncio.Event()
        self._seen_live: dict[str, str] = {}
        actor = Actor(self._browsers, self._adapters)
        self._offer_history(fixed_tools.SEARCH_CONVERSATIONS, Searcher(self._browsers).search_page)
        self._offer_history(fixed_tools.LIST_CONVERSATIONS, Lister(self._browsers).list_page)
        self._offer_history(fixed_tools.READ_CONVERSATION, Reader(self._browsers).read_page)
        self._offer(fixed_tools.LIST_SITE_TOOLS, actor.list_site_tools)
        self._offer(fixed_tools.CALL_SITE_TOOL, actor.call_tool)
        self._offer(fixed_tools.OPEN_BROWSER, actor.open_browser)
        self._offer(fixed_tools.CAPTURE_SCREENSHOT, actor.capture_screenshot)
        self.link.on(DISCONNECTED, lambda _, browser: self._browsers.note_loss())
        self.link.on(TOOLS_CHANGED, lambda _, browser: self._look_again.set())
        self.link.on(ACCESS_CHANGED, lambda _, browser: self.jobs.forget_readings())

    def _offer(self, tool: FixedTool[Arguments], handler: Handler[Arguments]) -> None:
        self._fixed[tool.name] = tool.listing()
        self._handlers[tool.name] = handler

    def _offer_history(
        self, tool: FixedTool[Arguments], handler: Callable[[View, Arguments], Awaitable[types.CallToolResult]]
    ) -> None:
        async def with_a_view(client: str, arguments: Arguments) -> types.CallToolResult:
            view = View(self._browsers, client, tool.name, self._seen_live)
            await view.look()
            try:
                return await handler(view, arguments)
            except CtxPortError as error:
                if not view.notes:
                    raise
                raise RefusalError(" ".join([str(error), *view.notes])) from error

        self._offer(tool, with_a_view)

    async def announce_changes(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_WATCH_SECONDS):
                    await self._look_again.wait()
            self._look_again.clear()
            try:
                self._adapters.refresh()
                if self._adapters.listings() != self._announced:
                    self._announced = self._adapters.listings()
                    # Each era has its own way, and hears only that one.
                    await self.bus.publish(ToolsListChanged())
                    if self._session:
                        await self._session.send_tool_list_changed()
            except Exception:
                _log.exception("Could not announce the adapters' tools")

    async def list_tools(self, ctx: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        self._session = ctx.session
        self._adapters.refresh()
        return types.ListToolsResult(tools=[*self._fixed.values(), *self._adapters.listings()])

    async def call_tool(self, ctx: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        self._session = ctx.session
        name, arguments = self._resolved(params.name, params.arguments or {})
        arguments = _as_meant(self._fixed[name], arguments)
        if faults := _faults(self._fixed[name], arguments):
            return text_result("Error: " + " ".join(faults), is_error=True)
        if name == fixed_tools.CALL_SITE_TOOL.name:  # one spelling, so that a call joins its job under any name
            self._adapters.refresh()
            tool = self._adapters.registered_name(arguments["adapter"], arguments["tool"])
            arguments = {"arguments": {}} | arguments | {"tool": tool}
        client = _client_name(ctx.session)
        progress = asyncio.create_task(_keep_alive(ctx.session))
        try:
            return await self.jobs.answer(
                [name, arguments], name in _ACTIONS, lambda: self._run(name, client, arguments)
            )
        finally:
            progress.cancel()

    async def _run(self, name: str, client: str, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            return await self._handlers[name](client, arguments)
        except CtxPortError as error:
            return text_result(f"Error: {error}{_ADVICE.get(error.kind, '')}", is_error=True)
        except RefusalError as error:
            return text_result(f"Error: {error}", is_error=True)
        except Exception as error:
            _log.exception("%s failed", name)
            return text_result(f"Error: {as_failure(error)['message']}", is_error=True)

    def _resolved(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        if name in self._fixed:
            return name, arguments
        self._adapters.refresh()
        if found := self._adapters.by_name.get(name):
            call = {"adapter": found.adapter, "tool": found.tool, "arguments": arguments}
            return fixed_tools.CALL_SITE_TOOL.name, call
        unknown = encodable(shortened(name, 100))
        raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {unknown}. list_site_tools gives the current ones.")


def _as_meant(tool: types.Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    """Models often send null for an argument that they mean to leave out, and a year or a turn as a number."""
    texts = [name for name, schema in tool.input_schema["properties"].items() if schema.get("type") == "string"]
    given = {name: value for name, value in arguments.items() if value is not None}
    return given | {name: str(given[name]) for name in texts if type(given.get(name)) is int}


def _faults(tool: types.Tool, arguments: dict[str, Any]) -> list[str]:
    faults = [
        f"{'.'.join(map(str, error.path)) or 'arguments'}: "
        + (f"is over {error.validator_value} characters." if error.validator == "maxLength" else f"{error.message}.")
        for error in Draft202012Validator(tool.input_schema).iter_errors(arguments)
    ]
    required = [name for name in tool.input_schema["required"] if name in arguments]
    faults += [f"{name}: is empty." for name in required if not str(arguments[name]).strip()]
    try:
        json.dumps(arguments, allow_nan=False)
    except ValueError:
        faults.append("arguments: a number is not finite.")
    return faults


def _client_name(session: ServerSession) -> str:
    return session.client_params.client_info.name if session.client_params else ""


async def _keep_alive(session: ServerSession) -> None:
    """Some clients show progress, and some extend a short time limit for it."""
    for step in itertools.count(1):
        await asyncio.sleep(_PROGRESS_SECONDS)
        await session.report_progress(step, message="Waiting for the browser, or for the user's answer there")


@contextlib.asynccontextmanager
async def running_server() -> AsyncIterator[Server[Any]]:
    """A server for one client."""
    service = _Service()
    async with service.link:
        announcing = asyncio.create_task(service.announce_changes())
        try:
            yield Server(
                "ctxport",
                version=version("ctxport"),
                instructions=INSTRUCTIONS,
                on_list_tools=service.list_tools,
                on_call_tool=service.call_tool,
                on_subscriptions_listen=ListenHandler(service.bus),
            )
        finally:
            announcing.cancel()
            service.jobs.close()


async def serve_stdio() -> None:
    async with running_server() as server, stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options(NotificationOptions(tools_changed=True)))
