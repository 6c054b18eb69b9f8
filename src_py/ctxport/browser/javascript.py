"""The global object and the JavaScript built-ins that we use, for the type checker alone."""

from collections.abc import Callable, Generator
from typing import Any, Literal, Protocol

from typing_extensions import TypeVar

from ctxport.browser.dom import AbortController, Document, Element, Event, EventTarget, Style

T = TypeVar("T", default=Any)
T_co = TypeVar("T_co", covariant=True)


class Promise(Protocol[T_co]):
    def __await__(self) -> Generator[object, None, T_co]: ...
    def then(self, done: Callable[..., object], failed: Callable[..., object] = ..., /) -> "Promise[object]": ...


class Deferred(Protocol[T]):
    promise: Promise[T]

    def resolve(self, value: T = ..., /) -> Any: ...
    def reject(self, error: object, /) -> None: ...


class Location(Protocol):
    href: str
    origin: str
    hostname: str
    pathname: str
    search: str
    hash: str

    def reload(self) -> None: ...
    def replace(self, url: str, /) -> None: ...


class NodeFilter(Protocol):
    SHOW_ELEMENT: Literal[1]
    SHOW_TEXT: Literal[4]


class Window(EventTarget, Protocol):
    """A worker's has no `document`."""

    document: Document
    location: Location
    innerWidth: float
    innerHeight: float
    AbortController: Callable[[], AbortController]
    Event: Callable[..., Event]
    NodeFilter: NodeFilter

    def getComputedStyle(self, element: Element, /) -> Style: ...
    def setTimeout(self, work: Callable[[], object], milliseconds: float = ..., /) -> Any: ...
    def clearTimeout(self, timer: int | None, /) -> None: ...
    def requestAnimationFrame(self, work: Callable[[], object], /) -> int: ...
    def cancelAnimationFrame(self, frame: int | None, /) -> None: ...
    def parseFloat(self, text: str, /) -> float: ...
    def __getattr__(self, name: str, /) -> Any: ...
