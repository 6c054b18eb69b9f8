"""Which turn an element belongs to, and which turn comes next."""

from ctxport.browser.dom import Element, Rect
from ctxport.browser.window import win
from ctxport.content.departures import message_selector
from ctxport.content.visibility import is_shown
from ctxport.core.manifest.dom import DomSource
from ctxport.core.manifest.paths import text_at

_ROW_DEPTH = 8
_PADDING_PX = 64


class Turns:
    def __init__(self, dom: DomSource) -> None:
        self._dom = dom
        self._selector = message_selector(dom)
        self._is_thread = "thread" in dom
        """Its messages hold their replies."""
        panel = text_at(dom, "documents.panel_selector")
        self._no_place = "button, [contenteditable=true]" + (f", {panel}" if panel else "")

    def around(self, node: Element) -> Element | None:
        turn = node.closest(self._selector)
        while turn and not self._is_thread and turn.parentElement.closest(self._selector):
            turn = turn.parentElement.closest(self._selector)
        return None if turn is None or turn.closest(self._no_place) else turn

    def text_of(self, turn: Element) -> Element:
        """With the bubble around it. The turn itself may span the whole pane."""
        role = self._dom["user"] if turn.matches(self._dom["user"]["selector"]) else self._dom["assistant"]
        body = turn.querySelector(role["body_selector"]) if "body_selector" in role else None
        if body is None or not body.checkVisibility():
            return boxed(turn)
        widest = body.getBoundingClientRect().width + _PADDING_PX
        while body is not turn and 0 < body.parentElement.getBoundingClientRect().width <= widest:
            body = body.parentElement
        return body

    def near(self, node: Element) -> Element | None:
        """For the focus, which is on a turn's buttons, often outside it, or else on what scrolls the chat."""
        own = self.around(node)
        if own or node.querySelector(self._selector):
            return own or self.first_in_view(node)
        row = node
        for _ in range(_ROW_DEPTH):
            row = row.parentElement or row
            if row.querySelector(self._selector):
                box = node.getBoundingClientRect()
                above = [turn for turn in self._within(row) if _is_just_under(box, boxed(turn).getBoundingClientRect())]
                return above[-1] if above else None
        return None

    def first_in_view(self, scroller: Element) -> Element | None:
        top = max(0, scroller.getBoundingClientRect().top)
        below = [turn for turn in self._within(scroller) if turn.getBoundingClientRect().bottom > top]
        return below[0] if below else None

    def beyond(self, turn: Element, step: int) -> Element | None:
        turns = self._within(win.document.body)
        found = [index + step for index, other in enumerate(turns) if other is turn]
        return turns[found[0]] if found and 0 <= found[0] < len(turns) else None

    def _within(self, root: Element) -> list[Element]:
        found = [node for node in root.querySelectorAll(self._selector) if self.around(node) is node]
        return [node for node in found if is_shown(boxed(node)) and boxed(node).getBoundingClientRect().height > 0]


def boxed(node: Element) -> Element:
    """An element with `display: contents` has no box of its own."""
    return (win.getComputedStyle(node).display == "contents" and node.firstElementChild) or node


def _is_just_under(button: Rect, turn: Rect) -> bool:
    is_in_column = button.right > turn.left and button.left < turn.right
    return is_in_column and turn.top <= button.top <= turn.bottom + _PADDING_PX
