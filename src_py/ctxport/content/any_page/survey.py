"""One walk through what a page shows, after which any guess at its turns is cheap to try."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win
from ctxport.content.any_page.marks import marks_of, words_in
from ctxport.content.page_reader.nodes import CONTROL, ELEMENT_NODE, TEXT_NODE, is_left_out

COMPOSER = "textarea, [contenteditable]:not([contenteditable=false]), input[type=text], input:not([type])"
UNSEEN = '[class*="visually-hidden" i], [class*="visuallyhidden" i], [class*="screen-reader" i]'
_PASSED_OVER = f"svg, nav, [role=navigation], [inert], {UNSEEN}"
_RUNNING_TEXT = "p, pre, code, math, a, h1, h2, h3, h4, h5, h6"
_RICH = "pre, ul, ol, table, blockquote, strong, code, h1, h2, h3, h4"
_IN_CONTENT = "pre, table, [role=code], [role=search], [type=search], [readonly], [aria-roledescription]"
_DEEPEST = 200


class Block:
    """An element. Its descendants have the numbers after `start`, up to `end`."""

    def __init__(self, element: Element, parent: "Block | None", start: int) -> None:
        self.element = element
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.start = start
        self.end = start
        self.inner: list[Block] = []
        self.marks: list[str] = []
        self.letters = 0
        """Of its text, without that of controls."""
        self.linked = 0
        self.is_blank = True
        self.has_composer = False
        self.words: dict[str, bool] = {}
        """What its markup says of it and of all inside it. See `marks.py`."""
        self.looks: dict[str, bool] | None = None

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
    """An open shadow root is a tree of its own, since neither selectors nor the page reader cross into one."""

    def __init__(self, root: Element) -> None:
        self.blocks: list[Block] = []
        self.marked: dict[str, list[Block]] = {}
        """The outermost blocks that each selector matches."""
        self.composers: list[Block] = []
        self._hosts: list[Element] = []
        self.root = self._visit(root, None, False)
        while self._hosts:
            for top in self._hosts.pop().shadowRoot.children:
                if not is_left_out(top, _PASSED_OVER):
                    self._visit(top, None, False)

    def around(self, element: Element) -> Block | None:
        found = [block for block in self.blocks if block.element.contains(element)]
        return found[-1] if found else None

    def _visit(self, element: Element, parent: Block | None, in_text: bool) -> Block:
        block = Block(element, parent, len(self.blocks))
        self.blocks.append(block)
        is_control = element.matches(CONTROL)
        if element.shadowRoot:
            self._hosts.append(element)
        if not in_text:
            block.words = words_in(element, is_control)
            self._note_marks(block)
        if element.matches(_RICH):
            block.words["rich"] = True
        if _is_composer(element):
            block.has_composer = True
            self.composers.append(block)
        if element.localName != "textarea" and block.depth < _DEEPEST:
            self._visit_inside(block, in_text or is_control or element.matches(_RUNNING_TEXT))
        if element.matches("img, canvas, video, iframe"):
            block.is_blank = False
        if element.localName == "button":
            block.letters = 0
        if element.localName == "a":
            block.linked = block.letters
        block.end = len(self.blocks) - 1
        return block

    def _note_marks(self, block: Block) -> None:
        block.marks = marks_of(block.element)
        for mark in block.marks:
            matches = self.marked.setdefault(mark, [])
            if not (matches and matches[-1].element.contains(block.element)):
                matches.append(block)

    def _visit_inside(self, block: Block, in_text: bool) -> None:
        for node in block.element.childNodes:
            if node.nodeType == TEXT_NODE and node.data.strip():
                block.letters += len(node.data.strip())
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
    """Where the user would write. A document or a code editor in a reply is full of text already."""
    return element.matches(COMPOSER) and element.closest(_IN_CONTENT) is None and len(element.textContent) < 300


def common_ancestor(first: Block, last: Block) -> Block | None:
    around: Block | None = first
    while around and not around.holds(last):
        around = around.parent
    return around
