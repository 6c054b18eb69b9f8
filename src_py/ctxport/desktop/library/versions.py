"""The copies that the library has of one chat."""

import hashlib
import json
import sqlite3
import zlib
from dataclasses import dataclass
from typing import Any, Self

from ctxport.core.model import Conversation
from ctxport.core.record import to_record

_JSON = json.JSONEncoder(check_circular=False, separators=(",", ":"))


@dataclass
class Version:
    conversation: Conversation
    digest: str
    record: bytes
    raw: bytes | None
    number: int = 0
    kept: str = ""

    @classmethod
    def of(cls, conversation: Conversation, raw: Any = None) -> Self:
        """`raw` is the site's reply. This is the slow part of keeping a chat, and needs no database."""
        record = _JSON.encode(to_record(conversation)).encode()
        reply = None if raw is None else zlib.compress(_JSON.encode(raw).encode(), 1)
        return cls(conversation, hashlib.sha256(record).hexdigest()[:32], zlib.compress(record, 1), reply)

    @classmethod
    def stored(cls, row: sqlite3.Row) -> Self:
        conversation = unpacked(row["record"])["conversation"]
        return cls(conversation, row["digest"], row["record"], None, row["number"], row["kept"])


def unpacked(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


def versions_of(db: sqlite3.Connection, chat: int) -> list[Version]:
    """The current one, and then the others from the last kept."""
    rows = db.execute(
        "SELECT number, kept, digest, record FROM versions JOIN chats ON id = chat WHERE chat = ?"
        " ORDER BY number = version DESC, number DESC",
        (chat,),
    )
    return [Version.stored(row) for row in rows]
