"""What a caller may ask of a bundle, and what it gets."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from ctxport.core.model import FileRef

Format = Literal["full", "user-only", "code-only", "compact"]
FORMATS: list[Format] = ["full", "user-only", "code-only", "compact"]


class Options(TypedDict, total=False):
    format: Format
    thinking: bool
    tools: bool
    """Tool traffic that the site does not display."""
    sources: bool
    """On by default."""
    timestamps: bool
    front_matter: bool
    """On by default. Without it, warnings lead the text."""
    bare: bool
    """Without a title, or a heading that names only a role: for one turn that is sent alone."""
    omit: list[int]
    """Indexes of messages to leave out. The bundle marks the gaps. Merged bundles ignore it."""
    file_links: dict[str, str]
    """Where files were saved: relative paths, by `file_key`."""
    uncounted: bool
    """The bundle's `tokens` may be 0. Counting takes longer than writing."""


class Bundle(TypedDict):
    text: str
    messages: int
    tokens: int
    warnings: list[str]


class Missing(TypedDict):
    """A conversation that could not be read."""

    title: str
    url: str
    reason: str
    worded: NotRequired[str]
    """The reason in the user's language, for a page."""


def format_of(options: Options) -> Format:
    return options.get("format") or "full"


def file_key(file: FileRef) -> str:
    variables = file["variables"]
    return file["route"] + "".join([f"|{name}={variables[name]}" for name in sorted(variables.keys())])
