"""The library's chats, as far as the open sources show them. These functions block."""

import itertools
import json
import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from ctxport.core.model import Conversation, Message, Summary
from ctxport.desktop.library.api import MOST_HITS
from ctxport.desktop.library.database import LibraryError
from ctxport.desktop.library.finding import chat_at, server_at
from ctxport.desktop.library.passages import Passage, passages
from ctxport.desktop.library.query import parse
from ctxport.desktop.library.ranking import is_live, last_change
from ctxport.desktop.library.search import Filters, search
from ctxport.desktop.library.store import find, stored_id
from ctxport.desktop.library.versions import Version, versions_of
from ctxport.desktop.mcp.history.rows import Row, row_of
from ctxport.desktop.mcp.history.sources import IN_DOUBT, Source

_HOLDINGS = f"""
    SELECT holdings.source, gone, listed NOTNULL AS is_checked, {IN_DOUBT} AS is_in_doubt
    FROM holdings LEFT JOIN readings ON readings.source = holdings.source AND chat_id = ?2 WHERE chat = ?1"""


@dataclass(frozen=True)
class Held:
    url: str
    versions: list[Version]
    """Those that may be seen, the best first."""
    sources: list[Source]
    """The open ones that hold it."""
    accounts: list[Source]
    """Those of them whose last sync found `versions[0]` current."""
    is_deleted: bool

    @property
    def site(self) -> str:
        return self.sources[0].site

    @property
    def conversation(self) -> Conversation:
        return self.versions[0].conversation

    def row(self, snippet: str = "") -> Row:
        title, updated = self.conversation["title"], last_change(self.conversation)
        row = row_of({"id": "", "title": title, "url": self.url, "updated": updated, "snippet": snippet})
        return row | ({"deleted": True} if self.is_deleted else {})


@dataclass(frozen=True)
class Match:
    row: Row
    sources: list[Source]


def held_at(db: sqlite3.Connection, sources: list[Source], url: str) -> Held | None:
    """A chat that is closed cannot be told from one that is absent."""
    try:
        return _held(db, sources, chat_at(db, url))
    except LibraryError:
        return None


def newest(db: sqlite3.Connection, sources: list[Source], seen: Collection[str], count: int) -> list[Row]:
    chats = db.execute(
        "SELECT * FROM chats WHERE id IN (SELECT chat FROM holdings WHERE source IN (SELECT value FROM json_each(?)))"
        " ORDER BY updated DESC, id",
        (json.dumps([source.key for source in sources]),),
    )
    unseen = (held.row() for chat in chats if chat["url"] not in seen and (held := _held(db, sources, chat)))
    return list(itertools.islice(unseen, count))


def matches(
    db: sqlite3.Connection, sources: list[Source], query: str, span: Filters, seen: Collection[str], count: int
) -> list[Match]:
    """Each page searches from the top, since a sync may change the ranking under it."""
    hits = itertools.islice(_hits(db, sources, query, span, seen, len(seen) + count), count)
    return [Match(_row_at(held, passage), held.sources) for held, passage in hits]


def library_urls(db: sqlite3.Connection, provider: str, rows: list[Summary]) -> dict[str, str]:
    """From a row's address to the library's, for each row that it has. They differ for a chat in a project."""
    servers = [origin for (origin,) in db.execute("SELECT DISTINCT origin FROM chats WHERE site = ?", (provider,))]
    urls = {}
    for row in rows:
        server = server_at(row["url"], servers)
        chat = find(db, provider, stored_id(row["id"]), server)
        if chat and chat["origin"] in (server, ""):  # not another server's chat with that id
            urls[row["url"]] = chat["url"]
    return urls


def _held(db: sqlite3.Connection, sources: list[Source], chat: sqlite3.Row) -> Held | None:
    holdings = {row["source"]: row for row in db.execute(_HOLDINGS, (chat["id"], chat["chat_id"]))}
    holders = [source for source in sources if source.key in holdings]
    accounts = [source for source in holders if not source.is_imported]
    having = [account for account in accounts if not holdings[account.key]["gone"]]
    vouching = [account for account in having if not holdings[account.key]["is_in_doubt"]]
    versions = versions_of(db, chat["id"]) if holders else []

    def is_shown(version: Version) -> bool:
        """An import and an account may hold one chat, and opening one must not show what only the other brought."""
        if is_live(version.conversation):
            return bool(accounts)
        is_as_on_the_site = version is versions[0] and any(holdings[each.key]["is_checked"] for each in vouching)
        return is_as_on_the_site or any(source.is_imported for source in holders)

    shown = list(filter(is_shown, versions))
    if not shown:
        return None
    return Held(chat["url"], shown, holders, vouching if shown[0] is versions[0] else [], bool(accounts) and not having)


def _hits(
    db: sqlite3.Connection, sources: list[Source], query: str, span: Filters, seen: Collection[str], batch: int
) -> Iterator[tuple[Held, Passage]]:
    filters = replace(span, sources=[source.key for source in sources])
    offset = 0
    while hits := search(db, query, filters, batch, offset):
        for row, hit in hits.items():
            chat = db.execute("SELECT * FROM chats WHERE id = ?", (row,)).fetchone()
            if hit["url"] in seen or not (held := _held(db, sources, chat)):
                continue
            passage = Passage(hit.get("version", chat["version"]), hit["turn"], hit["snippet"], is_match=True)
            if all(version.number != passage.version for version in held.versions):  # it is in a closed version
                [passage] = passages([held.versions], parse(query).of_turns(), None)
            if passage.is_match:
                yield held, passage
        if len(hits) < batch:
            return
        offset, batch = offset + batch, min(2 * batch, MOST_HITS)


def _row_at(held: Held, passage: Passage) -> Row:
    [version] = [version for version in held.versions if version.number == passage.version]
    turns = _exchange(version.conversation["messages"], passage.turn)
    row = {"site": held.site} | held.row(passage.text) | {"turn": passage.turn, "turns": turns}
    return row if version is held.versions[0] else row | {"version": version.number}


def _exchange(messages: list[Message], turn: int) -> str:
    """A prompt with its answer, or an answer with its prompt."""
    roles = [message["role"] for message in messages]
    for first in (turn, turn - 1):
        if roles[max(first - 1, 0) : first + 1] == ["user", "assistant"]:
            return f"{first}-{first + 1}"
    return str(turn)
