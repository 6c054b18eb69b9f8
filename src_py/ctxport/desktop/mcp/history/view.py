"""What one call may see of the library, and what it must ask the sites for."""

import asyncio
import contextlib
import logging
import sqlite3
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from ctxport.core.errors import CtxPortError
from ctxport.core.model import Summary
from ctxport.desktop.imports.formats import SITE_NAMES
from ctxport.desktop.library.database import LibraryError, library_path, opened, reading
from ctxport.desktop.library.store import now
from ctxport.desktop.link.client import Browser
from ctxport.desktop.mcp.browsers import Browsers
from ctxport.desktop.mcp.history.held import library_urls
from ctxport.desktop.mcp.history.sources import Source, sources_in
from ctxport.desktop.mcp.profiles import keep_call, kept_ticks
from ctxport.protocol.client_problems import WHERE_TO_ALLOW
from ctxport.protocol.clients import CURRENT_TICKS, LOG_CALL, CallMade, TickedSite, Ticks

Found = TypeVar("Found")

_BUSY_SECONDS = 2
_WORKER_SECONDS = 5
_SOME_CLOSED = (
    f"Part of the user's library is closed to AI clients. They can open a site {WHERE_TO_ALLOW}, "
    "and imported chats with `ctxport library allow`."
)

_log = logging.getLogger(__name__)


class View:
    def __init__(self, browsers: Browsers, client: str, tool: str, seen_live: dict[str, str]) -> None:
        self.client = client
        self.seen_live = seen_live
        """When a site last showed this client a chat, by the library's address. It must not get an older copy."""
        self.sources: list[Source] = []
        """The open ones."""
        self.running: list[Browser] = []
        self.ticks: dict[str, Ticks] = {}
        """By profile, the running ones first."""
        self._browsers = browsers
        self._tool = tool
        self._known: list[Source] = []
        self._failure = ""
        self._silent: list[str] = []

    @property
    def notes(self) -> list[str]:
        """They are the same whatever is asked, so they tell nothing of what a closed source holds."""
        if self._failure:
            return [f"The user's library was left out. {self._failure}"]
        return self._silent + [_SOME_CLOSED] * (len(self.sources) < len(self._known))

    @property
    def has_failed(self) -> bool:
        return bool(self._failure)

    def age_note(self, sources: Iterable[Source]) -> str:
        note = "The library may lack what has changed since `as_of`."
        if all(source.provider in SITE_NAMES for source in sources):  # they have no site to ask
            return note
        advice = "`live` also asks the site." if self.running else "The browser is closed, so no site can be asked."
        return f"{note} {advice}"

    async def look(self) -> None:
        """Again after waiting for a site, since the user may have closed something meanwhile."""
        self._known = await self.consult(sources_in) or []
        if self._known:
            await self.learn_ticks()
        self.sources = [source for source in self._known if source.is_open(self.ticks)]

    async def learn_ticks(self) -> None:
        """A profile that is running speaks for itself. If it does not answer, nothing of it is open."""
        self.running, self.ticks, self._silent = [], {}, []
        for browser in await self._browsers.running():
            try:
                self.ticks[browser.profile] = await browser.request(CURRENT_TICKS.of(None), _WORKER_SECONDS)
            except CtxPortError as error:
                if error.kind == "disconnected":
                    continue
                self._silent.append(f"A browser profile did not say what is open in it. {error.message}")
            self.running.append(browser)
        kept = await asyncio.to_thread(kept_ticks)
        self.ticks |= {each: kept[each] for each in kept if all(each != browser.profile for browser in self.running)}

    async def consult(self, work: Callable[[sqlite3.Connection], Found]) -> Found | None:
        """None if there is no library, or it cannot be used. The call then goes on as if nothing in it were open."""

        def run() -> Found | None:
            if not library_path().exists():
                return None
            with opened(patience_s=_BUSY_SECONDS) as db, reading(db):
                return work(db)

        if self._failure:
            return None
        try:
            return await asyncio.to_thread(run)
        except (LibraryError, OSError) as error:
            self._failure = str(error)
        except Exception:  # SQLite does not notice damage within a record
            _log.exception("The library could not be read")
            self._failure = f"Something in {library_path()} cannot be read. It may be damaged."
        self.sources = []
        return None

    async def recognise(self, site: str, rows: list[Summary]) -> dict[str, str]:
        """Note that a site has just given these rows, and give their `library_urls`."""
        sources = self.sources_of(site)
        same = await self.consult(lambda db: library_urls(db, sources[0].provider, rows)) if sources else None
        self.seen_live |= dict.fromkeys((same or {}).values(), now())
        return same or {}

    def site_named(self, name: str) -> str:
        """Its id."""
        name = name.strip().lower()
        ids = {site["name"].lower(): site["site"] for ticks in self.ticks.values() for site in ticks["open"]}
        return ({label.lower(): site for site, label in SITE_NAMES.items()} | ids).get(name, name)

    def sources_of(self, site: str) -> list[Source]:
        """Of every site, if none is named."""
        return [source for source in self.sources if site in ("", source.site, source.provider)]

    def ticked(self, profile: str, site: str) -> list[TickedSite]:
        sites = self.ticks[profile]["open"] if profile in self.ticks else []
        return [each for each in sites if site in ("", each["site"])]

    def covered(self, profile: str) -> list[str]:
        """The sites that this profile has lately synced in full, on each of their servers."""
        fresh = [source for source in self.sources if source.lacks_nothing and profile in source.profiles]
        return [
            site["site"]
            for site in self.ticked(profile, "")
            if (own := [source for source in fresh if source.site == site["site"]])
            and all(any(source.is_on(server) for source in own) for server in site["servers"])
        ]

    def able_to_add(self, site: str, trusting: bool) -> list[Browser]:
        """The running profiles that may have more than the library. If `trusting`, a fresh source lacks nothing."""

        def has_more(profile: str) -> bool:
            covered = self.covered(profile) if trusting else []
            return profile not in self.ticks or any(each["site"] not in covered for each in self.ticked(profile, site))

        return [browser for browser in self.running if has_more(browser.profile)]

    async def log(self, target: str) -> None:
        """In each profile's list of calls: now, or when it next runs."""
        call: CallMade = {"time": time.time() * 1000, "client": self.client, "tool": self._tool, "target": target}
        waiting = set(self.ticks)
        for browser in self.running:
            with contextlib.suppress(CtxPortError):
                await browser.request(LOG_CALL.of(call), _WORKER_SECONDS)
                waiting.discard(browser.profile)
        for profile in waiting:
            try:
                await asyncio.to_thread(keep_call, profile, call)
            except OSError as error:  # as in the worker, a log that cannot be written does not stop a call
                _log.warning("A call could not be logged: %s", error)
