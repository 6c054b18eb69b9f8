"""Where converted conversations go."""

import hashlib
import re
import sys
import unicodedata
from pathlib import Path

from ctxport.bundle.file_names import DEFAULT_PATTERN, UniqueNames, file_name, with_suffix
from ctxport.core.boundary import to_json
from ctxport.core.model import Conversation

_SURROGATE = re.compile("[\ud800-\udfff]")


def print_text(text: str) -> None:
    # Bytes, so that Windows neither changes line ends nor falls back to a legacy code page.
    sys.stdout.buffer.write(_encoded(text))
    sys.stdout.buffer.flush()


class Folder:
    def __init__(self, path: Path, extension: str) -> None:
        self.path = path
        self._extension = extension
        self._names = UniqueNames()

    def write(self, conversation: Conversation, text: str) -> None:
        """The name depends on the conversation alone, so a later export replaces the same file."""
        name = unicodedata.normalize("NFC", file_name(DEFAULT_PATTERN, conversation, self._extension))
        identity = conversation["id"] or to_json([conversation["created"], conversation["messages"][0]])
        target = self.path / self._names.claim(with_suffix(name, hashlib.sha256(_encoded(identity)).hexdigest()[:8]))
        # An interrupted run must not leave half a conversation under a whole one's name.
        partial = target.with_name(f".{target.name}.part")
        try:
            partial.write_bytes(_encoded(text))
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _encoded(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text).encode()
