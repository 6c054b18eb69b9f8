"""Small chats, and the commands that keep them."""

import json

from typer.testing import CliRunner

from ctxport import Library
from ctxport.core.model import text_part
from ctxport.desktop.cli import make_app
from ctxport.desktop.library import store
from ctxport.desktop.library.database import opened, writing
from ctxport.desktop.library.versions import Version

SITE = "https://chatgpt.com/c/"


def ctxport(*arguments, code=0, **options):
    result = CliRunner().invoke(make_app(arguments[0]), list(arguments), catch_exceptions=False, **options)
    assert result.exit_code == code, result.output
    return result


def chat(chat_id, *texts, day="2026-03-09", **fields):
    messages = [
        {"role": "assistant" if index % 2 else "user", "parts": [text_part(text)], "sources": []}
        for index, text in enumerate(texts)
    ]
    blank = dict.fromkeys(["title", "model", "adapter_id", "adapter_version"], "")
    times = dict.fromkeys(["created", "updated"], f"{day}T12:00:00.000Z")
    place = {"id": chat_id, "source": "chatgpt", "url": SITE + chat_id, "source_type": "extension-list"}
    return blank | times | place | {"messages": messages, "warnings": []} | fields


def keep(*conversations, source="chatgpt/me"):
    with opened() as db, writing(db):
        return [store.keep(db, Version.of(each), source).outcome for each in conversations]


def found(query, **filters):
    """The ids of the chats, the best first."""
    return [hit["url"].removeprefix(SITE) for hit in Library().search(query, **filters)]


def texts(chat_id, version=None):
    return [message["parts"][0]["text"] for message in Library().read(SITE + chat_id, version)["messages"]]


def check_soundness():
    """SQLite's own checks, and that the index has the words of the present chats and no others."""
    with opened() as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        assert db.execute("SELECT id FROM chats EXCEPT SELECT chat FROM versions").fetchall() == []
        db.execute("BEGIN")
        for (chat_id,) in db.execute("SELECT id FROM chats").fetchall():
            store.remove(db, chat_id)
        db.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, words, instance)")
        assert json.dumps([row["term"] for row in db.execute("SELECT term FROM terms")]) == "[]"
        db.execute("ROLLBACK")
