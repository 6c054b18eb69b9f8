"""The words of the turns that the page has drawn. It neither scrolls nor converts, and its cost is bounded."""

from ctxport.browser.dom import Element, NodeList
from ctxport.browser.javascript import Map
from ctxport.browser.window import new, win
from ctxport.content.departures import message_selector
from ctxport.content.visibility import is_shown
from ctxport.core.manifest.dom import DomSource
from ctxport.core.manifest.paths import text_at
from ctxport.core.model import Role
from ctxport.core.screen.turns import Turn

# Work is counted in letters. A turn is finished even if that overruns its slice.
_SLICE = 15_000
_LONGEST_TURN = 45_000
_ELEMENT_COST = 20
_TURN_COST = 200
_MOST_SLICES = 12
_ID_DEPTH = 4
_PROSE = "p, li, td, th, pre, blockquote, h1, h2, h3, h4, h5, h6, [class*=paragraph]"
_EDIT_BOX = "textarea, [contenteditable=true]:not(.cm-content)"
# What a page words for itself. Translators write in `font`, or mark what they have replaced.
_NOT_THE_AUTHORS = (
    "a, button, [role=button], summary, label, sup, time, svg, math, .katex, mjx-container, script, style, select,"
    " textarea, .sr-only, [role=tooltip], [role=toolbar], [role=alert], [role=status], ctxport-ui, font, [_msttexthash]"
)
_KEPT_APART = [
    "remove_selector",
    "thinking_selector",
    "attachment_selector",
    "author_selector",
    "documents.card_selector",
    "sources.link_selector",
]


class Snapshot:
    """Taken a slice at a time: the last turns and those in view, and then the others from the end."""

    def __init__(self, dom: DomSource) -> None:
        self._dom = dom
        skipped = [text_at(dom, path) for path in _KEPT_APART] + [_NOT_THE_AUTHORS]
        skipped += [f"[{dom['math_attribute']}]"] if "math_attribute" in dom else []
        self._skipped = ", ".join([selector for selector in skipped if selector])
        self._found = win.document.querySelectorAll(message_selector(dom))
        # Looked up once, since a site's selectors may be slow to match.
        self._holders: Map[Element, bool] = new(win.Map)
        """Each message, and with True each side panel."""
        for message in list(self._found):
            self._holders.set(message, False)
        panels = text_at(dom, "documents.panel_selector")
        for panel in list(win.document.querySelectorAll(panels) if panels else []):
            self._holders.set(panel, True)
        self._taken: dict[int, Turn | None] = {}
        self._next = self._found.length
        self._slices = self._room = 0
        self.take_more()
        if self._next > 0:
            self._take_above(min(self._next, _first_below_view(self._found, self._next)))

    def take_more(self) -> bool:
        """False once there is no more to take."""
        self._next = self._take_above(self._next)
        return self._next > 0 and self._slices < _MOST_SLICES

    def turns(self) -> list[Turn]:
        return sorted([turn for turn in self._taken.values() if turn], key=lambda turn: turn.position)

    def element_of(self, turn: Turn) -> Element:
        return self._found.item(turn.position)

    def turn_of(self, element: Element, position: int) -> Turn:
        """Of any message, whatever the slices have reached."""
        self._room = _SLICE
        return self._read(element, position)

    def _take_above(self, end: int) -> int:
        """Gives where it stopped."""
        self._slices += 1
        self._room = _SLICE
        while end > 0 and self._room > 0:
            end -= 1
            if end not in self._taken:
                self._taken[end] = self._turn_at(end)
        return end

    def _turn_at(self, position: int) -> Turn | None:
        element = self._found.item(position)
        self._room -= _TURN_COST
        return self._read(element, position) if self._is_message(element) else None

    def _read(self, element: Element, position: int) -> Turn:
        role: Role = "user" if element.matches(self._dom["user"]["selector"]) else "assistant"
        return Turn(role, self._text_of(element, role), self._ids_of(element), position)

    def _is_message(self, element: Element) -> bool:
        """Not one inside another, nor a side panel or what it holds."""
        around = element.parentElement
        while around and not self._holders.has(around):
            around = around.parentElement
        if around or self._holders.get(element) or element.closest("button, [contenteditable=true]"):
            return False
        return is_shown((_is_boxless(element) and element.firstElementChild) or element)

    def _text_of(self, element: Element, role: Role) -> str:
        """Where a reply has paragraphs, the text outside them is the page's own: banners, steps and suggestions."""
        spec = self._dom["user"] if role == "user" else self._dom["assistant"]
        body = spec.get("body_selector")
        within = body if body and element.querySelector(body) else ""
        texts: list[str] = []
        prose: list[str] = []
        self._gather(element, within, texts, prose)
        if prose and role == "assistant":
            return "\n".join(prose)
        # A message that is being edited shows a draft, and the page's advice on it.
        return "" if element.querySelector(_EDIT_BOX) else "\n".join(texts + prose)

    def _gather(self, parent: Element, within: str, texts: list[str], prose: list[str]) -> None:
        """`within` is the body that is still to be entered. In a paragraph, `texts` is `prose`."""
        for node in parent.childNodes:
            if self._room < -_LONGEST_TURN:
                return
            if node.nodeType == 3 and not within:
                text = node.data[:_LONGEST_TURN]
                self._room -= len(text)
                texts.append(text)
            elif node.nodeType == 1:
                self._room -= _ELEMENT_COST
                if not node.matches(self._skipped) and (node.checkVisibility() or _is_boxless(node)):
                    inner = "" if within and node.matches(within) else within
                    self._gather(node, inner, prose if node.matches(_PROSE) else texts, prose)

    def _ids_of(self, element: Element) -> list[str]:
        names = self._dom.get("id_attributes", [])
        nodes = [element]
        while names and len(nodes) < _ID_DEPTH and nodes[-1].parentElement:
            nodes.append(nodes[-1].parentElement)
        return [node.getAttribute(name) or "" for node in nodes for name in names]


def _is_boxless(node: Element) -> bool:
    return win.getComputedStyle(node).display == "contents"


def _first_below_view(found: NodeList, end: int) -> int:
    start = 0
    while start < end:
        middle = (start + end) // 2
        if found.item(middle).getBoundingClientRect().top < win.innerHeight:
            start = middle + 1
        else:
            end = middle
    return start
