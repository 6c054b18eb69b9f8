"""Tool adapters: what the popup, the desktop and the worker ask each other, and what the worker asks an adapter."""

from typing import Any

from typing_extensions import TypedDict

from ctxport.protocol.method import Method

Schema = dict[str, Any]
"""A JSON Schema, as an adapter wrote it."""


class ToolAdapter(TypedDict):
    id: str
    name: str
    match: list[str]
    sha256: str
    file: str


class Translation(TypedDict):
    name: str
    description: str


class Offer(Translation):
    """An adapter that the hub lists."""

    id: str
    match: list[str]
    author: str
    verified_on: str | None
    i18n: dict[str, Translation]


class Tool(TypedDict):
    name: str
    description: str
    parameters: Schema


class SeenTools(TypedDict):
    adapter: str
    sha256: str
    tools: list[Tool]


class AdapterPage(SeenTools):
    """One adapter in one document. It has no URL, since a URL can hold a session token."""

    tab_id: int
    document_id: str
    """Empty while the adapter cannot run there."""
    origin: str
    problems: list[str]


class AdaptersStatus(TypedDict):
    adapters: list[ToolAdapter]
    user_scripts: bool
    needs_restart: bool
    pages: list[AdapterPage]


# The desktop and the worker.

ADAPTERS_STATUS: Method[None, AdaptersStatus] = Method("adapters.status")
RELOAD_ADAPTERS: Method[None, AdaptersStatus] = Method("adapters.reload")
"""With `needs_restart`, the extension restarts once it has answered."""
TOOLS_SEEN: Method[SeenTools, None] = Method("tools.seen")
TOOLS_CHANGED: Method[None, None] = Method("tools.changed")

# The popup asks the worker.

TOOLS_OVERVIEW: Method[Any, Any] = Method("tools.overview", repeatable=True, pages_only=True)
TRY_TOOL: Method[Any, Any] = Method("tools.try", pages_only=True)
