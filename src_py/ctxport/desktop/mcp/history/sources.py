"""Where the library's chats came from: how fresh each source is, and whether clients may see it."""

import re
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ctxport.desktop.library.database import IMPORTED
from ctxport.protocol.clients import Ticks

IN_DOUBT = "(again NOTNULL AND json_extract(failure, '$.subject') IS NOT 'file')"
"""Of a row of `readings`: sync failed to get the chat's text, or cannot tell that it is unchanged."""

_FRESH = timedelta(minutes=35)  # a little over the time between two syncs of a site that is in use
# An `account_key` does not show where a server's path ends and the account's id begins.
_SERVER = "SELECT origin FROM holdings JOIN chats ON id = chat WHERE source = ? AND origin != '' LIMIT 1"
# What an account has since brought up to date says nothing of the import's age.
_NEWEST_IMPORTED = """
    SELECT coalesce(max(updated), '') FROM holdings AS own JOIN chats ON id = own.chat WHERE own.source = ?1
    AND NOT EXISTS (SELECT 1 FROM holdings WHERE chat = id AND source != ?1)"""


@dataclass(frozen=True)
class Source:
    key: str
    site: str
    """The manifest's id, as clients name a site."""
    provider: str
    """As the library names it."""
    server: str = ""
    """Of a self-hosted site's account."""
    as_of: str = ""
    """An account's last finished sync, or an import's newest chat. `""` where there is none."""
    profiles: tuple[str, ...] = ()
    """Those through which an account has come."""
    doubts: int = 0
    """How many of its chats are `IN_DOUBT`."""
    is_allowed: bool = False

    @property
    def is_imported(self) -> bool:
        return self.key.startswith(IMPORTED)

    @property
    def is_fresh(self) -> bool:
        if self.is_imported or not self.as_of:
            return False
        return abs(datetime.now(UTC) - datetime.fromisoformat(self.as_of)) < _FRESH

    @property
    def lacks_nothing(self) -> bool:
        return self.is_fresh and not self.doubts

    def is_on(self, host_permission: str) -> bool:
        return host_permission == f"{self.server}/*"

    def is_ticked_in(self, ticks: Ticks) -> bool:
        ticked = [each["servers"] for each in ticks["open"] if each["site"] == self.site]
        return ticks["profile"] in self.profiles and any(not each or any(map(self.is_on, each)) for each in ticked)

    def is_open(self, ticks: Mapping[str, Ticks]) -> bool:
        return self.is_allowed if self.is_imported else any(map(self.is_ticked_in, ticks.values()))

    def report(self) -> dict[str, object]:
        """For a client. It does not name the account."""
        kind = "import" if self.is_imported else "account"
        report: dict[str, object] = {
            "site": self.site,
            "library": kind,
            "as_of": self.as_of or None,
            "fresh": self.is_fresh,
        }
        if not (self.is_imported or self.as_of):
            report["note"] = "No sync has finished, so the library has only some of its chats."
        elif self.doubts:
            report["note"] = f"The library may lack {self.doubts} of its chats, or have only older copies."
        return report


def sources_in(db: sqlite3.Connection) -> list[Source]:
    return [_source(db, key) for (key,) in db.execute("SELECT DISTINCT source FROM holdings ORDER BY 1").fetchall()]


def _source(db: sqlite3.Connection, key: str) -> Source:
    if key.startswith(IMPORTED):
        site, [newest] = key.removeprefix(IMPORTED), db.execute(_NEWEST_IMPORTED, (key,)).fetchone()
        is_allowed = db.execute("SELECT 1 FROM allowed WHERE source = ?", (key,)).fetchone() is not None
        return Source(key, site, site, as_of=newest, is_allowed=is_allowed)
    provider = re.split("[@/]", key)[0]
    hosted = db.execute(_SERVER, (key,)).fetchone() if key.startswith(f"{provider}@") else None
    server = hosted["origin"] if hosted else ""
    rows = db.execute("SELECT * FROM accounts WHERE source = ? ORDER BY synced DESC", (key,)).fetchall()
    site, synced = (rows[0]["site"], rows[0]["synced"]) if rows else (provider, "")
    [doubts] = db.execute(f"SELECT count(*) FROM readings WHERE source = ? AND {IN_DOUBT}", (key,)).fetchone()
    return Source(key, site, provider, server, synced, tuple(row["profile"] for row in rows), doubts)
