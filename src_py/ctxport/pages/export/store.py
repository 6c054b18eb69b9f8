"""An unfinished export, kept so that it can be resumed: one IndexedDB database per site, deleted when it ends."""

from typing import Any, NotRequired

from typing_extensions import TypedDict

from ctxport.browser.window import deferred, win
from ctxport.bundle.options import Options
from ctxport.core.errors import Failure
from ctxport.core.model import Conversation, Summary
from ctxport.pages.export.zip_file import Packed

_PREFIX = "export:"
_VERSION = 1


class Plan(TypedDict):
    account: str
    chats: list[Summary]
    options: Options
    pattern: str
    with_files: bool
    list_failure: Failure | None
    """Why the site's list was not read to its end."""


class Progress(TypedDict):
    """One chat's."""

    id: str
    state: str
    """`fetched` while its files are being saved, then `saved`, `empty` or `failed`."""
    name: str
    updated: str
    packed: list[Packed]
    links: dict[str, str]
    """By `file_key`: where the file is, or `""` if it could not be saved."""
    lost_files: list[tuple[str, Failure]]
    conversation: NotRequired[Conversation]
    failure: NotRequired[Failure]


def _done(request: Any) -> Any:
    """The result of a request, or the end of a transaction."""
    outcome = deferred()
    for kind in ("success", "complete"):
        request.addEventListener(kind, lambda: outcome.resolve(request.result))
    for kind in ("error", "abort"):
        request.addEventListener(kind, lambda: outcome.reject(request.error))
    return outcome.promise


async def unfinished_exports() -> list[str]:
    """The sites that have one."""
    databases = await win.indexedDB.databases()
    return [database.name.removeprefix(_PREFIX) for database in databases if database.name.startswith(_PREFIX)]


class Store:
    def __init__(self, site_id: str) -> None:
        self._site_id = site_id
        self._database: Any = None

    async def plan(self) -> Plan | None:
        if self._site_id not in await unfinished_exports():
            return None
        plan: Plan | None = await _done((await self._table("plan", "readonly")).get(0))
        return plan

    async def progress(self) -> list[Progress]:
        everything: list[Progress] = await _done((await self._table("chats", "readonly")).getAll())
        return everything

    async def begin(self, plan: Plan) -> None:
        await self._put("plan", 0, plan)

    async def keep(self, progress: Progress) -> None:
        await self._put("chats", progress["id"], progress)

    async def discard(self) -> None:
        if self._database:
            self._database.close()
            self._database = None
        await _done(win.indexedDB.deleteDatabase(_PREFIX + self._site_id))

    async def _put(self, name: str, key: Any, value: Any) -> None:
        table = await self._table(name, "readwrite")
        table.put(value, key)
        await _done(table.transaction)

    async def _table(self, name: str, mode: str) -> Any:
        if self._database is None:
            opening = win.indexedDB.open(_PREFIX + self._site_id, _VERSION)
            opening.onupgradeneeded = lambda: [opening.result.createObjectStore(table) for table in ("plan", "chats")]
            self._database = await _done(opening)
        return self._database.transaction(name, mode).objectStore(name)
