"""`read_conversation`: one fetch, handed out a page at a time."""

import asyncio
import hashlib
import re
import time
from dataclasses import dataclass

from mcp import types

from ctxport.bundle.options import FORMATS
from ctxport.bundle.renderers import MARKDOWN
from ctxport.core.record import from_record
from ctxport.core.runtime.boundary import iso_time
from ctxport.desktop.link.client import Browser
from ctxport.desktop.mcp.browsers import Browsers
from ctxport.desktop.mcp.fixed_tools import ReadArguments
from ctxport.desktop.mcp.results import text_block, well_formed
from ctxport.desktop.mcp.sizes import PAGE_TOKENS, as_json, page_end
from ctxport.protocol.client_problems import CHAT_CHANGED, CURSOR_HAS_FORMAT, CURSOR_PAST_END, NOT_A_CURSOR
from ctxport.protocol.clients import MAY_READ_ON, READ_HISTORY, ChatRead, ForUrl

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


def _rendered(read: ChatRead, chosen: str, date: int) -> str:
    options = read["options"]
    options["format"] = next((each for each in FORMATS if each == chosen), options["format"])
    return well_formed(MARKDOWN["render"](from_record(read["record"]), options, iso_time(date))["text"])


class Reader:
    def __init__(self, browsers: Browsers) -> None:
        self._browsers = browsers
        self._held: dict[tuple[str, str], _Copy] = {}

    async def read_page(self, client: str, arguments: ReadArguments) -> types.CallToolResult:
        url, asked = arguments["url"].strip(), arguments.get("format")
        if cursor := arguments.get("cursor"):
            if not (parts := _CURSOR.fullmatch(cursor)):
                raise NOT_A_CURSOR.error()
            start, digest, date, chosen = int(parts[1]), parts[2], int(parts[3]), parts[4]
            if asked not in (None, chosen):
                raise CURSOR_HAS_FORMAT.error()
        else:
            start, digest, date, chosen = 0, None, int(time.time() * 1000), asked or "usual"
        wanted: ForUrl = {"client": client, "url": url}
        if digest and (copy := self._held.get((url, digest))):
            browsers = await self._browsers.awaited(copy.profile)
            await self._browsers.ask(browsers[0], MAY_READ_ON.of(wanted), _CONFIRM_SECONDS)
        else:
            copy = await self._fetch(wanted, chosen, date)
        if digest not in (None, copy.digest):
            raise CHAT_CHANGED.error()
        if start >= len(copy.text):
            raise CURSOR_PAST_END.error()
        end = page_end(copy.text, start, int(arguments.get("max_tokens") or PAGE_TOKENS))
        if cursor or end < len(copy.text):
            self._hold(url, copy)
        following = f"{end}.{copy.digest}.{date}.{chosen}" if end < len(copy.text) else None
        place = {"next_cursor": following, "characters_read": end, "characters": len(copy.text)}
        return types.CallToolResult(content=[text_block(copy.text[start:end]), text_block(as_json(place))])

    async def _fetch(self, wanted: ForUrl, chosen: str, date: int) -> _Copy:
        async def attempt(browser: Browser) -> _Copy:
            read = await self._browsers.ask(browser, READ_HISTORY.of(wanted), _SECONDS)
            text = await asyncio.to_thread(_rendered, read, chosen, date)  # a long one would hold up other calls
            return _Copy(text, hashlib.sha256(text.encode("utf-8")).hexdigest()[:12], browser.profile)

        return await self._browsers.first_able(attempt)

    def _hold(self, url: str, copy: _Copy) -> None:
        self._held.pop((url, copy.digest), None)
        self._held[url, copy.digest] = copy
        while len(self._held) > 1 and (
            len(self._held) > _MOST_HELD or sum(len(each.text) for each in self._held.values()) > _MOST_CHARACTERS
        ):
            del self._held[next(iter(self._held))]
