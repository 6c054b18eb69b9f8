"""Find chats in the library."""

import json
import sqlite3
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from ctxport.core.model import Role
from ctxport.desktop.library.finding import is_deleted
from ctxport.desktop.library.passages import passages
from ctxport.desktop.library.query import parse
from ctxport.desktop.library.versions import versions_of

_SCORE = "bm25(words, 3, 1, 1, 0.5)"  # less is better
_NAMED_YEAR = "(substr(created, 1, 4) IN named_years OR substr(updated, 1, 4) IN named_years)"
_NAMED_MONTH = "(substr(created, 6, 2) IN named_months OR substr(updated, 6, 2) IN named_months)"
_TABLES = (
    "WITH named_years AS (SELECT value FROM json_each(:years)), named_months AS (SELECT value FROM json_each(:months))"
)
_CONDITIONS = {
    "site": "site = :site",
    "project": "(project_id = :project OR project = :project COLLATE NOCASE)",
    "after": "updated >= :after",
    "before": "nullif(iif(created = '', updated, created), '') < :before",
    "sources": "EXISTS (SELECT 1 FROM holdings WHERE chat = id AND source IN (SELECT value FROM json_each(:sources)))",
}


@dataclass(frozen=True)
class Filters:
    site: str = ""
    project: str = ""
    """Its name or id."""
    after: str = ""
    """As the library spells times. A chat counts if any of it, from its start to its last change, is in the span."""
    before: str = ""
    speaker: Role | None = None
    sources: list[str] | None = None
    """Only chats that one of these holds."""


class Hit(TypedDict):
    url: str
    title: str
    site: str
    updated: str
    turn: int
    snippet: str
    version: NotRequired[int]
    """Where the turn is not in the current version."""
    deleted: NotRequired[bool]
    """Where the site no longer has the chat."""


def search(db: sqlite3.Connection, typed: str, filters: Filters, limit: int, offset: int = 0) -> dict[int, Hit]:
    """By the chat's row, the best first. With nothing typed, the newest."""
    query = parse(typed)
    expression = query.of_chats()
    if typed.strip() and not expression:
        return {}
    conditions = [condition for name, condition in _CONDITIONS.items() if getattr(filters, name) not in ("", None)]
    if not expression:
        ranked = f"SELECT id FROM chats WHERE {' AND '.join(conditions) or 1} ORDER BY updated DESC"
    elif conditions or query.years or query.months:
        ranked = (
            f"SELECT id FROM words(:words) CROSS JOIN chats ON id = words.rowid WHERE {' AND '.join(conditions) or 1}"
            f" ORDER BY ({_SCORE} - 3 * {_NAMED_MONTH}) * (1 + 0.3 * {_NAMED_YEAR}) * (1 + {_NAMED_MONTH})"
        )
    else:
        ranked = f"SELECT rowid FROM words(:words) ORDER BY {_SCORE}"
    values = vars(filters) | {
        "words": f"{filters.speaker}: ({expression})" if filters.speaker else expression,
        "sources": json.dumps(filters.sources),
        "years": json.dumps(query.years),
        "months": json.dumps(query.months),
        "limit": limit,
        "offset": offset,
    }
    ids = [row[0] for row in db.execute(f"{_TABLES} {ranked} LIMIT :limit OFFSET :offset", values)]
    hits = {}
    found = passages([versions_of(db, chat) for chat in ids], query.of_turns(), filters.speaker)
    for chat, passage in zip(ids, found, strict=True):
        row = db.execute("SELECT url, title, site, updated, version FROM chats WHERE id = ?", (chat,)).fetchone()
        hit: Hit = {
            "url": row["url"],
            "title": row["title"],
            "site": row["site"],
            "updated": row["updated"],
            "turn": passage.turn,
            "snippet": passage.text,
        }
        if passage.version != row["version"]:
            hit["version"] = passage.version
        if is_deleted(db, chat):
            hit["deleted"] = True
        hits[chat] = hit
    return hits
