"""Annotated Python, for which the build emits plain operators. Each function must give the same on both runtimes."""

from typing import Any, NotRequired

from typing_extensions import TypedDict

from ctxport.core.runtime.boundary import field, parse_json

WORDS = ["a", "b"]
name = []


class Note(TypedDict):
    text: str
    tags: list[str]
    size: NotRequired[int]
    owner: NotRequired[str | None]


def _tested(text: str, tags: list[str], table: dict[str, int], maybe: list[str] | None, size: int | None) -> list[Any]:
    ands = [text and tags, tags and text, (tags or table) or "none", not tags, not (text and tags)]
    return ands + [1 if value else 0 for value in [text, tags, table, maybe, size]] + [2 if tags or maybe else 3]


def truthiness():
    return [_tested("", [], {}, [], None), _tested("0", [""], {"a": 0}, None, 0), _tested("x", [], {}, ["y"], 1)]


def _looked_up(note: Note, counts: dict[str, int], loose: dict[str, Any]) -> list[Any]:
    present = ["size" in note, "owner" not in note, "constructor" in counts, "length" in counts, "py_get" in counts]
    got = [
        note.get("size"),
        note.get("size", 5),
        note.get("owner", "none"),
        counts.get("constructor"),
        loose.get("a", 1),
    ]
    return present + got + [note["text"] in WORDS, "b" in note["tags"], note["text"] in "abc", counts.get("name", 0)]


def lookups():
    full: Note = {"text": "a", "tags": ["b"], "size": 0, "owner": None}
    return [_looked_up({"text": "", "tags": []}, {}, {}), _looked_up(full, {"length": 0, "name": 2}, {"a": None})]


def fields():
    values = parse_json('[null, 1, true, "text", [1], {}, {"link": 0, "index": null, "length": 2, "name": []}]')
    return [[field(one, "link"), field(one, "index"), field(one, "length"), field(one, "name")] for one in values]


def _grown(numbers: list[int]) -> list[Any]:
    seen: list[Any] = []
    for place, number in enumerate(numbers):
        if number == 1:
            numbers.append(place + 5)
            continue
        for inner in numbers:
            number += inner
        place += 1
        seen.append([place, number])
    return seen


def loops():
    return [_grown([1, 2, 1]), _grown([])]


def searches():
    stack = [0, 1, [], 2]
    stopped = [all(stack.pop() for _ in range(4)), len(stack), any(letter == "😀" for letter in "a😀")]
    return stopped + [[one for one in [[], [0], {}, ""] if one], [key + "!" for key in {"k": 1}], any(a for a in [[]])]


def _changing(given: Any, text: str) -> list[Any]:
    """None of these variables keeps one type."""
    value = text
    value = given
    copied = value
    claimed: str = given
    shadowed = [name for name in text]  # noqa: C416
    return [1 if value else 0, 1 if copied else 0, 1 if claimed else 0, 1 if name else 0, shadowed, value == given]


def _remade(rows: Any, *names: str) -> list[Any]:
    words = "a b".split(" ")  # noqa: SIM905
    words = [row for row in rows]  # noqa: C416
    return [1 if word else 0 for word in words] + [1 if names else 0, list(names + names)]


def doubtful_types():
    return [_changing([], "ab"), _changing({}, ""), _remade([[], {}]), _remade([], "a")]


def _compared(text: str, maybe: str | None, other: str | None, tags: list[str]) -> list[Any]:
    text += "?"
    more = tags
    more += [text]
    return [text == maybe, maybe == other, tags == [text], len(text) + len(tags) - 1, f"{text}{maybe}{len(tags)}"]


def comparisons():
    absent: dict[str, str] = {}
    return [_compared("", "?", None, []), _compared("a", None, absent.get("x"), ["t"])]


def _each(items: list[Any]) -> int:
    count = 0
    for _ in items:
        count += 1
    return count


def wrong_arguments():
    """Foreign data that is not what a parameter says is not taken for an empty list."""
    results: list[Any] = []
    for given in parse_json('[{"a": 1}, "ab", 5, null]'):
        try:
            results.append(_each(given))
        except Exception:
            results.append("error")
    return results


def marks_in_text():
    return ["__plain__ (", "x.__maybe__ ['a']", '.__or_else__ (" .__is_in__ (']
