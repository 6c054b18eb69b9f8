"""Bring the library up to date from the coding agents' folders. Only files that have changed are read."""

import hashlib
import os
import sqlite3
from collections import Counter
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from rich.progress import track

from ctxport.desktop.imports.chatgpt_library import GeneratedImages
from ctxport.desktop.imports.formats.agents.folders import AGENTS
from ctxport.desktop.imports.inputs import on_disk
from ctxport.desktop.imports.problems import PassedOver, Problem, unreadable
from ctxport.desktop.imports.reading import NO_CHATS, Readable, Reader
from ctxport.desktop.imports.report import Report
from ctxport.desktop.library import store
from ctxport.desktop.library.database import IMPORTED, writing
from ctxport.desktop.library.versions import Version
from ctxport.desktop.sync.watched import Watched, is_watched, mark_synced
from ctxport.desktop.terminal import counted

Outcome = store.Outcome | Literal["forgotten", "no chat"]

_AGENTS = {IMPORTED + agent.format.site: agent for agent in AGENTS}
_WORDS: dict[Outcome, str] = {
    "added": "added",
    "updated": "updated",
    "kept beside": "kept as other versions",
    "unchanged": "unchanged",
    "forgotten": "left out as forgotten",
    "no chat": "with no chat of their own",
}


def usual_folders() -> list[Watched]:
    return [Watched(source, agent.folder()) for source, agent in _AGENTS.items()]


class Refresh:
    """Of one folder. With `is_sync` it stops once that is no longer watched, so nothing slips in behind a `forget`."""

    def __init__(self, db: sqlite3.Connection, place: Watched, report: Report, *, is_sync: bool) -> None:
        self._db = db
        self._place = place
        self._agent = _AGENTS[place.source]
        self._report = report
        self._is_sync = is_sync
        self._files = 0
        self.outcomes: Counter[Outcome] = Counter()

    def run(self) -> None:
        began, failed, console = store.now(), self._report.failed, self._report.console
        changed = self._changed()
        reader, name = Reader(Readable({}), GeneratedImages()), self._agent.format.name
        for file, state in track(changed, name, console=console, transient=True, disable=not console.is_terminal):
            if self._is_off():
                return
            try:
                self._read(reader, file, state)
            except (OSError, MemoryError) as error:
                self._refused(error, file)
        if self._report.failed == failed:
            mark_synced(self._db, self._place, began)

    def summary(self) -> str:
        counts = ", ".join(f"{self.outcomes[key]} {words}" for key, words in _WORDS.items() if self.outcomes[key])
        found = counted(self._files, "transcript") if self._files else "no transcripts"
        return f"{self._agent.format.name}: {found} in {self._place.folder}" + (f" ({counts})." if counts else ".")

    def _changed(self) -> list[tuple[Path, str]]:
        """Another release may read a file better. The state is from before the reading, in which the file may grow."""
        rows = self._db.execute("SELECT file, state FROM transcripts WHERE source = ?", (self._place.source,))
        states, release, changed = dict(map(tuple, rows)), version("ctxport"), []
        for file in self._agent.transcripts(self._place.folder, self._refused):
            self._files += 1
            try:
                status = file.stat()
            except OSError as error:
                self._refused(error, file)
                continue
            state = f"{status.st_size} {status.st_mtime_ns} {release}"
            if states.get(_digest(file)) == state:
                self.outcomes["unchanged"] += 1
            else:
                changed.append((file, state))
        return changed

    def _read(self, reader: Reader, file: Path, state: str) -> None:
        """A file that gave only an error is tried again each time. A damaged one's chat has its own warning."""
        for result in reader.read(replace(on_disk(file), needs_chats=False), lambda _: None):
            if isinstance(result, Problem):
                self._report.problem(result)
            elif isinstance(result, PassedOver) and result.kind == NO_CHATS:
                self._report.problem(Problem(result.name, "is in a form that this CtxPort does not know."))
            elif isinstance(result, PassedOver):
                self._report.pass_over(result)
                self._keep(None, file, state)
            else:
                self._keep(Version.of(result.conversation, result.raw), file, state)

    def _keep(self, new: Version | None, file: Path, state: str) -> None:
        db, source = self._db, self._place.source
        with writing(db):
            if self._is_off():
                return
            outcome: Outcome = "no chat"
            if new and store.is_forgotten(db, new.conversation["source"], new.conversation["id"], ""):
                outcome = "forgotten"
            elif new:  # a new title, or a rewind, has no time of its own
                outcome = store.keep(db, new, source, wins_ties=True).outcome
            db.execute("INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?)", (source, _digest(file), state))
        self.outcomes[outcome] += 1

    def _is_off(self) -> bool:
        return self._is_sync and not is_watched(self._db, self._place)

    def _refused(self, error: OSError | MemoryError, file: Path) -> None:
        if not isinstance(error, FileNotFoundError):  # the agent has deleted it meanwhile
            self._report.problem(Problem(str(file), unreadable(error)))


def _digest(file: Path) -> str:
    """A path names a project and a chat, and must not outlast a `forget`."""
    return hashlib.sha256(os.fsencode(file)).hexdigest()[:32]
