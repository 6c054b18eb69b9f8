"""Questions and answers between tabs, pages and the worker. An error crosses as a `CtxPortError`."""

from collections.abc import Callable
from typing import Any

from ctxport.browser.window import chrome, delay, detach, win
from ctxport.core.errors import CtxPortError, Failure, as_error, as_failure
from ctxport.core.runtime.boundary import Regex

Handler = Callable[[Any, Any], Any]
"""Takes the payload and Chrome's description of the sender. It may be async."""

_SAFE_TO_REPEAT = Regex(
    r"^(pacing\.|scripts\.load|files\.fetch|app\.token|handover\.|pages\.options"
    r"|link\.state|tools\.overview|clients\.choices)"
)
"""Questions that do no harm if a worker acts on them, and is stopped before it answers."""
_PAUSES_MS = [0, 100, 300, 1000, 0]

_handlers: dict[str, Handler] = {}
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


async def ask(kind: str, payload: Any = None) -> Any:
    """Ask the worker, or an extension page. Chrome may stop the worker at any time, and a new question starts it."""
    for pause in _PAUSES_MS:
        check_extension()
        try:
            return _open(await chrome.runtime.sendMessage({"kind": kind, "payload": payload}), kind)
        except CtxPortError:
            raise
        except Exception as error:
            lost = _too_large(error) or CtxPortError("interrupted", "", "", str(error))
        unheard = "Receiving end does not exist" in lost.cause
        if lost.kind == "too_large" or not (unheard or _SAFE_TO_REPEAT.test(kind)):
            break
        await delay(pause)
    raise lost


async def ask_tab(tab_id: int, kind: str, payload: Any = None) -> Any:
    """Ask a tab's content script. Raises `tab_gone` if there is none, or if it goes away before it answers."""
    try:
        envelope = await chrome.tabs.sendMessage(tab_id, {"kind": kind, "payload": payload}, {"frameId": 0})
    except Exception as error:
        raise _too_large(error) or CtxPortError("tab_gone") from None
    return _open(envelope, kind)


def _too_large(error: Exception) -> CtxPortError | None:
    """Chrome tells the asker, in words only, when a question or its answer is over its limit."""
    return CtxPortError("too_large", "", "over 64 MB") if "exceeded maximum allowed" in str(error) else None


def _open(envelope: Any, kind: str) -> Any:
    if envelope is None:
        raise CtxPortError("internal", "", "", f"nothing answers {kind}")
    failure = envelope.get("failure")
    if failure:
        raise as_error(failure)
    return envelope.get("value")


def answer(kind: str, handler: Handler) -> None:
    if not _handlers:
        chrome.runtime.onMessage.addListener(_receive)
    _handlers[kind] = handler


def answer_pages(kind: str, handler: Handler) -> None:
    """Answer the extension's own pages only: a content script shares its process with the site."""

    def guarded(payload: Any, sender: Any) -> Any:
        if not (sender.url or "").startswith(chrome.runtime.getURL("")):
            raise CtxPortError("internal", "", "", f"{kind} is for extension pages only")
        return handler(payload, sender)

    answer(kind, guarded)


def _receive(message: Any, sender: Any, respond: Any) -> bool:
    handler = _handlers.get(message["kind"])
    if handler:
        detach(_respond(handler, message["payload"], sender, respond))
    return handler is not None  # true keeps the channel open for the answer


async def _respond(handler: Handler, payload: Any, sender: Any, respond: Any) -> None:
    try:
        respond({"value": await handler(payload, sender)})
    except Exception as error:
        respond({"failure": failure_of(error)})
