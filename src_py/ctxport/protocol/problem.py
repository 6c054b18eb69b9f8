"""A way to fail that only the link, its clients and tool adapters meet. Sites' pages never load these texts."""

from ctxport.core.errors import CtxPortError, Kind, Phrase
from ctxport.core.notices import with_arguments


class Problem:
    """`english` has `$1`, `$2` and so on for the arguments. `key` tells apart the problems of one kind."""

    def __init__(self, kind: Kind, english: str, *, key: str = "") -> None:
        self.kind = kind
        self.english = english
        self.key = key or kind

    def error(self, *arguments: object) -> CtxPortError:
        texts = [str(argument) for argument in arguments]
        phrase: Phrase = {"code": self.key, "args": texts, "english": with_arguments(self.english, texts)}
        return CtxPortError(self.kind, phrases=[phrase])


def joined(errors: list[CtxPortError]) -> CtxPortError:
    """One error that says what each of these problems says. It has the first one's kind."""
    return CtxPortError(errors[0].kind, phrases=[phrase for error in errors for phrase in error.phrases])
