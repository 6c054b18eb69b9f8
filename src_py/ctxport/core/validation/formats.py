"""The strings that a manifest constrains, by the names that `manifest/field_types.py` gives them."""

from ctxport.core.runtime.boundary import Regex
from ctxport.core.validation.faults import Fault, fault

_LONGEST = 2000
_SHAPED = {
    "slug": [r"[a-z0-9]+(-[a-z0-9]+)*", "my-site"],
    "https_url": [r"https://[^/\s]+/\S*", "https://example.com/path"],
    "origin": [r"https://[a-z0-9.-]+", "https://example.com"],
    "page_url": [r"(https://[^/\s]+|\{origin\})/\S*", "https://example.com/path"],
    "host_permission": [r"https?://(\*\.)?[a-z0-9.-]+(:\d{1,5})?/\S*", "https://example.com/*"],
    "colour": [r"#[0-9a-fA-F]{3,8}|[a-z]+(\([^;{}]*\))?", "#1a2b3c"],
}
FORMATS = ["pattern", "capture"] + list(_SHAPED.keys())
_ESCAPE = Regex(r"\\.", "s")
_ESCAPE_OR_CLASS = Regex(r"\\.|\[(?:\\.|[^\]\\])*\]?", "s")
_PYTHON_ONLY = Regex(r"\(\?(?![:=!]|<[=!])|[*+?}]\+|\{,")
_PYTHON_ONLY_ESCAPE = Regex(r"^\\[AZzNUa]$")
_GROUP = Regex(r"\((?!\?)")


def skeleton(pattern: str) -> str:
    """With each escape and each class as one letter, so that what is left is the regex's structure."""
    return _ESCAPE_OR_CLASS.sub(pattern, "x")


def shaped_faults(where: str, text: str, shape: str, example: str) -> list[Fault]:
    return [] if Regex(f"^(?:{shape})$").test(text) else [fault(where, "misshapen", text, example)]


def format_faults(where: str, text: str, name: str) -> list[Fault]:
    if len(text) > _LONGEST:
        return [fault(where, "too_long", _LONGEST)]
    if name in _SHAPED:
        return shaped_faults(where, text, _SHAPED[name][0], _SHAPED[name][1])
    escapes = [escape for escape in _ESCAPE.texts(text) if _PYTHON_ONLY_ESCAPE.test(escape)]
    foreign = escapes + _PYTHON_ONLY.texts(skeleton(text))
    if foreign:
        return [fault(where, "one_runtime", foreign[0])]
    if not skeleton(text + "!").endswith("!"):  # CPython would take long to say so
        return [fault(where, "bad_regex", "a `[` or a backslash is left open")]
    try:
        Regex(text)
    except Exception as error:
        return [fault(where, "bad_regex", str(error).rpartition(": ")[2].partition(" at position")[0])]
    return [fault(where, "no_group")] if name == "capture" and not _GROUP.test(skeleton(text)) else []
