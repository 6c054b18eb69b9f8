"""Keep a folder of Markdown current. It is the folder that the export and `convert` write."""

import hashlib
import io
import sqlite3
from collections import Counter
from pathlib import Path
from typing import Literal

from ctxport.bundle.options import file_key
from ctxport.bundle.renderers import MARKDOWN
from ctxport.core.errors import CtxPortError
from ctxport.core.model import Conversation, Part
from ctxport.core.text.links import well_formed
from ctxport.desktop.conversion.writing import Output
from ctxport.desktop.imports.inputs import Input
from ctxport.desktop.library import store
from ctxport.desktop.library.versions import versions_of

Outcome = Literal["written", "unchanged", "edited", "empty"]

_STATES = """
    SELECT id, versions.digest || (SELECT count(*) FROM files WHERE files.chat = id) AS state,
        mirrored.state AS mirrored_state, name, mirrored.digest
    FROM chats JOIN versions ON versions.chat = id AND number = version
    LEFT JOIN mirrored ON mirrored.chat = id AND folder = ?
    ORDER BY id"""


class KeptFiles:
    """Those of one chat, as a `FileSource`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.chat = 0

    def id_of(self, _: Conversation, part: Part) -> str:
        key = file_key(part["file"])
        return key if store.has_file(self._db, self.chat, key) else ""

    def find(self, file_id: str) -> Input:
        row = "SELECT name, content FROM files WHERE chat = ? AND key = ?"
        name, content = self._db.execute(row, (self.chat, file_id)).fetchone()
        return Input(name, len(content), lambda: io.BytesIO(content))

    def should_have(self, _: Part) -> bool:
        return False


class Mirror:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db = db
        self._folder = folder
        self._key = well_formed(str(folder.resolve()))
        self._files = KeptFiles(db)
        self._output = Output(folder, MARKDOWN, {}, self._files, store.now())
        self.outcomes: Counter[Outcome] = Counter()
        self.edited: list[str] = []
        """The files that are behind their chats, because they hold the user's changes."""

    def run(self, site_names: dict[str, str]) -> None:
        for row in self._db.execute(_STATES, (self._key,)).fetchall():
            is_current = row["state"] == row["mirrored_state"] and (self._folder / row["name"]).exists()
            self.outcomes["unchanged" if is_current else self._update(row)] += 1
        self._output.write_index([], site_names)

    def _update(self, row: sqlite3.Row) -> Outcome:
        versions = versions_of(self._db, row["id"])
        if not versions:  # forgotten meanwhile
            return "empty"
        conversation = versions[0].conversation
        self._files.chat = row["id"]
        try:
            file = self._output.file_of(conversation)
            is_ours = file is None or _digest(file) == row["digest"]
            if file and row["state"] == row["mirrored_state"]:  # it was only renamed
                return "unchanged"
            if file and not is_ours and not self._output.only_adds(conversation, file):
                self.edited.append(file.name)
                return "edited"
            name = self._output.overwrite(str(row["id"]), conversation).entry["name"]
        except CtxPortError:  # all that it has is left out by default, such as thinking
            return "empty"
        values = (self._key, row["state"], name, _digest(self._folder / name), row["id"])
        self._db.execute("INSERT OR REPLACE INTO mirrored SELECT ?, id, ?, ?, ? FROM chats WHERE id = ?", values)
        return "written"


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
