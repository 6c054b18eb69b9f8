"""The worlds in which tool adapters run."""

from collections.abc import Awaitable
from typing import Any, NotRequired, Protocol

from typing_extensions import TypedDict

from ctxport.browser.api.scripting import Target
from ctxport.browser.window import chrome


class Source(TypedDict, total=False):
    """One of the two."""

    file: str
    code: str


class World(TypedDict):
    worldId: NotRequired[str]
    """The default world has none."""
    messaging: bool
    csp: str


class Injection(TypedDict):
    worldId: str
    target: Target
    js: list[Source]
    injectImmediately: bool


class Outcome(Protocol):
    documentId: str
    result: Any
    """The last source's value."""
    error: str | None


class UserScripts(Protocol):
    def getWorldConfigurations(self) -> Awaitable[list[World]]: ...
    def configureWorld(self, world: World, /) -> Awaitable[None]: ...
    def resetWorldConfiguration(self, world_id: str, /) -> Awaitable[None]: ...
    def execute(self, injection: Injection, /) -> Awaitable[list[Outcome]]: ...


def user_scripts() -> UserScripts:
    """Looked up at each use, because Chrome adds it only once the user has allowed user scripts."""
    api: UserScripts = chrome.userScripts
    return api


def user_scripts_allowed() -> bool:
    try:
        chrome.userScripts.getScripts()  # undefined until allowed, and throws once that is withdrawn
    except Exception:
        return False
    return True
