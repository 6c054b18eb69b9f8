"""IndexedDB: storage of any size that only the extension's own origin can reach."""

from collections.abc import Callable
from typing import Any, Generic, Literal, Protocol, TypeVar

from ctxport.browser.window import deferred, win

Value = TypeVar("Value")
Key = str | int


class _ObjectStore(Protocol):
    def get(self, key: Key, /) -> object: ...
    def getAll(self) -> object: ...
    def put(self, value: object, key: Key, /) -> object: ...
    def delete(self, key: Key, /) -> object: ...


async def _answer(request: Any) -> Any:
    answered = deferred()
    request.onsuccess = lambda: answered.resolve(request.result)
    request.onerror = lambda: answered.reject(request.error)
    return await answered.promise


async def database_names() -> list[str]:
    databases = await win.indexedDB.databases()
    return [database.name for database in databases]


def is_disk_full(error: Exception) -> bool:
    """Whether that is why a write failed. Of a Blob that did not fit, Chrome says only that it was an IOError."""
    return any(sign in str(error) for sign in ("QuotaExceededError", "FILE_ERROR_NO_SPACE", "write blobs (IOError)"))


class Database:
    """Any use makes it, a read too. A new table needs a higher `version`."""

    def __init__(self, name: str, tables: list[str], *, version: int = 1) -> None:
        self._name = name
        self._tables = tables
        self._version = version

    async def exists(self) -> bool:
        return self._name in await database_names()

    async def drop(self) -> None:
        await _answer(win.indexedDB.deleteDatabase(self._name))

    async def transact(
        self, table: str, mode: Literal["readonly", "readwrite"], work: Callable[[_ObjectStore], object]
    ) -> Any:
        """Each use has a connection of its own, so that none goes stale when the browser's data is cleared."""
        opening = win.indexedDB.open(self._name, self._version)

        def add_tables() -> None:
            for name in self._tables:
                if not opening.result.objectStoreNames.contains(name):
                    opening.result.createObjectStore(name)

        opening.onupgradeneeded = add_tables
        connection = await _answer(opening)
        done = deferred()
        try:
            transaction = connection.transaction(table, mode)
            request: Any = work(transaction.objectStore(table))
        finally:
            connection.close()  # once its transaction has ended
        transaction.oncomplete = lambda: done.resolve(request.result)
        transaction.onabort = lambda: done.reject(transaction.error)
        return await done.promise


class Table(Generic[Value]):
    """A write is awaited until it is committed."""

    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._name = name

    async def load(self, key: Key) -> Value | None:
        value: Value | None = await self._database.transact(self._name, "readonly", lambda store: store.get(key))
        return value

    async def load_all(self) -> list[Value]:
        """In the order of their keys."""
        values: list[Value] = await self._database.transact(self._name, "readonly", lambda store: store.getAll())
        return values

    async def save(self, key: Key, value: Value) -> None:
        await self._database.transact(self._name, "readwrite", lambda store: store.put(value, key))

    async def forget(self, key: Key) -> None:
        await self._database.transact(self._name, "readwrite", lambda store: store.delete(key))
