"""How far a fetch has come, so that it can go on after anything."""

from collections.abc import Awaitable
from typing import Literal, NotRequired, Protocol

from typing_extensions import TypedDict

from ctxport.core.errors import Failure
from ctxport.history.compare import Held


class LostFile(TypedDict):
    name: str
    failure: Failure


class Outcome(TypedDict):
    """One chat's. It is JSON data."""

    id: str
    state: Literal["saved", "empty", "failed", "put_off"]
    """A chat that is `put_off` has failed once, and is tried again after the others."""
    held: NotRequired[Held]
    """What to remember of a chat that is `saved` or `empty`."""
    failure: NotRequired[Failure]
    """Of a `saved` chat too, if it is partial."""
    lost_files: list[LostFile]


class Checkpoints(Protocol):
    def note(self, outcome: Outcome) -> Awaitable[None]:
        """Keep it in place of the chat's last. It comes after the sink has the chat."""


def is_missing(outcome: Outcome | None) -> bool:
    """Whether the chat is missing, or any of its messages or files."""
    return outcome is None or "failure" in outcome or len(outcome["lost_files"]) > 0
