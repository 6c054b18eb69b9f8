"""Fitting text into a model's context."""

import json
from collections.abc import Sequence

from ctxport.bundle.tokens import estimate_tokens

PAGE_TOKENS = 8000

_MOST_CHARACTERS_A_TOKEN = 5  # the estimate counts whitespace and endless words as almost nothing
_BREAKS = ("\n## ", "\n\n", "\n", " ")


def page_end(text: str, start: int, tokens: int) -> int:
    """Where a page that begins at `start` should end: before a turn if one is near, else at a lesser break."""
    end = min(len(text), start + tokens * _MOST_CHARACTERS_A_TOKEN)
    while (estimate := estimate_tokens(text[start:end])) > tokens:
        end = start + int((end - start) * min(tokens / estimate, 0.98))
    if end == len(text):
        return end
    for mark in _BREAKS:
        found = text.rfind(mark, end - (end - start) // 4, end)
        if found != -1:
            return found + len(mark.removesuffix("## "))
    return end


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def fitting(rows: Sequence[object]) -> int:
    """How many of the rows fit in a page. The first always does."""
    tokens = 0
    for count, row in enumerate(rows):
        tokens += estimate_tokens(as_json(row))
        if count and tokens > PAGE_TOKENS:
            return count
    return len(rows)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
