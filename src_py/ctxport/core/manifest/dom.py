"""The part of the manifest schema that says how to read a conversation from HTML. Types only.

Selectors are CSS, so one field can list several layouts with commas, and `:has()` works. Buttons, icons, hidden
elements, toolbars, line numbers and `.sr-only` text are left out without being named. KaTeX, MathML, CodeMirror, Monaco
and `language-*` classes are understood.
"""

from typing import NotRequired

from typing_extensions import TypedDict

from ctxport.core.manifest.field_types import CapturePattern, Pattern


class DomRole(TypedDict):
    """The messages of one role."""

    selector: str
    """One message. Of nested matches, the outermost counts."""
    body_selector: NotRequired[str]
    """Its text. Several pieces are a reply's blocks, or a prompt's lines. Where nothing matches, the whole message."""
    rendered: NotRequired[bool]
    """Whether the site shows the text as rendered Markdown. By default a reply is, and a prompt is taken as typed."""


class DomCode(TypedDict, total=False):
    """Code blocks that are more than a `<pre>`."""

    block_selector: str
    """A code block with its banner. A `<pre>` is always one."""
    language_selector: str
    """The label inside a block. By default, a lone word before the code."""
    line_selector: str
    """The lines of a block that is drawn by an editor, or as a table."""
    language_pattern: CapturePattern
    """Finds the language in the classes of a block or its parent."""
    added_selector: str
    """The lines of a diff that get a `+`."""
    removed_selector: str
    """Those that get a `-`."""
    inline_selector: str
    """Code in a sentence that is not a `<code>`."""


class DomDocuments(TypedDict):
    """Artifacts, canvases and reports. One whose text is not in the page gets a placeholder and a warning."""

    card_selector: str
    """What stands for a document in a reply."""
    panel_selector: NotRequired[str]
    """Shows the open document beside the chat. It joins the last card with its title, or else the last reply."""
    title_selector: NotRequired[str]
    """In a card or the panel. By default, its first words."""
    text_selector: NotRequired[str]
    """The whole text, in a card or the panel. A card's preview must not match."""


class DomSources(TypedDict):
    """The list of sources in a reply, or in the panel of its document."""

    link_selector: str
    """One source's link."""
    title_selector: NotRequired[str]
    """In the link. By default, all its words."""
    number_attribute: NotRequired[str]
    """On a citation that holds only its source's place in the list, from 1."""


class DomThread(TypedDict):
    """Messages hold their replies. Each body belongs to the nearest message around it."""

    id_pattern: NotRequired[Pattern]
    """An element with an `id` that does not match is no message."""
    lead_selector: NotRequired[str]
    """Something that the next message is about, such as the code under review. It is put atop that message."""
    labels: NotRequired[dict[str, str]]
    """By selector, a note for the messages that match it."""


class DomGap(TypedDict):
    """Stands for messages that are not loaded. One that cannot be filled gives a warning, which quotes its text."""

    selector: str
    """Such as a "load more" form."""
    url_attribute: NotRequired[str]
    """Names the HTML that takes its place in a fetched page."""
    wraps: NotRequired[bool]
    """The HTML goes inside it instead."""


class DomSource(TypedDict):
    """Where the open page shows its messages: to check a copy against, and to read when the API cannot give them."""

    user: DomRole
    assistant: NotRequired[DomRole]
    learnt: NotRequired[bool]
    """The selectors only point at turns, as those from [two clicks](any-page.md) do. A prompt is the row around a
    match, and all that lies between two prompts is the reply."""
    id_attributes: NotRequired[list[str]]
    """Tell messages apart in a list that unmounts them, and name the branch. Read on the message, then around it."""
    scroller_selector: NotRequired[str]
    """By default, the nearest element around the messages that scrolls."""
    title_selector: NotRequired[str]
    """The conversation's title."""
    title_pattern: NotRequired[CapturePattern]
    """Finds the title in `document.title`. Where neither field finds one, the chat's link in the sidebar gives it."""
    author_selector: NotRequired[str]
    """The sender's name, in a message."""
    time_selector: NotRequired[str]
    """An element with a `datetime`."""
    thinking_selector: NotRequired[str]
    """Thinking, in a reply."""
    attachment_selector: NotRequired[str]
    """The card of an upload or a generated file. It becomes a placeholder, named by its text."""
    documents: NotRequired[DomDocuments]
    sources: NotRequired[DomSources]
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
    verbatim_selector: NotRequired[str]
    """Text that is Markdown already."""
    thread: NotRequired[DomThread]
    """For a forum's page, which is read without scrolling."""
    gaps: NotRequired[list[DomGap]]
    """The places where the page leaves messages out."""


class HtmlReply(TypedDict, total=False):
    """Makes an endpoint's reply a web page, which is read by the manifest's `dom`.

    `parsing` and the hooks get `title`, `messages` (as in `model.py`) and their `warnings`, `gaps` (the text of each
    that is left), what the fields below name, and `more`: for each request that the `follow_up` hook described, its
    `url` and its `data`, which is None if it failed.
    """

    embedded_selector: str
    """The `<script>`s whose JSON becomes the list `embedded`."""
    texts: dict[str, str]
    """Selectors by name. Each gives a list in `texts`."""
    requested_pattern: Pattern
    """Picks the list `requested` from the URLs that this tab has asked for."""
