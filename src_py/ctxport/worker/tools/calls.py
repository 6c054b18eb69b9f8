"""Calling a tool: checked against its schema, one at a time in each tab, and never for longer than a minute."""

from typing import Any

from typing_extensions import TypedDict

from ctxport.browser.messaging import failure_of
from ctxport.browser.window import chrome, deferred, detach, new, win
from ctxport.core.errors import Kind
from ctxport.core.runtime.boundary import field, to_json
from ctxport.protocol.tool_problems import tool_error
from ctxport.protocol.tools import AdapterPage
from ctxport.worker.tools.catalog import Adapter, installed_adapters
from ctxport.worker.tools.routing import choose_tab, page_in, page_with_tool, tool_in
from ctxport.worker.tools.schema import schema_faults
from ctxport.worker.tools.tabs import find_tab
from ctxport.worker.tools.waiting import within
from ctxport.worker.tools.worlds import is_showing, run_handler, user_scripts_allowed

_LIMIT_SECONDS = 60
_DEPARTURE_MS = 3000
_DEEPEST = 200


class CallOptions(TypedDict, total=False):
    tab_id: int
    """Else the adapter's last tab, or the best open one."""
    sha256: str
    """The script that the user approved. The call fails if another has been installed since."""
    signal: Any
    """An AbortSignal. A call that is still waiting never runs; a handler that has begun cannot be stopped."""


_queues: dict[str, Any] = {}


async def call_tool(adapter_id: str, tool_name: str, args: Any, options: CallOptions) -> Any:
    """The tool's result, or a CtxPortError. This asks nobody's permission: whoever offers it to a client must."""
    adapter = await runnable_adapter(adapter_id, options.get("sha256"))
    tab_id = options.get("tab_id") or await choose_tab(adapter, tool_name, list(_queues))
    call = _Call(adapter, tool_name, {} if args is None else args, options.get("signal"))
    detach(_in_turn(tab_id, call))
    return await call.outcome.promise


async def runnable_adapter(adapter_id: str, approved: str | None) -> Adapter:
    adapters = await installed_adapters()
    found = [adapter for adapter in adapters if adapter["id"] == adapter_id]
    if not found:
        raise tool_error("not_installed", f"The adapter {adapter_id} is not installed.")
    if approved and approved != found[0]["sha256"]:
        raise tool_error("changed", f"The adapter {adapter_id} has changed since the call was made. Call again.")
    if not user_scripts_allowed():
        where = f"chrome://extensions/?id={chrome.runtime.id}"
        raise tool_error("user_scripts_off", f'Adapters cannot run until "Allow user scripts" is turned on at {where}.')
    return found[0]


async def _in_turn(tab_id: int, call: "_Call") -> None:
    key = str(tab_id)
    ahead: Any = _queues.get(key)
    turn = deferred()
    _queues[key] = turn.promise
    await ahead
    if await within(_LIMIT_SECONDS * 1000, call.run(tab_id)) is None:
        call.fail("timeout", f"{call.tool_name} did not finish within {_LIMIT_SECONDS} s. It may still be running.")
    call.finish()
    if _queues[key] is turn.promise:
        del _queues[key]
    turn.resolve()


class _Call:
    """The caller gets `outcome` as soon as it is known. The tab stays taken until `run` ends."""

    def __init__(self, adapter: Adapter, tool_name: str, args: Any, signal: Any) -> None:
        self.tool_name = tool_name
        self.outcome = deferred()
        self._adapter = adapter
        self._args = args
        self._answered = new(win.AbortController)
        self._finished = new(win.AbortController)
        if signal is not None:
            signal.addEventListener("abort", self._cancel, {"signal": self._finished.signal})
            if signal.aborted:
                self._cancel()

    def _cancel(self) -> None:
        self.fail("cancelled", "The call was cancelled.")

    def fail(self, code: Kind, message: str) -> None:
        self._answered.abort()
        self.outcome.reject(tool_error(code, message))

    def finish(self) -> None:
        self._finished.abort()

    async def run(self, tab_id: int) -> bool:
        try:
            page = await page_with_tool(tab_id, self._adapter, self.tool_name, self._answered.signal)
            await runnable_adapter(page["adapter"], self._adapter["sha256"])
            faults = schema_faults(tool_in(page, self.tool_name)["parameters"], self._args)
            if faults:
                raise tool_error("invalid_arguments", " ".join(faults))
            if not self._answered.signal.aborted:
                await self._run_in(page)
        except Exception as error:
            known = failure_of(error)
            self.fail(known["kind"], known["message"])
        return True

    async def _run_in(self, page: AdapterPage) -> None:
        departure = _departure(page, self._finished.signal)
        reply = await win.Promise.race([run_handler(page, self.tool_name, self._args), departure])
        if not isinstance(reply, dict):
            self.outcome.resolve(await _after_silence(self._adapter, page, departure))
            return
        if "thrown" in reply:
            raise tool_error("tool_failed", reply["thrown"])
        value = reply["value"]
        if not _within_depth(value, _DEEPEST):  # it would overflow the JSON parser of the host, which others share
            raise tool_error("tool_failed", f"The tool's result is nested more than {_DEEPEST} levels deep.")
        if field(value, "error") or field(value, "status") == "error":
            raise tool_error("tool_failed", to_json(value, 2))
        self.outcome.resolve(value)
        if field(value, "status") == "navigating":  # the next call belongs to the next document
            await within(_DEPARTURE_MS, departure)


def _within_depth(value: Any, levels: int) -> bool:
    inner = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return not inner or (levels > 0 and all(_within_depth(each, levels - 1) for each in inner))


def _departure(page: AdapterPage, until: Any) -> Any:
    """Resolves once the page's document has left its tab. A change of hash is no departure."""
    gone = deferred()

    async def look() -> None:
        if not await is_showing(page):
            gone.resolve(True)

    def on_event(tab_id: int) -> None:
        if tab_id == page["tab_id"]:
            detach(look())

    events = [chrome.tabs.onUpdated, chrome.tabs.onRemoved]
    for event in events:
        event.addListener(on_event)
    until.addEventListener("abort", lambda: [event.removeListener(on_event) for event in events])
    return gone.promise


async def _after_silence(adapter: Adapter, page: AdapterPage, departure: Any) -> Any:
    """A handler that loads a new page and keeps awaiting dies with the old one. That is a way to navigate."""
    left = await within(_DEPARTURE_MS, departure)
    tab = await find_tab(page["tab_id"])
    if tab is None:
        raise tool_error("tab_closed", "The tab was closed before the tool answered.")
    if not left or tab.status == "unloaded":
        raise tool_error("page_lost", "The page crashed or was unloaded before the tool answered. Reload its tab.")
    arrived = await page_in(tab, adapter)
    if arrived is not None and not arrived["document_id"] and "error page" in " ".join(arrived["problems"]):
        raise tool_error("page_lost", f"The tab left for {arrived['origin']}, which could not be loaded.")
    url = win.URL.parse(tab.url)
    return {
        "status": "navigated",
        "url": url.origin + url.pathname.partition(";")[0],  # the rest may hold a session token
        "message": "The tab loaded a new page before the tool answered. Check the page before repeating an action.",
    }
