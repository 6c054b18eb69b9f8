"""Where a reply holds words that its reading did not take. Only the field is named: the site may hide its words."""

from collections.abc import Callable
from typing import Any

from ctxport.core.hooks import HookContext
from ctxport.core.model import Part
from ctxport.core.runtime.boundary import Regex, parse_json
from ctxport.core.text.prose import is_plumbing, is_prose, may_be_json

_DEEPEST = 12
_MOST_STEPS_NAMED = 5
_OPENING = 24
_FIELD_NAME = Regex(r"^(?:_*[a-z][A-Za-z_]{0,31}\d?|\d{1,3})$")
_NAMES_SOMETHING = Regex(r"^__|(?:name|title|label|model|models|slug|path|role|sender|author|zone)$", "i")
_NAMES_TEXT = Regex(r"(?:text|content|body|answer|markdown)$", "i")
_ONE_WORD = Regex(r"^[A-Z][a-z]+[.!?]?$")


def pass_over(data: Any, ctx: HookContext) -> None:
    """Say of a message, or a piece of it, that the site hides its words. Their absence then gives no warning."""
    ctx.state.setdefault("passed_over", []).append(data)


def field_name(path: list[str]) -> str:
    """A key that does not look like a field's name may be an id, or the user's own words."""
    return ".".join([step if _FIELD_NAME.test(step) else "*" for step in path[:_MOST_STEPS_NAMED]])


def path_to(data: Any, fits: Callable[[Any], bool], depth: int) -> list[str] | None:
    """The way to the first list or object that fits."""
    if fits(data):
        return []
    keys: Any = range(len(data)) if isinstance(data, list) else data
    for key in keys if depth > 0 else []:
        rest = path_to(data[key], fits, depth - 1) if isinstance(data[key], (list, dict)) else None
        if rest is not None:
            return [str(key)] + rest
    return None


class StrayWords:
    """The longest prose in `data` that is neither in `parts` nor in what was `passed` over.

    A message's rows, such as search results and states of progress, are full of other words. There, only a field
    that is named like text counts.
    """

    def __init__(self, data: Any, parts: list[Part], passed: list[Any]) -> None:
        self.field = ""
        self._length = 0
        self._passed = passed
        self._texts = [part["text"].strip() for part in parts if part["text"].strip()]
        self._names = [part.get("name") for part in parts]
        self._search(data, [], "", False)

    def _search(self, data: Any, path: list[str], key: str, in_row: bool) -> None:
        if len(path) > _DEEPEST or not data or not isinstance(data, (str, list, dict)):
            return
        if any(data is one for one in self._passed):
            return
        if isinstance(data, str):
            self._weigh(data, path, key, in_row)
        elif isinstance(data, list):
            for index, item in enumerate(data):
                self._search(item, path + [str(index)], key, in_row or isinstance(item, dict))
        else:
            is_keyed_by_data = not all(_FIELD_NAME.test(name) for name in data)
            for name, member in data.items():
                if not is_plumbing(name):
                    self._search(member, path + ["*" if is_keyed_by_data and path else name], name, in_row)

    def _weigh(self, text: str, path: list[str], key: str, in_row: bool) -> None:
        nested = parse_json(text) if may_be_json(text) else None
        if nested is not None:
            self._search(nested, path, key, in_row)
            return
        if len(text) <= self._length or _NAMES_SOMETHING.test(key) or text in self._names:
            return
        if in_row and not _NAMES_TEXT.test(key):
            return
        opening = text.strip()[:_OPENING]
        is_copied = any(opening in copied or copied[:_OPENING] in text for copied in self._texts)
        if not is_copied and (is_prose(key, text) or _ONE_WORD.test(text)):
            self._length = len(text)
            self.field = field_name(path)
