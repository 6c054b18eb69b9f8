"""Read the kept replies again, as the sites' manifests now stand."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import HookContext
from ctxport.core.http.file_texts import put_file_texts
from ctxport.core.http.raw_reply import VERSION, RawReply
from ctxport.core.manifest import ManifestEntry
from ctxport.core.model import Conversation, lacks_title, with_title
from ctxport.core.notices import notice
from ctxport.core.reading.reply import read_reply
from ctxport.core.runtime.boundary import field
from ctxport.desktop.coroutines import result_of
from ctxport.desktop.imports.formats import is_kept
from ctxport.desktop.imports.formats.kept import read_kept
from ctxport.desktop.imports.problems import InputError, Problem
from ctxport.desktop.library import store
from ctxport.desktop.library.database import writing
from ctxport.desktop.library.versions import Version, unpacked

# The reply does not tell these: they come from the request, or from the list.
_KNOWN_BESIDE = ("id", "url", "source_type", "origin", "account", "project")


def reread(db: sqlite3.Connection, site: str | None, sites: dict[str, ManifestEntry]) -> Iterator[bool | Problem]:
    """For each reply, whether it now reads otherwise. One that cannot be read leaves its chat as it is."""
    for (chat,) in db.execute("SELECT id FROM chats WHERE site = coalesce(?, site)", (site,)).fetchall():
        replies = "SELECT * FROM versions WHERE chat = ? AND raw IS NOT NULL ORDER BY number"
        for row in db.execute(replies, (chat,)).fetchall():
            old, raw = Version.stored(row).conversation, unpacked(row["raw"])
            where = f'"{old["title"]}" ({old["url"]})'
            if old["source"] not in sites and not is_kept(raw):
                yield Problem(where, f"is from {old['source']}, a site that is not installed.", False)
                continue
            try:
                new = result_of(read_kept(raw, sites) if is_kept(raw) else read_again(sites[old["source"]], raw, old))
            except InputError as error:
                yield Problem(where, f"is left as it was: it {error}")
                continue
            except CtxPortError as error:
                yield Problem(where, f"is left as it was: {(error.detail or error.message).rstrip('.')}.")
                continue
            yield not reads_alike(new, old) and _replace(db, chat, row, new, raw)


async def read_again(site: ManifestEntry, raw: Any, old: Conversation) -> Conversation:
    adapter = ManifestAdapter(site["manifest"], site.get("hooks"))
    is_from_a_file = field(raw, "raw_reply") is None
    new = await (adapter.read_reply(raw, old["url"]) if is_from_a_file else _as_in_the_tab(adapter, raw, old))
    return _with_what_was_known(new, old)


def reads_alike(new: Conversation, old: Conversation) -> bool:
    return new | {"adapter_version": old["adapter_version"]} == old


async def _as_in_the_tab(adapter: ManifestAdapter, raw: RawReply, old: Conversation) -> Conversation:
    if raw["raw_reply"] != VERSION:
        raise CtxPortError("internal", "", f"its reply is kept in version {raw['raw_reply']}. Update CtxPort")
    ctx = HookContext(None, old["source"], old["url"], raw["id"])
    ctx.drawn_node = raw["drawn_node"]
    for each in raw["notices"]:
        ctx.warn(each)
    conversation = await read_reply(adapter.manifest, adapter.guarded_hooks, raw["reply"], ctx, old["source_type"])
    put_file_texts(adapter.manifest, conversation, raw["texts"], ctx)
    if raw["is_branch_known"]:
        ctx.withdraw(notice("branch_unknown"))
    return conversation


def _with_what_was_known(new: Conversation, old: Any) -> Conversation:
    new = new if lacks_title(old) else with_title(new, old["title"])
    known: Any = {key: old[key] for key in _KNOWN_BESIDE if old.get(key)}
    known |= {key: old[key] for key in ("title", "created", "updated") if not new.get(key)}
    merged: Conversation = new | known
    return merged


def _replace(db: sqlite3.Connection, chat: int, old: sqlite3.Row, conversation: Conversation, raw: Any) -> bool:
    """The old reading stays, as any version does, if it has text that the new one lacks."""
    version = Version.of(conversation, raw)
    with writing(db):
        is_held = db.execute("SELECT 1 FROM versions WHERE chat = ? AND digest = ?", (chat, old["digest"])).fetchone()
        if not is_held or store.keep_in(db, chat, version, wins_ties=True) == "unchanged":
            return False
        db.execute("UPDATE versions SET raw = NULL WHERE chat = ? AND digest = ?", (chat, old["digest"]))
    return True
