"""Which of a chat's copies counts: among those of one run, and against the file that the folder has."""

import hashlib
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple, get_args

from ctxport.bundle.folder.entries import Entry, body_of, entry_from, fields_in, is_partial
from ctxport.bundle.folder.links import Link, label_of, links_in
from ctxport.bundle.html.pictures import files_in
from ctxport.core.identity import key_of
from ctxport.core.manifest.paths import list_at, text_at, time_at
from ctxport.core.model import Conversation, PartType
from ctxport.core.notices import in_english, notice
from ctxport.core.runtime.boundary import parse_json
from ctxport.desktop.imports.formats import is_abridged
from ctxport.desktop.imports.formats.slugs import thread_of

_GUESSED_BRANCH = notice("branch_unknown")
_FILE_LINK = re.compile(r"^!?(\[.*\])\((files/[^\s()]+)\)$", re.MULTILINE)
_LABELLED = set(get_args(PartType)) - {"text"}
_TAG = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"[^\W_]+")
_TURN_HEADING = re.compile(r"^## (?:User|Assistant)\b.*", re.MULTILINE)
_LABEL = re.compile(r"^!?\[.*\](?:\([^\s()]*\))?$", re.MULTILINE)
_TURN_IN_A_PAGE = '<article class="turn '
_MOST_MISSING = 0.2
"""Of a turn's phrases. Citations, formatting and the user's notes differ by less."""


def copy_key(conversation: Conversation) -> str:
    """Equal for copies of one chat. With neither an id nor a start, two that begin alike may be different chats."""
    start = [conversation["source"], conversation["created"], conversation["messages"][0]]
    return (
        thread_of(conversation["source"], conversation["id"])
        or key_of(conversation)
        or _digest(start if conversation["created"] else conversation)
    )


class Rank(NamedTuple):
    """Greater for the better copy."""

    is_whole: bool
    is_unabridged: bool
    updated: str
    knows_its_branch: bool
    last_message_time: str
    messages: int
    checksum: int
    """Where nothing else tells, it keeps the order of the files from deciding."""


def rank(conversation: Conversation) -> Rank:
    messages = conversation["messages"]
    last = max([message.get("time", "") for message in messages])
    texts = [part["text"] or part.get("name", "") for message in messages for part in message["parts"]]
    texts += [source["url"] for message in messages for source in message["sources"]]
    return Rank(
        is_whole=not is_partial(conversation),
        is_unabridged=not is_abridged(conversation["warnings"]),
        updated=max(conversation["updated"], last),
        knows_its_branch=not guesses_its_branch(conversation),
        last_message_time=last,
        messages=len(messages),
        checksum=zlib.crc32("\n".join([conversation["title"], *texts]).encode(errors="surrogatepass")),
    )


def guesses_its_branch(conversation: Conversation) -> bool:
    return _GUESSED_BRANCH in conversation.get("notices", {}).values()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def json_entry(name: str, text: str) -> Entry | None:
    document = parse_json(text)
    if text_at(document, "ctxport") != "conversation" or list_at(document, "omitted") or "fitted" in document:
        return None
    fields = {key: text_at(document, key) for key in ("source", "url", "title", "updated", "date")}
    more = {key: json.dumps(document.get(key)) for key in ("partial", "warnings")}
    return entry_from(name, fields | more | {"chat_id": text_at(document, "id")})


def _json_links(messages: list[Any]) -> list[Link]:
    return [
        {
            "label": label_of({"type": part["type"], "text": text_at(part, "text"), "name": text_at(part, "name")}),
            "path": text_at(part, "path"),
        }
        for message in messages
        for part in list_at(message, "parts")
        if text_at(part, "type") in _LABELLED
    ]


def _page_links(page: str) -> list[Link]:
    return [{"label": "", "path": path} for path in files_in(page).values()]


class ChatFile:
    """A chat's Markdown, JSON or page, as far as comparing needs it."""

    def __init__(self, text: str) -> None:
        self._document = parse_json(text) if text.lstrip().startswith("{") else None
        self._body = body_of(text)
        self._is_page = text.startswith("<!doctype html>")
        if self._document:
            messages = list_at(self._document, "messages")
            self._fields = {key: text_at(self._document, key) for key in ("format", "created")}
            self._fields |= {"nodes": str(len(messages)), "warnings": str(list_at(self._document, "warnings"))}
            self.links = _json_links(messages)
        else:
            self._fields = fields_in(text)
            self.links = _page_links(text) if self._is_page else links_in(text)
        self.paths = [link["path"] for link in self.links if link["path"]]
        self.format = self._fields.get("format", "")
        self.start = time_at(self._fields, "created")[:19]
        # A file has its warnings' words, and not their codes.
        self.is_abridged = is_abridged(self._fields.get("warnings", ""))
        self.guesses_its_branch = in_english(_GUESSED_BRANCH) in self._fields.get("warnings", "")

    def adds_to(self, held: "ChatFile", with_other_options: Iterable[str]) -> bool:
        """For two copies of one time. The held one may be the browser's, or have the user's notes and formatting."""
        if self.format != held.format:
            return True
        if self._body != held._body and any(body_of(text) == held._body for text in with_other_options):
            return True
        if self.turns() < held.turns() or len(self.paths) < len(held.paths):
            return False
        if self._document:
            return bool(self._document != held._document)
        is_retitled = self._fields.get("title") != held._fields.get("title")
        gains_project = "project" in self._fields and "project" not in held._fields
        if is_retitled or gains_project or len(self.paths) > len(held.paths):
            return True
        return self._body != held._body and bool(self._words() - held._words())

    def has_turns_of(self, other: "ChatFile") -> bool:
        if self._body.startswith(other._body.rstrip()):
            return True
        words = [word for turn in self._turn_words() for word in turn]
        phrases, in_a_line = set(_phrases(words)), f" {' '.join(words)} "
        for turn in other._turn_words():
            wanted = _phrases(turn)
            if sum(phrase not in phrases for phrase in wanted) > _MOST_MISSING * len(wanted):
                return False
            if turn and not wanted and f" {' '.join(turn)} " not in in_a_line:
                return False
        return True

    def likeness(self, other: "ChatFile") -> int:
        """2 for the same words, 1 where one has all of the other's, else 0."""
        ours, theirs = self._words(), other._words()
        return (ours <= theirs) + (theirs <= ours)

    def turns(self) -> int:
        nodes = self._fields.get("nodes", "")
        return int(nodes) if nodes.isdecimal() else 0

    def _turn_words(self) -> list[list[str]]:
        if self._document:
            texts = [" ".join(map(str, list_at(each, "parts.*.text"))) for each in list_at(self._document, "messages")]
        elif self._is_page:
            texts = [_TAG.sub(" ", turn.partition("</h2>")[2]) for turn in self._body.split(_TURN_IN_A_PAGE)[1:]]
        else:
            texts = _TURN_HEADING.split(_LABEL.sub("", self._body))[1:]
        return [_WORD.findall(text) for text in texts]

    def _words(self) -> Counter[str]:
        if self._document:
            return Counter(_WORD.findall(json.dumps(list_at(self._document, "messages"))))
        if self._is_page:
            return Counter(_WORD.findall(_TAG.sub("", self._body.partition("<main>")[2])))
        return Counter(_WORD.findall(_FILE_LINK.sub(r"\1", self._body)))


def _phrases(words: list[str]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))
