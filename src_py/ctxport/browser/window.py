"""The browser's globals, and the few JavaScript idioms that Python has no word for."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    globalThis: Any = None

win: Any = globalThis
chrome: Any = win.chrome


def new(constructor: Any, *arguments: Any) -> Any:
    return win.Reflect.construct(constructor, arguments)


def deferred() -> Any:
    """An object with a `promise`, and its `resolve` and `reject`."""
    return win.Promise.withResolvers()


def delay(milliseconds: float) -> Awaitable[None]:
    promise: Awaitable[None] = new(win.Promise, lambda resolve: win.setTimeout(resolve, milliseconds))
    return promise


def now() -> float:
    milliseconds: float = win.Date.now()
    return milliseconds


def is_mac() -> bool:
    return bool(win.navigator.platform.startswith("Mac"))


def detach(work: Any) -> None:
    """Let a coroutine run on its own. If it fails, the console says why."""
    work.catch(lambda error: win.console.warn("CtxPort:", str(error)))


def listen(target: Any, kind: str, handler: Callable[[Any], object], signal: Any = None, capture: bool = False) -> None:
    """Handle the user's events until `signal` aborts. Events that a page makes up are ignored."""
    options = {"capture": capture} | ({"signal": signal} if signal else {})
    target.addEventListener(kind, lambda event: handler(event) if event.isTrusted else None, options)
