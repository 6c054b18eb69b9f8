"""Forgiving reads of foreign data.

A path is keys and list indexes joined by dots: `message.content.parts.0`, or `items.-1` for the last item.
`a.b|c` gives the first alternative that holds something. `*` stands for every item of a list or value of an object.
`a+b` joins the lists, or the values of the objects, that are there; it binds tighter than `|`.
The empty path is the value itself.
"""

from typing import Any

from ctxport.core.boundary import Regex, field, iso_time, parse_time, to_json

_INDEX = Regex(r"^-?\d+$")
_IN_UTC = Regex(r"^2\d{3}-(?:0[1-9]|1[0-2])-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d\.\d{3,}(?:Z|\+00:00)$")
_compiled: dict[str, list[list[str]]] = {}
_LAST_MILLISECOND = 253402300799999


def _compile(path: str) -> list[list[str]]:
    _compiled[path] = [_steps(choice) for choice in path.split("|")]
    return _compiled[path]


def _steps(choice: str) -> list[str]:
    if "+" in choice:
        return ["+"] + choice.split("+")
    return choice.split(".") if choice else []


def _walk(value: Any, steps: list[str], start: int) -> Any:
    for position in range(start, len(steps)):
        step = steps[position]
        if value is None:
            return None
        if step == "*":
            return _walk_each(value, steps, position + 1)
        if step == "+":
            return _joined([get_by_path(value, path) for path in steps[1:]])
        value = _item(value, step) if isinstance(value, list) else field(value, step)
    return value


def _joined(found: list[Any]) -> list[Any] | None:
    lists = [one if isinstance(one, list) else list(one.values()) for one in found if isinstance(one, (list, dict))]
    return [item for items in lists for item in items] if lists else None


def _item(values: list[Any], step: str) -> Any:
    if not _INDEX.test(step):
        return None
    index = int(step) + (len(values) if step.startswith("-") else 0)
    return values[index] if 0 <= index < len(values) else None


def _walk_each(value: Any, steps: list[str], start: int) -> list[Any] | None:
    if not isinstance(value, (list, dict)):
        return None
    nested = "*" in steps[start:]
    found: list[Any] = []
    for item in value if isinstance(value, list) else value.values():
        result = _walk(item, steps, start)
        if result is not None:
            found.extend(result if nested else [result])
    return found


def get_by_path(value: Any, path: str | None) -> Any:
    """What is at the path, or None. A path of None, as from a field that a manifest leaves out, finds nothing."""
    if path is None:
        return None
    result = None
    for steps in _compiled.get(path) or _compile(path):
        found = _walk(value, steps, 0)
        if found is not None:
            if found != "":
                return found
            result = found
    return result


def set_by_path(value: Any, path: str, replacement: Any) -> Any:
    """Replace what is at a path that exists, and return the whole."""
    if path == "":
        return replacement
    parent, _, key = path.rpartition(".")
    owner = get_by_path(value, parent)
    owner[int(key) if isinstance(owner, list) else key] = replacement
    return value


def text_at(value: Any, path: str | None) -> str:
    """The string or number at the path as text, or `""`."""
    return as_text(get_by_path(value, path))


def list_at(value: Any, path: str | None) -> list[Any]:
    found = get_by_path(value, path)
    return found if isinstance(found, list) else []


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return to_json(value) if is_number(value) else ""


def is_number(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, int) and not isinstance(value, bool))


def as_milliseconds(value: Any) -> float | None:
    """A date, or an epoch count in seconds, milliseconds or microseconds: their ranges do not overlap."""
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
