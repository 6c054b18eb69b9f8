"""The browser's APIs, Chrome's own above all, typed as far as we use them.

A protocol over Chrome's own object costs no code, so there is a function only where it adds meaning.
A method that is named like a dict's (`get`, `update`, `clear`) needs one too: Chrome's objects pass for dicts.
One module each, since a script carries the whole of every module that it imports.
"""

from typing import Protocol, TypeVar

Handler = TypeVar("Handler", contravariant=True)


class ChromeEvent(Protocol[Handler]):
    def addListener(self, handler: Handler, /) -> None: ...
