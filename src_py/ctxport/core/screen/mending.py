"""Put into a conversation what the page shows and it lacks."""

from collections.abc import Callable

from ctxport.core.model import NO_TEXT, Message
from ctxport.core.screen.comparison import Comparison
from ctxport.core.screen.placing import NOWHERE
from ctxport.core.screen.turns import SUBSTANTIAL, Turn, holds_most, is_blank, phrases_in, prose_of, weight_of

Read = Callable[[Turn], tuple[Message, bool]]
"""A turn in full, as the page reader gives it, and whether the page has left some of it out."""


class Mended:
    def __init__(self, comparison: Comparison, read: Read) -> None:
        self.messages = list(comparison.messages)
        self.taken: list[int] = []
        """The turns that added or changed a message, the last first."""
        self._comparison = comparison
        for index in reversed(comparison.suspects()):  # so that no place moves before it is used
            shown, is_cut = read(comparison.turns[index])
            if self._take(index, shown, is_cut):
                self.taken.append(index)

    def _take(self, index: int, shown: Message, is_cut: bool) -> bool:
        comparison = self._comparison
        drawn = prose_of(shown)
        # What the page reader does not take for text is no loss.
        lost = weight_of([phrase for phrase in comparison.lost[index] if phrase in drawn])
        place = comparison.places[index]
        if not lost:
            return False
        if place == NOWHERE:
            self.messages.insert(comparison.slot_for(index), shown)
            return True
        message = self.messages[place]
        own = phrases_in(prose_of(message))
        is_unlike = 2 * lost > comparison.turns[index].weight and not holds_most(drawn, own)
        if not (is_unlike or lost >= SUBSTANTIAL or is_blank(message)):
            return False  # a label
        may_be_a_label = lost < SUBSTANTIAL <= weight_of(own)
        if is_unlike and comparison.is_pinned(index) and not (is_cut or may_be_a_label):
            self.messages[place] = shown  # another version, to which the thinking and sources do not belong either
        else:  # its own text stays where the page may not be showing all of it
            self.messages[place] = _with_text(message, shown, is_cut or is_unlike or comparison.is_shared(index))
        return True


def _with_text(message: Message, shown: Message, keeps_own: bool) -> Message:
    kept = [part for part in message["parts"] if part.get("name") != NO_TEXT and (keeps_own or part["type"] != "text")]
    texts = [part for part in shown["parts"] if part["type"] == "text"]
    return message | {"parts": kept + texts, "sources": message["sources"] or shown["sources"]}
