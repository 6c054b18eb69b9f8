"""The desktop's answers to the library page."""

import base64
import json
import re
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate, pairwise
from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.model import Conversation
from ctxport.core.notices import in_english, notice
from ctxport.desktop.imports.formats import SITE_NAMES
from ctxport.desktop.library.database import TOKENIZER, LibraryError, library_path, opened, reading
from ctxport.desktop.library.query import parse
from ctxport.desktop.library.ranking import last_change
from ctxport.desktop.library.search import Filters, Hit, search
from ctxport.desktop.library.versions import versions_of
from ctxport.desktop.library.words import CLOSES, GAP, OPENS, folded
from ctxport.protocol import library
from ctxport.protocol.library import PAGE, Contents, KeptChat, PictureWanted, Place, Row, Rows, Search

MOST_CHAT_MB = 60  # Chrome's messages hold 64
MOST_PICTURE_MB = 20
_LEAD = 50


def answer(name: str, params: object) -> object:
    try:
        with opened() as db, reading(db):
            return _ANSWERS[name](db, params)
    except (LibraryError, OSError, zlib.error) as error:
        raise _worded(error) from error


def _worded(error: Exception) -> CtxPortError:
    """The page has the usual causes in the user's language."""
    cause = error.__cause__ or error
    code = getattr(cause, "sqlite_errorname", "")
    if isinstance(cause, zlib.error) or code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return library.LIBRARY_DAMAGED.error(library_path(), cause)
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return library.LIBRARY_DISK.error(library_path(), cause)
    return library.LIBRARY_UNUSABLE.error(error)


def _contents(db: sqlite3.Connection, _: None) -> Contents:
    projects = db.execute(
        "SELECT iif(project_id = '', project, project_id) AS known_as, max(project) AS name FROM chats"
        " WHERE known_as != '' GROUP BY known_as ORDER BY name = '', name COLLATE NOCASE"
    )
    return {
        "sites": [site for (site,) in db.execute("SELECT DISTINCT site FROM chats ORDER BY site")],
        "projects": [{"id": known_as, "name": name} for known_as, name in projects],
        "names": SITE_NAMES,
    }


def _search(db: sqlite3.Connection, wanted: Search) -> Rows:
    filters = Filters(wanted["site"], wanted["project"], wanted["after"], wanted["before"], wanted["speaker"])
    typed = wanted["typed"] + "*" * wanted["typed"][-1:].isalnum()  # the last word may be unfinished
    hits = list(search(db, typed, filters, PAGE + 1, wanted["offset"]).items())
    snippets = _at_matches([hit["snippet"] for _, hit in hits], parse(typed).of_turns())
    rows = [_row(db, chat, hit, snippet) for (chat, hit), snippet in zip(hits, snippets, strict=True)]
    return {"rows": rows[:PAGE], "more": len(rows) > PAGE, "names": SITE_NAMES}


def _at_matches(snippets: list[str], expression: str) -> list[list[str]]:
    """Each cut where a match starts or ends. The index's tokenizer finds them, so endings and accents may differ."""
    pieces = [[snippet] for snippet in snippets]
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f'CREATE VIRTUAL TABLE snippets USING fts5(text, tokenize="{TOKENIZER}")')
        db.executemany("INSERT INTO snippets (rowid, text) VALUES (?, ?)", enumerate(map(folded, snippets)))
        marking = "SELECT rowid, highlight(snippets, 0, ?, ?) FROM snippets(?)"
        for row, marked in db.execute(marking, (OPENS, CLOSES, expression or '""')):
            lengths = map(len, re.split(f"[{OPENS}{CLOSES}]", marked.replace(GAP, "")))
            pieces[row] = [snippets[row][start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
    return pieces


def _near_its_match(pieces: list[str]) -> list[str]:
    """A side panel shows only a snippet's first lines."""
    lead, *rest = pieces
    return ["…" + lead[-_LEAD:], *rest] if rest and len(lead) > _LEAD + 1 else pieces


def _row(db: sqlite3.Connection, chat: int, hit: Hit, snippet: list[str]) -> Row:
    [chat_id] = db.execute("SELECT chat_id FROM chats WHERE id = ?", (chat,)).fetchone()
    return {
        "chat": f"{chat}:{chat_id}",
        "version": hit.get("version"),
        "url": hit["url"],
        "title": hit["title"],
        "site": hit["site"],
        "updated": hit["updated"],
        "turn": hit["turn"],
        "snippet": _near_its_match(snippet),
        "gone": "deleted" in hit,
    }


def _chat(db: sqlite3.Connection, key: str) -> int:
    """The row of a forgotten chat is given to the next, so a key also has the site's id."""
    row, _, chat_id = key.partition(":")
    if not db.execute("SELECT 1 FROM chats WHERE id = ? AND chat_id = ?", (row, chat_id)).fetchone():
        raise library.NOT_KEPT.error()
    return int(row)


def _read(db: sqlite3.Connection, place: Place) -> KeptChat:
    chat = _chat(db, place["chat"])
    best, *others = versions_of(db, chat)
    held = {None: best.conversation} | {other.number: _as_replaced(other.conversation) for other in others}
    conversation = held.get(None if place["version"] == best.number else place["version"])
    if conversation is None:
        raise library.NOT_KEPT.error()
    if len(json.dumps(conversation, ensure_ascii=False).encode(errors="replace")) > MOST_CHAT_MB << 20:
        raise library.TOO_LARGE_TO_SHOW.error(MOST_CHAT_MB)
    files = db.execute("SELECT key FROM files WHERE chat = ? AND length(content) <= ?", (chat, MOST_PICTURE_MB << 20))
    return {
        "conversation": conversation,
        "editions": [
            {"version": version, "changed": last_change(each), "messages": len(each["messages"])}
            for version, each in held.items()
        ],
        "pictures": [key for (key,) in files],
    }


def _as_replaced(conversation: Conversation) -> Conversation:
    """As a warning, so that a copy of it says so too."""
    replaced = notice("replaced_version")
    text = in_english(replaced)
    notices = conversation.get("notices", {}) | {text: replaced}
    return conversation | {"warnings": [text, *conversation["warnings"]], "notices": notices}


def _picture(db: sqlite3.Connection, wanted: PictureWanted) -> str:
    chat = _chat(db, wanted["chat"])
    file = db.execute("SELECT content FROM files WHERE chat = ? AND key = ?", (chat, wanted["key"])).fetchone()
    if file is None:
        raise library.NOT_KEPT.error()
    return base64.b64encode(file["content"]).decode()


_ANSWERS: dict[str, Callable[[sqlite3.Connection, Any], object]] = {
    library.LIBRARY_CONTENTS.name: _contents,
    library.SEARCH_LIBRARY.name: _search,
    library.READ_KEPT.name: _read,
    library.READ_PICTURE.name: _picture,
}
