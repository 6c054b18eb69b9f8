"""The global object and the JavaScript built-ins that we use, for the type checker alone."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, Literal, Protocol

from typing_extensions import TypeVar

from ctxport.browser.dom import (
    AbortController,
    AbortSignal,
    DataTransfer,
    Document,
    Element,
    Event,
    EventTarget,
    MediaQuery,
    MutationObserver,
    Observer,
    Parent,
    Parser,
    Selection,
    Style,
    StyleSheet,
)

T = TypeVar("T", default=Any)
Key = TypeVar("Key")
T_co = TypeVar("T_co", covariant=True)


class Promise(Protocol[T_co]):
    def __await__(self) -> Generator[object, None, T_co]: ...
    def then(self, done: Callable[..., object], failed: Callable[..., object] = ..., /) -> "Promise[object]": ...


class Deferred(Protocol[T]):
    promise: Promise[T]

    def resolve(self, value: T = ..., /) -> None: ...
    def reject(self, error: object, /) -> None: ...


class WeakRef(Protocol[T_co]):
    def deref(self) -> T_co | None: ...


class Map(Protocol[Key, T]):
    """For keys that are objects, which a dict cannot hold. A `WeakMap` is one that cannot be listed."""

    def has(self, key: Key, /) -> bool: ...
    def get(self, key: Key, /) -> T | None: ...
    def set(self, key: Key, value: T, /) -> object: ...
    def delete(self, key: Key, /) -> bool: ...
    def keys(self) -> Iterable[Key]: ...
    def values(self) -> Iterable[T]: ...
    def items(self) -> Iterable[tuple[Key, T]]: ...


class Blob(Protocol):
    size: int


class Response(Protocol):
    ok: bool
    status: int
    type: str
    headers: Iterable[tuple[str, str]]

    def text(self) -> Promise[str]: ...
    def blob(self) -> Promise[Blob]: ...


class Location(Protocol):
    href: str
    origin: str
    host: str
    hostname: str
    pathname: str
    search: str
    hash: str

    def reload(self) -> None: ...


class NodeFilter(Protocol):
    SHOW_ELEMENT: Literal[1]
    SHOW_TEXT: Literal[4]


class NodeConstants(Protocol):
    ELEMENT_NODE: Literal[1]
    TEXT_NODE: Literal[3]
    DOCUMENT_POSITION_FOLLOWING: int


class AbortSignals(Protocol):
    def any(self, signals: list[AbortSignal], /) -> AbortSignal: ...
    def timeout(self, milliseconds: float, /) -> AbortSignal: ...


class Window(EventTarget, Protocol):
    """A worker's has no `document`. A global that is not named here goes unchecked."""

    document: Document
    location: Location
    navigation: EventTarget
    innerWidth: float
    innerHeight: float
    AbortController: Callable[[], AbortController]
    AbortSignal: AbortSignals
    ClipboardEvent: Callable[..., Event]
    InputEvent: Callable[..., Event]
    Event: Callable[..., Event]
    DataTransfer: Callable[[], DataTransfer]
    DOMParser: Callable[[], Parser]
    DocumentFragment: Callable[[], Parent]
    CSSStyleSheet: Callable[[], StyleSheet]
    MutationObserver: Callable[..., MutationObserver]
    ResizeObserver: Callable[..., Observer]
    Node: NodeConstants
    NodeFilter: NodeFilter

    def getComputedStyle(self, element: Element, /) -> Style: ...
    def getSelection(self) -> Selection: ...
    def matchMedia(self, query: str, /) -> MediaQuery: ...
    def setTimeout(self, work: Callable[[], object], milliseconds: float = ..., /) -> int: ...
    def clearTimeout(self, timer: int | None, /) -> None: ...
    def requestAnimationFrame(self, work: Callable[[], object], /) -> int: ...
    def cancelAnimationFrame(self, frame: int | None, /) -> None: ...
    def parseFloat(self, text: str, /) -> float: ...
    def __getattr__(self, name: str, /) -> Any: ...
