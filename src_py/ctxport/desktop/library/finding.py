"""The chat that an address means, and whether its site still has it."""

import re
import sqlite3
from urllib.parse import unquote

from ctxport.core.text.links import host_of, well_formed
from ctxport.desktop.library.database import IMPORTED, LibraryError

NO_ADDRESS = "ctxport:"
"""With its id, the `url` of a chat that has none on a site."""
_SHORTEST_UNIQUE_ID = 16


def chat_at(db: sqlite3.Connection, url: str) -> sqlite3.Row:
    """One chat has many addresses: in a project, on an older host, with a query. All end with its id."""
    url = well_formed(url.strip())
    rows = db.execute("SELECT * FROM chats WHERE url = ?", (url,)).fetchall() or _by_id(db, url)
    if not rows:
        raise LibraryError(f"The library has no chat at {url}.")
    if len(rows) > 1:
        raise LibraryError(f"{url} could be {' or '.join(row['url'] for row in rows)}. Give the whole address.")
    found: sqlite3.Row = rows[0]
    return found


def server_at(url: str, servers: list[str]) -> str:
    """The self-hosted server that a page is on, or `""`. Several may share a host, each under a path of its own."""
    around = [
        server for server in servers if server and _from_the_host_on(url).startswith(_from_the_host_on(server) + "/")
    ]
    return max(around, key=len, default="")


def is_deleted(db: sqlite3.Connection, chat: int) -> bool:
    """An export says nothing of what its site has now, so only accounts tell."""
    gone = "SELECT min(gone != '') FROM holdings WHERE chat = ? AND instr(source, ?) != 1"
    return bool(db.execute(gone, (chat, IMPORTED)).fetchone()[0])


def _by_id(db: sqlite3.Connection, url: str) -> list[sqlite3.Row]:
    last = unquote(re.split("[?#]", url)[0].rstrip("/").rpartition("/")[2]).removeprefix(NO_ADDRESS)
    rows = db.execute("SELECT * FROM chats WHERE chat_id IN (?, ?)", (last, last.lower())).fetchall()
    host, server = host_of(url), server_at(url, [row["origin"] for row in rows])
    on_host = [row for row in rows if not host or (row["origin"] == server and host_of(row["url"]) == host)]
    return on_host or [row for row in rows if not row["origin"] and len(last) >= _SHORTEST_UNIQUE_ID]


def _from_the_host_on(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")
