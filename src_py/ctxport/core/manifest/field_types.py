"""Strings and numbers that a manifest constrains. CPython only."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

_ESCAPE_OR_CLASS = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]")
_PYTHON_ONLY = re.compile(r"\(\?(?![:=!]|<[=!])|[*+?}]\+|\{,")
_PYTHON_ONLY_ESCAPE = re.compile(r"\\[AZzNUa]")


def regex_fault(pattern: str) -> str | None:
    """Why the pattern cannot serve both runtimes, if it cannot."""
    try:
        re.compile(pattern)
    except re.error as error:
        return f"is not a valid regex ({error}); correct it, escaping literal characters with a backslash"
    escapes = "".join(escape for escape in re.findall(r"\\.", pattern) if escape != "\\\\")
    found = _PYTHON_ONLY_ESCAPE.search(escapes) or _PYTHON_ONLY.search(_ESCAPE_OR_CLASS.sub("x", pattern))
    if found:
        return f"uses `{found[0]}`, which JavaScript reads differently; keep to plain groups, ^, $ and quantifiers"
    return None


def _pattern(pattern: str) -> str:
    if fault := regex_fault(pattern):
        raise ValueError(fault)
    return pattern


def _captures(pattern: str) -> str:
    if not re.compile(pattern).groups:
        raise ValueError("has no capture group; put parentheses around the part that is the id")
    return pattern


def _shaped(shape: str, example: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(shape, text):
            raise ValueError(f"is {text!r}; write it like {example!r}")
        return text

    return AfterValidator(check)


Pattern = Annotated[str, AfterValidator(_pattern)]
CapturePattern = Annotated[Pattern, AfterValidator(_captures)]
Positive = Annotated[int, Field(gt=0)]
Slug = Annotated[str, _shaped(r"[a-z0-9]+(-[a-z0-9]+)*", "my-site")]
HttpsUrl = Annotated[str, _shaped(r"https://[^/\s]+/\S*", "https://example.com/path")]
Origin = Annotated[str, _shaped(r"https://[a-z0-9.-]+", "https://example.com")]
PageUrl = Annotated[str, _shaped(r"(https://[^/\s]+|\{origin\})/\S*", "https://example.com/path")]
HostPermission = Annotated[str, _shaped(r"https://(\*\.)?[a-z0-9.-]+/\S*", "https://example.com/*")]
Colour = Annotated[str, _shaped(r"#[0-9a-fA-F]{3,8}|[a-z]+(\([^;{}]*\))?", "#1a2b3c")]
