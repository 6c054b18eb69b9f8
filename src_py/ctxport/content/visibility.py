"""Tell what a page shows from what it only keeps mounted."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win


def is_shown(node: Element) -> bool:
    """Sites keep earlier views mounted, hidden or inert."""
    return node.checkVisibility({"visibilityProperty": True}) and node.closest("[inert]") is None


def first_shown(selectors: list[str], within: str | None = None) -> Element | None:
    for selector in selectors:
        shown = [node for node in win.document.querySelectorAll(selector) if is_shown(node)]
        inside = [node for node in shown if within and node.closest(within)]
        if shown:
            return (inside or shown)[0]
    return None
