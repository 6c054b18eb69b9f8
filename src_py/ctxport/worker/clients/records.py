"""Storage that only the extension's own origin can reach. Content scripts can write `chrome.storage.local`."""

from collections.abc import Callable
from typing import Any

from ctxport.browser.window import deferred, new, win
from ctxport.core.runtime.boundary import spawn

_DATABASE = "ai-clients"
_STORE = "records"
_VERSION = 1
_news = new(win.BroadcastChannel, "ai-clients")


async def _transact(mode: str, work: Callable[[Any], Any]) -> Any:
    """Each use has a connection of its own, so that none goes stale when the browser's data is cleared."""
    opened = deferred()
    opening = win.indexedDB.open(_DATABASE, 1)
    opening.onupgradeneeded = lambda: opening.result.createObjectStore(_STORE)
    opening.onsuccess = lambda: opened.resolve(opening.result)
    opening.onerror = lambda: opened.reject(opening.error)
    database = await opened.promise
    done = deferred()
    transaction = database.transaction(_STORE, mode)
    request = work(transaction.objectStore(_STORE))
    transaction.oncomplete = lambda: done.resolve(request.result)
    transaction.onabort = lambda: done.reject(transaction.error)
    database.close()
    return await done.promise


class Record:
    """One stored list. One of another version reads as empty, which grants nothing."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._items: list[Any] | None = None
        self._last_turn: Any = None

    async def read(self) -> list[Any]:
        return await self.change(lambda items: items)

    async def change(self, edit: Callable[[list[Any]], list[Any]]) -> list[Any]:
        """`edit` returns a new list, or its argument for no change. Edits take turns, and count once stored."""
        turn = spawn(self._apply(edit, self._last_turn))
        self._last_turn = win.Promise.allSettled([turn]).then(lambda: None)
        return await turn

    async def _apply(self, edit: Callable[[list[Any]], list[Any]], ahead: Any) -> list[Any]:
        await ahead
        if self._items is None:
            stored = await _transact("readonly", lambda store: store.get(self._key))
            self._items = stored["items"] if stored and stored["version"] == _VERSION else []
        edited = edit(self._items)
        if edited is not self._items:
            await _transact("readwrite", lambda store: store.put({"version": _VERSION, "items": edited}, self._key))
            self._items = edited
            _news.postMessage(self._key)
        return edited
