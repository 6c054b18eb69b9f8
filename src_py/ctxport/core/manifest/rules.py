"""The part of the manifest schema that says what a message holds. Types only."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ctxport.core.manifest.field_types import CapturePattern, Pattern
from ctxport.core.model import PartType


class Condition(TypedDict):
    """Holds when any of its tests does."""

    field: str
    """A path."""
    equals: NotRequired[Any]
    """As JSON compares: true is not 1."""
    differs_from: NotRequired[Any]
    """The field is there, with another value."""
    exists: NotRequired[bool]
    """Null counts as absent."""
    is_null: NotRequired[Literal[True]]
    """The key is there and holds null, which `exists` cannot tell from a key that has moved."""
    matches_pattern: NotRequired[Pattern]
    """Holds only for a string."""
    contains: NotRequired[Any]
    """An item of the list at `field`."""


class FileRule(TypedDict):
    """How to download a part's bytes."""

    route: str
    """An entry of the manifest's `files`."""
    variables: dict[str, str]
    """The path of each value. If one is missing, the part cannot be downloaded."""


class PartRule(TypedDict, total=False):
    """Makes parts of a message, or of a piece of one. It has one of `type`, `kinds` and `parts`."""

    each: str
    """The path of a list. The rule is applied to each item, and its other paths start there."""
    when: Condition
    """Items that do not meet it are passed over."""
    unless: Condition
    """Items that meet it are passed over."""
    type: PartType | Literal["source"]
    """What to make. Text, thinking and sources that would be empty are not made."""
    text: str
    """A path. A list of strings is joined; an object is written as JSON."""
    separator: str
    """Joins a list of strings. Nothing by default."""
    decode: list[Literal["html", "quote"]]
    """Undoes HTML escapes in the text and the name, or takes `> ` off each line of the text."""
    name: str
    """The path of a title, a file's name or a tool's."""
    label: str
    """The name, where `name` finds none."""
    language: str
    """A path."""
    url: str
    """The path of a link that opens for anyone. Leave signed links out."""
    shown: bool
    """The site displays this tool traffic."""
    image_when: Condition
    """Makes an attachment an image."""
    file: FileRule
    key: str
    """The path of what a citation calls this source. Without it, distinct sources are numbered from 1."""
    kinds: dict[str, list["PartRule"]]
    """Rules for each kind of item. A kind that is not listed leaves a placeholder with its words, and a warning."""
    kind_path: str
    """Where an item names its kind. Without it, the kind is the first key of `kinds` that the item has."""
    parts: list["PartRule"]
    """Rules that are all applied to each item."""
    otherwise: list["PartRule"]
    """Applied instead, if this rule makes nothing."""


class Span(TypedDict):
    """A stretch of a reply's text that is something else, such as `<think>`. One that starts inside code is text."""

    pattern: Pattern
    """The whole span, with groups for its pieces."""
    parts: list[PartRule]
    """Their paths are the numbers of the pattern's groups. Text that they make within a line stays in that line."""


class Markup(TypedDict, total=False):
    """What the site writes inside the text of a reply that is read by `parts`."""

    spans: list[Span]
    citation_pattern: CapturePattern
    """The first group holds the keys of one or more sources. A mark that names no source is left as it is."""
