"""Claude's download is a manifest: links to one zip for each category. The links are secrets, and are never shown."""

from collections.abc import Iterator
from typing import Any

from ctxport.core.manifest.paths import list_at, text_at
from ctxport.core.model import Conversation
from ctxport.desktop.imports.problems import Problem

_HOW = (
    "Open the manifest in a text editor, download each `export_url` in your signed-in browser, and convert those zips. "
    "The links expire 24 hours after the export was made."
)


class Manifests:
    """Those that a run has met, to be checked at its end against the files that it has read."""

    def __init__(self) -> None:
        self._listed: dict[str, list[str]] = {}
        self._files_read: dict[str, str] = {}
        """Each file's first chat, by which a zip and its unpacked copy count as one."""

    def take(self, item: Any, where: str) -> bool:
        files = [file for file in list_at(item, "data_files") if text_at(file, "export_url|category")]
        if files:
            chats = [file for file in files if text_at(file, "category|filename").startswith("conversations")]
            self._listed[where] = [text_at(file, "filename") or "the conversations zip" for file in chats]
        return bool(files)

    def note_chat(self, conversation: Conversation, file: str) -> None:
        if conversation["source"] == "claude":
            self._files_read.setdefault(file.lower(), conversation["id"] or file)

    def problems(self) -> Iterator[Problem]:
        about = "is the manifest of a Claude export. It holds no chats, only links to zips"
        for where, names in self._listed.items():
            if not names:
                yield Problem(where, f"{about}, and none of them is of conversations.", False)
            elif len(set(self._files_read.values())) >= len(names):  # by count, since a zip may have been renamed
                yield Problem(where, f"{about}.", False)
            else:
                missing = [name for name in names if not self._was_read(name)] or names
                yield Problem(where, f"{about}. No chats were read from {', '.join(missing)}. {_HOW}")

    def _was_read(self, name: str) -> bool:
        return any(name.lower().removesuffix(".zip") in file for file in self._files_read)
