"""Every way to drop, rename, retype or move one field, in one place or wherever it stands."""

import json
from collections import defaultdict
from typing import NamedTuple

NEW_NAME = "zq"  # unlike any name that a reader could guess


class Change(NamedTuple):
    how: str
    field: str
    paths: tuple

    def __str__(self):
        where = ".".join(map(str, self.paths[0])) if len(self.paths) == 1 else f"all of {self.field}"
        return f"{self.how} {where}"

    def applied_to(self, data):
        for path in self.paths:
            data = _changed(data, path, WAYS[self.how])
        return data

    def removed_from(self, data):
        """The values that the change takes out of the reply altogether."""
        return [_at(data, path) for path in self.paths] if self.how in ("drop", "empty") else []


def _at(value, path):
    for step in path:
        value = value[step]
    return value


def _changed(value, path, way):
    """Only what is on the path is copied."""
    copy = value.copy()
    if len(path) == 1:
        way(copy, path[0])
    else:
        copy[path[0]] = _changed(value[path[0]], path[1:], way)
    return copy


def _take(owner, key):
    if isinstance(owner, dict):
        return owner.pop(key)
    value, owner[key] = owner[key], None  # in a record of numbered fields, the others keep their places
    return value


def _put(owner, value):
    if isinstance(owner, dict):
        owner[NEW_NAME] = value
    else:
        owner.extend([None] * 50 + [value])


def _replacing(make):
    def way(owner, key):
        owner[key] = make(owner[key])

    return way


def _blank(value):
    return type(value)() if isinstance(value, (str, list, dict)) else None


def _vacate(owner, key):
    _put(owner, owner[key])
    owner[key] = _blank(owner[key])


WAYS = {
    "drop": _take,
    "empty": _replacing(_blank),
    "rename": lambda owner, key: _put(owner, _take(owner, key)),
    "move": lambda owner, key: _put(owner, {str(key): _take(owner, key)}),
    "move, and leave it empty": _vacate,
    "retype as a list": _replacing(lambda value: [value]),
    "retype as an object": _replacing(lambda value: {"value": value}),
    "retype as a string": _replacing(lambda value: json.dumps(value, ensure_ascii=False)),
}


def changes_of(data, *, numbered):
    """`data` is a list of replies. Where fields are `numbered`, an array's places are its fields."""
    places = defaultdict(list)
    for at, reply in enumerate(data):
        _collect(reply, (at,), (), numbered, places)
    for field, paths in places.items():
        for how in WAYS:
            fit = [path for path in paths if how != "retype as a string" or not isinstance(_at(data, path), str)]
            groups = [(path,) for path in fit] + ([tuple(fit)] if len(fit) > 1 else [])
            yield from (Change(how, ".".join(field), group) for group in groups)


def _collect(value, path, field, numbered, places):
    if not isinstance(value, (list, dict)):
        return
    members = list(value.items() if isinstance(value, dict) else enumerate(value))
    if numbered:
        are_records = field == ("0",)
    else:
        are_records = isinstance(value, list) or field[-1:] in (("mapping",), ("messages",))
    for key, member in members:
        inner = (*field, "*" if are_records else str(key))
        if member is not None and not are_records:
            places[inner].append((*path, key))
        _collect(member, (*path, key), inner, numbered, places)
