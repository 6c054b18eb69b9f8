"""What a conversation lacks of the turns that a page has drawn. A message that is not drawn proves nothing."""

from ctxport.core.model import Message, Role
from ctxport.core.screen.placing import NEAR, NOWHERE, Placing
from ctxport.core.screen.turns import COMMON, SUBSTANTIAL, Turn, absent, all_text_of, is_blank, weight_of


class Comparison:
    def __init__(self, drawn: list[Turn], messages: list[Message]) -> None:
        turns = [turn for index, turn in enumerate(drawn) if turn.phrases or _holds_a_place(drawn, index)]
        self.turns = turns
        self.messages = messages
        self._placing = Placing(turns, messages)
        self.places = self._placing.places
        self.has_common_ground = self._placing.found > 0
        self.is_same_chat = 3 * self._placing.found >= min(len([turn for turn in turns if turn.phrases]), len(messages))
        """If not, there is too little in common to put one's pieces into the other."""
        self.lost = [[] if self._placing.is_exact[index] else self._lost(index) for index in range(len(turns))]
        """For each turn, the phrases that its message lacks."""

    def misfit(self) -> int:
        """Of two branches, the one on screen has less."""
        return sum([weight_of(phrases) for phrases in self.lost]) + self._placing.is_exact.count(False)

    def gives_up_a_turn_of(self, other: "Comparison") -> bool:
        """The branch on screen never does. An answer that stands beside the chosen one does."""
        for index, turn in enumerate(self.turns):
            if turn.phrases and weight_of(self.lost[index]) - weight_of(other.lost[index]) >= min(COMMON, turn.weight):
                return True
        return False

    def ends_alike(self) -> bool:
        return bool(self.turns) and self.places[-1] == len(self.messages) - 1 and not self.lost[-1]

    def goes_on(self) -> bool:
        """Whether the conversation has a prompt after the last turn."""
        last = len(self.turns) - 1
        end = self.slot_for(last) if self.places[last] == NOWHERE else self.places[last] + 1
        return any(message["role"] == "user" for message in self.messages[end:])

    def lacks(self, role: Role) -> bool:
        return all(is_blank(message) for message in self.messages if message["role"] == role)

    def suspects(self) -> list[int]:
        """The turns that are worth reading in full."""
        return [index for index in range(len(self.turns)) if self.lost[index] and self._is_suspect(index)]

    def slot_for(self, index: int) -> int:
        """Where a turn that has no message belongs."""
        above, below = self._placing.nearest_placed(index, -1), self._placing.nearest_placed(index, 1)
        if above != NOWHERE:
            return self.places[above] + 1
        return len(self.messages) if below == NOWHERE else self.places[below]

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
        # A few words beside a message of their own role are a notice about it.
        beside = [other for other in [index - 1, index + 1] if 0 <= other < len(self.turns)]
        return all(self.turns[other].role != turn.role or self.places[other] == NOWHERE for other in beside)

    def _lost(self, index: int) -> list[str]:
        turn = self.turns[index]
        place = self.places[index]
        lost = turn.phrases if place == NOWHERE else absent(turn.phrases, all_text_of(self.messages[place]))
        for step in [1, -1] if place != NOWHERE else []:  # a page may draw several messages as one turn
            other = place + step
            while lost and 0 <= other < len(self.messages) and self.messages[other]["role"] == turn.role:
                lost = lost if other in self.places else absent(lost, all_text_of(self.messages[other]))
                other = other + step if abs(other - place) < NEAR else NOWHERE
        # A chat that says the same twice can lead turns to the wrong places.
        matters = weight_of(lost) >= SUBSTANTIAL or (2 * weight_of(lost) > turn.weight and not self._is_enclosed(index))
        return [] if matters and self._placing.is_said_elsewhere(turn, lost) else lost

    def _is_enclosed(self, index: int) -> bool:
        """Whether the turns on either side leave no doubt of its place."""
        if not 0 < index < len(self.turns) - 1 or self.places[index - 1] == NOWHERE:
            return False
        return 0 < self.places[index + 1] - self.places[index - 1] <= 2


def _holds_a_place(turns: list[Turn], index: int) -> bool:
    """A picture or an emoji between two turns of the other role keeps them apart. Other empty turns say nothing."""
    beside = [turns[index - 1], turns[index + 1]] if 0 < index < len(turns) - 1 else []
    return len([turn for turn in beside if turn.phrases and turn.role != turns[index].role]) == 2


def _longest_run(phrases: list[str], lost: list[str]) -> int:
    is_lost = set(lost)
    longest = run = 0
    for phrase in phrases:
        weight = weight_of([phrase])
        run = run + weight if phrase in is_lost else run if weight < COMMON else 0
        longest = max(longest, run)
    return longest
