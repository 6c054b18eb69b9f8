"""Choosing among the browser profiles that are running. Each has its own accounts and its own permissions."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from ctxport.desktop.link.client import NO_BROWSER, Browser, Link, LinkError

T = TypeVar("T")

_FIRST_LOOK_SECONDS = 1
_RETURN_SECONDS = 5
_RECENT_SECONDS = 45
_COMING_BACK = (
    "The browser has just closed, or has stopped the extension. If it is still open, the link returns within "
    "30 s: call again then. If not, ask the user to open it."
)
# Reasons for which another profile may do better, the least telling first. With any of them, nothing was done.
_ELSEWHERE = (
    *("outdated", "unknown_method", "unknown_site", "not_installed", "user_scripts_off", "not_allowed", "closed"),
    *("no_tab", "off", "signed_out", "forbidden", "not_found"),
)


def most_telling(errors: list[LinkError]) -> LinkError:
    return max(errors, key=lambda error: _ELSEWHERE.index(error.code) if error.code in _ELSEWHERE else len(_ELSEWHERE))


def may_work_elsewhere(error: LinkError) -> bool:
    return error.code in _ELSEWHERE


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
        except LinkError:
            gone = "The browser profile that this cursor belongs to is closed. Call again without the cursor."
            raise LinkError("no_browser", _COMING_BACK if recent else gone if profile else NO_BROWSER) from None
        return [each for each in await self.running() if wanted(each)] or [found]

    async def first_able(self, attempt: Callable[[Browser], Awaitable[T]]) -> T:
        errors = []
        for browser in await self.awaited():
            try:
                return await attempt(browser)
            except LinkError as error:
                if not may_work_elsewhere(error):
                    raise
                errors.append(error)
        raise most_telling(errors)

    async def read(self, browser: Browser, method: str, params: Any, timeout: float) -> Any:
        """A request that changes nothing, and so is made again if the worker restarts under it."""
        try:
            return await browser.request(method, params, timeout)
        except LinkError as error:
            if error.code != "disconnected":
                raise
        self.note_loss()
        returned = await self.awaited(browser.profile)
        return await returned[0].request(method, params, timeout)

    async def read_all(self, browsers: list[Browser], method: str, params: Any, timeout: float) -> list[Any]:
        """Each profile's answer, or its LinkError."""

        async def answer(browser: Browser) -> Any:
            try:
                return await self.read(browser, method, params, timeout)
            except LinkError as error:
                return error

        return await asyncio.gather(*map(answer, browsers))
