"""Questions about elements, which may be in the open page or in one that was fetched and has no styles."""

from typing import Any

from ctxport.browser.window import new, win
from ctxport.core.text.links import one_line

TEXT_NODE = 3
ELEMENT_NODE = 1
_NEVER_CONTENT = "script, style, template, noscript, select, textarea, ctxport-ui, [hidden], .sr-only, [role=tooltip]"
_ICON_PX = 48


def fits(node: Any, selector: str | None) -> bool:
    """A selector that the manifest leaves out matches nothing."""
    return bool(selector and node.matches(selector))


def find_all(root: Any, selector: str | None) -> list[Any]:
    return list(root.querySelectorAll(selector)) if selector else []


def outermost(nodes: list[Any]) -> list[Any]:
    """Of nodes in document order."""
    kept: list[Any] = []
    for node in nodes:
        if not (kept and kept[-1].contains(node)):
            kept.append(node)
    return kept


def style_of(node: Any) -> Any:
    """None outside the open page."""
    return win.getComputedStyle(node) if node.ownerDocument is win.document else None


def is_left_out(node: Any, remove_selector: str | None) -> bool:
    style = style_of(node)
    return fits(node, _NEVER_CONTENT) or fits(node, remove_selector) or bool(style and style.display == "none")


def is_icon(image: Any) -> bool:
    """An avatar or a favicon. A picture that has not loaded is as small as its description, and is neither."""
    sized = image.naturalWidth > 0 or image.hasAttribute("width")
    return bool(sized and 0 < image.width <= _ICON_PX and image.height <= _ICON_PX)


def words_of(node: Any) -> str:
    """Its text on one line, with a space wherever one element ends and another starts."""
    walker = node.ownerDocument.createTreeWalker(node, win.NodeFilter.SHOW_TEXT)
    pieces = []
    while walker.nextNode():
        pieces.append(walker.currentNode.data)
    return one_line(" ".join(pieces))


def address(written: str | None) -> str:
    """A link as a whole URL, or `""`."""
    url = win.URL.parse(written, win.location.href) if written else None
    return url.href if url else ""


def parse_html(text: str) -> Any:
    """A document that runs no script and loads nothing."""
    return new(win.DOMParser).parseFromString(text, "text/html")
