"""Input files as conversations, with a problem in the place of each that cannot be read."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import ManifestEntry
from ctxport.core.model import Conversation
from ctxport.core.paths import text_at
from ctxport.desktop.convert.detection import detect_site
from ctxport.desktop.convert.inputs import READ_ERRORS, Input, InputError, unreadable
from ctxport.desktop.convert.stream import read_items


@dataclass(frozen=True)
class Problem:
    where: str
    what: str
    loses_something: bool = True


@dataclass(frozen=True)
class Found:
    where: str
    conversation: Conversation


class Reader:
    def __init__(self, sites: dict[str, ManifestEntry], site: str | None, runner: asyncio.Runner) -> None:
        self._sites = sites
        self._site = site
        self._runner = runner

    def read(self, source: Input, advance: Callable[[int], None]) -> Iterator[Found | Problem]:
        count = 0
        try:
            with source.open() as file:
                for count, item in enumerate(read_items(file, advance), 1):
                    title = text_at(item, "title|name")[:60]
                    yield self._conversation(item, f"{source.name}, conversation {count}" + (title and f' "{title}"'))
        except InputError as error:
            yield Problem(source.name, str(error))
        except READ_ERRORS as error:
            yield Problem(source.name, unreadable(error))
        else:
            if not count:
                yield Problem(source.name, "holds no conversations.", loses_something=False)

    def _conversation(self, item: Any, where: str) -> Found | Problem:
        if isinstance(item, InputError):
            return Problem(where, str(item))
        try:
            entry = self._sites[self._site or detect_site(item, self._sites)]
            adapter = ManifestAdapter(entry["manifest"], entry.get("hooks"))
            return Found(where, self._runner.get_loop().run_until_complete(adapter.read_reply(item)))
        except InputError as error:
            return Problem(where, str(error))
        except CtxPortError as error:
            if error.kind == "empty":
                return Problem(where, "is empty.", loses_something=False)
            return Problem(where, f"cannot be read as a {error.site} conversation: {error.detail or error.message}.")
