"""Storage that only the extension's own origin can reach. Content scripts can write `chrome.storage.local`."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from typing_extensions import TypedDict

from ctxport.browser.api.database import Database, Table
from ctxport.browser.window import new, win
from ctxport.core.runtime.boundary import spawn
from ctxport.protocol.clients import NEWS

Item = TypeVar("Item")

_VERSION = 1


class _Stored(TypedDict, Generic[Item]):
    version: int
    items: list[Item]


class StoredList(Generic[Item]):
    """One of another version reads as empty, which grants nothing."""

    def __init__(self, key: str, *, home: str = NEWS) -> None:
        """`home` names its database, and the channel on which pages hear of a change."""
        self._key = key
        self._table: Table[_Stored[Item]] = Table(Database(home, ["records"]), "records")
        self._news = new(win.BroadcastChannel, home)
        self._items: list[Item] | None = None
        self._last_turn = win.Promise.resolve()

    async def read(self) -> list[Item]:
        return await self.change(lambda items: items)

    async def change(self, edit: Callable[[list[Item]], list[Item]]) -> list[Item]:
        """`edit` returns a new list, or its argument for no change. Edits take turns, and count once stored."""
        turn = spawn(self._apply(edit, self._last_turn))
        self._last_turn = win.Promise.allSettled([turn]).then(lambda: None)
        return await turn

    async def _apply(self, edit: Callable[[list[Item]], list[Item]], ahead: Awaitable[None]) -> list[Item]:
        await ahead
        if self._items is None:
            stored = await self._table.load(self._key)
            self._items = stored["items"] if stored and stored["version"] == _VERSION else []
        edited = edit(self._items)
        if edited is not self._items:
            await self._table.save(self._key, {"version": _VERSION, "items": edited})
            self._items = edited
            self._news.postMessage(self._key)
        return edited
