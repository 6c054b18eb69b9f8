"""The page reader, finding its messages by a layout in place of selectors."""

from ctxport.browser.dom import Element
from ctxport.browser.javascript import Map
from ctxport.browser.window import new, win
from ctxport.content.any_page.layout import CLOCK, Layout, arrange
from ctxport.content.any_page.signs import ANSWERER_LABEL, ASKER_LABEL
from ctxport.content.any_page.survey import UNSEEN, Survey
from ctxport.content.page_reader.messages import MessageReader
from ctxport.content.page_reader.nodes import find_all, first_words, texts_in
from ctxport.core.hooks import Warn
from ctxport.core.manifest.dom import DomSource
from ctxport.core.model import Message, Role
from ctxport.core.runtime.boundary import Regex

_NOTHING = ":not(*)"
_FURNITURE = f'{UNSEEN}, img[class*="avatar" i], [class*="avatar" i] > img'
GENERAL: DomSource = {
    "user": {"selector": _NOTHING},
    "assistant": {"selector": _NOTHING},
    "title_pattern": "(.+)",
    "remove_selector": _FURNITURE,
    "math_attribute": "data-math",
    "unfinished_selector": '[aria-busy="true"]',
}
"""What holds on any site."""
_FILE = Regex(r"^[^\n]{1,200}\.[a-z][a-z\d]{1,4}$", "i")
_BRANCH = Regex(r"^\s*\d\d?\s*/\s*\d\d?\s*$")
_PASTE = 120
_PROSE = "p, li, td, th, pre, code, blockquote, h1, h2, h3"


class LayoutReader(MessageReader):
    """What `known` says of the inside of a message, such as its thinking or its code, is still used."""

    def __init__(self, layout: Layout, known: DomSource, warn: Warn) -> None:
        dom = known | {"user": GENERAL["user"], "assistant": GENERAL["assistant"]}
        dom.pop("id_attributes", None)  # they may be on an exchange, or on the whole list
        super().__init__(dom, win.document, warn)
        self._known = known
        thread = layout.thread
        while thread.parent and thread.parent.letters == thread.letters:  # more may be mounted beside it
            thread = thread.parent
        self._thread = thread.element
        self._list = layout.thread.element
        self._mark = layout.mark
        self._roles: Map[Element, Role] = new(win.WeakMap)
        self._text = ""
        self._turns: list[Element] = []
        self._take(layout)

    def elements(self) -> list[Element]:
        if self._thread.textContent != self._text or not all(turn.isConnected for turn in self._turns):
            survey = Survey(self._thread)
            marked = [block for block in survey.marked.get(self._mark, []) if survey.root.holds(block)]
            top = survey.root if marked else survey.around(self._list) or survey.root
            self._take(arrange(self._mark, marked, top))
        return self._turns if self._thread.isConnected else []

    def _take(self, layout: Layout) -> None:
        self._text = self._thread.textContent
        for piece in layout.pieces():
            self._roles.set(piece.element, "assistant")
        for prompt in layout.prompts:
            self._roles.set(prompt.element, "user")
        self._turns = [block.element for block in layout.turns()]

    def role_of(self, element: Element) -> Role:
        return self._roles.get(element) or "assistant"

    def read(self, element: Element) -> Message:
        cards = [node for node in find_all(element, "button") if _is_card(node, self.role_of(element))]
        self.dom["attachment_selector"] = _any_of(cards, [self._known.get("attachment_selector")])
        self.dom["remove_selector"] = _any_of(_labels(element), [_FURNITURE, self._known.get("remove_selector")])
        return super().read(element)


def _is_card(control: Element, role: Role) -> bool:
    """An upload or a long paste is often drawn as a button."""
    if control.closest(_PROSE):
        return False
    return _FILE.test(first_words(control)) or (role == "user" and len(control.textContent) > _PASTE)


def _labels(turn: Element) -> list[Element]:
    """The speaker's name, the time and the branch's number, where they stand alone around a message."""
    texts = texts_in(turn, f"button, svg, {UNSEEN}")
    found: list[Element] = []
    for index, text in enumerate(texts):
        words, holder = text.data.strip(), text.parentElement
        is_name = index == 0 and (ASKER_LABEL.test(words) or ANSWERER_LABEL.test(words))
        is_time = (index < 2 or index >= len(texts) - 2) and CLOCK.test(words)
        if (is_name or is_time) and holder.textContent.strip() == words and not holder.closest(_PROSE):
            found.append(holder)
        elif index >= max(len(texts) - 4, 1) and not holder.closest(_PROSE):
            found.extend([node for node in [holder, holder.parentElement] if _BRANCH.test(node.textContent)])
    return found if len(found) < len(texts) else []


def _any_of(nodes: list[Element], selectors: list[str | None]) -> str:
    return ", ".join([_path_to(node) for node in nodes] + [selector for selector in selectors if selector])


def _path_to(node: Element) -> str:
    """A selector for this element alone."""
    steps: list[str] = []
    while node.parentElement:
        place = 1
        sibling = node.previousElementSibling
        while sibling:
            place += 1
            sibling = sibling.previousElementSibling
        steps.insert(0, f":nth-child({place})")
        node = node.parentElement
    return " > ".join([":not(* > *)"] + steps)
