"""Calling a tool: checked against its schema, one at a time in each tab, and never for longer than a minute."""

from collections.abc import Awaitable

from typing_extensions import TypedDict

from ctxport.browser.api.navigation import top_frame
from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.tabs import find_tab, watch_tab
from ctxport.browser.api.user_scripts import user_scripts_allowed
from ctxport.browser.dom import AbortController, AbortSignal
from ctxport.browser.javascript import Deferred
from ctxport.browser.waiting import within
from ctxport.browser.window import deferred, detach, new, win
from ctxport.core.runtime.boundary import field, to_json
from ctxport.protocol.tool_problems import (
    ADAPTER_CHANGED,
    ADAPTER_SAID,
    CALL_CANCELLED,
    CALL_TIMED_OUT,
    CLOSED_DURING_CALL,
    LEFT_BEFORE_CALL,
    LOAD_FAILED,
    NOT_INSTALLED,
    PAGE_CRASHED,
    RESULT_NOT_JSON,
    RESULT_TOO_DEEP,
    USER_SCRIPTS_OFF,
)
from ctxport.protocol.tools import CHECK_ARGUMENTS, AdapterPage, Ending, ToolAdapter
from ctxport.worker.native_link import ask_desktop
from ctxport.worker.tools.catalog import installed_adapters
from ctxport.worker.tools.routing import choose_tab, page_with_tool
from ctxport.worker.tools.worlds import is_showing, run_handler

_LIMIT_SECONDS = 60
_DEPARTURE_MS = 3000
_DEEPEST = 200


class CallOptions(TypedDict, total=False):
    tab_id: int
    """Else the adapter's last tab, or the best open one."""
    sha256: str
    """The script that the user approved. The call fails if another has been installed since."""
    signal: AbortSignal
    """A call that is still waiting never runs; a handler that has begun cannot be stopped."""


_queues: dict[str, Awaitable[None]] = {}


async def call_tool(adapter_id: str, tool_name: str, arguments: object, options: CallOptions) -> object:
    """The tool's result. This asks nobody's permission: whoever offers it to a client must."""
    adapter = await runnable_adapter(adapter_id, options.get("sha256"))
    tab_id = options.get("tab_id") or await choose_tab(adapter, tool_name, list(_queues))
    call = _Call(adapter, tool_name, {} if arguments is None else arguments, options.get("signal"))
    detach(_in_turn(tab_id, call))
    return await call.outcome.promise


async def runnable_adapter(adapter_id: str, approved: str | None) -> ToolAdapter:
    adapters = await installed_adapters()
    found = [adapter for adapter in adapters if adapter["id"] == adapter_id]
    if not found:
        raise NOT_INSTALLED.error(adapter_id)
    if approved and approved != found[0]["sha256"]:
        raise ADAPTER_CHANGED.error(adapter_id)
    if not user_scripts_allowed():
        raise USER_SCRIPTS_OFF.error(f"chrome://extensions/?id={runtime.id}")
    return found[0]


async def _in_turn(tab_id: int, call: "_Call") -> None:
    key = str(tab_id)
    ahead = _queues.get(key)
    turn: Deferred[None] = deferred()
    _queues[key] = turn.promise
    if ahead is not None:
        await ahead
    if await within(_LIMIT_SECONDS * 1000, call.run(tab_id)) is None:
        call.fail(CALL_TIMED_OUT.error(call.tool_name, _LIMIT_SECONDS))
    call.finish()
    if _queues[key] is turn.promise:
        del _queues[key]
    turn.resolve()


class _Call:
    """The caller gets `outcome` as soon as it is known. The tab stays taken until `run` ends."""

    def __init__(self, adapter: ToolAdapter, tool_name: str, arguments: object, signal: AbortSignal | None) -> None:
        self.tool_name = tool_name
        self.outcome: Deferred[object] = deferred()
        self._adapter = adapter
        self._arguments = arguments
        self._answered: AbortController = new(win.AbortController)
        self._finished: AbortController = new(win.AbortController)
        if signal is not None:
            signal.addEventListener("abort", lambda _: self._cancel(), {"signal": self._finished.signal})
            if signal.aborted:
                self._cancel()

    def _cancel(self) -> None:
        self.fail(CALL_CANCELLED.error())

    def fail(self, error: Exception) -> None:
        self._answered.abort()
        self.outcome.reject(error)

    def finish(self) -> None:
        self._finished.abort()

    async def run(self, tab_id: int) -> bool:
        try:
            page, tool = await page_with_tool(tab_id, self._adapter, self.tool_name, self._answered.signal)
            await ask_desktop(CHECK_ARGUMENTS.of({"schema": tool["parameters"], "arguments": self._arguments}))
            await runnable_adapter(page["adapter"], self._adapter["sha256"])
            departure = _departure(page, self._finished.signal)
            if not await is_showing(page):  # else its silence would pass for the handler's navigation
                raise LEFT_BEFORE_CALL.error()
            if not self._answered.signal.aborted:
                await self._run_in(page, departure)
        except Exception as error:
            self.fail(error)
        return True

    async def _run_in(self, page: AdapterPage, departure: Awaitable[bool]) -> None:
        ending: Ending | bool | None = await win.Promise.race(
            [run_handler(page, self.tool_name, self._arguments), departure]
        )
        if not isinstance(ending, dict):
            self.outcome.resolve(await _after_silence(page, departure))
            return
        value = _result_of(ending, page)
        self.outcome.resolve(value)
        if field(value, "status") == "navigating":  # the next call belongs to the next document
            await within(_DEPARTURE_MS, departure)


def _result_of(ending: Ending, page: AdapterPage) -> object:
    value = ending["value"]
    if ending["how"] == "threw":
        raise ADAPTER_SAID.error(value)
    if ending["how"] == "replaced":
        raise ADAPTER_CHANGED.error(page["adapter"])
    if ending["how"] == "not_json":
        raise RESULT_NOT_JSON.error()
    if not _within_depth(value, _DEEPEST):  # it would overflow the JSON parser of the host, which others share
        raise RESULT_TOO_DEEP.error(_DEEPEST)
    if field(value, "error") or field(value, "status") == "error":
        raise ADAPTER_SAID.error(to_json(value, 2))
    return value


def _within_depth(value: object, levels: int) -> bool:
    inner = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return not inner or (levels > 0 and all(_within_depth(each, levels - 1) for each in inner))


def _departure(page: AdapterPage, until: AbortSignal) -> Awaitable[bool]:
    """Resolves once the page's document has left its tab. A change of hash is no departure."""
    gone: Deferred[bool] = deferred()

    async def look() -> None:
        if not await is_showing(page):
            gone.resolve(True)

    stop_watching = watch_tab(page["tab_id"], lambda: detach(look()))
    until.addEventListener("abort", lambda _: stop_watching())
    return gone.promise


async def _after_silence(page: AdapterPage, departure: Awaitable[bool]) -> object:
    """A handler that loads a new page and keeps awaiting dies with the old one. That is a way to navigate."""
    left = await within(_DEPARTURE_MS, departure)
    frame = await top_frame(page["tab_id"])
    tab = await find_tab(page["tab_id"])
    if tab is None:
        raise CLOSED_DURING_CALL.error()
    if not left or frame is None or tab.status == "unloaded":
        raise PAGE_CRASHED.error()
    url = win.URL.parse(tab.url)
    if frame.errorOccurred:
        raise LOAD_FAILED.error(url.origin)
    return {
        "status": "navigated",
        "url": url.origin + url.pathname.partition(";")[0],  # the rest may hold a session token
        "message": "The tab loaded a new page before the tool answered. Check the page before repeating an action.",
    }
