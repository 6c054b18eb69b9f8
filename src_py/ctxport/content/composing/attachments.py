"""Notice that a site has made a file of a long paste. No site documents how that looks, so the signs are general."""

from ctxport.browser.dom import Element, Text
from ctxport.browser.window import win
from ctxport.content.visibility import is_shown

_LEVELS = 10  # of the box's ancestors: some sites show attachments outside its form
_PREVIEW = 24  # characters
_CARD = ", ".join(
    [
        f'[{name}*="{word}" i]'
        for name in ("class", "data-testid")
        for word in ("attachment", "file-thumbnail", "file-preview", "file-card", "file-chip", "file-item")
    ]
)
_PASTED = win.RegExp(r"^pasted[ _-]?(text|content|$)|^已?粘贴的?(文本|内容)", "i")
_FILE_NAME = win.RegExp(r"\S\.(txt|md)$", "i")
_COMPLAINT = win.RegExp(
    r"too (long|large|big|many)|fail|error|exceed|limit|can(no|.)t|could ?n.t|unable|not (allowed|supported)"
    r"|失败|错误|超[过出]|过[长大]|无法|不支持",
    "i",
)


class Surroundings:
    """The words around a message box before a paste."""

    def __init__(self, box: Element, text: str, under_a_chat: bool) -> None:
        self._names_count = not under_a_chat  # a reply that is being written may name a file
        self._opening = _squeezed(text[: _PREVIEW * 2])[:_PREVIEW]
        self._before = [_squeezed(node.data) for node in _words_around(box)]

    def has_attachment(self, box: Element) -> bool:
        """Whether there are new words that look like a file's card, and none that look like a refusal."""
        old = list(self._before)
        found = False
        for node in _words_around(box):
            words = _squeezed(node.data)
            if words in old:
                old.remove(words)
            elif words.startswith(self._opening):
                found = True
            elif _COMPLAINT.test(words) or node.parentElement.closest('[role="alert"]'):
                return False
            elif _PASTED.test(words) or (self._names_count and _FILE_NAME.test(words)) or _is_on_card(node, box):
                found = True
        return found


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _is_on_card(node: Text, box: Element) -> bool:
    card = node.parentElement.closest(_CARD)
    return card is not None and not card.contains(box)


def _words_around(box: Element) -> list[Text]:
    region = box
    for _ in range(_LEVELS):
        if region is not win.document.body:
            region = region.parentElement
    walker = win.document.createTreeWalker(region, win.NodeFilter.SHOW_TEXT)
    nodes = []
    while walker.nextNode():
        node = walker.currentNode
        parent = node.parentElement
        if node.data.strip() and not box.contains(node) and not parent.closest("nav, aside") and is_shown(parent):
            nodes.append(node)
    return nodes
