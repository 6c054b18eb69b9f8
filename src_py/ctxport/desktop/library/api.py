"""`from ctxport import Library`"""

from datetime import UTC, date, datetime
from pathlib import Path
from typing import get_args

from ctxport.core.model import Conversation, Role
from ctxport.core.text.links import well_formed
from ctxport.desktop.library.database import LibraryError, opened, reading
from ctxport.desktop.library.finding import chat_at
from ctxport.desktop.library.search import Filters, Hit, search
from ctxport.desktop.library.versions import versions_of

MOST_HITS = 1000

Time = str | date | None


class Library:
    """The user's own, or the one in a file such as a backup. It holds nothing open, so threads may share it."""

    def __init__(self, path: str | Path | None = None) -> None:
        self._path = Path(path) if path else None
        if self._path and not self._path.is_file():
            raise LibraryError(f"There is no library at {path}.")

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        site: str | None = None,
        project: str | None = None,
        after: Time = None,
        before: Time = None,
        speaker: Role | None = None,
    ) -> list[Hit]:
        if not 1 <= limit <= MOST_HITS:
            raise LibraryError(f"The limit is from 1 to {MOST_HITS:,}, not {limit}.")
        if speaker not in (None, *get_args(Role)):
            raise LibraryError(f"The speaker is user or assistant, not {speaker!r}.")
        site, project = well_formed(site or "").strip().lower(), well_formed(project or "")
        filters = Filters(site, project, spelled_time(after), spelled_time(before), speaker)
        with opened(self._path) as db, reading(db):
            return list(search(db, query, filters, limit).values())

    def read(self, url: str, version: int | None = None) -> Conversation:
        with opened(self._path) as db, reading(db):
            held = versions_of(db, chat_at(db, url)["id"])
        for each in held:
            if version in (None, each.number):
                return each.conversation
        raise LibraryError(f"That chat's versions are {sorted(each.number for each in held)}, not {version}.")

    def versions(self, url: str) -> list[int]:
        """The numbers of a chat's versions: the current one, and then those with text that it lacks."""
        with opened(self._path) as db, reading(db):
            return [each.number for each in versions_of(db, chat_at(db, url)["id"])]


def spelled_time(time: Time) -> str:
    """A year, a month or a day stands for its start. Without a zone, the time is local."""
    if not time:
        return ""
    text = str(time).strip().replace("/", "-")
    try:
        moment = datetime.fromisoformat(text + {4: "-01-01", 7: "-01"}.get(len(text), "")).astimezone(UTC)
    except (ValueError, OverflowError):
        raise LibraryError(f"{str(time)!r} is not a date with the year first, such as 2026-03-09.") from None
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
