"""What the page showed when the user chose a turn, by which its messages are found in the site's copy."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win
from ctxport.content.copy_run import shortened
from ctxport.content.departures import departures_of
from ctxport.content.page_reader.messages import MessageReader
from ctxport.content.screen.snapshot import Snapshot
from ctxport.content.turn.finding import boxed
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Message
from ctxport.core.screen.identifying import identify
from ctxport.core.screen.turns import Turn, prose_of

_REACH = 20  # turns, on each side
_HOLE_PX = 600  # a list may keep a far turn mounted, and empty room for those between
_OPENING = 60


class Witness:
    def __init__(self, site: AdapterManifest, pointed: Element) -> None:
        dom = site["dom"]
        self._reader = MessageReader(dom, win.document, lambda doubt: None)
        self._snapshot = None if "thread" in dom else Snapshot(dom)
        self.role = self._reader.role_of(pointed)
        elements = [] if departures_of(site).shows_previous_chat() else self._reader.elements()
        holders = [index for index, node in enumerate(elements) if node.contains(pointed)]
        self._element = elements[holders[-1]] if holders else pointed
        above = _unbroken(elements, holders[-1], -1) if holders else []
        below = [self._element] + _unbroken(elements, holders[-1], 1) if holders else []
        self._at = len(above)
        self._turns = [self._turn_of(node) for node in list(reversed(above)) + below]
        self.opening = shortened(" ".join(self._turns[self._at].text.split()), _OPENING) if holders else ""
        """Its first words."""

    def places_in(self, messages: list[Message]) -> list[int]:
        """None of them, unless it is sure."""
        places = identify(self._turns, self._at, messages) if self._turns else []
        # An answer that is being written anew may start like the one that it replaces.
        return places if places and (messages[places[-1]].get("unfinished") or self._is_settled()) else []

    def _is_settled(self) -> bool:
        if self._reader.is_unfinished(self._element):
            return False
        return not self._element.isConnected or self._turn_of(self._element).phrases == self._turns[self._at].phrases

    def _turn_of(self, element: Element) -> Turn:
        """The snapshot would take a thread's replies for a part of the message that holds them."""
        if self._snapshot:
            return self._snapshot.turn_of(element, 0)
        return Turn(self._reader.role_of(element), prose_of(self._reader.read(element)), [], 0)


def _unbroken(elements: list[Element], start: int, step: int) -> list[Element]:
    """The turns that follow without a hole, the nearest first."""
    found: list[Element] = []
    index = start
    while len(found) < _REACH and 0 <= index + step < len(elements):
        one, other = [boxed(elements[each]).getBoundingClientRect() for each in [index, index + step]]
        if max(other.top - one.bottom, one.top - other.bottom) > _HOLE_PX:
            break
        index += step
        found.append(elements[index])
    return found
