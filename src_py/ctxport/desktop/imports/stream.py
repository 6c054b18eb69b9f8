"""The conversations in a JSON file, one at a time, so that memory follows the largest and not the file."""

import codecs
import json
import mmap
import re
import secrets
from collections.abc import Callable, Iterator
from decimal import Context, Decimal, localcontext
from itertools import chain, pairwise, takewhile
from typing import IO, Any

import ijson

from ctxport.desktop.imports.problems import InputError

Events = Iterator[tuple[str, Any]]

MOST_NESTING = 500
MOST_CONVERSATION_MB = 512
_CHUNK = 1 << 16
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(\\ud[89a-f][\da-f]{2})", re.IGNORECASE)
# Python refuses to make an int of so many digits, and ijson's C parser then crashes.
_LONG_INTEGER = re.compile(r"[0-9](?<![0-9.eE+][0-9])(?<![eE]-[0-9])[0-9]{4000,}(?![0-9.eE])")
# Stands for bytes that are not text, so that they cost one conversation and not the whole file. Any fixed mark could
# also be someone's text.
_BAD_BYTES = f"<{secrets.token_hex(8)}>"
_NOT_TEXT = "has bytes that are not UTF-8. Save the file as UTF-8, or download it again."

codecs.register_error("ctxport.mark", lambda error: (_BAD_BYTES, getattr(error, "end", 0)))


class _Utf8:
    """Any JSON encoding as the UTF-8 that ijson reads. Half an emoji, which would stop it, becomes U+FFFD."""

    def __init__(self, file: IO[bytes], advance: Callable[[int], None]) -> None:
        self._file = file
        self._advance = advance
        self._decoder: codecs.IncrementalDecoder | None = None
        self._held = ""
        self._quotes = 0
        self.first = ""
        self.damaged = False
        self.taken = 0
        """Bytes read since the last whole value."""

    def read(self, size: int) -> bytes:
        while size:
            if self.taken > MOST_CONVERSATION_MB << 20:
                raise InputError(f"holds a conversation of over {MOST_CONVERSATION_MB} MB, and was read no further.")
            # The parser scans a long string again with each chunk, so chunks must grow with it.
            data = self._file.read(max(_CHUNK, self.taken // 4))
            self.taken += len(data)
            self._advance(len(data))
            self._decoder = self._decoder or codecs.getincrementaldecoder(json.detect_encoding(data))("ctxport.mark")
            text = self._held + self._decoder.decode(data, not data)
            # No escape reaches across a quote or a space.
            cut = max(text.rfind('"'), text.rfind(" ")) + 1 if data else len(text)
            text, self._held = text[:cut], text[cut:]
            if text or not data:
                return _with_room_to_parse(self._mended(text).encode())
        return b""

    def _mended(self, text: str) -> str:
        self.first = self.first or text.lstrip()[:1]
        self.damaged = self.damaged or _BAD_BYTES in text
        text = self._with_long_integers_as_floats(text)
        return _ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], text) if _SURROGATE.search(text) else text

    def _with_long_integers_as_floats(self, text: str) -> str:
        pieces = []
        for start, end in pairwise([0, *(found.end() for found in _LONG_INTEGER.finditer(text)), None]):
            piece = text[start:end]
            self._quotes += piece.replace("\\\\", "").replace('\\"', "").count('"')
            is_number = end is not None and self._quotes % 2 == 0
            pieces.append(f"{piece}.0" if is_number else piece)
        return "".join(pieces)


def _with_room_to_parse(chunk: bytes) -> bytes:
    """ijson's C parser crashes where an allocation fails, so first see that there is memory for all its events."""
    events = sum(map(chunk.count, b",:[]{}"))
    try:
        mmap.mmap(-1, (4 << 20) + 4 * len(chunk) + 200 * events).close()
    except OSError:
        raise MemoryError from None
    return chunk


def read_items(file: IO[bytes], advance: Callable[[int], None]) -> Iterator[Any]:
    """Each item of a list or of `{"conversations": [...]}`, or each other value. A damaged one is an `InputError`."""
    source = _Utf8(file, advance)
    count = 0
    try:
        with localcontext(Context(traps=[])):  # so an exponent that no Decimal holds gives NaN, and ends nothing
            for item in _values(ijson.basic_parse(source, multiple_values=True)):
                count += 1
                source.taken = 0
                damaged = source.damaged and _BAD_BYTES in json.dumps(item, ensure_ascii=False)
                yield InputError(_NOT_TEXT) if damaged else item
    except (ijson.JSONError, ValueError) as error:
        raise InputError(_describe(error, source.first, count)) from error


def _values(events: Events) -> Iterator[Any]:
    for event, value in events:
        if event == "start_array":
            for inner, first in _members(events, "end_array"):
                yield from _unwrapped(inner, first, events)
        else:
            yield from _unwrapped(event, value, events)


def _members(events: Events, end: str) -> Events:
    """The event that begins each member of the open list or object. The caller takes the rest of that member."""
    return takewhile(lambda pair: pair[0] != end, events)


def _unwrapped(event: str, value: Any, events: Events) -> Iterator[Any]:
    if event != "start_map":
        yield _built(event, value, events)
        return
    whole, is_wrapper = {}, False
    for _, key in _members(events, "end_map"):
        event, value = next(events)
        if key == "conversations" and event == "start_array":
            is_wrapper = True
            yield from (_built(inner, first, events) for inner, first in _members(events, "end_array"))
        else:
            whole[key] = _built(event, value, events)
    if not is_wrapper:
        yield whole


def _built(first: str, scalar: Any, events: Events) -> Any:
    # `ijson.items` would do, but it keeps a path for each level: deep nesting takes it gigabytes.
    parents: list[Any] = []
    top: list[Any] = []
    current: Any = top
    key = ""
    for event, value in chain([(first, scalar)], events):
        if event == "map_key":
            key = value
        elif event in ("end_map", "end_array"):
            current = parents.pop()
        else:
            opens = event in ("start_map", "start_array")
            if opens:
                value = {} if event == "start_map" else []
            elif event == "number":  # as JavaScript would hold it
                value = int(value) if -(10**21) < value < 10**21 and value == int(value) else float(Decimal(value))
            if type(current) is dict:
                current[key] = value
            else:
                current.append(value)
            if opens:
                parents.append(current)
                current = value
                if len(parents) >= MOST_NESTING:
                    raise InputError(f"is nested more than {MOST_NESTING} levels deep, which no conversation is.")
        if current is top:
            break
    return top[0]


def _describe(error: Exception, first: str, count: int) -> str:
    if not first:
        return "is empty."
    if first == "<":
        return "is a web page, not JSON. Give conversations.json, the export's zip, or a saved API reply."
    if first not in "[{":
        return (
            f"is not JSON: it starts with {first!r}. Give conversations.json, the export's zip, or a saved API reply."
        )
    reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    reason = reason.partition("\n")[0].rstrip(". ")
    fault = "ends too early" if "EOF" in reason or "Incomplete" in reason else f"is not valid JSON ({reason})"
    rest = f" after conversation {count}; nothing past that point was read" if count else ""
    return f"{fault}{rest}. Download or save it again."
