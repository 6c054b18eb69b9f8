"""One walk through what a page shows, open shadow roots too, after which any guess at its turns is cheap to try."""

from ctxport.browser.dom import Element, ShadowRoot
from ctxport.browser.javascript import Map
from ctxport.browser.window import new, win
from ctxport.content.any_page.marks import marks_of, words_in
from ctxport.content.page_reader.nodes import (
    CONTROL,
    ELEMENT_NODE,
    TEXT_NODE,
    drawn_children,
    drawn_parent,
    find_all,
    is_left_out,
)
from ctxport.content.visibility import is_shown
from ctxport.core.errors import CtxPortError

MOST_ELEMENTS = 200_000
UNSEEN = '[class*="visually-hidden" i], [class*="visuallyhidden" i], [class*="screen-reader" i]'
_PASSED_OVER = f"svg, nav, [role=navigation], [inert], {UNSEEN}"
_RUNNING_TEXT = "p, pre, code, math, a, h1, h2, h3, h4, h5, h6"
_RICH = "pre, ul, ol, table, blockquote, strong, code, h1, h2, h3, h4"
_LINE = "input[type=text], input:not([type])"
_TEXT_BOX = f"textarea, [contenteditable]:not([contenteditable=false]), {_LINE}"
_IN_CONTENT = "pre, table, [role=code], [role=search], [readonly], [aria-roledescription]"
_FOR_OTHER_TEXT = 'input:is([name=q], [name*="search" i], [placeholder^="search" i], [name*="mail" i])'
_DEEPEST = 200


class Block:
    """An element. Its descendants have the numbers after `start`, up to `end`."""

    def __init__(self, element: Element, parent: "Block | None", start: int) -> None:
        self.element = element
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.start = start
        self.end = MOST_ELEMENTS  # until the walk has left it
        self.inner: list[Block] = []
        self.marks: list[str] = []
        self.letters = 0
        """Of its text, without that of controls."""
        self.letters_before = 0
        self.linked = 0
        self.is_blank = True
        self.has_composer = False
        self.words: dict[str, bool] = {}
        """What its markup says of it and of all inside it. See `marks.py`."""
        # Each is worked out once, when a layout first asks.
        self.looks: dict[str, bool] | None = None
        self.make: list[list[str]] | None = None
        self.is_date: bool | None = None

    def holds(self, other: "Block") -> bool:
        return self.start <= other.start and other.start <= self.end

    def spine(self) -> list["Block"]:
        """From here down to where most of its text is."""
        path: list[Block] = [self]
        while True:
            most = None
            for child in path[-1].inner:
                if not child.is_blank and (most is None or child.letters > most.letters):
                    most = child
            if most is None:
                return path
            path.append(most)


class Survey:
    """Raises `page_too_big`."""

    def __init__(self, root: Element) -> None:
        self.blocks: list[Block] = []
        self.marked: dict[str, list[Block]] = {}
        """The outermost blocks that each selector matches."""
        self.composers: list[Block] = []
        self.shadow_roots: list[ShadowRoot] = []
        self._by_element: Map[Element, Block] = new(win.Map)
        self._elements = 0
        self._letters = 0
        self._count(root.querySelectorAll("*").length)
        self.root = self._visit(root, None, False)

    def inside(self, block: Block) -> list[Block]:
        """With itself."""
        return self.blocks[block.start : block.end + 1]

    def around(self, element: Element) -> Block | None:
        node: Element | None = element
        while node and not self._by_element.get(node):
            node = drawn_parent(node)
        return self._by_element.get(node) if node else None

    def matching(self, selector: str) -> list[Block]:
        """As `marked`, for any selector."""
        found: list[Block] = []
        for block in self.blocks:
            if block.marks and block.element.matches(selector) and not (found and found[-1].holds(block)):
                found.append(block)
        return found

    def _count(self, elements: int) -> None:
        self._elements += elements
        if self._elements > MOST_ELEMENTS:
            raise CtxPortError("page_too_big", "", str(MOST_ELEMENTS))

    def _visit(self, element: Element, parent: Block | None, in_text: bool) -> Block:
        block = Block(element, parent, len(self.blocks))
        block.letters_before = self._letters
        self.blocks.append(block)
        self._by_element.set(element, block)
        is_control = element.matches(CONTROL)
        is_visible = win.getComputedStyle(element).visibility == "visible"  # if not, a child still may be
        if element.shadowRoot:
            self.shadow_roots.append(element.shadowRoot)
            self._count(element.shadowRoot.querySelectorAll("*").length)
        if not in_text and (is_visible or is_control):  # a turn's buttons often show only under the pointer
            block.words = words_in(element, is_control)
            self._note_marks(block)
        if element.matches(_RICH):
            block.words["rich"] = True
        if is_visible and _is_composer(element):
            block.has_composer = True
            self.composers.append(block)
        if element.localName != "textarea" and block.depth < _DEEPEST:
            self._visit_inside(block, in_text or is_control or element.matches(_RUNNING_TEXT), is_visible)
        if is_visible and element.matches("img, canvas, video, iframe"):
            block.is_blank = False
        if element.localName == "button":
            block.letters = 0
            self._letters = block.letters_before
        if element.localName == "a":
            block.linked = block.letters
        block.end = len(self.blocks) - 1
        return block

    def _note_marks(self, block: Block) -> None:
        block.marks = marks_of(block.element)
        for mark in block.marks:
            matches = self.marked.setdefault(mark, [])
            if not (matches and matches[-1].holds(block)):
                matches.append(block)

    def _visit_inside(self, block: Block, in_text: bool, is_visible: bool) -> None:
        for node in drawn_children(block.element):
            if node.nodeType == TEXT_NODE and is_visible and node.data.strip():
                block.letters += len(node.data.strip())
                self._letters += len(node.data.strip())
                block.is_blank = False
            elif node.nodeType == ELEMENT_NODE and _is_seen(node):
                child = self._visit(node, block, in_text)
                block.inner.append(child)
                block.letters += child.letters
                block.linked += child.linked
                block.is_blank = block.is_blank and child.is_blank
                block.has_composer = block.has_composer or child.has_composer
                for word in child.words:
                    block.words[word] = True


def _is_seen(element: Element) -> bool:
    if element.localName == "textarea":
        return win.getComputedStyle(element).display != "none"
    return not is_left_out(element, _PASSED_OVER)


def _is_composer(element: Element) -> bool:
    """Where the user would write. An editor in a reply is full of text already, and a form asks for a name too."""
    if not element.matches(_TEXT_BOX) or element.matches(_FOR_OTHER_TEXT) or element.closest(_IN_CONTENT):
        return False
    form = element.closest("form")
    fields = find_all(form, f"textarea, {_LINE}, input[type=email]") if form else []
    return len(element.textContent) < 300 and not any(one is not element and is_shown(one) for one in fields)


def place_of(block: Block, among: list[Block]) -> int:
    """That of the last which starts no later, in a list in the page's order. 0 if none does."""
    low, high = 0, len(among)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if among[middle].start <= block.start else (low, middle)
    return low


def common_ancestor(first: Block, last: Block) -> Block | None:
    around: Block | None = first
    while around and not around.holds(last):
        around = around.parent
    return around


def spine_marks(block: Block) -> dict[str, bool]:
    return {mark: True for level in block.spine() for mark in level.marks}
