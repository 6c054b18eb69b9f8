"""Forgiving reads of foreign data.

A path is keys and list indexes joined by dots: `message.content.parts.0`, or `items.-1` for the last item.
`a.b|c` gives the first alternative that holds something. `*` stands for every item of a list or value of an object.
`a+b` joins the lists, or the values of the objects, that are there; it binds tighter than `|`.
The empty path is the value itself.
"""

from collections.abc import Callable
from typing import Any

from typing_extensions import TypedDict

from ctxport.core.runtime.boundary import Regex, field, iso_time, parse_time, to_json

_INDEX = Regex(r"^-?\d+$")
_DIGITS = Regex(r"^\d{1,20}(?:\.\d{1,20})?$")
_IN_UTC = Regex(r"^2\d{3}-(?:0[1-9]|1[0-2])-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d\.\d{3,}(?:Z|\+00:00)$")
_LAST_MILLISECOND = 253402300799999

_Reader = Callable[[Any], Any]
_readers: dict[str, _Reader] = {}


class _Step(TypedDict):
    key: str
    index: int | None
    """What the key means to a list."""


def get_by_path(value: Any, path: str | None) -> Any:
    """What is at the path, or None. A path of None, as from a field that a manifest leaves out, finds nothing."""
    if path is None:
        return None
    read = _readers.get(path)
    if read is None:  # a path is compiled once, since it is read for each of thousands of messages
        read = _readers[path] = _compiled(path)
    return read(value)


def _compiled(path: str) -> _Reader:
    if "|" in path:
        choices = [_compiled(choice) for choice in path.split("|")]
        return lambda value: _first_filled(value, choices)
    if "+" in path:
        lists = [_compiled(one) for one in path.split("+")]
        return lambda value: _joined([read(value) for read in lists])
    keys = _keys(path)
    if "*" in keys:
        star = keys.index("*")
        read_owner, read_item = _compiled(".".join(keys[:star])), _compiled(".".join(keys[star + 1 :]))
        return lambda value: _each(read_owner(value), read_item, "*" in keys[star + 1 :])
    steps: list[_Step] = [{"key": key, "index": int(key) if _INDEX.test(key) else None} for key in keys]

    def walk(value: Any) -> Any:
        for step in steps:
            value = _item(value, step["index"]) if isinstance(value, list) else field(value, step["key"])
        return value

    return walk


def _keys(path: str) -> list[str]:
    return path.split(".") if path else []


def _first_filled(value: Any, choices: list[_Reader]) -> Any:
    result = None
    for read in choices:
        found = read(value)
        if found is not None:
            if found != "":
                return found
            result = found
    return result


def _joined(found: list[Any]) -> list[Any] | None:
    lists = [one if isinstance(one, list) else list(one.values()) for one in found if isinstance(one, (list, dict))]
    return [item for items in lists for item in items] if lists else None


def _item(values: list[Any], index: int | None) -> Any:
    if index is None:
        return None
    place = index + len(values) if index < 0 else index
    return values[place] if 0 <= place < len(values) else None


def _each(owner: Any, read: _Reader, is_nested: bool) -> list[Any] | None:
    if not isinstance(owner, (list, dict)):
        return None
    found: list[Any] = []
    for item in owner if isinstance(owner, list) else owner.values():
        result = read(item)
        if result is not None:
            found.extend(result if is_nested else [result])
    return found


def set_by_path(value: Any, path: str, items: list[Any] | dict[str, Any]) -> Any:
    """Make the path find these items and no others, and return the whole."""
    choices = path.split("|")
    used = [choice for choice in choices if isinstance(get_by_path(value, choice), list)] + choices
    joined = used[0].split("+")
    for other in joined[1:]:
        if get_by_path(value, other) is not None:
            value = _put(value, _keys(other), [])
    return _put(value, _keys(joined[0]), items)


def _put(owner: Any, steps: list[str], item: Any) -> Any:
    if not steps:
        return item
    if steps[0] == "*":
        return [_put(None, steps[1:], [one] if "*" in steps[1:] else one) for one in item]
    if isinstance(owner, list):
        index = int(steps[0]) + (len(owner) if steps[0].startswith("-") else 0)
        owner[index] = _put(owner[index], steps[1:], item)
        return owner
    owner = owner if isinstance(owner, dict) else {}
    owner[steps[0]] = _put(field(owner, steps[0]), steps[1:], item)
    return owner


def text_at(value: Any, path: str | None) -> str:
    """The string or number at the path as text, or `""`."""
    found = get_by_path(value, path)
    return "" if found is None else as_text(found)


def role_at(message: Any, path: str) -> str:
    """As a key of a role mapping, which spells a boolean `true` or `false`."""
    found = get_by_path(message, path)
    return to_json(found) if isinstance(found, bool) else as_text(found)


def list_at(value: Any, path: str | None) -> list[Any]:
    found = get_by_path(value, path)
    return found if isinstance(found, list) else []


def any_has(items: list[Any], path: str) -> bool:
    return any(text_at(item, path) for item in items)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return to_json(value) if is_number(value) else ""


def is_number(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, int) and not isinstance(value, bool))


def number_in(value: Any) -> Any:
    """A string of digits, which is how some sites send a large number, as that number. Anything else as it is."""
    return float(value) if isinstance(value, str) and _DIGITS.test(value) else value


def as_milliseconds(value: Any) -> float | None:
    """A date, or an epoch count in seconds, milliseconds or microseconds: their ranges do not overlap."""
    value = number_in(value)
    if isinstance(value, str):
        return parse_time(value)
    if not is_number(value):
        return None
    count: float = value
    return count * 1000 if count < 1e11 else count if count < 1e14 else count / 1000


def time_at(value: Any, path: str | None) -> str:
    """The time at the path as ISO 8601, or `""`."""
    found = get_by_path(value, path)
    if isinstance(found, str) and _IN_UTC.test(found):  # needs no parsing, and most sites' times are like this
        return found[:23] + "Z"
    milliseconds = as_milliseconds(found)
    return iso_time(milliseconds) if milliseconds is not None and 0 < milliseconds <= _LAST_MILLISECOND else ""
