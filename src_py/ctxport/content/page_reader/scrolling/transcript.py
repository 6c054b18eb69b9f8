"""The messages seen so far, in order, while a list mounts and unmounts them."""

from ctxport.browser.dom import Element
from ctxport.browser.javascript import Map
from ctxport.browser.window import new, win
from ctxport.content.page_reader.messages import MessageReader
from ctxport.content.page_reader.nodes import find_all, outermost
from ctxport.core.model import Message, Role

_ID_DEPTH = 4


class Sighting:
    """One message, where it was last seen. `top` counts from the start of the list."""

    def __init__(self) -> None:
        self.text = ""
        self.top: float = 0
        self.message: Message | None = None
        self.look = -1
        self.before: list[Sighting] = []
        self.after: list[Sighting] = []


class Transcript:
    def __init__(self, reader: MessageReader, scroller: Element) -> None:
        self._reader = reader
        self._scroller = scroller
        self._order: list[Sighting] = []
        self._by_id: dict[str, Sighting] = {}
        self._by_text: dict[str, list[Sighting]] = {}
        self._by_element: Map[Element, Sighting] = new(win.WeakMap)
        self._looks = 0
        self._keeps_elements = False
        self.has_gap = False
        self.grew_at_start = False
        """Messages came above the one that had been the first."""

    def texts(self) -> list[str]:
        return [sighting.text.partition(" ")[2] for sighting in self._order]  # see `_text_of`

    def messages(self) -> list[Message]:
        found = [sighting.message for sighting in self._order]
        return [message for message in found if message and (message["parts"] or message.get("unfinished"))]

    def look(self, origin: float) -> None:
        """Take in what is mounted now. `origin` is where on the screen the list starts."""
        self._looks += 1
        known = None
        fresh: list[Sighting] = []
        elements = self._reader.elements()
        self._keeps_elements = self._elements_were_kept(elements)
        for element in elements:
            sighting = self._sight(element, origin)
            if sighting.look < 0:
                (known.after if known else fresh).append(sighting)
            else:
                sighting.before = fresh
                fresh = []
                known = sighting
            sighting.look = self._looks
        self.has_gap = self.has_gap or bool(fresh and self._order)
        self.grew_at_start = self.grew_at_start or bool(self._order and self._order[0].before)
        order: list[Sighting] = []
        for sighting in self._order:
            order.extend(sighting.before + [sighting] + sighting.after)
            sighting.before = []
            sighting.after = []
        self._order = order + fresh

    def _text_of(self, element: Element) -> str:
        return f"{self._reader.role_of(element)} {self._reader.text_of(element)}"

    def _elements_were_kept(self, elements: list[Element]) -> bool:
        """Whether each still shows its message. A text that is not repeated proves it; a changed one refutes it."""
        proven = False
        for element in elements:
            held = self._by_element.get(element)
            if held and held.look == self._looks - 1:
                if held.text == self._text_of(element):
                    proven = proven or len(self._by_text[held.text]) == 1
                elif element is not elements[-1]:  # the last may be a reply that grows
                    return False
        return proven

    def _sight(self, element: Element, origin: float) -> Sighting:
        role = self._reader.role_of(element)
        text = self._text_of(element)
        box = element.getBoundingClientRect()
        top = box.top - origin
        key = self._id_of(element, role)
        while key in self._by_id and self._by_id[key].look == self._looks:  # pieces of one turn can share its id
            key += "+"
        sighting = (self._by_id.get(key) if key else self._recognise(element, text, top, box.height)) or Sighting()
        if key:
            self._by_id[key] = sighting
        if sighting.text != text:
            sighting.text = text
            sighting.message = self._reader.read(element)
            self._by_text.setdefault(text, []).append(sighting)
        sighting.top = top
        self._by_element.set(element, sighting)
        return sighting

    def _recognise(self, element: Element, text: str, top: float, height: float) -> Sighting | None:
        """Without an id, place decides: people repeat themselves, and lists reuse their elements."""
        held = self._by_element.get(element)
        if held and held.look == self._looks - 1 and (self._keeps_elements or abs(held.top - top) <= height / 2):
            return held
        for twin in self._by_text.get(text, []):
            if twin.look != self._looks and abs(twin.top - top) <= height / 2:
                return twin
        return None

    def _id_of(self, element: Element, role: Role) -> str:
        node = element
        for _ in range(_ID_DEPTH):
            if node is not element and (node is None or node is self._scroller or self._holds_several(node, role)):
                break
            for name in self._reader.dom.get("id_attributes", []):
                if node.getAttribute(name):
                    return f"{role} {node.getAttribute(name)}"
            node = node.parentElement
        return ""

    def _holds_several(self, node: Element, role: Role) -> bool:
        """The list's own id would make all its messages one."""
        dom = self._reader.dom
        return len(outermost(find_all(node, (dom["user"] if role == "user" else dom["assistant"])["selector"]))) > 1
