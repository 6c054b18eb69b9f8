"""What came of sync's last reading of each chat, and when to read it again though it has not changed."""

import json
import sqlite3
import time
from typing import NamedTuple

from ctxport.core.errors import Failure, as_failure
from ctxport.core.model import Summary
from ctxport.core.text.links import well_formed
from ctxport.desktop.library.database import reading as one_state
from ctxport.desktop.library.store import is_forgotten, now, stored_id
from ctxport.desktop.library.versions import versions_of
from ctxport.desktop.sync.switches import chat_of, source_of, writing_for
from ctxport.protocol.sync import TEXT_MISSING, ForSwitch, Reading, Tally

_HOUR = 3600
_PAUSES = [hours * _HOUR for hours in (1, 6, 24, 7 * 24, 30 * 24)]
_UNDATED_PAUSE = 7 * 24 * _HOUR
_PASSING = ("offline", "timeout", "tab_gone", "server_error", "rate_limited", "signed_out")
_NO_LONGER_ITS = ("not_found", "forbidden")
_MOST_GAPS = 10


class Row(NamedTuple):
    listed: str | None
    updated: str = ""
    failure: str | None = None
    expired: int = 0
    tries: int = 0
    again: float | None = None


def last_reading(db: sqlite3.Connection, source: str, chat_id: str) -> Row | None:
    columns = ", ".join(Row._fields)
    row = db.execute(f"SELECT {columns} FROM readings WHERE source = ? AND chat_id = ?", (source, stored_id(chat_id)))
    return next((Row(*each) for each in row), None)


def write(db: sqlite3.Connection, source: str, chat: Summary, row: Row) -> None:
    place = (source, stored_id(chat["id"]), well_formed(chat["url"]))
    db.execute("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*place, *row))


def note(db: sqlite3.Connection, reading: Reading) -> None:
    switch, chat = reading["switch"], reading["chat"]
    with writing_for(db, switch) as source:
        if is_forgotten(db, switch["account"]["site"], chat["id"], switch["server"]):
            return
        last = last_reading(db, source, chat["id"]) or Row(None)
        if reading["has_vanished"]:
            write(db, source, chat, _of_vanished(db, source, reading, last))
        else:
            write(db, source, chat, _of_listed(reading, last, _what_is_missing(db, reading)))


def _of_listed(reading: Reading, last: Row, failure: Failure | None) -> Row:
    outcome, listed = reading["outcome"], reading["chat"]["updated"]
    tries = last.tries + 1 if last.listed == listed else 1
    updated = outcome["held"]["updated"] if "held" in outcome else last.updated
    # The list's time need not move again when a reply ends, or when the site's copy catches up with its list.
    is_unsettled = reading["is_unfinished"] or last.listed == last.updated == updated < listed
    again: float | None
    if failure:
        again = _next_try(failure, tries)
    elif is_unsettled and tries == 1:
        again = time.time()
    else:
        again = None if listed else time.time() + _UNDATED_PAUSE
    expired = sum(file["failure"]["kind"] == "not_found" for file in outcome["lost_files"])
    return Row(listed, updated, failure and json.dumps(failure), expired, tries, again)


def _of_vanished(db: sqlite3.Connection, source: str, reading: Reading, last: Row) -> Row:
    """Some lists leave out old, pinned or archived chats, so only a refusal of the chat itself shows it gone."""
    outcome = reading["outcome"]
    failure = outcome.get("failure") if outcome["state"] == "failed" else None
    if failure and failure["kind"] not in _NO_LONGER_ITS:
        tries = last.tries + 1 if last.listed is None else 1
        return Row(None, tries=tries, again=_next_try(failure, tries))
    if failure and (chat := chat_of(db, reading["switch"], outcome["id"])):
        db.execute("UPDATE holdings SET gone = ? WHERE chat = ? AND source = ?", (now(), chat["id"], source))
    return Row(None)


def _what_is_missing(db: sqlite3.Connection, reading: Reading) -> Failure | None:
    """A file that the site itself has lost is not."""
    outcome = reading["outcome"]
    if outcome["state"] == "saved" and "failure" not in outcome and _may_lack_text(db, reading):
        return as_failure(TEXT_MISSING.error())
    lacking = [file["failure"] for file in outcome["lost_files"] if file["failure"]["kind"] != "not_found"]
    return outcome.get("failure") or next(iter(lacking), None)


def _may_lack_text(db: sqlite3.Connection, reading: Reading) -> bool:
    """The current version has words that were not read, or is older, because the one just read seemed worse."""
    chat = chat_of(db, reading["switch"], reading["chat"]["id"])
    if chat is None:
        return False
    notices = versions_of(db, chat["id"])[0].conversation.get("notices", {}).values()
    is_behind = chat["updated"] < reading["outcome"]["held"]["updated"]
    return is_behind or any(notice["code"] == "text_unread" for notice in notices)


def _next_try(failure: Failure, tries: int) -> float:
    pauses = [0, *_PAUSES] if failure["kind"] in _PASSING else _PAUSES
    return time.time() + pauses[min(tries, len(pauses)) - 1]


def tally(db: sqlite3.Connection, asked: ForSwitch) -> Tally:
    with one_state(db):
        row = db.execute(
            """SELECT (SELECT count(*) FROM holdings WHERE source = ?1) AS chats,
                (SELECT max(synced) FROM accounts WHERE source = ?1) AS synced, count(failure) AS incomplete,
                count(*) FILTER (WHERE listed = '') AS undated, coalesce(sum(expired), 0) AS expired
            FROM readings WHERE source = ?1""",
            (source := source_of(db, asked["switch"]),),
        ).fetchone()
        gaps = db.execute("SELECT * FROM readings WHERE source = ? AND failure NOTNULL LIMIT ?", (source, _MOST_GAPS))
        return {
            "chats": row["chats"],
            "synced": row["synced"],
            "incomplete": row["incomplete"],
            "gaps": [{"url": gap["url"], "failure": json.loads(gap["failure"])} for gap in gaps],
            "undated": row["undated"],
            "expired": row["expired"],
        }
