"""The browser's twin of `boundary.py`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    globalThis: Any = None

_js = globalThis
_DAY_MS = 86_400_000
_TWO_DIGITS = [str(number).zfill(2) for number in range(100)]


def field(value: Any, key: str) -> Any:
    found = value[key] if isinstance(value, dict) else None
    return None if found is None or callable(found) else found  # all that JSON inherits is methods


def parse_json(text: str) -> Any:
    try:
        return _js.JSON.parse(text)
    except Exception:
        return None


def to_json(value: Any, indent: int = 0) -> Any:
    return "null" if value is None else _js.JSON.stringify(value, None, indent)


def floor(number: float) -> Any:
    return _js.Math.floor(number)


def utf16_length(text: str) -> int:
    return len(text)


def encode_component(text: Any) -> Any:
    return _js.encodeURIComponent(text.toWellFormed())


def decode_component(text: str) -> Any:
    try:
        return _js.decodeURIComponent(text)
    except Exception:
        return text


def decode_base64(text: str) -> Any:
    octets = _js.Uint8Array["from"](_js.atob(text), lambda letter: letter.charCodeAt(0))
    return _js.Reflect.construct(_js.TextDecoder, []).decode(octets)


def parse_time(text: str) -> Any:
    # Date.parse reads a time without a zone as local, and finds a date in almost any text.
    if not _DATE.test(text):
        return None
    milliseconds = _js.Date.parse(text + "Z" if _NO_ZONE.test(text) else text)
    return milliseconds if _js.Number.isFinite(milliseconds) else None


_days: dict[int, str] = {}


def iso_time(milliseconds: float) -> Any:
    """`toISOString` is slow, and is needed for each message, so it is asked once for each day."""
    day = floor(milliseconds / _DAY_MS)
    if day not in _days:
        _days[day] = _js.Reflect.construct(_js.Date, [day * _DAY_MS]).toISOString()[:11]
    within = floor(milliseconds) - day * _DAY_MS
    seconds = within // 1000
    clock = f"{_TWO_DIGITS[seconds // 3600]}:{_TWO_DIGITS[seconds // 60 % 60]}:{_TWO_DIGITS[seconds % 60]}"
    return f"{_days[day]}{clock}.{_TWO_DIGITS[within % 1000 // 10]}{within % 10}Z"


def local_day(iso: str) -> Any:
    moment = _js.Reflect.construct(_js.Date, [iso])
    return iso_time(moment.getTime() - moment.getTimezoneOffset() * 60_000)[:10] if iso else ""


def composed(text: Any) -> Any:
    return text.normalize("NFC")


def folded(text: Any) -> Any:
    return text.normalize("NFKC").lower()


async def sha256_hex(text: str) -> str:
    return await _digest("SHA-256", text)


async def sha1_hex(text: str) -> str:
    return await _digest("SHA-1", text)


async def _digest(algorithm: str, text: str) -> str:
    digest = await _js.crypto.subtle.digest(algorithm, _js.Reflect.construct(_js.TextEncoder, []).encode(text))
    octets = _js.Array["from"](_js.Reflect.construct(_js.Uint8Array, [digest]))
    return "".join([octet.toString(16).padStart(2, "0") for octet in octets])


def spawn(work: Any) -> Any:
    return work


def is_pending(value: Any) -> Any:
    return value is not None and callable(value.then)


def _match(found: Any) -> Any:
    return {"start": found.index, "end": found.index + len(found[0]), "groups": [group or "" for group in found]}


class Regex:
    def __init__(self, pattern: str, flags: str = "") -> None:
        once = _js.RegExp(pattern, flags)
        self.test = once.test.bind(once)  # a method would be bound anew at each of its many calls
        self._every = _js.RegExp(pattern, flags + "g")

    def search(self, text: str, start: int = 0) -> Any:
        self._every.lastIndex = start
        found = self._every.exec(text)
        self._every.lastIndex = 0
        return None if found is None else _match(found)

    def find_all(self, text: Any) -> list[Any]:
        return [_match(found) for found in text.matchAll(self._every)]

    def texts(self, text: Any) -> Any:
        return text.match(self._every) or []

    def count(self, text: Any) -> int:
        return len(text.match(self._every) or [])

    def sub(self, text: Any, replacement: str | Callable[[Any], str]) -> Any:
        if isinstance(replacement, str):
            return text.js_replace(self._every, (lambda: replacement) if "$" in replacement else replacement)
        pieces = []
        position = 0
        for match in self.find_all(text):
            pieces.append(text[position : match.start] + replacement(match))
            position = match.end
        return "".join(pieces) + text[position:]


_DATE = Regex(r"^\d{4}-\d\d-\d\d|^\w{3}, \d\d \w{3} \d{4} ")
_NO_ZONE = Regex(r"^[-\d]+[T ][\d:.]+$")
