"""Questions about elements, which may be in the open page or in one that was fetched and has no styles."""

from typing import Any

from ctxport.browser.window import new, win
from ctxport.core.text.links import one_line

TEXT_NODE = 3
ELEMENT_NODE = 1
CONTROL = "button, [role=button]"
_NEVER_CONTENT = (
    "script, style, template, noscript, select, textarea, ctxport-ui, [hidden], .sr-only, [role=tooltip],"
    " [role=toolbar], [data-footnote-backref]"
)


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


def follows(node: Any, start: Any) -> bool:
    return bool(start.compareDocumentPosition(node) & win.Node.DOCUMENT_POSITION_FOLLOWING)


def style_of(node: Any) -> Any:
    """None outside the open page."""
    return win.getComputedStyle(node) if node.ownerDocument is win.document else None


def is_left_out(node: Any, remove_selector: str | None) -> bool:
    style = style_of(node)
    return fits(node, _NEVER_CONTENT) or fits(node, remove_selector) or bool(style and style.display == "none")


def is_tucked_away(node: Any) -> bool:
    """In the page, but closed or faded out by a script: a folded step, or a label that waits its turn."""
    style = node.style
    if not style:
        return False
    is_shut = style.height == "0px" and (style_of(node) or style).overflowY in ("hidden", "clip")
    return is_shut or style.gridTemplateRows == "0fr" or (style.opacity == "0" and node.closest("a") is not None)


def own_text(node: Any) -> str:
    """The text that is in no child element."""
    return "".join([child.data for child in node.childNodes if child.nodeType == TEXT_NODE])


def texts_in(node: Any, skipped: str = "") -> list[Any]:
    """The text nodes that hold more than spacing, but for those in an inner element that matches `skipped`."""
    found: list[Any] = []
    for child in node.childNodes:
        if child.nodeType == TEXT_NODE and child.data.strip():
            found.append(child)
        elif child.nodeType == ELEMENT_NODE and not fits(child, _NEVER_CONTENT) and not fits(child, skipped):
            found.extend(texts_in(child, skipped))
    return found


def words_of(node: Any) -> str:
    """Its text on one line, with a space wherever one element ends and another starts."""
    return one_line(" ".join([text.data for text in texts_in(node)]))


def first_words(node: Any) -> str:
    """A card's or a row's name, without the type, size or time that follows it."""
    return one_line("".join([text.data for text in texts_in(node, "svg, pre, code, .cm-editor")[:1]]))


def address(written: str | None) -> str:
    """A link as a whole URL, or `""`."""
    url = win.URL.parse(written, win.location.href) if written else None
    return url.href if url else ""


def parse_html(text: str) -> Any:
    """A document that runs no script and loads nothing."""
    return new(win.DOMParser).parseFromString(text, "text/html")
