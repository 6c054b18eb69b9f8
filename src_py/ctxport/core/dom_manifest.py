"""The part of the manifest schema that says how to read a conversation from HTML. Types only.

Selectors are CSS, so one field can list several layouts with commas, and `:has()` works. Buttons, icons, hidden
elements and `.sr-only` text are left out without being named; KaTeX, MathML and `language-*` classes are understood.
"""

from typing import NotRequired

from typing_extensions import TypedDict

from ctxport.core.field_types import CapturePattern


class DomRole(TypedDict):
    """The messages of one role."""

    selector: str
    """One message. Of nested matches, the outermost counts."""
    body_selector: NotRequired[str]
    """Its text, in one piece or several. By default, and where nothing matches, the whole message."""
    rendered: NotRequired[bool]
    """Whether the site shows the text as rendered Markdown. By default a reply is, and a prompt is taken as typed."""


class DomCode(TypedDict, total=False):
    """Code blocks that are more than a `<pre>`."""

    block_selector: str
    """A code block with its banner. A `<pre>` is always one."""
    language_selector: str
    """The label inside a block."""
    line_selector: str
    """The lines of a block that is drawn by an editor."""


class DomSource(TypedDict):
    """How to read the open page when the API has changed, or the chat has no id."""

    user: DomRole
    assistant: DomRole
    id_attributes: NotRequired[list[str]]
    """Tell messages apart in a list that unmounts them. Read on the message, then on the elements around it."""
    scroller_selector: NotRequired[str]
    """By default, the nearest element around the messages that scrolls."""
    title_selector: NotRequired[str]
    """The conversation's title."""
    title_pattern: NotRequired[CapturePattern]
    """Finds the title in `document.title`. With neither field, the copy has no title."""
    author_selector: NotRequired[str]
    """The sender's name, in a message."""
    thinking_selector: NotRequired[str]
    """Thinking, in a reply."""
    attachment_selector: NotRequired[str]
    """The card of an upload or a document. It becomes a placeholder, named by its text."""
    remove_selector: NotRequired[str]
    """Parts of a message that are not content."""
    unfinished_selector: NotRequired[str]
    """Matches a message that is still being written, or something inside it."""
    cut_selector: NotRequired[str]
    """Something in a message that shows only part of its content, such as a "show more" button. It gives a warning."""
    code: NotRequired[DomCode]
    math_attribute: NotRequired[str]
    """Holds a formula's TeX."""
    link_attribute: NotRequired[str]
    """Holds the URL of a citation that is not a link."""
    html_attribute: NotRequired[str]
    """Holds plain HTML for something that is drawn another way, such as a table."""


class HtmlReply(TypedDict, total=False):
    """Makes an endpoint's reply a web page, read by the manifest's `dom`.

    `parsing` and the hooks get `{"title", "messages", "embedded"}`.
    """

    embedded_selector: str
    """The `<script>` whose JSON becomes `embedded`."""
