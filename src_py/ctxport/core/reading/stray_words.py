"""Where a reply holds words that its reading did not take. Only the field is named: the site may hide its words."""

from collections.abc import Callable
from typing import Any, Literal

from ctxport.core.model import Part
from ctxport.core.runtime.boundary import Regex, parse_json
from ctxport.core.text.prose import is_plumbing, is_prose, may_be_json

Wary = Literal["nowhere", "in rows", "everywhere"]
"""Where other words are to be expected, as in search results. There, only a field that is named like text counts."""

_DEEPEST = 12
_MOST_STEPS_NAMED = 5
_OPENING = 24
_FIELD_NAME = Regex(r"^(?:_*[a-z][A-Za-z_]{0,31}\d?|\d{1,3})$")
_IS_ABOUT_IT = Regex(
    r"^__|error|suggest|follow_?up"
    r"|(?:name|title|label|models?|slug|path|role|sender|author|zone|mode|state|reason|source|agent)$",
    "i",
)
_NAMES_TEXT = Regex(r"(?:text|contents?|body|answer|markdown)$", "i")
_ONE_WORD = Regex(r"^[A-Z][a-z]+[.:!?]?$")


def field_name(path: list[str]) -> str:
    """A key that does not look like a field's name may be an id, or the user's own words."""
    return ".".join([step if _FIELD_NAME.test(step) else "*" for step in path[:_MOST_STEPS_NAMED]])


def path_to(data: Any, fits: Callable[[Any], bool], depth: int) -> list[str] | None:
    """The way to the first list or object within `data` that fits."""
    keys: Any = range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else []
    for key in keys:
        member = data[key]
        if member and isinstance(member, (list, dict)):
            rest = [] if fits(member) else path_to(member, fits, depth - 1) if depth > 1 else None
            if rest is not None:
                return [str(key)] + rest
    return None


class StrayWords:
    """The `field` with the longest prose in `data` that is neither in `parts` nor in what was `passed` over."""

    def __init__(self, data: Any, parts: list[Part], passed: list[Any], wary: Wary) -> None:
        self.field = ""
        self._length = 0
        self._passed = passed
        self._texts = [part["text"].strip() for part in parts if part["text"].strip()]
        self._names = [part.get("name") for part in parts]
        self._minds_rows = wary != "nowhere"
        self._search(data, [], "", wary == "everywhere")

    def _search(self, data: Any, path: list[str], key: str, is_wary: bool) -> None:
        if len(path) > _DEEPEST or not data or not isinstance(data, (str, list, dict)):
            return
        if any(data == one if isinstance(data, str) else data is one for one in self._passed):
            return
        nested = parse_json(data) if isinstance(data, str) and may_be_json(data) else None
        if nested is not None:
            self._search(nested, path, key, self._minds_rows)
        elif isinstance(data, str):
            self._weigh(data, path, key, is_wary)
        elif isinstance(data, list):
            for index, item in enumerate(data):
                self._search(item, path + [str(index)], key, is_wary or (self._minds_rows and isinstance(item, dict)))
        else:
            is_keyed_by_data = len(path) > 0 and not all(_FIELD_NAME.test(name) for name in data)
            for name, member in data.items():
                if not is_plumbing(name) and not _IS_ABOUT_IT.test(name):
                    self._search(member, path + ["*" if is_keyed_by_data else name], name, is_wary)

    def _weigh(self, text: str, path: list[str], key: str, is_wary: bool) -> None:
        if len(text) <= self._length or text in self._names or (is_wary and not _NAMES_TEXT.test(key)):
            return
        opening = text.strip()[:_OPENING]
        is_copied = any(opening in copied or text.strip().startswith(copied[:_OPENING]) for copied in self._texts)
        if not is_copied and (is_prose(key, text) or _ONE_WORD.test(text)):
            self._length = len(text)
            self.field = field_name(path) or "*"
