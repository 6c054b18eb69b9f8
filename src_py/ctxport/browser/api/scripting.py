"""Running the extension's own scripts in tabs."""

from collections.abc import Awaitable
from typing import NotRequired, Protocol

from typing_extensions import TypedDict

from ctxport.browser.window import chrome


class Target(TypedDict):
    tabId: int
    documentIds: NotRequired[list[str]]


class Injection(TypedDict):
    target: Target
    files: list[str]
    injectImmediately: NotRequired[bool]
    """Even while the page loads."""


class ContentScript(TypedDict):
    id: str
    matches: list[str]
    js: list[str]
    runAt: str
    world: NotRequired[str]


class ScriptFilter(TypedDict):
    ids: list[str]


class Scripting(Protocol):
    def executeScript(self, injection: Injection, /) -> Awaitable[object]: ...
    def getRegisteredContentScripts(self) -> Awaitable[list[ContentScript]]: ...
    def registerContentScripts(self, scripts: list[ContentScript], /) -> Awaitable[None]: ...
    def unregisterContentScripts(self, which: ScriptFilter, /) -> Awaitable[None]: ...


scripting: Scripting = chrome.scripting
