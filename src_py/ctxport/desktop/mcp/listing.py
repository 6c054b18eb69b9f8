"""`list_conversations`: a site's history, profile after profile, in pages that fit."""

import secrets
from dataclasses import dataclass, replace

from mcp import types

from ctxport.core.errors import CtxPortError
from ctxport.desktop.mcp.browsers import Browsers, may_work_elsewhere, most_telling, worth_a_note
from ctxport.desktop.mcp.fixed_tools import ListArguments
from ctxport.desktop.mcp.results import data_result
from ctxport.desktop.mcp.rows import row_of
from ctxport.desktop.mcp.sizes import fitting
from ctxport.protocol.client_problems import STALE_CURSOR
from ctxport.protocol.clients import LIST_HISTORY, MAY_LIST_ON, HistoryPlace, ListWanted
from ctxport.protocol.method import Call, Result

_SECONDS = 55
_MOST_CURSORS = 200
_MOST_REQUESTS = 10
_FEW_ROWS = 20


@dataclass(frozen=True)
class _Position:
    """It stays on this side: a site's own cursor is long, and a client must not get to edit it."""

    site: str
    profiles: tuple[str, ...]
    """The one being listed, then those still to come."""
    place: HistoryPlace | None = None
    started: bool = False
    held: tuple[dict[str, str], ...] = ()
    """Fetched, but over the last page's size."""
    seen: frozenset[str] = frozenset()

    def is_ready(self) -> bool:
        return not self.profiles or len(self.held) >= _FEW_ROWS or (bool(self.held) and self.place is None)

    def settled(self) -> "_Position":
        finished = self.started and self.place is None and not self.held
        return replace(self, profiles=self.profiles[1:], started=False) if finished else self


class Lister:
    def __init__(self, browsers: Browsers) -> None:
        self._browsers = browsers
        self._positions: dict[str, _Position] = {}

    async def list_page(self, client: str, arguments: ListArguments) -> types.CallToolResult:
        site = arguments["site"].strip().lower()
        if cursor := arguments.get("cursor"):
            position = self._positions.get(cursor)
            if position is None or position.site != site:
                raise STALE_CURSOR.error()
        else:
            position = _Position(site, tuple(browser.profile for browser in await self._browsers.awaited()))
        if position.held:
            await self._ask(position, MAY_LIST_ON.of({"client": client, "site": site}))
        position, errors = await self._filled(position, client)
        count = fitting(list(position.held))
        rest = replace(position, held=position.held[count:]).settled()
        notes = [f"A browser profile was not listed. {error.message}" for error in worth_a_note(errors)]
        rows = list(position.held[:count])
        return data_result({"conversations": rows, "next_cursor": self._cursor(rest), "notes": notes})

    async def _ask(self, position: _Position, call: Call[Result]) -> Result:
        browsers = await self._browsers.awaited(position.profiles[0])
        return await self._browsers.ask(browsers[0], call, _SECONDS)

    async def _filled(self, position: _Position, client: str) -> tuple[_Position, list[CtxPortError]]:
        """Goes past short and empty pages, and past profiles in which the site is closed."""
        errors = []
        answered = bool(position.seen)
        for _ in range(_MOST_REQUESTS):
            if position.is_ready():
                break
            wanted: ListWanted = {"client": client, "site": position.site, "place": position.place}
            try:
                page = await self._ask(position, LIST_HISTORY.of(wanted))
            except CtxPortError as error:
                if position.held and error.kind != "closed":
                    break  # these rows are good, and the next call meets the error
                if position.started or not may_work_elsewhere(error):
                    raise
                errors.append(error)
                position = replace(position, profiles=position.profiles[1:])
                continue
            answered = True
            fresh = {row["url"]: row_of(row) for row in page["rows"] if row["url"] not in position.seen}
            held, seen = (*position.held, *fresh.values()), position.seen.union(fresh)
            position = replace(position, place=page["place"], started=True, held=held, seen=seen).settled()
        if errors and not answered:
            raise most_telling(errors)
        return position, errors

    def _cursor(self, position: _Position) -> str | None:
        if not position.profiles:
            return None
        cursor = secrets.token_hex(6)
        self._positions[cursor] = position
        if len(self._positions) > _MOST_CURSORS:
            del self._positions[next(iter(self._positions))]
        return cursor
