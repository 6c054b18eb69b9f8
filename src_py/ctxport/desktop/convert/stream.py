"""The conversations in a JSON file, one at a time, so that memory follows the largest and not the file."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

import ijson

from ctxport.desktop.convert.inputs import READ_ERRORS, InputError, unreadable

MOST_NESTING = 500
MOST_CONVERSATION_MB = 512
_CHUNK = 1 << 16
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(\\ud[89a-f][\da-f]{2})", re.IGNORECASE)
# A noncharacter stands for bytes that are not text, so that they cost one conversation and not the whole file.
_BAD_BYTES = "\ufdd0"
_NOT_TEXT = "has bytes that are not UTF-8. Save the file as UTF-8, or download it again."

codecs.register_error("ctxport.mark", lambda error: (_BAD_BYTES, getattr(error, "end", 0)))


class _Utf8:
    """Any JSON encoding as the UTF-8 that ijson reads. Half an emoji, which would stop it, becomes U+FFFD."""

    def __init__(self, file: IO[bytes], advance: Callable[[int], None]) -> None:
        self._file = file
        self._advance = advance
        self._decoder: codecs.IncrementalDecoder | None = None
        self._held = ""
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
                return self._mended(text).encode()
        return b""

    def _mended(self, text: str) -> str:
        self.first = self.first or text.lstrip()[:1]
        self.damaged = self.damaged or _BAD_BYTES in text
        return _ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], text) if _SURROGATE.search(text) else text


def read_items(file: IO[bytes], advance: Callable[[int], None]) -> Iterator[Any]:
    """Each item of a list, or each other top-level value. A damaged item comes as an `InputError`."""
    source = _Utf8(file, advance)
    count = 0
    try:
        for item in _unwrapped(_values(ijson.basic_parse(source, multiple_values=True))):
            count += 1
            source.taken = 0
            damaged = source.damaged and _BAD_BYTES in json.dumps(item, ensure_ascii=False)
            yield InputError(_NOT_TEXT) if damaged else item
    except (ijson.JSONError, ValueError) as error:
        raise InputError(_describe(error, source.first, count)) from error
    except READ_ERRORS as error:
        raise InputError(unreadable(error)) from error


def _unwrapped(values: Iterator[Any]) -> Iterator[Any]:
    for value in values:
        inner = value.get("conversations") if isinstance(value, dict) else None
        yield from inner if isinstance(inner, list) else [value]


def _values(events: Iterator[tuple[str, Any]]) -> Iterator[Any]:
    # `ijson.items` would do, but it keeps a path for each level: deep nesting takes it gigabytes.
    parents: list[Any] = []
    current: Any = None
    key = ""
    in_list = False
    for event, value in events:
        if event == "map_key":
            key = value
        elif event in ("end_map", "end_array"):
            if current is None:
                in_list = False
                continue
            finished, current = current, parents.pop()
            if current is None:
                yield finished
        elif event == "start_array" and current is None and not in_list:
            in_list = True
        else:
            opens = event in ("start_map", "start_array")
            if opens:
                value = {} if event == "start_map" else []
            elif event == "number" and not isinstance(value, int):
                value = int(value) if -1e21 < value < 1e21 and value == int(value) else float(value)
            if type(current) is dict:
                current[key] = value
            elif current is not None:
                current.append(value)
            elif not opens:
                yield value
            if opens:
                parents.append(current)
                current = value
                if len(parents) > MOST_NESTING:
                    raise InputError(f"is nested more than {MOST_NESTING} levels deep, which no conversation is.")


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
