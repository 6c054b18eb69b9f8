"""What the native host does with the worker's requests and notifications.

It relays for every client meanwhile, so slow work belongs in a thread. Heavy modules are imported when first needed.
"""

import asyncio
import importlib
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from ctxport import locations
from ctxport.core.packs import Change
from ctxport.desktop.mcp.profiles import keep_ticks, take_calls
from ctxport.desktop.packs.store import keep
from ctxport.desktop.tool_adapters.checking import Checker
from ctxport.protocol.clients import KEEP_TICKS, TAKE_CALLS
from ctxport.protocol.library import FOR_THE_PAGE
from ctxport.protocol.link import ABOUT_DESKTOP, UNKNOWN_TO_DESKTOP, Desktop
from ctxport.protocol.method import Method, Params, Result
from ctxport.protocol.packs import KEEP_PACKS
from ctxport.protocol.sync import TO_THE_LIBRARY
from ctxport.protocol.tools import CHECK_ARGUMENTS, TOOLS_SEEN, SeenTools

_handlers: dict[str, Callable[[Any], Awaitable[object]]] = {}


def provide(method: Method[Params, Result], handler: Callable[[Params], Awaitable[Result]]) -> None:
    _handlers[method.name] = handler


async def answer(name: str, params: object) -> object:
    if name not in _handlers:
        raise UNKNOWN_TO_DESKTOP.error(name)
    return await _handlers[name](params)


async def hear(name: str, params: object) -> None:
    """Done before clients get the notification."""
    if name in _handlers:
        await _handlers[name](params)


async def _about(_: None) -> Desktop:
    from importlib.metadata import version

    return {"version": version("ctxport"), "data_folder": str(locations.data_folder())}


async def _remember_tools(seen: SeenTools) -> None:
    from ctxport.desktop.tool_adapters.store import AdapterError, remember_tools

    try:
        remember_tools(seen["adapter"], seen["sha256"], seen["tools"])
    except (AdapterError, OSError, ValueError) as error:
        print(f"Could not remember the tools of {seen['adapter']}: {error}", file=sys.stderr)


async def _keep_packs(changes: list[Change]) -> None:
    await asyncio.to_thread(keep, changes)


def _leave_to(module: str, names: list[str]) -> None:
    """Its `answer` takes a request's name and parameters. It is loaded and run in a thread."""

    async def handle(name: str, params: object) -> object:
        return await asyncio.to_thread(lambda: importlib.import_module(module).answer(name, params))

    _handlers.update({name: partial(handle, name) for name in names})


_leave_to("ctxport.desktop.library.browsing", FOR_THE_PAGE)
_leave_to("ctxport.desktop.sync.answers", TO_THE_LIBRARY)
provide(ABOUT_DESKTOP, _about)
provide(KEEP_TICKS, lambda ticks: asyncio.to_thread(keep_ticks, ticks))
provide(TAKE_CALLS, lambda profile: asyncio.to_thread(take_calls, profile))
provide(CHECK_ARGUMENTS, Checker().check)
provide(TOOLS_SEEN, _remember_tools)
provide(KEEP_PACKS, _keep_packs)
