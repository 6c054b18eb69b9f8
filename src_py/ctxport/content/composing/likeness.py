"""How what a message box holds relates to the text that was put into it."""

from typing import Any

from ctxport.browser.window import win

_OPENING = 16  # letters


def trimmed(text: str) -> str:
    """Without the spacing at line ends, which is all that an editor may change."""
    return "\n".join([line.rstrip() for line in text.split("\n")]).rstrip()


def _letters(text: Any) -> str:
    letters: str = text.js_replace(win.RegExp(r"[^\p{L}]+", "gu"), "")
    return letters


def _opening(text: str) -> str:
    return _letters(text[: _OPENING * 10])[:_OPENING]


def opens_alike(shown: str, text: str) -> bool:
    return _opening(shown) == _opening(text)


def is_remnant(shown: str, text: str) -> bool:
    """Whether it has no letter of anyone else's, so that removing it loses nothing."""
    whole = _letters(text)
    position = -1
    for letter in _letters(shown):
        position = whole.find(letter, position + 1)
        if position < 0:
            return False
    return True
