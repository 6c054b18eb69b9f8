"""The conversations in a JSON file, one at a time, so that memory follows the largest and not the file."""

import codecs
import gc
import json
import os
import re
from collections.abc import Callable, Iterator
from typing import IO, Any, cast

from ctxport.desktop.imports.problems import NOT_TEXT, CutShortError, InputError

MOST_NESTING = 500
MOST_NESTING_TO_FLATTEN = 20_000
MOST_CONVERSATION_MB = 512
_CHUNK = 1 << 18
_NO_SPACE = re.compile(r"[^ \t\r\n]")
_NEXT_LINE = re.compile(r"\n(?=\{)")
_HALF_A_TOKEN = re.compile(r"[-+.\\\w]{0,5}\s*\Z")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(\\ud[89a-f][\da-f]{2})", re.IGNORECASE)
# Stands for bytes that are not text, so that they cost one conversation and not the whole file. Any fixed mark could
# also be someone's text.
_BAD_BYTES = f"<{os.urandom(8).hex()}>"
_GIVE = "Give a data export as it came, or a saved API reply."
_TOO_DEEP = f"is nested more than {MOST_NESTING} levels deep."

codecs.register_error("ctxport.mark", lambda error: (_BAD_BYTES, getattr(error, "end", 0)))


def _fraction(text: str) -> float:
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 1e21 else value


# Numbers are as JavaScript would hold them.
_JSON = json.JSONDecoder(
    parse_float=_fraction,
    parse_int=lambda text: int(text) if len(text) < 22 else float(text),
    parse_constant=lambda _: None,
)


class _Window:
    """The part of a file's text that is being parsed. Half an emoji becomes U+FFFD."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._decoder: codecs.IncrementalDecoder | None = None
        self._text = self._held = ""
        self._at = 0
        self._has_ended = self.damaged = False
        self.taken = 0
        """Bytes read since the last whole item."""

    def peek(self) -> str:
        """The next character that is no space, or `""` at the end."""
        while not (found := _NO_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._widen():
                return ""
        self._at = found.start()
        return found[0]

    def members(self, closer: str) -> Iterator[None]:
        """Stops before each member of the list or object that opens here. The caller takes it."""
        self._take("[{")
        if self.peek() == closer:
            self._take(closer)
            return
        yield
        while self._take("," + closer) == ",":
            yield

    def key(self) -> str:
        if self.peek() != '"':
            raise json.JSONDecodeError("Expecting a name in double quotes", self._text, self._at)
        name = str(self.value())
        self._take(":")
        return name

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, self._at = _JSON.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not (_is_cut_short(error) and self._widen()):
                    raise
            except RecursionError:
                return self._deep_value()
            else:
                if self._at > max(2 * _CHUNK, len(self._text) // 2):  # or a huge value would be held twice
                    self._text, self._at = self._text[self._at :], 0
                return value

    def object_at_hand(self) -> dict[str, Any] | None:
        """The object that opens here, if it is sound and has been read to its end. If not, nothing is taken."""
        if len(self._text) - self._at < _CHUNK // 4 and not self._has_ended:  # or each chunk's last is parsed twice
            self._widen()
        try:
            value, self._at = _JSON.raw_decode(self._text, self._at)
        except (json.JSONDecodeError, RecursionError):
            return None
        return cast(dict[str, Any], value)

    def _deep_value(self) -> Any:
        """Slower than `json`, which runs out of stack."""
        top: list[Any] = []
        holders: list[tuple[Any, Iterator[None]]] = [(top, iter([None]))]
        while holders:
            holder, members = holders[-1]
            if next(members, "end"):
                holders.pop()
                continue
            key = self.key() if isinstance(holder, dict) else None
            closer = {"{": "}", "[": "]"}.get(self.peek())
            member = self.value() if closer is None else {} if closer == "}" else []
            if key is None:
                holder.append(member)
            else:
                holder[key] = member
            if closer:
                holders.append((member, self.members(closer)))
            if len(holders) > MOST_NESTING_TO_FLATTEN:
                raise InputError(_TOO_DEEP)
        return top[0]

    def skip_line(self, error: json.JSONDecodeError) -> bool:
        """Goes on to the next line that opens an object. False if there is none."""
        self._at = max(self._at, error.pos - 2) if error.doc is self._text else self._at
        while not (found := _NEXT_LINE.search(self._text, self._at)):
            self._at = max(self._at, len(self._text) - 1)
            if not self._widen():
                return False
        self._at = found.end()
        return True

    def _take(self, expected: str) -> str:
        found = self.peek()
        if not found or found not in expected:
            raise json.JSONDecodeError(f"Expecting {' or '.join(map(repr, expected))}", self._text, self._at)
        self._at += 1
        return found

    def _widen(self) -> bool:
        """False at the end of the file."""
        room = (MOST_CONVERSATION_MB << 20) - self.taken
        if room < 0:
            raise InputError(f"holds a conversation of over {MOST_CONVERSATION_MB} MB, and was read no further.")
        # A value that did not fit is parsed again, so chunks must grow with it.
        data = self._file.read(max(_CHUNK, min(self.taken, room + 1)))
        self.taken += len(data)
        self._has_ended = not data
        self._decoder = self._decoder or codecs.getincrementaldecoder(json.detect_encoding(data))("ctxport.mark")
        text = self._held + self._decoder.decode(data, not data)
        # No number or escape reaches across a quote or a space.
        cut = max(text.rfind('"'), text.rfind(" ")) + 1 if data else len(text)
        text, self._held = text[:cut], text[cut:]
        self.damaged = self.damaged or _BAD_BYTES in text
        if _SURROGATE.search(text):
            text = _ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], text)
        self._text, self._at = self._text[self._at :] + text, 0
        return bool(data or text)


def read_items(file: IO[bytes], flat: Callable[[Any], Any] = lambda item: item) -> Iterator[Any]:
    """Each item of a list or of `{"conversations": [...]}`, or each other value. A damaged one is an `InputError`.

    `flat` may rescue an item that is nested too deeply for the code that reads it.
    """
    window = _Window(file)
    first = window.peek()
    if not first:
        raise InputError("is empty.")
    count = 0
    try:
        for item in _items(window):
            if _is_too_deep(item) and _is_too_deep(item := flat(item)):
                raise InputError(_TOO_DEEP)
            count += 1
            window.taken = 0
            damaged = window.damaged and _BAD_BYTES in json.dumps(item, ensure_ascii=False, default=str)
            yield InputError(NOT_TEXT) if damaged else item
    except json.JSONDecodeError as error:
        raise (CutShortError if _is_cut_short(error) else InputError)(_describe(error, first, count)) from error


def _items(window: _Window) -> Iterator[Any]:
    is_lines = False
    while first := window.peek():
        try:
            for _ in window.members("]") if first == "[" else [None]:
                yield from _unwrapped(window) if window.peek() == "{" else [window.value()]
        except json.JSONDecodeError as error:
            if not (is_lines and window.skip_line(error)):
                raise
            yield InputError(f"is not valid JSON ({_reason(error)}).")
        is_lines = is_lines or first == "{"


def _unwrapped(window: _Window) -> Iterator[Any]:
    if (whole := window.object_at_hand()) is not None:
        yield from whole["conversations"] if isinstance(whole.get("conversations"), list) else [whole]
        return
    whole, is_wrapper = {}, False
    for _ in window.members("}"):
        key = window.key()
        if key == "conversations" and window.peek() == "[":
            is_wrapper = True
            yield from (window.value() for _ in window.members("]"))
        else:
            whole[key] = window.value()
    if not is_wrapper:
        yield whole


def _is_too_deep(item: Any) -> bool:
    level = [item] if isinstance(item, dict | list) else []
    for _ in range(MOST_NESTING):
        if not (level := gc.get_referents(*level)):  # the members of each list and object, found at C's speed
            return False
    return any(isinstance(each, dict | list) for each in level)


def _is_cut_short(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated") or bool(_HALF_A_TOKEN.match(error.doc, error.pos))


def _reason(error: json.JSONDecodeError) -> str:
    return f"{error.msg.removesuffix(' at')} at {error.doc[error.pos : error.pos + 20]!r}"


def _describe(error: json.JSONDecodeError, first: str, count: int) -> str:
    if first == "<":
        return f"is a web page that CtxPort does not know. {_GIVE}"
    if first == "\x1f":
        return "is packed with gzip, as a .tgz is. Unpack it, and give what it holds."
    if first not in "[{":
        return f"is not JSON, nor any other format that CtxPort knows: it starts with {first!r}. {_GIVE}"
    fault = "ends too early" if _is_cut_short(error) else f"is not valid JSON ({_reason(error)})"
    rest = f" after conversation {count}; nothing past that point was read" if count else ""
    return f"{fault}{rest}. Download or save it again."
