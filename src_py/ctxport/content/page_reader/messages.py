"""Find the messages in a document, and read each."""

from ctxport.browser.dom import Document, Element
from ctxport.browser.window import delay, new, win
from ctxport.content.copy_run import shortened
from ctxport.content.departures import message_selector
from ctxport.content.page_reader.documents import (
    LONGEST_NAME,
    attachment_of,
    document_of,
    placeholder_for,
    sources_in,
    with_document,
)
from ctxport.content.page_reader.editors import Unrolled
from ctxport.content.page_reader.markdown import MEDIA, Converter, card_selector
from ctxport.content.page_reader.nodes import (
    find_all,
    first_words,
    fits,
    follows,
    is_left_out,
    outermost,
    texts_in,
    words_of,
)
from ctxport.content.page_reader.pictures import is_icon, is_layer
from ctxport.content.visibility import is_shown
from ctxport.core.hooks import Warn
from ctxport.core.manifest.conditions import first_capture, pattern
from ctxport.core.manifest.dom import DomRole, DomSource
from ctxport.core.manifest.paths import time_at
from ctxport.core.model import Message, Part, Role, Source, text_part, unknown_part
from ctxport.core.notices import notice
from ctxport.core.text.citations import note_citations
from ctxport.core.text.links import literal, one_line

_GROWING_MS = 600


class MessageReader:
    def __init__(self, dom: DomSource, document: Document, warn: Warn) -> None:
        self.dom = dom
        self._document = document
        self._warn = warn
        self._selector = message_selector(dom)
        self._panel_selector = dom["documents"].get("panel_selector") if "documents" in dom else None
        self.unrolled: Unrolled = new(win.WeakMap)
        self.skipped: list[Element] = []
        """What is not content, though no selector says so."""
        self.card_titles: dict[str, str] = {}
        """Of the documents that only a card was found of, by the name of each one's placeholder."""

    def elements(self) -> list[Element]:
        """Those that hold something: a list that unmounts messages may keep their empty shells."""
        found = [node for node in find_all(self._document, self._selector) if self._is_message(node)]
        found = [node for node in found if node.textContent.strip() or node.querySelector("img, canvas, iframe, video")]
        return found if "thread" in self.dom else outermost(_outside(found, self.panels()))

    def role_of(self, element: Element) -> Role:
        return "user" if fits(element, self.dom["user"]["selector"]) else "assistant"

    def text_of(self, element: Element) -> str:
        return element.textContent

    def is_unfinished(self, element: Element) -> bool:
        selector = self.dom.get("unfinished_selector")
        return fits(element, selector) or len(find_all(element, selector)) > 0

    async def sees_growth(self) -> bool:
        """Whether the last turns get longer within a moment, as a reply does that is being written."""

        def length() -> int:
            return sum([len(text.data) for turn in self.elements()[-2:] for text in texts_in(turn)])

        before = length()
        await delay(_GROWING_MS)
        return length() > before

    def heading(self, chat_id: str = "") -> str:
        headings = [node for node in find_all(self._document, self.dom.get("title_selector")) if self._is_there(node)]
        if headings:
            return one_line(headings[0].textContent)
        patterns = [self.dom["title_pattern"]] if "title_pattern" in self.dom else []
        return first_capture(patterns, self._document.title) or self._title_in_sidebar(chat_id)

    def _title_in_sidebar(self, chat_id: str) -> str:
        links = [link for link in find_all(self._document, 'a[href]:not([href*="#"])') if chat_id and link.pathname]
        rows = [link for link in links if link.pathname.endswith("/" + chat_id) and not link.closest(self._selector)]
        return ([first_words(row) for row in rows if first_words(row)] + [""])[0]

    def panels(self) -> list[Element]:
        return outermost([node for node in find_all(self._document, self._panel_selector) if self._is_there(node)])

    def completed(self, messages: list[Message]) -> list[Message]:
        """The whole conversation, with the document that is open beside it."""
        messages = messages if "id_attributes" in self.dom else _with_replies_joined(messages)
        for panel in self.panels():
            converter = self._converter(False, panel)
            with_document(messages, document_of(panel, converter), _listed(converter.sources))
        note_citations(messages)
        return messages

    def gaps(self) -> list[str]:
        """The text of each place where messages are not loaded."""
        selector = ", ".join([gap["selector"] for gap in self.dom.get("gaps", [])])
        return [shortened(words_of(node), LONGEST_NAME) for node in outermost(find_all(self._document, selector))]

    def read(self, element: Element) -> Message:
        role = self.role_of(element)
        spec = self.dom["user"] if role == "user" else self.dom["assistant"]
        converter = self._converter(not spec.get("rendered", role == "assistant"), element)
        parts = (
            self._comment(element, spec, converter) if "thread" in self.dom else self._parts(element, spec, converter)
        )
        message: Message = {"role": role, "parts": parts, "sources": _listed(converter.sources)}
        names = [one_line(node.textContent) for node in self._details(element, spec, self.dom.get("author_selector"))]
        for name in [name for name in names if name][:1]:
            message["author"] = name
        for clock in self._details(element, spec, self.dom.get("time_selector"))[:1]:
            message["time"] = time_at(clock.getAttribute("datetime"), "")
        if self.is_unfinished(element):
            message["unfinished"] = True
        if find_all(element, self.dom.get("cut_selector")):
            self._warn(notice("collapsed"))
        return message

    def _is_there(self, node: Element) -> bool:
        """A comment in a folded thread counts; a view that the site has put away does not."""
        if self._document is not win.document:
            return True
        folded = node.closest("details:not([open])")
        boxless = win.getComputedStyle(node).display == "contents"
        return is_shown(folded or (boxless and node.firstElementChild) or node)

    def _is_message(self, node: Element) -> bool:
        if node.closest("button, [contenteditable=true]") or not self._is_there(node):
            return False
        if "thread" not in self.dom or not node.id:
            return True
        around = node.parentElement.closest(self._selector)
        is_repeat = around is not None and around.id == node.id
        return not is_repeat and pattern(self.dom["thread"].get("id_pattern", "")).test(node.id)

    def _owner(self, node: Element) -> Element | None:
        owner = node.closest(self._selector)
        while owner and not self._is_message(owner):
            owner = owner.parentElement.closest(self._selector)
        return owner

    def _own(self, element: Element, selector: str | None) -> list[Element]:
        """The matches that are content, and are not a reply's."""
        found = [node for node in find_all(element, selector) if not self._is_left_out(node, element)]
        return [node for node in found if self._owner(node) is element] if "thread" in self.dom else found

    def _is_left_out(self, node: Element, element: Element) -> bool:
        while node is not element:
            if is_left_out(node, self.dom.get("remove_selector")):
                return True
            node = node.parentElement
        return False

    def _details(self, element: Element, spec: DomRole, selector: str | None) -> list[Element]:
        """Matches outside the text, which may mention other people and times."""
        found = find_all(element, selector)
        if "thread" not in self.dom:
            return found
        bodies = self._own(element, spec.get("body_selector"))
        before = [node for node in found if not bodies or not follows(node, bodies[0]) or self._is_removed(node)]
        return [node for node in before if self._owner(node) is element]

    def _is_removed(self, node: Element) -> bool:
        return "remove_selector" in self.dom and node.closest(self.dom["remove_selector"]) is not None

    def _converter(self, typed: bool, root: Element) -> Converter:
        converter = Converter(self.dom, typed, self._warn, self.unrolled)
        converter.sources = sources_in(root, self.dom)
        converter.skipped = self.skipped
        return converter

    def _comment(self, element: Element, spec: DomRole, converter: Converter) -> list[Part]:
        bodies = outermost(self._own(element, spec.get("body_selector")))
        texts = [converter.convert(body) for body in bodies]
        found = [text_part(text) for text in texts if text] if bodies else [unknown_part("hidden comment")]
        return found and self._preface(element, converter) + found

    def _parts(self, element: Element, spec: DomRole, converter: Converter) -> list[Part]:
        """Thinking first, a prompt's files before its text, and the rest in the page's order."""
        thoughts = outermost(self._own(element, self.dom.get("thinking_selector")))
        cards = outermost(self._own(element, card_selector(self.dom)))
        bodies = outermost(_outside(self._own(element, spec.get("body_selector")), thoughts + cards)) or [element]
        pictures = _outside(self._own(element, "img"), thoughts + cards + bodies)
        pictures = [picture for picture in pictures if not (is_icon(picture) or is_layer(picture))]
        embedded = _outside(self._own(element, "iframe, video, audio"), thoughts + cards + bodies)
        parts: list[Part] = []
        for node in _in_order(element, bodies + _outside(cards, bodies) + pictures + embedded):
            for piece in converter.split_at_cards(node) if any(node is body for body in bodies) else [node]:
                _append(parts, self._part_of(piece, converter), "\n" if converter.typed else "\n\n")
        texts = [self._converter(False, element).convert(thought) for thought in thoughts]
        thinking: list[Part] = [{"type": "thinking", "text": text} for text in texts if text.strip()]
        parts = [part for part in parts if part["type"] != "text" or part["text"].strip()]
        if self.role_of(element) == "user":
            parts = sorted(parts, key=lambda part: 1 if part["type"] == "text" else 0)
        return thinking + parts

    def _part_of(self, piece: str | Element, converter: Converter) -> Part:
        if isinstance(piece, str):
            return text_part(piece)
        if fits(piece, self.dom.get("attachment_selector")):
            return attachment_of(piece, self._warn)
        if fits(piece, card_selector(self.dom)):
            return self._card(piece)
        if piece.localName in MEDIA:
            return unknown_part(MEDIA[piece.localName])
        return {"type": "image", "text": piece.getAttribute("alt") or ""}

    def _card(self, card: Element) -> Part:
        document = document_of(card, self._converter(False, card))
        if document["text"]:
            return document
        placeholder = placeholder_for(document)
        self.card_titles[placeholder["name"]] = document["name"]
        return placeholder

    def _preface(self, element: Element, converter: Converter) -> list[Part]:
        thread = self.dom["thread"]
        labels = [label for selector, label in thread.get("labels", {}).items() if fits(element, selector)]
        texts = [f"[{literal(', '.join(labels))}]"] if labels else []
        texts += [converter.convert(lead) for lead in self._leads(element, thread.get("lead_selector"))]
        return [text_part(text) for text in texts if text]

    def _leads(self, element: Element, selector: str | None) -> list[Element]:
        """Those between the message before this one and this one."""
        if not selector:
            return []
        walker = self._document.createTreeWalker(self._document, win.NodeFilter.SHOW_ELEMENT)
        walker.currentNode = element
        leads: list[Element] = []
        while walker.previousNode():
            node = walker.currentNode
            if node.matches(self._selector) and self._is_message(node):
                break
            if node.matches(selector):
                leads.insert(0, node)
        return leads


def _outside(nodes: list[Element], others: list[Element]) -> list[Element]:
    return [node for node in nodes if not any(other.contains(node) for other in others)]


def _in_order(element: Element, nodes: list[Element]) -> list[Element]:
    if len(nodes) == 1:
        return nodes
    wanted = new(win.Set, nodes)
    return [node for node in [element] + find_all(element, "*") if wanted.has(node)]


def _append(parts: list[Part], part: Part, between: str) -> None:
    """Texts in a row are one. An empty one is a blank line of a prompt."""
    if not (part["type"] == "text" and parts and parts[-1]["type"] == "text"):
        parts.append(part)
    elif between == "\n" or part["text"]:
        parts[-1]["text"] = (parts[-1]["text"] and parts[-1]["text"] + between) + part["text"]


def _with_replies_joined(messages: list[Message]) -> list[Message]:
    """Where no ids tell replies apart, those after one prompt are pieces of one, such as a report and its summary."""
    joined: list[Message] = []
    for message in messages:
        last = joined[-1] if len(joined) > 1 else None
        if last and last["role"] == message["role"] == "assistant" and last.get("author") == message.get("author"):
            joined.pop()
            message = (
                last
                | message
                | {"parts": last["parts"] + message["parts"], "sources": last["sources"] + message["sources"]}
            )
        joined.append(message)
    return joined


def _listed(sources: list[Source]) -> list[Source]:
    """Each address once."""
    return list({source["url"]: source for source in sources if source["url"]}.values())
