"""A value against the schema's classes, as `manifest/validation.py` writes them down for the browser."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ctxport.core.manifest.paths import is_number
from ctxport.core.manifest.templates import snake_case
from ctxport.core.runtime.boundary import floor, to_json
from ctxport.core.validation.faults import MOST_FAULTS, Fault, fault
from ctxport.core.validation.formats import format_faults


class Shape(TypedDict):
    kind: Literal["any", "text", "count", "bool", "choice", "list", "dict", "class"]
    called: NotRequired[str]
    """A text's format, or the class."""
    choices: NotRequired[list[object]]
    member: NotRequired["Shape"]


class Class(TypedDict):
    fields: dict[str, Shape]
    required: list[str]


Classes = dict[str, Class]

MANIFEST: Shape = {"kind": "class", "called": "AdapterManifest"}
_MOST_COUNTED = 2**53


class Reading:
    """One walk through a value."""

    def __init__(self, classes: Classes, value: object) -> None:
        self._classes = classes
        self.faults: list[Fault] = []
        self.formatted: list[tuple[str, str, str]] = []
        """The place, the format and the text of each string that has a format."""
        self._read("", value, MANIFEST)

    def _read(self, where: str, value: Any, shape: Shape) -> None:
        if len(self.faults) >= MOST_FAULTS:
            return
        wrong = _mismatch(value, shape)
        if wrong:
            self.faults.append(fault(where, wrong, ", ".join([to_json(one) for one in shape.get("choices", [])])))
        elif shape["kind"] == "text" and "called" in shape:
            self.faults.extend(format_faults(where, value, shape["called"]))
            self.formatted.append((where, shape["called"], value))
        elif shape["kind"] == "class":
            self._read_class(where, value, self._classes[shape["called"]])
        elif "member" in shape:
            for key, member in members(value):
                self._read(below(where, key), member, shape["member"])

    def _read_class(self, where: str, value: dict[str, object], declared: Class) -> None:
        for key in declared["required"]:
            if key not in value:
                self.faults.append(fault(below(where, key), "missing"))
        for key, member in value.items():
            if key in declared["fields"]:
                self._read(below(where, key), member, declared["fields"][key])
            elif len(self.faults) < MOST_FAULTS:
                self.faults.append(unknown_field(below(where, key), key, list(declared["fields"].keys())))


def below(where: str, key: str) -> str:
    return f"{where}.{key}" if where else key


def members(value: Any) -> list[tuple[str, Any]]:
    """Of a list or an object. Anything else has none."""
    if isinstance(value, list):
        return [(str(index), member) for index, member in enumerate(value)]
    return list(value.items()) if isinstance(value, dict) else []


def _mismatch(value: Any, shape: Shape) -> str:
    kind = shape["kind"]
    if kind == "text":
        return "" if isinstance(value, str) else "not_text"
    if kind == "count":
        return "" if is_number(value) and 0 < value < _MOST_COUNTED and floor(value) == value else "not_count"
    if kind == "bool":
        return "" if isinstance(value, bool) else "not_bool"
    if kind == "choice":
        return "" if isinstance(value, (str, bool)) and value in shape["choices"] else "not_choice"
    if kind == "list":
        return "" if isinstance(value, list) else "not_list"
    return "" if kind == "any" or isinstance(value, dict) else "not_object"


def unknown_field(where: str, key: str, known: list[str]) -> Fault:
    """It suggests the field that shares most pairs of letters, if they are over half."""
    pairs = _pairs(snake_case(key[:100]))
    best, most = "", 0.5
    for candidate in known:
        own = _pairs(candidate)
        share = 2 * len([pair for pair in own if pair in pairs]) / (len(own) + len(pairs))
        if share > most:
            best, most = candidate, share
    return fault(where, "misspelled", best) if best else fault(where, "unknown")


def _pairs(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[index : index + 2] for index in range(len(padded) - 1)]
