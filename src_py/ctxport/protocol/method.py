"""A kind of message. Both ends name the same `Method`, so mypy checks each against its types."""

from typing import Generic, TypeVar

Params = TypeVar("Params")
Result = TypeVar("Result")


class Call(Generic[Result]):
    """One message, ready to be sent."""

    def __init__(self, name: str, params: object, repeatable: bool) -> None:
        self.name = name
        self.params = params
        self.repeatable = repeatable


class Method(Generic[Params, Result]):
    def __init__(self, name: str, *, repeatable: bool = False, pages_only: bool = False) -> None:
        self.name = name
        self.repeatable = repeatable
        """Does no harm if a worker acts on it and is stopped before it answers, and so is asked again."""
        self.pages_only = pages_only
        """Refused from a content script, which shares its process with the site."""

    def of(self, params: Params) -> Call[Result]:
        return Call(self.name, params, self.repeatable)
