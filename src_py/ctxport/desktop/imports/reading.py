"""Input files as conversations, with a problem in the place of each that cannot be read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.http.listing import page_url
from ctxport.core.manifest import ManifestEntry
from ctxport.core.manifest.paths import text_at
from ctxport.core.model import Conversation
from ctxport.core.text.links import host_of
from ctxport.desktop.coroutines import result_of
from ctxport.desktop.imports import layouts
from ctxport.desktop.imports.bundles import conversation_in, is_bundle
from ctxport.desktop.imports.chatgpt_library import GeneratedImages
from ctxport.desktop.imports.claude_manifest import Manifests
from ctxport.desktop.imports.detection import Detector, UnknownSiteError, flattened
from ctxport.desktop.imports.formats.format import Format
from ctxport.desktop.imports.formats.kept import KeptChat, kept, read_kept
from ctxport.desktop.imports.formats.known import FORMATS
from ctxport.desktop.imports.inputs import Input
from ctxport.desktop.imports.opening import Opened
from ctxport.desktop.imports.problems import (
    NO_MEMORY,
    READ_ERRORS,
    Chat,
    CutShortError,
    InputError,
    NoChatError,
    PassedOver,
    Problem,
    RefusalError,
    unreadable,
)
from ctxport.desktop.imports.stream import read_items

NO_CHATS = "JSON that holds no conversations of a known site"
_LOGS = {each.id for each in FORMATS if each.is_log}
_MOST_STRANGERS_NAMED = 10
_MOST_STRANGERS_IN_A_GUESS = 100


@dataclass(frozen=True)
class Found:
    where: str
    conversation: Conversation
    file: str
    raw: Any = None
    """The site's reply, or a format's `KeptChat`."""


Outcome = Found | Problem | PassedOver


@dataclass(frozen=True)
class Readable:
    sites: dict[str, ManifestEntry]
    site: str | None = None
    """The one that the user has named."""
    takes_bundles: bool = False


class Reader:
    def __init__(self, readable: Readable, images: GeneratedImages) -> None:
        self._sites = readable.sites
        self._detector = Detector(readable.sites, readable.site)
        self._adapters: dict[str, ManifestAdapter] = {}
        self._takes_bundles = readable.takes_bundles
        self._images = images
        self._manifests = Manifests()
        self._loose: list[Problem] = []
        self._has_met_an_export = False

    def at_the_end(self) -> Iterator[Problem | PassedOver]:
        """Takeout's names are translated, so only its chats show that the files beside them are an export's."""
        for problem in self._loose:
            yield PassedOver(problem.where, NO_CHATS) if self._has_met_an_export else problem
        yield from self._manifests.problems()

    def read(self, source: Input, advance: Callable[[int], None]) -> Iterator[Outcome]:
        if not (source.size or source.needs_chats) and source.name.lower().endswith(".jsonl"):
            yield PassedOver(source.name, "empty")
            return
        seen = _Seen(source)
        fault = ""
        try:
            with source.open() as file:
                yield from self._in_file(Opened(file, advance), source, seen)
        except UnknownSiteError as error:
            seen.add(Problem(source.name, str(error)))
        except (InputError, *READ_ERRORS) as error:
            # Told once the error is gone, and with it all that was read: memory may be what ran out.
            fault = unreadable(error)
            seen.is_used |= isinstance(error, RefusalError)
        if seen.has_chats:
            yield from seen.among_chats()
        if fault and (seen.has_chats or seen.is_used or not source.is_guess):
            yield Problem(source.name, fault, seen.has_chats or layouts.may_matter(source.name))
        elif not seen.has_chats and not seen.is_used:
            alone = seen.alone()
            if source.is_loose and isinstance(alone, Problem):
                self._loose.append(alone)
            else:
                yield alone

    def _in_file(self, file: Opened, source: Input, seen: "_Seen") -> Iterator[Outcome]:
        its_format = None if file.may_be_json else self._detector.format_of(file.start, is_json=False)
        if source.is_guess and not (its_format or file.may_be_json):
            return
        try:
            if source.is_guess:
                source.allow()
        except InputError as error:
            raise RefusalError(str(error)) from error
        if its_format and its_format.records:
            yield from self._gathered(its_format, its_format.records(file.text()), source, seen)
        else:
            yield from self._in_json(read_items(file.bytes, flattened), source, seen)

    def _in_json(self, items: Iterator[Any], source: Input, seen: "_Seen") -> Iterator[Outcome]:
        for count, item in enumerate(items, 1):
            if self._manifests.take(item, source.name) or self._images.take(item):
                seen.is_used = True
                continue
            where = _place(source, count, item)
            try:
                its_format = self._detector.format_of(item)
                if its_format and its_format.gather:
                    yield from self._gathered(its_format, chain([item], items), source, seen)
                    return
                if isinstance(item, InputError) and source.is_guess and not seen.has_chats:
                    return
                yield self._found(item, kept(its_format, item, False) if its_format else None, source, where)
                seen.has_chats = True
            except UnknownSiteError as error:
                seen.add(Problem(where, str(error)))
                if seen.is_hopeless():
                    return

    def _gathered(self, its_format: Format, records: Iterator[Any], source: Input, seen: "_Seen") -> Iterator[Outcome]:
        """A file that breaks off still gives its chats, as partial ones."""
        faults: list[str] = []

        def whole() -> Iterator[Any]:
            try:
                for record in records:
                    if not isinstance(record, InputError):
                        yield record
                    elif not faults:
                        faults.append(f"has a record that {record}")
            except (InputError, *READ_ERRORS) as error:
                if not (its_format.is_log and isinstance(error, CutShortError)):
                    faults.append(unreadable(error))

        seen.is_used, count = True, 0
        for count, chat in enumerate(its_format.gather(whole(), source.name) if its_format.gather else whole(), 1):
            yield self._found(chat, kept(its_format, chat, bool(faults)), source, _place(source, count, chat))
        seen.is_used = bool(count or faults)
        seen.has_chats |= bool(count) and not its_format.is_log  # then the items before the first are told
        yield from (Problem(source.name, fault) for fault in faults)

    def _found(self, item: Any, raw: KeptChat | None, source: Input, where: str) -> Outcome:
        """`raw` is for an item of a format, and None for a site's reply."""
        if isinstance(item, NoChatError):
            return PassedOver(source.name, str(item))
        if isinstance(item, InputError):
            return Problem(where, str(item))
        entry = None
        try:
            if raw:
                self._has_met_an_export |= raw["format"] not in _LOGS
                return Found(where, result_of(read_kept(raw, self._sites)), source.name, raw)
            if self._takes_bundles and is_bundle(item):
                if "fitted" in item:  # its gap lines and shortened turns would pass for the chat's own words
                    return Problem(where, "was cut down to fit a number of tokens. Give the whole chat instead.", False)
                return Found(where, conversation_in(item), source.name)
            site = self._detector.site_of(item, must_be_a_chat=source.needs_chats)
            entry = self._sites[site]
            if site not in self._adapters:
                self._adapters[site] = ManifestAdapter(entry["manifest"], entry.get("hooks"))
            conversation = result_of(self._adapters[site].read_reply(item))
            self._images.add_images(conversation, item)
        except UnknownSiteError:
            raise
        except NoChatError as error:
            return PassedOver(source.name, str(error))
        except (InputError, MemoryError) as error:
            return Problem(where, unreadable(error))
        except CtxPortError as error:
            chat = _chat_in(item, entry) if entry else None
            if error.kind == "empty":
                return Problem(where, "is empty.", False, chat)
            if isinstance(error.__cause__, MemoryError):
                return Problem(where, NO_MEMORY)
            reason = (error.detail or error.message).rstrip(".")
            return Problem(where, f"cannot be read as a {error.site} conversation: {reason}.", True, chat)
        self._manifests.note_chat(conversation, source.name)
        return Found(where, conversation, source.name, item)


def _place(source: Input, count: int, item: Any) -> str:
    title = text_at(item, "title|name|conversation.title|context_title")[:60]
    return f"{source.name}, conversation {count}" + (title and f' "{title}"')


def _chat_in(item: Any, entry: ManifestEntry) -> Chat | None:
    content = entry["manifest"]["parsing"]["content"]
    chat_id = text_at(item, content.get("id_path"))
    url = page_url(entry["manifest"], "", chat_id)
    return Chat(text_at(item, content.get("title_path")), url) if chat_id and host_of(url) else None


class _Seen:
    """What a file has held. Only its end tells whether items that are no chats are faults, or it is another kind."""

    def __init__(self, source: Input) -> None:
        self._source = source
        self._first: list[Problem] = []
        self._count = 0
        self.has_chats = False
        self.is_used = False
        """It is of a known kind, whose other items need no word."""

    def add(self, problem: Problem) -> None:
        self._count += 1
        if len(self._first) < _MOST_STRANGERS_NAMED:
            self._first.append(problem)

    def is_hopeless(self) -> bool:
        return self._source.is_guess and not self.has_chats and self._count > _MOST_STRANGERS_IN_A_GUESS

    def among_chats(self) -> list[Problem]:
        more = self._count - len(self._first)
        rest = Problem(self._source.name, f"holds more items that are not conversations of a known site: {more:,}.")
        return self._first + [rest] * bool(more)

    def alone(self) -> Problem | PassedOver:
        if not self._source.needs_chats:
            return PassedOver(self._source.name, layouts.NO_FORMAT if self._source.is_guess else NO_CHATS)
        if not self._first:
            return Problem(self._source.name, "holds no conversations.", loses_something=False)
        if self._count == 1:
            return Problem(self._source.name, self._first[0].what)
        skipped = f"is skipped: none of its {self._count:,} items can be read. The first {self._first[0].what}"
        return Problem(self._source.name, skipped)
