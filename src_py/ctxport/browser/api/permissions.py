"""Access to hosts that the user grants one at a time."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from typing_extensions import TypedDict

from ctxport.browser.api import ChromeEvent
from ctxport.browser.window import chrome


class Access(TypedDict):
    origins: list[str]
    """Match patterns."""


class Permissions(Protocol):
    onAdded: ChromeEvent[Callable[[Access], object]]
    onRemoved: ChromeEvent[Callable[[Access], object]]

    def contains(self, access: Access, /) -> Awaitable[bool]: ...
    def request(self, access: Access, /) -> Awaitable[bool]:
        """It needs the user's click, so nothing may be awaited before it."""


permissions: Permissions = chrome.permissions


async def give_up(access: Access) -> None:
    """Unless the extension's manifest requires it."""
    await chrome.permissions.remove(access).catch(lambda: None)
