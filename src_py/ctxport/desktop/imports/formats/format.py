"""What a format's module gives. A file is records, records are gathered into chats, and each chat is read alone."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any, TextIO

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import ManifestEntry
from ctxport.core.model import Conversation, FileRef, Message, unknown_part
from ctxport.core.notices import OF_MISSING_MESSAGES, Notice, in_english, notice
from ctxport.core.reading.stray_words import StrayWords
from ctxport.core.reading.unread_text import UNREAD_TEXT
from ctxport.desktop.imports.formats import ABRIDGED

Sites = dict[str, ManifestEntry]
"""By provider, as the user's packs have changed them."""
IN_THE_EXPORT = "export"
"""The `route` of a file that a format's archive holds, and the one variable that it has."""

_TITLE_LENGTH = 60


@dataclass(frozen=True)
class Format:
    id: str
    """The library keeps it with each chat, so it never changes."""
    site: str
    """Its chats' `source`."""
    name: str
    """What follows "is from" in a message."""
    sign: Callable[[Any], bool]
    """Whether a JSON record, which may be any value, is of this format. With `records`, it gets the file's start."""
    read: Callable[[Any, Sites], Awaitable[Conversation]]
    """One chat, also when the library reads it again. An `InputError` says why it cannot be read."""
    gather: Callable[[Iterator[Any], str], Iterator[Any]] | None = None
    """Given the records from the first with the sign on, and the file's name, it gives each chat as JSON data, or an
    `InputError` in the place of one. Without it, each record with the sign is a chat."""
    records: Callable[[TextIO], Iterator[Any]] | None = None
    """For a file that is not JSON."""
    flat: Callable[[Any], Any] | None = None
    """For records that nest deeper as the chat grows: one that reads the same, without the nesting."""
    is_log: bool = False
    """A program appends to the file, so a last line that is cut is no fault."""
    private: str = ""
    """A pattern for the paths of its archive's files that are never opened."""
    uploads: str = ""
    """The same for those that are copied, and never read for chats. Its group is what `in_the_export` is given."""


async def read_as(site: ManifestEntry, reply: Any) -> Conversation:
    return await ManifestAdapter(site["manifest"], site.get("hooks")).read_reply(reply)


def conversation_of(site: str, chat_id: str, title: str, messages: list[Message], url: str = "") -> Conversation:
    """For a format with no site's reading to reuse. It warns of each placeholder and unfinished answer."""
    if not any(message["parts"] for message in messages):
        raise CtxPortError("empty", site)
    times = [message["time"] for message in messages if message.get("time")]
    models = [message["model"] for message in messages if message.get("model")]
    conversation: Conversation = {
        "id": chat_id,
        "source": site,
        "url": url,
        "title": title,
        "created": min(times, default=""),
        "updated": max(times, default=""),
        "model": models[-1] if models else "",
        "messages": messages,
        "warnings": [],
        "notices": {},
        "source_type": "file",
        "adapter_id": site,
        "adapter_version": "",
    }
    for message in messages:
        for part in message["parts"]:
            if part["type"] == "unknown" and part.get("name") != UNREAD_TEXT:
                warn(conversation, notice("placeholder", part.get("name", "unknown")))
        if message.get("unfinished"):
            warn(conversation, notice("unfinished"))
    return conversation


def title_of(messages: list[Message]) -> str:
    """For a chat that has none: how it starts."""
    parts = [part for message in messages for part in message["parts"]]
    texts = [part["text"] for part in parts if part["type"] == "text"] + [part.get("name", "") for part in parts]
    words = " ".join(next(filter(None, texts), "")[: 10 * _TITLE_LENGTH].split())
    return words if len(words) <= _TITLE_LENGTH else words[: _TITLE_LENGTH - 1].rstrip() + "…"


def made_up_id(start: object) -> str:
    """For a chat that has none, from what every later export will say of it too."""
    return "export-" + hashlib.sha256(json.dumps(start).encode()).hexdigest()[:16]


def in_the_export(file_id: str) -> FileRef:
    return {"route": IN_THE_EXPORT, "variables": {IN_THE_EXPORT: unicodedata.normalize("NFC", file_id).lower()}}


def abridge(conversation: Conversation, lacking: str) -> None:
    """Marks a copy that must never replace the site's. The mark is a warning, so that its file has it too."""
    warn(conversation, f"{ABRIDGED} {lacking}.")


def note_unread(conversation: Conversation, records: dict[str, Any], known: re.Pattern[str]) -> None:
    """A placeholder in each message whose record, by id, has prose outside the `known` fields."""
    for key, message in {message.get("id", ""): message for message in conversation["messages"]}.items():
        rest = {name: value for name, value in (records.get(key) or {}).items() if not known.fullmatch(name)}
        if stray := StrayWords(rest, message["parts"], [], "in rows").field:
            warn(conversation, notice("text_unread", stray))
            message["parts"] += [unknown_part(UNREAD_TEXT)] * all(one["type"] != "unknown" for one in message["parts"])


def warn(conversation: Conversation, what: Notice | str) -> None:
    text = what if isinstance(what, str) else in_english(what)
    if not isinstance(what, str):
        conversation.setdefault("notices", {})[text] = what
        if what["code"] in OF_MISSING_MESSAGES:
            conversation["partial"] = True
    if text not in conversation["warnings"]:
        conversation["warnings"].append(text)
