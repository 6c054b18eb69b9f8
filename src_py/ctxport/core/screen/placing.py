"""Find each drawn turn's message. The page may draw any stretch of the chat, with holes."""

from collections.abc import Callable

from ctxport.core.model import Message
from ctxport.core.screen.turns import COMMON, SUBSTANTIAL, Turn, all_text_of, holds_all, holds_most, prose_of

NOWHERE = -1
NEAR = 12
_MOST_VAIN_SEARCHES = 4  # each reads the whole conversation

Test = Callable[[Turn, Message], bool]


class Placing:
    """`turns` are in the page's order. One without words is placed only by its neighbours."""

    def __init__(self, turns: list[Turn], messages: list[Message]) -> None:
        self._turns = turns
        self._messages = messages
        self._vain_searches = 0
        self.places = [NOWHERE for _ in turns]
        """For each turn, the index of its message."""
        self._place_all(_says_all)
        self.is_exact = [place != NOWHERE for place in self.places]
        self._place_all(_says_most)
        self._share_places()
        self.found = len(turns) - self.places.count(NOWHERE)
        """How many turns were placed by their words."""
        self._pair_the_rest()

    def nearest_placed(self, index: int, step: int) -> int:
        index += step
        while 0 <= index < len(self._turns):
            if self.places[index] != NOWHERE:
                return index
            index += step
        return NOWHERE

    def is_said_elsewhere(self, turn: Turn, rare: list[str]) -> bool:
        """By a message that no turn has. `rare` are the phrases to look for first."""
        return self._search(turn, rare, 0, len(self._messages), _says_all) != NOWHERE

    def _place_all(self, test: Test) -> None:
        """The longest first: they are unmistakable, and "Go on" is then looked for between them."""
        unplaced = [index for index, turn in enumerate(self._turns) if turn.phrases and self.places[index] == NOWHERE]
        for index in sorted(unplaced, key=lambda index: -self._turns[index].weight):
            self.places[index] = self._place_of(index, test)

    def _place_of(self, index: int, test: Test) -> int:
        """Between the places of the turns around it, and as near as can be to where those lead one to expect it."""
        turn = self._turns[index]
        above, below = self.nearest_placed(index, -1), self.nearest_placed(index, 1)
        start = 0 if above == NOWHERE else self.places[above] + 1
        end = len(self._messages) if below == NOWHERE else self.places[below]
        guides = [other for other in [below, above] if other != NOWHERE] or [NOWHERE]
        guide = min(guides, key=lambda other: 0 if other == NOWHERE else self._apart(index, other))
        expected = index + (end - len(self._turns) if guide == NOWHERE else self.places[guide] - guide)
        expected = max(start, min(expected, end - 1))
        for distance in range(NEAR):
            for place in [expected - distance, expected + distance + 1]:
                if start <= place < end and self._has_role(place, turn) and test(turn, self._messages[place]):
                    return place
        if self._vain_searches == _MOST_VAIN_SEARCHES or (guide != NOWHERE and turn.weight < COMMON):
            return NOWHERE
        place = self._search(turn, turn.phrases, start, end, test)
        self._vain_searches += 1 if place == NOWHERE and end - start > 2 * NEAR else 0
        return place

    def _apart(self, index: int, other: int) -> int:
        """In the page. A snapshot of a long one skips turns."""
        return abs(self._turns[index].position - self._turns[other].position)

    def _search(self, turn: Turn, rare: list[str], start: int, end: int, test: Test) -> int:
        keys = sorted(rare[:40], key=lambda phrase: -len(phrase))[:3]
        while end > start:
            end -= 1
            message = self._messages[end]
            if self._has_role(end, turn) and _has_any(message, keys) and test(turn, message) and end not in self.places:
                return end
        return NOWHERE

    def _has_role(self, place: int, turn: Turn) -> bool:
        return 0 <= place < len(self._messages) and self._messages[place]["role"] == turn.role

    def _share_places(self) -> None:
        """A page may draw one message as several turns."""
        for index, step in self._down_and_up():
            turn, place = self._turns[index], self.places[index - step]
            if (
                self.places[index] == NOWHERE
                and self._has_role(place, turn)
                and _says_most(turn, self._messages[place])
            ):
                self.places[index] = place

    def _pair_the_rest(self) -> None:
        """A turn that no message resembles stands for the one next to its neighbour's, if that is free."""
        for index, step in self._down_and_up():
            neighbour = self.places[index - step]
            is_free = self.places[index] == NOWHERE and neighbour != NOWHERE and neighbour + step not in self.places
            is_near = self._apart(index, index - step) <= NEAR
            if is_free and is_near and self._has_role(neighbour + step, self._turns[index]):
                self.places[index] = neighbour + step

    def _down_and_up(self) -> list[tuple[int, int]]:
        """Each turn's index, with the step that leads to it."""
        count = len(self._turns)
        return [(index, 1) for index in range(1, count)] + [(index, -1) for index in reversed(range(count - 1))]


def _says_all(turn: Turn, message: Message) -> bool:
    """A short turn is a part of many messages, so for that a much longer one does not count."""
    prose = prose_of(message)
    return (turn.weight >= SUBSTANTIAL or len(prose) <= 2 * turn.weight + COMMON) and holds_all(prose, turn.phrases)


def _says_most(turn: Turn, message: Message) -> bool:
    return holds_most(all_text_of(message), turn.phrases)


def _has_any(message: Message, phrases: list[str]) -> bool:
    return any(any(phrase in part["text"] for phrase in phrases) for part in message["parts"])
