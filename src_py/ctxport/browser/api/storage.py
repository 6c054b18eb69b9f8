"""`chrome.storage`, a key at a time. Content scripts can write `local`, and cannot reach `session`."""

from collections.abc import Callable
from typing import Generic, Literal, TypeVar

from ctxport.browser.window import chrome

Area = Literal["local", "session", "sync"]
Value = TypeVar("Value")


class Stored(Generic[Value]):
    def __init__(self, area: Area, key: str) -> None:
        self._area = area
        self._key = key

    async def load(self) -> Value | None:
        found: dict[str, Value] = await chrome.storage[self._area].get(self._key)
        return found.get(self._key)

    async def save(self, value: Value) -> None:
        await chrome.storage[self._area].set({self._key: value})

    async def forget(self) -> None:
        await chrome.storage[self._area].remove(self._key)

    def watch(self, handler: Callable[[Value | None], object]) -> None:
        chrome.storage[self._area].onChanged.addListener(
            lambda changes: handler(changes[self._key].newValue) if self._key in changes else None
        )


async def keys_under(area: Area, prefix: str) -> list[str]:
    """The keys that start with the prefix, without it."""
    stored: list[str] = await chrome.storage[area].getKeys()
    return [key.removeprefix(prefix) for key in stored if key.startswith(prefix)]
