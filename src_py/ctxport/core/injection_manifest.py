"""The part of the manifest schema that says where the controls go in a page. Types only."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from ctxport.core.field_types import CapturePattern, PageUrl, Positive


class CopyButton(TypedDict):
    """The header button's place."""

    selectors: list[str]
    """The first visible match takes the button. With none, it floats."""
    position: NotRequired[Literal["prepend", "append", "before", "after"]]
    """Relative to the match."""


class ListItem(TypedDict):
    """A conversation's row in the sidebar. Without it, the site has no hover icon and no batch."""

    link_selector: str
    """The element that carries the id."""
    id_pattern: CapturePattern
    """Tried on the link's `href`, then on `id_attributes`."""
    id_attributes: NotRequired[list[str]]
    """For rows that are not links."""
    container_selector: NotRequired[str]
    """Links outside it are not rows."""
    row_selector: NotRequired[str]
    """The row around a link, where it is taller than the link."""


class Composer(TypedDict):
    """Where a copy is put to continue it on this site."""

    new_chat_url: PageUrl
    """A page with an empty composer."""
    selectors: list[str]
    """The text box."""


class Injection(TypedDict):
    """Where the controls go."""

    copy_button: CopyButton
    list_item: NotRequired[ListItem]
    main_content_selector: NotRequired[str]
    """A header inside it is preferred to one outside."""
    sidebar_selector: NotRequired[str]
    """Stands in for `list_item.container_selector`."""
    settle_ms: NotRequired[Positive]
    """How long a freshly loaded page must be quiet before it tolerates foreign nodes."""
    composer: NotRequired[Composer]
