"""`read_conversation`: one fetch, handed out a page at a time."""

import hashlib
import re
import time
from dataclasses import dataclass
from typing import Any

from mcp import types

from ctxport.bundle.options import FORMATS
from ctxport.desktop.link.client import Browser, LinkError
from ctxport.desktop.mcp.browsers import Browsers
from ctxport.desktop.mcp.results import text_block, well_formed
from ctxport.desktop.mcp.sizes import PAGE_TOKENS, as_json, page_end

_SECONDS = 250
_CONFIRM_SECONDS = 30
_MOST_HELD = 16
_MOST_CHARACTERS = 100_000_000
# Offset, digest, date and format: enough to fetch the very same text again after a restart.
_CURSOR = re.compile(rf"(\d{{1,10}})\.([0-9a-f]{{12}})\.(\d{{13}})\.({'|'.join(FORMATS)}|usual)", re.ASCII)


@dataclass(frozen=True)
class _Copy:
    text: str
    digest: str
    profile: str


class Reader:
    def __init__(self, browsers: Browsers) -> None:
        self._browsers = browsers
        self._held: dict[tuple[str, str], _Copy] = {}

    async def read_page(self, client: str, arguments: dict[str, Any]) -> types.CallToolResult:
        url, asked = arguments["url"].strip(), arguments.get("format")
        if cursor := arguments.get("cursor"):
            if not (parts := _CURSOR.fullmatch(cursor)):
                raise LinkError("bad_cursor", "That is not a cursor of read_conversation. Pass `next_cursor` as it is.")
            start, digest, date, chosen = int(parts[1]), parts[2], int(parts[3]), parts[4]
            if asked not in (None, chosen):
                raise LinkError("bad_cursor", "A cursor keeps its first page's format. Leave out one or the other.")
        else:
            start, digest, date, chosen = 0, None, int(time.time() * 1000), asked or "usual"
        params = {"client": client, "url": url, "date": date, "format": None if chosen == "usual" else chosen}
        copy = await self._resume(params, digest) if digest else await self._fetch(params)
        if start >= len(copy.text):
            raise LinkError("bad_cursor", "That cursor is past the end. Pass `next_cursor` as it is.")
        end = page_end(copy.text, start, int(arguments.get("max_tokens") or PAGE_TOKENS))
        if cursor or end < len(copy.text):
            self._hold(url, copy)
        following = f"{end}.{copy.digest}.{date}.{chosen}" if end < len(copy.text) else None
        place = {"next_cursor": following, "characters_read": end, "characters": len(copy.text)}
        return types.CallToolResult(content=[text_block(copy.text[start:end]), text_block(as_json(place))])

    async def _fetch(self, params: dict[str, Any]) -> _Copy:
        async def attempt(browser: Browser) -> _Copy:
            text = well_formed(await self._browsers.read(browser, "history.read", params, _SECONDS))
            return _Copy(text, hashlib.sha256(text.encode("utf-8")).hexdigest()[:12], browser.profile)

        return await self._browsers.first_able(attempt)

    async def _resume(self, params: dict[str, Any], digest: str) -> _Copy:
        if copy := self._held.get((params["url"], digest)):
            browsers = await self._browsers.awaited(copy.profile)
            await self._browsers.read(browsers[0], "history.read_on", params, _CONFIRM_SECONDS)
            return copy
        copy = await self._fetch(params)
        if copy.digest != digest:
            raise LinkError(
                "bad_cursor",
                "The conversation has changed since its first page, or the cursor is another's. Call again without it.",
            )
        return copy

    def _hold(self, url: str, copy: _Copy) -> None:
        self._held.pop((url, copy.digest), None)
        self._held[url, copy.digest] = copy
        while len(self._held) > 1 and (
            len(self._held) > _MOST_HELD or sum(len(each.text) for each in self._held.values()) > _MOST_CHARACTERS
        ):
            del self._held[next(iter(self._held))]
