"""The part of the DOM that we use, for the type checker alone. Add a member when code needs it."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, Protocol, TypeAlias, TypeVar, overload

Shown = TypeVar("Shown")
Options: TypeAlias = Mapping[str, object]
Node: TypeAlias = "Element | Text"
"""`nodeType` tells which. Comments are neither, and have a third number."""
Child: TypeAlias = "Node | Parent | str"


class EventTarget(Protocol):
    def addEventListener(self, kind: str, handler: Callable[..., object], options: Options = ..., /) -> None: ...
    def dispatchEvent(self, event: "Event", /) -> bool: ...


class AbortSignal(EventTarget, Protocol):
    aborted: bool


class AbortController(Protocol):
    signal: AbortSignal

    def abort(self) -> None: ...


class Rect(Protocol):
    left: float
    top: float
    right: float
    bottom: float
    width: float
    height: float


class Style(Protocol):
    backgroundColor: str
    color: str
    direction: str
    display: str
    flexDirection: str
    fontFamily: str
    gridTemplateRows: str
    height: str
    left: str
    opacity: str
    pointerEvents: str
    overflowY: str
    padding: str
    position: str
    right: str
    textAlign: str
    top: str
    translate: str
    userSelect: str
    visibility: str
    whiteSpace: str
    whiteSpaceCollapse: str

    def getPropertyValue(self, name: str, /) -> str: ...
    def setProperty(self, name: str, value: str, /) -> None: ...


class StyleSheet(Protocol):
    def replaceSync(self, css: str, /) -> None: ...


class Dataset(Protocol):
    def __getattr__(self, name: str, /) -> str: ...
    def __setattr__(self, name: str, value: str, /) -> None: ...


class NodeList(Protocol):
    length: int

    def item(self, index: int, /) -> "Element": ...
    def __iter__(self) -> Iterator["Element"]: ...


class InTree(EventTarget, Protocol):
    """The links upwards are None only at the top of a tree, so just a walk that goes all the way must check."""

    parentElement: "Element"
    parentNode: "Element"
    ownerDocument: "Document"
    previousSibling: "Node | None"
    nextSibling: "Node | None"
    assignedSlot: "Element | None"
    isConnected: bool
    textContent: str

    def getRootNode(self) -> "ShadowRoot": ...
    def contains(self, node: "InTree | None", /) -> bool: ...
    def compareDocumentPosition(self, node: "InTree", /) -> int: ...


class Text(InTree, Protocol):
    nodeType: Literal[3]
    data: str


class Parent(InTree, Protocol):
    """An element, a document, a shadow root or a fragment."""

    childNodes: Iterable[Node]
    children: Sequence["Element"]
    childElementCount: int
    firstChild: "Element"
    lastChild: "Element"
    """These two are for what we built ourselves: a site's may be text, or absent."""
    firstElementChild: "Element | None"

    def querySelector(self, selector: str, /) -> "Element | None": ...
    def querySelectorAll(self, selector: str, /) -> "NodeList": ...
    def append(self, *children: Child) -> None: ...
    def prepend(self, *children: Child) -> None: ...
    def replaceChildren(self, *children: Child) -> None: ...


class Element(Parent, Protocol):
    nodeType: Literal[1]
    localName: str
    id: str
    className: str
    title: str
    lang: str
    hidden: bool
    innerHTML: str
    role: str
    ariaLabel: str
    ariaChecked: str
    ariaExpanded: str
    dataset: Dataset
    shadowRoot: "ShadowRoot"
    style: Style
    nextElementSibling: "Element | None"
    previousElementSibling: "Element | None"
    classList: Iterable[str]
    clientHeight: float
    scrollHeight: float
    scrollLeft: float
    scrollTop: float

    # A selector tells the type checker nothing of the tag, so these are here too. Other tags give None for them.
    checked: bool
    disabled: bool
    placeholder: str
    maxLength: int
    href: str
    pathname: str
    src: str
    alt: str
    width: int
    height: int
    naturalWidth: int
    colSpan: int
    rowSpan: int
    start: int
    open: bool
    max: float
    elements: Mapping[str, "Element"]
    inert: bool
    tabIndex: int
    files: object

    @property
    def value(self) -> str: ...
    @value.setter
    def value(self, value: str | float) -> None: ...

    def assignedNodes(self) -> list[Node]: ...
    def getAttribute(self, name: str, /) -> str | None: ...
    def getAttributeNames(self) -> list[str]: ...
    def hasAttribute(self, name: str, /) -> bool: ...
    def setAttribute(self, name: str, value: object, /) -> None: ...
    def toggleAttribute(self, name: str, present: bool, /) -> None: ...
    def removeAttribute(self, name: str, /) -> None: ...
    def matches(self, selector: str, /) -> bool: ...
    def closest(self, selector: str, /) -> "Element | None": ...
    def checkVisibility(self, options: Options = ..., /) -> bool: ...
    def getBoundingClientRect(self) -> Rect: ...
    def attachShadow(self, options: Options, /) -> "ShadowRoot": ...
    def __getitem__(self, method: Literal["prepend", "append", "before", "after"], /) -> Callable[[Child], None]: ...
    def replaceWith(self, *children: Child) -> None: ...
    def remove(self) -> None: ...
    def click(self) -> None: ...
    def select(self) -> None: ...
    def decode(self) -> Awaitable[None]: ...
    def focus(self, options: Options = ..., /) -> None: ...
    def showPopover(self, options: Options = ..., /) -> None: ...
    def togglePopover(self, shown: bool, /) -> bool: ...
    def scrollTo(self, options: Options, /) -> None: ...
    def scrollBy(self, options: Options, /) -> None: ...
    def scrollIntoView(self, options: Options = ..., /) -> None: ...


class Dialog(Element, Protocol):
    returnValue: str

    def showModal(self) -> None: ...
    def close(self, return_value: str = ..., /) -> None: ...


class ShadowRoot(Parent, Protocol):
    host: Element
    activeElement: Element | None
    adoptedStyleSheets: list[StyleSheet]


class TreeWalker(Protocol[Shown]):
    currentNode: Shown

    def nextNode(self) -> Shown | None: ...
    def previousNode(self) -> Shown | None: ...


class Document(Parent, Protocol):
    documentElement: Element
    body: Element
    scrollingElement: Element
    activeElement: Element
    links: Iterable[Element]
    title: str
    cookie: str
    contentType: str
    readyState: Literal["loading", "interactive", "complete"]
    hidden: bool

    def getElementById(self, element_id: str, /) -> Element: ...
    def createElement(self, tag: str, /) -> Element: ...
    def createElementNS(self, namespace: str, tag: str, /) -> Element: ...
    @overload
    def createTreeWalker(self, root: Parent, shown: Literal[1], /) -> TreeWalker[Element]: ...
    @overload
    def createTreeWalker(self, root: Parent, shown: Literal[4], /) -> TreeWalker[Text]: ...
    def elementsFromPoint(self, x: float, y: float, /) -> list[Element]: ...
    def execCommand(self, command: str, /) -> bool: ...


class Event(Protocol):
    type: str
    target: Element
    isTrusted: bool
    isComposing: bool
    clientX: float
    clientY: float
    buttons: int
    """These three are a pointer's."""

    def composedPath(self) -> list[Element]: ...
    def preventDefault(self) -> None: ...
    def stopPropagation(self) -> None: ...
    def stopImmediatePropagation(self) -> None: ...


class MouseEvent(Event, Protocol):
    detail: int
    shiftKey: bool


class KeyEvent(Event, Protocol):
    key: str
    code: str
    repeat: bool
    altKey: bool
    ctrlKey: bool
    metaKey: bool
    shiftKey: bool


class DataTransfer(Protocol):
    def setData(self, media_type: str, data: str, /) -> None: ...


class ClipboardEvent(Event, Protocol):
    clipboardData: DataTransfer


class HistoryEntry(Protocol):
    url: str


class NavigationEvent(Protocol):
    navigationType: Literal["push", "replace", "reload", "traverse"]

    def __getitem__(self, name: Literal["from"], /) -> HistoryEntry: ...


class Range(Protocol):
    startContainer: Text

    def setStart(self, node: Text, offset: int, /) -> None: ...
    def setEnd(self, node: Text, offset: int, /) -> None: ...
    def getBoundingClientRect(self) -> Rect: ...


class MediaQuery(EventTarget, Protocol):
    matches: bool


class MutationRecord(Protocol):
    type: Literal["attributes", "characterData", "childList"]
    target: Node
    addedNodes: Iterable[Node]
    removedNodes: Iterable[Node]


class Intersection(Protocol):
    target: Element
    isIntersecting: bool


class Observer(Protocol):
    def observe(self, target: Parent, options: Options = ..., /) -> None: ...
    def unobserve(self, target: Parent, /) -> None: ...
    def disconnect(self) -> None: ...


class MutationObserver(Observer, Protocol):
    def takeRecords(self) -> list[MutationRecord]: ...


class Selection(Protocol):
    def collapse(self, node: Node, offset: int, /) -> None: ...
    def selectAllChildren(self, node: Node, /) -> None: ...


class Parser(Protocol):
    def parseFromString(self, text: str, media_type: str, /) -> Document: ...
