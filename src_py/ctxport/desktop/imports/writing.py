"""Where converted conversations go, and which of a chat's copies goes there."""

import hashlib
import re
import sys
import unicodedata
from pathlib import Path

from ctxport.bundle.file_names import DEFAULT_PATTERN, UniqueNames, file_name, with_suffix
from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import to_json

_SURROGATE = re.compile("[\ud800-\udfff]")


def print_text(text: str) -> None:
    # Bytes, so that Windows neither changes line ends nor falls back to a legacy code page.
    sys.stdout.buffer.write(_encoded(text))
    sys.stdout.buffer.flush()


def chat_key(conversation: Conversation) -> str:
    """Equal for copies of one chat. With neither an id nor a start, two that begin alike may be different chats."""
    is_told_by_origin = conversation["id"] or conversation["created"]
    return _digest(to_json([conversation["source"], _origin(conversation) if is_told_by_origin else conversation]))


def recency(conversation: Conversation) -> tuple[str, str, int, str]:
    """Greater for the newer copy. Where nothing tells, the digest keeps the order of the files from deciding."""
    last = max(message.get("time", "") for message in conversation["messages"])
    return max(conversation["updated"], last), last, len(conversation["messages"]), _digest(to_json(conversation))


class Folder:
    def __init__(self, path: Path, extension: str) -> None:
        self.path = path
        self._extension = extension
        self._names = UniqueNames()
        self._claimed: dict[tuple[str, str], str] = {}
        self._files: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._files)

    def write(self, key: str, conversation: Conversation, text: str) -> None:
        """The name depends on the conversation alone, so a later export replaces the same file."""
        name = unicodedata.normalize("NFC", file_name(DEFAULT_PATTERN, conversation, self._extension))
        name = with_suffix(name, _digest(_origin(conversation))[:8])
        if (key, name) not in self._claimed:
            self._claimed[key, name] = self._names.claim(name)
        target = self.path / self._claimed[key, name]
        # An interrupted run must not leave half a conversation under a whole one's name.
        partial = target.with_name(f".{target.name}.part")
        try:
            partial.write_bytes(_encoded(text))
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        if self._files.get(key) != target.name:
            self.withdraw(key)
        self._files[key] = target.name

    def withdraw(self, key: str) -> None:
        """Remove what this run wrote from an older copy of the chat."""
        if key in self._files:
            (self.path / self._files.pop(key)).unlink(missing_ok=True)


def _origin(conversation: Conversation) -> str:
    return conversation["id"] or to_json([conversation["created"], conversation["messages"][0]])


def _digest(text: str) -> str:
    return hashlib.sha256(_encoded(text)).hexdigest()[:32]


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text).encode()
