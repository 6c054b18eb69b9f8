"""What portable code needs from its runtime: JSON, regexes, URLs, times and tasks.

The build swaps in `boundary_browser.py`. Where the two runtimes differ, this one behaves as JavaScript does.
"""

import base64
import functools
import hashlib
import json
import math
import re
import sys
import unicodedata
from collections.abc import Awaitable, Callable, Coroutine
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, TypeGuard, TypeVar
from urllib.parse import quote, unquote

T = TypeVar("T")

_PACKAGE = str(Path(__file__).parents[2])
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PLAIN_EPOCH = _EPOCH.replace(tzinfo=None)
_MILLISECOND = timedelta(milliseconds=1)
_SPACES = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_LINE_ENDS = r"\n\r\u2028\u2029"
_ESCAPE = re.compile(r"\\.")
_REGEX_TOKEN = re.compile(r"\[(?:\\.|[^\]\\])*\]|\\.|[.^$]", re.DOTALL)


def field(value: Any, key: str) -> Any:
    """One member of foreign data, or None, whatever `value` turns out to be."""
    return value.get(key) if isinstance(value, dict) else None


def parse_json(text: str) -> Any:
    """The value, or None if the text is not JSON."""
    try:
        return json.loads(text, parse_float=_number, parse_constant=_refuse)
    except (ValueError, RecursionError):
        return None


def _number(text: str) -> float:
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 1e21 else value


def _refuse(text: str) -> None:
    raise ValueError(text)


def to_json(value: Any, indent: int = 0) -> str:
    return _encoder(indent).encode(value)


@functools.cache
def _encoder(indent: int) -> json.JSONEncoder:
    return json.JSONEncoder(ensure_ascii=False, indent=indent or None, separators=(",", ": " if indent else ":"))


def floor(number: float) -> int:
    return math.floor(number)


def utf16_length(text: str) -> int:
    """What `len` gives in the browser, where an emoji counts twice."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def encode_component(text: str) -> str:
    return quote(text, safe="!'()*", errors="replace")


def decode_component(text: str) -> str:
    """Undo percent-encoding. Text that is not validly encoded comes back as it is."""
    try:
        return text if re.search("%(?![0-9a-fA-F]{2})", text) else unquote(text, errors="strict")
    except UnicodeDecodeError:
        return text


def decode_base64(text: str) -> str:
    return base64.b64decode(text, validate=True).decode(errors="replace")


def parse_time(text: str) -> int | None:
    """Epoch milliseconds of an ISO 8601 or HTTP date. A time without a zone is UTC."""
    try:
        moment = datetime.fromisoformat(text) if re.match(r"\d{4}-\d\d-\d\d", text) else parsedate_to_datetime(text)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MILLISECOND
    except (ValueError, OverflowError):
        return None


def iso_time(milliseconds: float) -> str:
    return (_PLAIN_EPOCH + _MILLISECOND * math.floor(milliseconds)).isoformat("T", "milliseconds") + "Z"


def local_day(iso: str) -> str:
    """The day of that time in the user's time zone, as `2026-01-02`, or `""`."""
    return datetime.fromisoformat(iso).astimezone().date().isoformat() if iso else ""


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """Without the differences of case and width, for a search."""
    return unicodedata.normalize("NFKC", text).lower()


async def sha256_hex(text: str) -> str:
    """In the browser it needs a secure context, such as the extension's own pages."""
    return hashlib.sha256(text.encode()).hexdigest()


async def sha1_hex(text: str) -> str:
    """For a site that signs its requests with it."""
    return hashlib.sha1(text.encode()).hexdigest()


def spawn(work: Coroutine[Any, Any, T]) -> Awaitable[T]:
    """Start work that several callers can await."""
    import asyncio  # here, since a search would spend a tenth of its time loading it

    return asyncio.ensure_future(work)


def is_pending(value: object) -> TypeGuard[Awaitable[Any]]:
    return hasattr(value, "__await__")


class Match:
    """`start` and `end` index the text as this runtime's slices do. `groups[0]` is the whole match."""

    def __init__(self, found: re.Match[str]) -> None:
        self.start = found.start()
        self.end = found.end()
        self.groups = [found.group(), *found.groups("")]


@functools.cache
def _meanings(dot_is_any: bool, is_by_line: bool) -> dict[str, str]:
    return {
        r"\s": f"[{_SPACES}]",
        r"\S": f"[^{_SPACES}]",
        ".": "(?s:.)" if dot_is_any else f"[^{_LINE_ENDS}]",
        "^": f"(?<![^{_LINE_ENDS}])" if is_by_line else r"\A",
        "$": f"(?![^{_LINE_ENDS}])" if is_by_line else r"\Z",
        r"[\s\S]": "(?s:.)",
    }


def _with_spaces(token: str) -> str:
    """A class, with JavaScript's spaces for its `\\s`."""
    return _ESCAPE.sub(lambda escape: _SPACES if escape[0] == r"\s" else escape[0], token) if r"\s" in token else token


class Regex:
    """A pattern with JavaScript's meaning. Flags are `i`, `m` and `s`. A group that took no part is `""`."""

    def __init__(self, pattern: str, flags: str = "") -> None:
        self._source = pattern, flags
        caller = sys._getframe(1)
        # A command uses few of the package's hundreds of constants, so those wait. Any other that is faulty raises now.
        if caller.f_code.co_name != "<module>" or not caller.f_code.co_filename.startswith(_PACKAGE):
            self.test("")

    @functools.cached_property
    def _pattern(self) -> re.Pattern[str]:
        pattern, flags = self._source
        meanings = _meanings("s" in flags, "m" in flags)
        translated = _REGEX_TOKEN.sub(lambda token: meanings.get(token[0]) or _with_spaces(token[0]), pattern)
        return re.compile(translated, re.ASCII | (re.I if "i" in flags else 0))

    def test(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def search(self, text: str, start: int = 0) -> Match | None:
        found = self._pattern.search(text, start)
        return Match(found) if found else None

    def find_all(self, text: str) -> list[Match]:
        return [Match(found) for found in self._pattern.finditer(text)]

    def texts(self, text: str) -> list[str]:
        """Of all matches. It is much cheaper than `find_all`."""
        return [found.group() for found in self._pattern.finditer(text)]

    def count(self, text: str) -> int:
        return len(self._pattern.findall(text))

    def sub(self, text: str, replacement: str | Callable[[Match], str]) -> str:
        """Replace every match. A string is taken literally."""
        if isinstance(replacement, str):
            return self._pattern.sub(replacement.replace("\\", r"\\"), text)
        return self._pattern.sub(lambda found: replacement(Match(found)), text)
