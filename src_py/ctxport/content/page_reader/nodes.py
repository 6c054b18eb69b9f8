"""Questions about elements, which may be in the open page or in one that was fetched and has no styles."""

from collections.abc import Iterable
from typing import Final

from ctxport.browser.dom import Document, Element, Node, Parent, Style, Text
from ctxport.browser.window import new, win
from ctxport.core.text.links import one_line

TEXT_NODE: Final = 3
ELEMENT_NODE: Final = 1
CONTROL = "button, [role=button]"
_NEVER_CONTENT = (
    "script, style, template, noscript, select, textarea, ctxport-ui, [hidden], .sr-only, [role=tooltip],"
    " [role=toolbar], [data-footnote-backref]"
)


def fits(node: Element, selector: str | None) -> bool:
    """A selector that the manifest leaves out matches nothing."""
    return bool(selector and node.matches(selector))


def find_all(root: Parent, selector: str | None) -> list[Element]:
    return list(root.querySelectorAll(selector)) if selector else []


def outermost(nodes: list[Element]) -> list[Element]:
    """Of nodes in document order."""
    kept: list[Element] = []
    for node in nodes:
        if not (kept and kept[-1].contains(node)):
            kept.append(node)
    return kept


def follows(node: Node, start: Node) -> bool:
    return bool(start.compareDocumentPosition(node) & win.Node.DOCUMENT_POSITION_FOLLOWING)


def style_of(node: Element) -> Style | None:
    """None outside the open page."""
    return win.getComputedStyle(node) if node.ownerDocument is win.document else None


def is_left_out(node: Element, remove_selector: str | None) -> bool:
    style = style_of(node)
    return fits(node, _NEVER_CONTENT) or fits(node, remove_selector) or bool(style and style.display == "none")


def is_tucked_away(node: Element) -> bool:
    """In the page, but closed or faded out by a script: a folded step, or a label that waits its turn."""
    style = node.style
    if not style:
        return False
    is_shut = style.height == "0px" and (style_of(node) or style).overflowY in ("hidden", "clip")
    return is_shut or style.gridTemplateRows == "0fr" or (style.opacity == "0" and node.closest("a") is not None)


def drawn_children(node: Element) -> Iterable[Node]:
    """Those of its open shadow root, or what a slot is filled with."""
    if node.localName == "slot":
        return node.assignedNodes() or node.childNodes
    return (node.shadowRoot or node).childNodes


def drawn_parent(node: Node) -> Element | None:
    return node.assignedSlot or node.parentElement or node.getRootNode().host


def own_text(node: Element) -> str:
    """The text that is in no child element."""
    return "".join([child.data for child in node.childNodes if child.nodeType == TEXT_NODE])


def texts_in(node: Element, skipped: str = "") -> list[Text]:
    """The text nodes that hold more than spacing, but for those in an inner element that matches `skipped`."""
    found: list[Text] = []
    for child in drawn_children(node):
        if child.nodeType == TEXT_NODE and child.data.strip():
            found.append(child)
        elif child.nodeType == ELEMENT_NODE and not fits(child, _NEVER_CONTENT) and not fits(child, skipped):
            found.extend(texts_in(child, skipped))
    return found


def words_of(node: Element) -> str:
    """Its text on one line, with a space wherever one element ends and another starts."""
    return one_line(" ".join([text.data for text in texts_in(node)]))


def first_words(node: Element) -> str:
    """A card's or a row's name, without the type, size or time that follows it."""
    return one_line("".join([text.data for text in texts_in(node, "svg, pre, code, .cm-editor")[:1]]))


def address(written: str | None) -> str:
    """A link as a whole URL, or `""`."""
    url = win.URL.parse(written, win.location.href) if written else None
    return url.href if url else ""


def parse_html(text: str) -> Document:
    """A document that runs no script and loads nothing."""
    return new(win.DOMParser).parseFromString(text, "text/html")
