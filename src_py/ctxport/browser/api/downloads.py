"""Saving a file to the user's downloads folder."""

from collections.abc import Awaitable
from typing import Literal, Protocol

from ctxport.browser.window import chrome, deferred


class Download(Protocol):
    id: int
    state: Literal["in_progress", "interrupted", "complete"]
    filename: str
    """The whole path, with the name that Chrome or the user chose."""
    error: str | None
    """Chrome's code for an interruption, such as `FILE_NO_SPACE` or `USER_CANCELED`."""


class Downloads(Protocol):
    def show(self, download_id: int, /) -> Awaitable[None]:
        """In the system's file manager."""


downloads: Downloads = chrome.downloads


async def download(url: str, name: str) -> Download:
    """Wait until the file is on disk, or its saving was interrupted. Raises if Chrome will not begin."""
    download_id = await chrome.downloads.download({"url": url, "filename": name})
    ended = deferred()

    async def look() -> None:
        found: list[Download] = await chrome.downloads.search({"id": download_id})
        if not found:
            ended.reject(Exception("The download was removed from Chrome's list."))
        elif found[0].state != "in_progress":
            ended.resolve(found[0])

    chrome.downloads.onChanged.addListener(look)
    try:
        await look()
        result: Download = await ended.promise
        return result
    finally:
        chrome.downloads.onChanged.removeListener(look)
