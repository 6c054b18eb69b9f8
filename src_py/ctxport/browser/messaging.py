"""Questions and answers between tabs, pages and the worker. An error crosses as a `CtxPortError`."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, cast

from typing_extensions import TypedDict

from ctxport.browser.api.tabs import Tab
from ctxport.browser.window import chrome, delay, detach, win
from ctxport.core.errors import CtxPortError, Failure, as_error, as_failure
from ctxport.protocol.method import Call, Method, Params, Result


class Sender(Protocol):
    url: str
    origin: str
    documentId: str
    tab: Tab
    """Only where a content script asks."""


class _Question(TypedDict):
    kind: str
    payload: object


class _Envelope(TypedDict, total=False):
    value: object
    failure: Failure


_PAUSES_MS = [0, 100, 300, 1000, 0]

_handlers: dict[str, Callable[[Any, Sender], Any]] = {}
causes: set[str] = set()
"""The exceptions behind this script's failures so far, for the bug report."""


def is_orphaned() -> bool:
    """Whether the extension was updated or removed since this script started."""
    return not (chrome.runtime and chrome.runtime.id)


def check_extension() -> None:
    """Stop a script that has lost its extension: its texts are gone, so it could not say what it had done."""
    if is_orphaned():
        raise CtxPortError("reload_needed")


def failure_of(error: object) -> Failure:
    """For the user. Once the extension is gone, any call to it can throw, and that is no bug."""
    failure = as_failure(CtxPortError("reload_needed") if is_orphaned() else error)
    if "cause" in failure:
        causes.add(failure["cause"])
        win.console.info("CtxPort:", failure["cause"])
    return failure


async def ask(call: Call[Result]) -> Result:
    """Ask the worker, or an extension page. Chrome may stop the worker at any time, and a new question starts it."""
    for pause in _PAUSES_MS:
        check_extension()
        try:
            envelope = await chrome.runtime.sendMessage({"kind": call.name, "payload": call.params})
            if envelope is not None:  # it is None when the extension is turned off meanwhile
                return _open(envelope, call)
            lost = CtxPortError("interrupted", "", "", f"nothing answers {call.name}")
        except CtxPortError:
            raise
        except Exception as error:
            lost = _too_large(error) or CtxPortError("interrupted", "", "", str(error))
        unheard = "Receiving end does not exist" in lost.cause
        if lost.kind == "too_large" or not (unheard or call.repeatable):
            break
        await delay(pause)
    raise lost


async def ask_tab(tab_id: int, call: Call[Result]) -> Result:
    """Ask a tab's content script. Raises `tab_gone` if there is none, or if it goes away before it answers."""
    try:
        envelope = await chrome.tabs.sendMessage(tab_id, {"kind": call.name, "payload": call.params}, {"frameId": 0})
    except Exception as error:
        raise _too_large(error) or CtxPortError("tab_gone") from None
    return _open(envelope, call)


def _too_large(error: Exception) -> CtxPortError | None:
    """Chrome tells the asker, in words only, when a question or its answer is over its limit."""
    return CtxPortError("too_large", "", "over 64 MB") if "exceeded maximum allowed" in str(error) else None


def _open(envelope: _Envelope | None, call: Call[Result]) -> Result:
    if envelope is None:
        raise CtxPortError("internal", "", "", f"nothing answers {call.name}")
    failure = envelope.get("failure")
    if failure:
        raise as_error(failure)
    return cast(Result, envelope.get("value"))


def answer(method: Method[Params, Result], handler: Callable[[Params, Sender], Result | Awaitable[Result]]) -> None:
    def guarded(params: Params, sender: Sender) -> Result | Awaitable[Result]:
        if method.pages_only and not (sender.url or "").startswith(chrome.runtime.getURL("")):
            raise CtxPortError("internal", "", "", f"{method.name} is for extension pages only")
        return handler(params, sender)

    if not _handlers:
        chrome.runtime.onMessage.addListener(_receive)
    _handlers[method.name] = guarded


def _receive(message: _Question, sender: Sender, respond: Callable[[object], None]) -> bool:
    handler = _handlers.get(message["kind"])
    if handler:
        detach(_respond(lambda: handler(message["payload"], sender), respond))
    return handler is not None  # true keeps the channel open for the answer


async def _respond(work: Callable[[], Awaitable[object]], respond: Callable[[object], None]) -> None:
    try:
        respond({"value": await work()})
    except Exception as error:
        respond({"failure": failure_of(error)})
