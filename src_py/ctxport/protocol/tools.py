"""Tool adapters: what the popup, the desktop and the worker ask each other, and what the worker asks an adapter."""

from typing import Any, Literal

from typing_extensions import TypedDict

from ctxport.core.errors import Failure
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
    problems: list[Failure]


class AdaptersStatus(TypedDict):
    adapters: list[ToolAdapter]
    user_scripts: bool
    needs_restart: bool
    pages: list[AdapterPage]


# The desktop and the worker.


class ArgumentCheck(TypedDict):
    schema: Schema
    arguments: object


ADAPTERS_STATUS: Method[None, AdaptersStatus] = Method("adapters.status", repeatable=True)
RELOAD_ADAPTERS: Method[None, AdaptersStatus] = Method("adapters.reload")
"""With `needs_restart`, the extension restarts once it has answered."""
TOOLS_SEEN: Method[SeenTools, None] = Method("tools.seen")
TOOLS_CHANGED: Method[None, None] = Method("tools.changed")
CHECK_ARGUMENTS: Method[ArgumentCheck, None] = Method("tools.check", repeatable=True)
"""Answered by the host. It fails with each thing that is wrong."""


# The popup asks the worker.


class TabOverview(AdaptersStatus):
    offer: Offer | None


class Trial(TypedDict):
    adapter: str
    tool: str
    arguments: object
    tab_id: int


TOOLS_OVERVIEW: Method[int, TabOverview] = Method("tools.overview", repeatable=True, pages_only=True)
"""Takes a tab's id."""
TRY_TOOL: Method[Trial, object] = Method("tools.try", pages_only=True)


# The worker asks an adapter's world. Each is a method of `extension_template/adapters/shell.js`.


class Whereabouts(TypedDict):
    origin: str
    loading: bool


class Registered(TypedDict):
    sha256: str | None
    """Of the script that last ran in this document."""
    tools: list[Tool]
    skipped: list[str]
    """Tools that lack a name or a handler."""
    thrown: str | None


class Run(TypedDict):
    sha256: str
    tool: str
    arguments: object


class Ending(TypedDict):
    how: Literal["returned", "threw", "not_json", "replaced"]
    value: object
    """What was returned, or the words of what was thrown."""


WHERE: Method[None, Whereabouts] = Method("where")
DESCRIBE: Method[None, Registered] = Method("describe")
RUN_TOOL: Method[Run, Ending] = Method("call")
