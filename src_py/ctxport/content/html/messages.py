"""Find the messages in a document, and read each."""

from collections.abc import Callable
from typing import Any

from ctxport.browser.window import win
from ctxport.content.header_slot import is_shown
from ctxport.content.html.markdown import Converter
from ctxport.content.html.nodes import find_all, fits, is_icon, is_left_out, outermost, words_of
from ctxport.core.conditions import first_capture, pattern
from ctxport.core.dom_manifest import DomRole, DomSource
from ctxport.core.model import Message, Part, Role, text_part, unknown_part
from ctxport.core.paths import time_at
from ctxport.core.text.links import literal, one_line

_LONGEST_NAME = 120


class MessageReader:
    def __init__(self, dom: DomSource, document: Any, warn: Callable[[str], None]) -> None:
        self.dom = dom
        self._document = document
        self._warn = warn
        self._selector = ", ".join([role["selector"] for role in [dom["user"], dom.get("assistant")] if role])

    def elements(self) -> list[Any]:
        """Those that hold something: a list that unmounts messages may keep their empty shells."""
        found = [node for node in find_all(self._document, self._selector) if self._is_message(node)]
        found = [node for node in found if node.textContent.strip() or node.querySelector("img, canvas, iframe, video")]
        return found if "thread" in self.dom else outermost(found)

    def role_of(self, element: Any) -> Role:
        return "user" if fits(element, self.dom["user"]["selector"]) else "assistant"

    def heading(self) -> str:
        headings = [node for node in find_all(self._document, self.dom.get("title_selector")) if self._is_there(node)]
        if headings:
            return one_line(headings[0].textContent)
        patterns = [self.dom["title_pattern"]] if "title_pattern" in self.dom else []
        return first_capture(patterns, self._document.title) or ""

    def gaps(self) -> list[str]:
        """The text of each place where messages are not loaded."""
        selector = ", ".join([gap["selector"] for gap in self.dom.get("gaps", [])])
        return [words_of(node)[:_LONGEST_NAME] for node in outermost(find_all(self._document, selector))]

    def read(self, element: Any) -> Message:
        role = self.role_of(element)
        spec = self.dom["user"] if role == "user" else self.dom["assistant"]
        message: Message = {"role": role, "parts": self._parts(element, spec, role), "sources": []}
        names = [one_line(node.textContent) for node in self._details(element, spec, self.dom.get("author_selector"))]
        for name in [name for name in names if name][:1]:
            message["author"] = name
        for clock in self._details(element, spec, self.dom.get("time_selector"))[:1]:
            message["time"] = time_at(clock.getAttribute("datetime"), "")
        unfinished = self.dom.get("unfinished_selector")
        if fits(element, unfinished) or find_all(element, unfinished):
            message["unfinished"] = True
        if find_all(element, self.dom.get("cut_selector")):
            self._warn("The page shows only the start of some content. Expand it, then copy again.")
        return message

    def _is_there(self, node: Any) -> bool:
        """A comment in a folded thread counts; a view that the site has put away does not."""
        if self._document is not win.document:
            return True
        folded = node.closest("details:not([open])")
        boxless = win.getComputedStyle(node).display == "contents"
        return is_shown(folded or (boxless and node.firstElementChild) or node)

    def _is_message(self, node: Any) -> bool:
        if node.closest("button, [contenteditable=true]") or not self._is_there(node):
            return False
        if "thread" not in self.dom or not node.id:
            return True
        around = node.parentElement.closest(self._selector)
        is_repeat = around is not None and around.id == node.id
        return not is_repeat and pattern(self.dom["thread"].get("id_pattern", "")).test(node.id)

    def _owner(self, node: Any) -> Any:
        owner = node.closest(self._selector)
        while owner and not self._is_message(owner):
            owner = owner.parentElement.closest(self._selector)
        return owner

    def _own(self, element: Any, selector: str | None) -> list[Any]:
        """The matches that are content, and are not a reply's."""
        found = [node for node in find_all(element, selector) if not self._is_left_out(node, element)]
        return [node for node in found if self._owner(node) is element] if "thread" in self.dom else found

    def _is_left_out(self, node: Any, element: Any) -> bool:
        while node is not element:
            if is_left_out(node, self.dom.get("remove_selector")):
                return True
            node = node.parentElement
        return False

    def _details(self, element: Any, spec: DomRole, selector: str | None) -> list[Any]:
        """Matches outside the text, which may mention other people and times."""
        found = find_all(element, selector)
        if "thread" not in self.dom:
            return found
        bodies = self._own(element, spec.get("body_selector"))
        before = [node for node in found if not bodies or not _follows(node, bodies[0]) or self._is_removed(node)]
        return [node for node in before if self._owner(node) is element]

    def _is_removed(self, node: Any) -> bool:
        return "remove_selector" in self.dom and node.closest(self.dom["remove_selector"]) is not None

    def _parts(self, element: Any, spec: DomRole, role: Role) -> list[Part]:
        typed = not spec.get("rendered", role == "assistant")
        converter = Converter(self.dom, typed, self._warn)
        thoughts = outermost(self._own(element, self.dom.get("thinking_selector")))
        cards = outermost(self._own(element, self.dom.get("attachment_selector")))
        bodies = outermost(_outside(self._own(element, spec.get("body_selector")), thoughts + cards))
        if "thread" in self.dom:
            texts = [converter.convert(body) for body in bodies]
            found = [text_part(text) for text in texts if text] if bodies else [unknown_part("hidden comment")]
            return found and self._preface(element, converter) + found
        bodies = bodies or [element]
        pictures = [
            node for node in _outside(self._own(element, "img"), thoughts + cards + bodies) if not is_icon(node)
        ]
        files: list[Part] = [{"type": "attachment", "text": "", "name": _name_of(card)} for card in cards]
        files += [{"type": "image", "text": picture.getAttribute("alt") or ""} for picture in pictures]
        parts: list[Part] = []
        for thought in thoughts:
            parts.append({"type": "thinking", "text": Converter(self.dom, False, self._warn).convert(thought)})
        texts = [converter.convert(body) for body in bodies]
        parts.append(text_part("\n".join(texts) if typed else "\n\n".join([text for text in texts if text])))
        parts = [part for part in parts if part["text"].strip()]
        return files + parts if role == "user" else parts + files

    def _preface(self, element: Any, converter: Converter) -> list[Part]:
        thread = self.dom["thread"]
        labels = [label for selector, label in thread.get("labels", {}).items() if fits(element, selector)]
        texts = [f"[{literal(', '.join(labels))}]"] if labels else []
        texts += [converter.convert(lead) for lead in self._leads(element, thread.get("lead_selector"))]
        return [text_part(text) for text in texts if text]

    def _leads(self, element: Any, selector: str | None) -> list[Any]:
        """Those between the message before this one and this one."""
        if not selector:
            return []
        walker = self._document.createTreeWalker(self._document, win.NodeFilter.SHOW_ELEMENT)
        walker.currentNode = element
        leads: list[Any] = []
        while walker.previousNode():
            node = walker.currentNode
            if node.matches(self._selector) and self._is_message(node):
                break
            if node.matches(selector):
                leads.insert(0, node)
        return leads


def _follows(node: Any, start: Any) -> bool:
    return bool(start.compareDocumentPosition(node) & win.Node.DOCUMENT_POSITION_FOLLOWING)


def _outside(nodes: list[Any], others: list[Any]) -> list[Any]:
    return [node for node in nodes if not any(other.contains(node) for other in others)]


def _name_of(card: Any) -> str:
    picture = card.querySelector("img[alt]")
    return one_line(f"{picture.alt if picture else ''} {words_of(card)}")[:_LONGEST_NAME]
