"""Find what scrolls an element."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win
from ctxport.content.page_reader.nodes import drawn_parent


def overflows(node: Element) -> bool:
    """By more than the pixel that rounding can add."""
    return node.scrollHeight > node.clientHeight + 1


def scrolls(node: Element) -> bool:
    return overflows(node) and win.getComputedStyle(node).overflowY in ("auto", "scroll")


def scroller_of(element: Element) -> Element | None:
    """The nearest ancestor that scrolls. None if only the page itself can."""
    node = drawn_parent(element)
    while node and node is not win.document.documentElement:
        if scrolls(node):
            return node
        node = drawn_parent(node)
    return None
