"""Recent calls, for the options: who called what, where, and how it ended. Never a query, argument or result."""

from collections.abc import Awaitable, Callable
from typing import Any

from ctxport.browser.window import now, win
from ctxport.worker.clients.records import Record
from ctxport.worker.native_link import as_link_error, provide

_MOST_CALLS = 200
_LONGEST_TEXT = 200
_REFUSALS = ("closed", "off", "not_allowed")
_OWN_OUTCOMES = ("denied", "unanswered", "cancelled")

_calls = Record("calls")
_running: set[str] = set()


class Call:
    """A handler fills in `target` once it knows it, and sets `failed` if its result only reports failures."""

    def __init__(self, tool: str, client: str, signal: Any) -> None:
        self.id: str = win.crypto.randomUUID()
        self.tool = tool
        self.target = ""
        self.client = client[:_LONGEST_TEXT]
        self.signal = signal
        self.failed = False
        self._time = now()

    async def record(self, outcome: str) -> None:
        entry = {"id": self.id, "time": self._time, "client": self.client, "outcome": outcome, "count": 1}
        entry |= {"tool": self.tool[:_LONGEST_TEXT], "target": self.target[:_LONGEST_TEXT]}
        await _calls.change(lambda entries: _added(entries, entry))


def _added(entries: list[Any], entry: Any) -> list[Any]:
    """Newest first. Repeats are counted, so that the pages of one long chat do not push out the rest."""
    others = [each for each in entries if each["id"] != entry["id"]]
    alike = others and all(others[0][key] == entry[key] for key in ["client", "tool", "target", "outcome"])
    if alike and entry["outcome"] != "running":
        return [entry | {"count": others[0]["count"] + 1}] + others[1:]
    return ([entry] + others)[:_MOST_CALLS]


def offer(method: str, tool: str, handler: Callable[[Any, Call], Awaitable[Any]]) -> None:
    """Offer a method over the link, and log each call of it under the name of the MCP tool."""

    async def logged(params: Any, signal: Any) -> Any:
        call = Call(params.get("tool") or tool, params["client"], signal)
        outcome = "done"
        _running.add(call.id)
        try:
            await call.record("running")
            result = await handler(params, call)
            outcome = "failed" if call.failed else outcome
            return result
        except Exception as error:
            known = as_link_error(error)
            code = "cancelled" if signal.aborted else known.code
            outcome = "refused" if code in _REFUSALS else code if code in _OWN_OUTCOMES else "failed"
            raise known from None
        finally:
            # What was done is done: a log that cannot be written must not turn it into an error.
            await win.Promise.allSettled([call.record(outcome)])
            _running.discard(call.id)

    provide(method, logged)


async def recent_calls() -> list[Any]:
    entries = await _calls.read()
    return [
        entry | {"outcome": "interrupted"} if entry["outcome"] == "running" and entry["id"] not in _running else entry
        for entry in entries
    ]


async def clear_calls() -> None:
    await _calls.change(lambda entries: [])
