"""Google's `batchexecute` replies, whose records are arrays with numbered fields."""

from typing import Any

from ctxport.core.hook_tools import as_text, field, parse_json
from ctxport.sites.gemini.google import failure, page_values

CHAT = "hNvQHb"
LIST = "MaZiqc"
SHARE = "ujx1Bf"


def at(record: Any, numbers: list[int]) -> Any:
    """A nested field. An array may end in an object that holds its later fields, numbered from 1."""
    for number in numbers:
        if not isinstance(record, list) or not record:
            return None
        if isinstance(record[-1], dict) and number >= len(record) - 1:
            record = field(record[-1], str(number + 1))
        else:
            record = record[number] if number < len(record) else None
    return record


def text_in(record: Any, numbers: list[int]) -> str:
    return as_text(at(record, numbers))


def list_in(record: Any, numbers: list[int]) -> list[Any]:
    found = at(record, numbers)
    return found if isinstance(found, list) else []


def without(record: Any, numbers: list[int]) -> Any:
    """A copy in which these fields are empty."""
    if not isinstance(record, list):
        return record
    copy = record.copy()
    if copy and isinstance(copy[-1], dict):
        copy[-1] = copy[-1] | {str(number + 1): None for number in numbers}
    for number in numbers:
        if number < len(copy) and not isinstance(copy[number], dict):
            copy[number] = None
    return copy


def decode(text: str) -> Any:
    """A call's result with named fields, or the values that the app's page holds for signing calls."""
    if not text.lstrip().startswith(")]}'"):
        return page_values(text)
    # The length before each line counts in a way of its own, so lines are split instead.
    for line in text.split("\n"):
        for entry in list_in(parse_json(line), []):
            if at(entry, [0]) == "er":
                return failure(text_in(entry, [5]))
            if at(entry, [0]) == "wrb.fr" and at(entry, [1]) in (CHAT, LIST, SHARE):
                return _result(entry)
    return None


def _result(entry: list[Any]) -> Any:
    payload = parse_json(text_in(entry, [2]))
    if payload is None and at(entry, [5, 0]):
        return failure(text_in(entry, [5, 0]))
    if entry[1] == LIST:
        return {"rows": [_row(row) for row in list_in(payload, [2])], "cursor": at(payload, [1])}
    found = at(payload, [0] if entry[1] == CHAT else [0, 1])
    if not isinstance(found, list):
        return {}
    turns = [_turn(turn) for turn in found]
    if entry[1] == CHAT:
        turns.reverse()
        return {"turns": turns, "cursor": at(payload, [1])}
    # A share is believed to start with its oldest turn. The links say if it does not.
    if len(turns) > 1 and turns[0]["parent"] == turns[1]["id"]:
        turns.reverse()
    return {"turns": [turn | {"parent": None} for turn in turns]}


def _row(row: Any) -> dict[str, Any]:
    return {
        "id": text_in(row, [0]).removeprefix("c_"),
        "title": at(row, [1]),
        "updated": at(row, [5, 0]),
        "container": at(row, [7]),
    }


def _turn(turn: Any) -> dict[str, Any]:
    return {
        "id": text_in(turn, [0, 1]),
        "chat": text_in(turn, [0, 0]).removeprefix("c_"),
        "parent": at(turn, [1, 1]) or None,
        "prompt": at(turn, [2, 0]),
        "answer": at(turn, [3]),
        "model": at(turn, [3, 21]),
        "time": at(turn, [4, 0]),
        "rest": turn[5:] if isinstance(turn, list) else None,
    }
