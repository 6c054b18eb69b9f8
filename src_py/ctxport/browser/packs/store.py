"""The changes to packs: the desktop's are in `packs.json`, and this browser's in IndexedDB, out of a page's reach."""

from collections.abc import Callable

from ctxport.browser.api.database import Database, Table
from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.storage import Stored
from ctxport.browser.window import now, win
from ctxport.core.packs import Change, is_change

_database = Database("packs", ["changes"])
_changes: Table[Change] = Table(_database, "changes")
_announced: Stored[float] = Stored("session", "packs_changed")


async def own_changes() -> list[Change]:
    stored = await _changes.load_all() if await _database.exists() else []
    return [change for change in stored if is_change(change)]


async def _desktop_changes() -> list[Change]:
    reply = await win.fetch(runtime.getURL("packs.json"), {"cache": "no-store"})
    stored = await reply.json()
    return [change for change in stored if is_change(change)]


async def all_changes() -> list[Change]:
    """A store that cannot be read counts as empty, so that the built-in sites go on working."""
    outcomes = await win.Promise.allSettled([_desktop_changes(), own_changes()])
    return [change for outcome in outcomes for change in outcome.get("value", [])]


async def save_change(change: Change) -> None:
    await _changes.save(change["id"], change)


async def announce_packs() -> None:
    await _announced.save(now())


def on_packs(handler: Callable[[], object]) -> None:
    _announced.watch(lambda _: handler())
