"""Choosing among the browser profiles that are running. Each has its own accounts and its own permissions."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from ctxport.core.errors import CtxPortError, Kind
from ctxport.desktop.link.client import Browser, Link
from ctxport.protocol.client_problems import COMING_BACK, PROFILE_CLOSED
from ctxport.protocol.link import NO_BROWSER
from ctxport.protocol.method import Call, Result

_FIRST_LOOK_SECONDS = 1
_RETURN_SECONDS = 5
_RECENT_SECONDS = 45
# Reasons for which another profile may do better, the least telling first. With any of them, nothing was done.
_ELSEWHERE: tuple[Kind, ...] = (
    *("outdated", "unknown_method", "unknown_site", "not_installed", "user_scripts_off", "not_allowed", "closed"),
    *("no_tab", "off", "signed_out", "forbidden", "not_found"),
)


def most_telling(errors: list[CtxPortError]) -> CtxPortError:
    return max(errors, key=lambda error: _ELSEWHERE.index(error.kind) if error.kind in _ELSEWHERE else len(_ELSEWHERE))


def may_work_elsewhere(error: CtxPortError) -> bool:
    return error.kind in _ELSEWHERE


def worth_a_note(errors: list[CtxPortError]) -> list[CtxPortError]:
    """That a site is closed or unknown in one profile of several is no news."""
    return [error for error in errors if error.kind not in ("closed", "unknown_site")]


class Browsers:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._lost_at: float | None = None
        self._latest = ""

    def note_loss(self) -> None:
        self._lost_at = time.monotonic()

    def prefer(self, browser: Browser) -> None:
        """A flow of tool calls stays in the profile where it began."""
        self._latest = browser.profile

    async def running(self) -> list[Browser]:
        return sorted(await self._link.browsers(), key=lambda each: (each.profile != self._latest, each.profile))

    async def awaited(self, profile: str | None = None) -> list[Browser]:
        """At least one, or that very profile. One that was here a moment ago is given time to come back."""

        def wanted(browser: Browser) -> bool:
            return profile in (None, browser.profile)

        recent = self._lost_at is not None and time.monotonic() - self._lost_at < _RECENT_SECONDS
        try:
            found = await self._link.browser(_RETURN_SECONDS if recent else _FIRST_LOOK_SECONDS, wanted)
        except CtxPortError:
            raise (COMING_BACK if recent else PROFILE_CLOSED if profile else NO_BROWSER).error() from None
        return [each for each in await self.running() if wanted(each)] or [found]

    async def first_able(self, attempt: Callable[[Browser], Awaitable[Result]]) -> Result:
        errors = []
        for browser in await self.awaited():
            try:
                return await attempt(browser)
            except CtxPortError as error:
                if not may_work_elsewhere(error):
                    raise
                errors.append(error)
        raise most_telling(errors)

    async def ask(self, browser: Browser, call: Call[Result], timeout: float) -> Result:
        """A repeatable request is made again if the worker restarts under it."""
        try:
            return await browser.request(call, timeout)
        except CtxPortError as error:
            if error.kind != "disconnected" or not call.repeatable:
                raise
        self.note_loss()
        returned = await self.awaited(browser.profile)
        return await returned[0].request(call, timeout)

    async def ask_all(
        self, browsers: list[Browser], call: Call[Result], timeout: float
    ) -> tuple[list[Result], list[CtxPortError]]:
        """The answers of the profiles that gave one, and the errors of the rest."""

        async def answer(browser: Browser) -> Result | CtxPortError:
            try:
                return await self.ask(browser, call, timeout)
            except CtxPortError as error:
                return error

        replies = await asyncio.gather(*map(answer, browsers))
        errors = [reply for reply in replies if isinstance(reply, CtxPortError)]
        return [reply for reply in replies if not isinstance(reply, CtxPortError)], errors
