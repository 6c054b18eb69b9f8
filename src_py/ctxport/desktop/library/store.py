"""Put chats into the library, and take them out. Call these within `writing`."""

import hashlib
import json
import shutil
import sqlite3
from datetime import UTC, datetime
from typing import IO, Literal, NamedTuple

from ctxport.core.identity import chat_key
from ctxport.core.model import Conversation
from ctxport.core.text.links import well_formed
from ctxport.desktop.imports.formats.slugs import packed, thread_of
from ctxport.desktop.library.finding import NO_ADDRESS
from ctxport.desktop.library.ranking import is_live, last_change, outranks, worth_keeping
from ctxport.desktop.library.versions import Version, versions_of
from ctxport.desktop.library.words import columns_of, text_of

Outcome = Literal["added", "updated", "kept beside", "unchanged"]


class Kept(NamedTuple):
    chat: int
    outcome: Outcome


def keep(db: sqlite3.Connection, new: Version, source: str, *, wins_ties: bool = False) -> Kept:
    chat = _chat_of(db, new.conversation)
    db.execute("INSERT OR IGNORE INTO holdings (chat, source) VALUES (?, ?)", (chat, well_formed(source)))
    return Kept(chat, keep_in(db, chat, new, wins_ties=wins_ties))


def keep_in(db: sqlite3.Connection, chat: int, new: Version, *, wins_ties: bool = False) -> Outcome:
    """A copy that it already has as an older version may become the current one again."""
    its = "chat = ? AND digest = ?"
    same = db.execute(f"SELECT number, version FROM versions JOIN chats ON id = chat WHERE {its}", (chat, new.digest))
    number, counting = same.fetchone() or (0, None)
    if number:
        db.execute(f"UPDATE versions SET raw = ? WHERE {its} AND raw ISNULL", (new.raw, chat, new.digest))
    if number == counting:
        return "unchanged"
    held = versions_of(db, chat)
    is_best = not held or outranks(new.conversation, held[0].conversation, wins_ties=wins_ties)
    best, *rest = [new, *held] if is_best else [*held, new]
    others = worth_keeping(best, rest) if rest else []
    if not is_best and (number or not any(other is new for other in others)):
        return "unchanged"
    new.number = number or max((version.number for version in held), default=0) + 1
    db.execute(
        "INSERT OR IGNORE INTO versions VALUES (?, ?, ?, ?, ?, ?)",
        (chat, new.number, now(), new.digest, new.record, new.raw),
    )
    for dropped in {version.number for version in held} - {version.number for version in [best, *others]}:
        db.execute("DELETE FROM versions WHERE chat = ? AND number = ?", (chat, dropped))
    if is_best:
        _describe(db, chat, new)
    _unindex(db, chat, held)
    db.execute(
        "INSERT INTO words (rowid, title, user, assistant, replaced) VALUES (?, ?, ?, ?, ?)",
        (chat, *_columns([best, *sorted(others, key=lambda version: -version.number)])),
    )
    return "added" if not held else "updated" if is_best else "kept beside"


def has_file(db: sqlite3.Connection, chat: int, key: str) -> bool:
    return db.execute("SELECT 1 FROM files WHERE chat = ? AND key = ?", (chat, key)).fetchone() is not None


def keep_file(db: sqlite3.Connection, chat: int, key: str, name: str, size: int, content: IO[bytes]) -> None:
    added = db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, zeroblob(?))", (chat, key, name, size))
    with db.blobopen("files", "content", added.lastrowid or 0) as blob:
        shutil.copyfileobj(content, blob)


def remove(db: sqlite3.Connection, chat: int) -> None:
    _unindex(db, chat, versions_of(db, chat))
    db.execute("DELETE FROM chats WHERE id = ?", (chat,))


def stored_id(chat_id: str) -> str:
    return well_formed(chat_key("", chat_id).removeprefix("/"))


def digest_of(site: str, chat_id: str, origin: str) -> str:
    """All that stays of a chat that is forgotten."""
    return hashlib.sha256(well_formed(chat_key(site, chat_id, origin)).encode()).hexdigest()[:32]


def is_forgotten(db: sqlite3.Connection, site: str, chat_id: str, origin: str) -> bool:
    """One that the library has again, from an import or a copy, is not."""
    names = [(chat_id, origin), (chat_id, ""), (thread_of(site, chat_id) or chat_id, "")]
    digests = [digest_of(site, *name) for name in names]
    found = db.execute("SELECT 1 FROM forgotten WHERE digest IN (?, ?, ?)", digests).fetchone()
    return found is not None and find(db, site, stored_id(chat_id), origin) is None


def find(db: sqlite3.Connection, site: str, chat_id: str, origin: str) -> sqlite3.Row | None:
    """A self-hosted site's export does not name its server."""
    found: sqlite3.Row | None = db.execute(
        "SELECT * FROM chats WHERE chat_id = ? AND site = ? AND (origin IN (?3, '') OR ?3 = '')"
        " ORDER BY origin = ?3 DESC",
        (chat_id, site, origin),
    ).fetchone()
    return found or _under_another_name(db, site, chat_id)


def _under_another_name(db: sqlite3.Connection, site: str, chat_id: str) -> sqlite3.Row | None:
    """A site may know a chat by a slug, and its export by a UUID. The slug's end stands for the UUID."""
    if not (thread := thread_of(site, chat_id)):
        return None
    alike = "SELECT * FROM chats WHERE site = ? AND (chat_id = ? OR replace(substr(chat_id, -22), '.', '-') = ?)"
    found: sqlite3.Row | None = db.execute(alike, (site, thread, packed(thread))).fetchone()
    return found


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _chat_of(db: sqlite3.Connection, conversation: Conversation) -> int:
    """Its row, made if need be."""
    site, origin = conversation["source"], conversation.get("origin", "")
    chat_id = stored_id(conversation["id"]) or _made_up_id(conversation)
    found = find(db, site, chat_id, origin)
    if found is None:
        row = "INSERT INTO chats (chat_id, site, origin, url, project_id, project) VALUES (?, ?, ?, ?, '', '')"
        return db.execute(row, (chat_id, site, origin, NO_ADDRESS + chat_id)).lastrowid or 0
    if is_live(conversation) and found["chat_id"] != chat_id:  # sync's readings go by the site's name for it
        db.execute("UPDATE chats SET chat_id = ? WHERE id = ?", (chat_id, found["id"]))
    if origin and not found["origin"]:
        db.execute("UPDATE chats SET origin = ? WHERE id = ?", (origin, found["id"]))
    return int(found["id"])


def _made_up_id(conversation: Conversation) -> str:
    """Made of what its exported JSON has too. Without a time of creation, the first message alone is not enough."""
    texts = [text for text in map(text_of, conversation["messages"]) if text]
    told_by = [conversation["source"], conversation["created"], texts[:1] if conversation["created"] else texts]
    return hashlib.sha256(json.dumps(told_by).encode()).hexdigest()[:32]


def _describe(db: sqlite3.Connection, chat: int, best: Version) -> None:
    """Many replies give a project's id without its name, and some files no address."""
    conversation = best.conversation
    project = conversation.get("project", {"id": "", "name": ""})
    url = conversation["url"] if conversation["url"].startswith("http") else ""
    if url and not conversation["id"]:  # every temporary chat of a site has the same
        url += f"#{NO_ADDRESS}{_made_up_id(conversation)}"
    texts = [url, conversation["title"], conversation["created"], last_change(conversation)]
    db.execute(
        "UPDATE chats SET url = iif(?1 = '', url, ?1), title = ?2, created = ?3, updated = ?4, project_id = ?5,"
        " project = iif(?6 = '' AND project_id = ?5, project, ?6), turns = ?7, version = ?8 WHERE id = ?9",
        (
            *map(well_formed, [*texts, project["id"], project["name"]]),
            len(conversation["messages"]),
            best.number,
            chat,
        ),
    )


def _columns(versions: list[Version]) -> list[str]:
    return columns_of(versions[0].conversation, [version.conversation for version in versions[1:]])


def _unindex(db: sqlite3.Connection, chat: int, held: list[Version]) -> None:
    if held:
        db.execute(
            "INSERT INTO words (words, rowid, title, user, assistant, replaced) VALUES ('delete', ?, ?, ?, ?, ?)",
            (chat, *_columns(held)),
        )
