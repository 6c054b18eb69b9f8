"""The files that are not a site's own replies. Here is what other commands need, without loading `known`'s readers."""

ABRIDGED = "This is from a data export, which lacks"

SITE_NAMES = {"claude-code": "Claude Code", "codex": "Codex", "gemini-cli": "Gemini CLI"}
"""Of the sources that only files bring, and so no manifest names."""


def is_abridged(warnings: str | list[str]) -> bool:
    """By the warning's words, since they are all that a chat's file keeps of it. So `ABRIDGED` never changes."""
    return ABRIDGED in str(warnings)


def is_kept(raw: object) -> bool:
    """Whether it is a `KeptChat`, and not a site's reply."""
    return isinstance(raw, dict) and "file_chat" in raw
