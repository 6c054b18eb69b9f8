"""The browser's globals, and the few JavaScript idioms that Python has no word for."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast, overload

from ctxport.browser.dom import AbortSignal, ClipboardEvent, Event, EventTarget, KeyEvent, MouseEvent
from ctxport.browser.javascript import Deferred, Promise, T, Window

if TYPE_CHECKING:
    globalThis: Any = None

Made = TypeVar("Made")

win: Window = globalThis
chrome: Any = win.chrome


def new(constructor: Callable[..., Made], *arguments: object) -> Made:
    return cast(Made, win.Reflect.construct(constructor, arguments))


def deferred() -> Deferred[T]:
    return cast(Deferred[T], win.Promise.withResolvers())


def delay(milliseconds: float) -> Awaitable[None]:
    return cast(Promise[None], new(win.Promise, lambda resolve: win.setTimeout(resolve, milliseconds)))


def now() -> float:
    return cast(float, win.Date.now())


def is_mac() -> bool:
    return cast(str, win.navigator.platform).startswith("Mac")


def detach(work: Awaitable[object]) -> None:
    """Let a coroutine run on its own. If it fails, the console says why, unless the extension has merely gone."""
    cast(Any, work).catch(lambda error: error.kind == "reload_needed" or win.console.warn("CtxPort:", str(error)))


@overload
def listen(
    target: EventTarget,
    kind: Literal["keydown"],
    handler: Callable[[KeyEvent], object],
    signal: AbortSignal | None = None,
    capture: bool = False,
) -> None: ...
@overload
def listen(
    target: EventTarget,
    kind: Literal["click"],
    handler: Callable[[MouseEvent], object],
    signal: AbortSignal | None = None,
    capture: bool = False,
) -> None: ...
@overload
def listen(
    target: EventTarget,
    kind: Literal["copy"],
    handler: Callable[[ClipboardEvent], object],
    signal: AbortSignal | None = None,
    capture: bool = False,
) -> None: ...
@overload
def listen(
    target: EventTarget,
    kind: str,
    handler: Callable[[Event], object],
    signal: AbortSignal | None = None,
    capture: bool = False,
) -> None: ...
def listen(
    target: EventTarget,
    kind: str,
    handler: Callable[[Any], object],
    signal: AbortSignal | None = None,
    capture: bool = False,
) -> None:
    """Handle the user's events until `signal` aborts. Events that a page makes up are ignored."""
    options = {"capture": capture} | ({"signal": signal} if signal else {})
    target.addEventListener(kind, lambda event: handler(event) if event.isTrusted else None, options)
