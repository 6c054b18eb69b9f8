"""Find each drawn turn in the conversation, and what the conversation lacks of it.

The page may draw any stretch of the chat, with holes, so a message that is not drawn proves nothing.
"""

from collections.abc import Callable

from ctxport.core.model import Message, Role
from ctxport.core.screen.turns import Turn, absent, all_text_of, holds_all, holds_most, is_blank, prose_of, weight_of

SUBSTANTIAL = 80
"""Letters in a row. Labels, counters and times are shorter."""
NOWHERE = -1
_COMMON = 12  # so short a phrase is found in any text by chance
_NEAR = 12
_MOST_FAR_SEARCHES = 4

Test = Callable[[Turn, int], bool]


class Comparison:
    """`turns` have words, and are in the page's order."""

    def __init__(self, turns: list[Turn], messages: list[Message]) -> None:
        self.turns = turns
        self.messages = messages
        self.places = [NOWHERE for _ in turns]
        """For each turn, the index of its message."""
        self._anchor()
        exact = list(self.places)
        self._inexact = exact.count(NOWHERE)
        self._fill_gaps()
        found = len([place for place in self.places if place != NOWHERE])
        self.is_same_chat = 3 * found >= min(len(turns), len(messages))
        """If not, there is too little in common to put one's pieces into the other."""
        self._pair_the_rest()
        self.lost = [self._lost(index) if exact[index] == NOWHERE else [] for index in range(len(turns))]
        """For each turn, the phrases that its message lacks."""

    def misfit(self) -> int:
        """Of two branches, the one on screen has less."""
        return sum([weight_of(phrases) for phrases in self.lost]) + self._inexact

    def ends_alike(self) -> bool:
        return bool(self.turns) and self.places[-1] == len(self.messages) - 1 and not self.lost[-1]

    def lacks(self, role: Role) -> bool:
        return all(is_blank(message) for message in self.messages if message["role"] == role)

    def suspects(self) -> list[int]:
        """The turns that are worth reading in full."""
        return [index for index in range(len(self.turns)) if self.lost[index] and self._is_suspect(index)]

    def slot_for(self, index: int) -> int:
        """Where a turn that has no message belongs."""
        before = [place for place in self.places[:index] if place != NOWHERE]
        after = [place for place in self.places[index:] if place != NOWHERE]
        return before[-1] + 1 if before else after[0] if after else len(self.messages)

    def is_pinned(self, index: int) -> bool:
        """Whether the turn's message is known by what follows it, whatever it says."""
        following = self.places[index + 1] if index + 1 < len(self.turns) else len(self.messages)
        return following == self.places[index] + 1

    def is_shared(self, index: int) -> bool:
        """Whether the page draws the turn's message as several turns."""
        return self.places.count(self.places[index]) > 1

    def _is_suspect(self, index: int) -> bool:
        turn = self.turns[index]
        if _longest_run(turn.phrases, self.lost[index]) >= SUBSTANTIAL:
            return True
        if self.places[index] != NOWHERE:
            return 2 * weight_of(self.lost[index]) > turn.weight
        # A few words could be a notice. They are a turn where the dialogue has a hole for one.
        slot = self.slot_for(index)
        sides = self.messages[max(0, slot - 1) : slot + 1]
        follows_a_hole = index > 0 and self.places[index - 1] == NOWHERE
        leads_to_a_hole = index + 1 < len(self.turns) and self.places[index + 1] == NOWHERE
        return follows_a_hole or leads_to_a_hole or all(message["role"] != turn.role for message in sides)

    def _anchor(self) -> None:
        """Place the turns that are beyond doubt, from the end, where most pages are."""
        below = len(self.messages)
        reach = _NEAR
        for index in reversed(range(len(self.turns))):
            is_far = below == len(self.messages) and len(self.turns) - index <= _MOST_FAR_SEARCHES
            place = self._search(index, 0 if is_far else max(0, below - reach), below, self._is_exactly)
            self.places[index] = place
            reach += 1
            if place != NOWHERE:
                below, reach = place, _NEAR

    def _fill_gaps(self) -> None:
        """Place the others between them. A page may draw one message as several turns."""
        below = len(self.messages)
        for index in reversed(range(len(self.turns))):
            if self.places[index] == NOWHERE:
                above = [other for other in range(index) if self.places[other] != NOWHERE][-1:]
                start = self.places[above[0]] + 1 if above else 0
                place = self._search(index, start, below, self._is_like)
                self.places[index] = self._shared_place(index) if place == NOWHERE else place
            if self.places[index] != NOWHERE:
                below = self.places[index]

    def _shared_place(self, index: int) -> int:
        turn = self.turns[index]
        for place in self.places[max(0, index - 1) : index + 2]:
            if place != NOWHERE and self.messages[place]["role"] == turn.role and self._is_like(turn, place):
                return place
        return NOWHERE

    def _pair_the_rest(self) -> None:
        """A turn that no message resembles stands for the one next to its neighbour's, if that is free."""
        count = len(self.turns)
        steps = [(index, 1) for index in range(1, count)] + [(index, -1) for index in reversed(range(count - 1))]
        for index, step in steps:
            neighbour = self.places[index - step]
            place = neighbour + step
            is_free = self.places[index] == NOWHERE and neighbour != NOWHERE and place not in self.places
            if is_free and 0 <= place < len(self.messages) and self.messages[place]["role"] == self.turns[index].role:
                self.places[index] = place

    def _search(self, index: int, start: int, end: int, test: Test) -> int:
        turn = self.turns[index]
        keys = sorted(turn.phrases[:40], key=lambda phrase: -len(phrase))[:3]
        place = end - 1
        while place >= start:
            message = self.messages[place]
            if message["role"] == turn.role and (end - place <= _NEAR or _has_any(message, keys)) and test(turn, place):
                return place
            place -= 1
        return NOWHERE

    def _is_exactly(self, turn: Turn, place: int) -> bool:
        """A short turn is a part of many messages, so a much longer one does not count."""
        prose = prose_of(self.messages[place])
        return len(prose) <= 2 * turn.weight + _COMMON and holds_all(prose, turn.phrases)

    def _is_like(self, turn: Turn, place: int) -> bool:
        return holds_most(all_text_of(self.messages[place]), turn.phrases)

    def _lost(self, index: int) -> list[str]:
        turn = self.turns[index]
        place = self.places[index]
        lost = turn.phrases if place == NOWHERE else absent(turn.phrases, all_text_of(self.messages[place]))
        if place == NOWHERE or 2 * weight_of(lost) > turn.weight:
            # The page may order its turns in another way.
            found = self._search(index, 0, len(self.messages), self._is_unclaimed_and_whole)
            lost = lost if found == NOWHERE else []
        for step in [1, -1] if lost and place != NOWHERE else []:  # it may also draw several messages as one
            other = place + step
            while 0 <= other < len(self.messages) and self.messages[other]["role"] == turn.role:
                lost = lost if other in self.places else absent(lost, all_text_of(self.messages[other]))
                other = other + step if abs(other - place) < _NEAR else NOWHERE
        return lost

    def _is_unclaimed_and_whole(self, turn: Turn, place: int) -> bool:
        return place not in self.places and self._is_exactly(turn, place)


def _has_any(message: Message, phrases: list[str]) -> bool:
    for part in message["parts"]:
        for phrase in phrases:
            if phrase in part["text"]:
                return True
    return False


def _longest_run(phrases: list[str], lost: list[str]) -> int:
    is_lost = set(lost)
    longest = run = 0
    for phrase in phrases:
        weight = weight_of([phrase])
        run = run + weight if phrase in is_lost else run if weight < _COMMON else 0
        longest = max(longest, run)
    return longest
