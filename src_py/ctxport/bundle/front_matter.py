"""The YAML block that heads a bundle."""

from ctxport.core.runtime.boundary import Match, Regex, to_json
from ctxport.core.text.links import literal, well_formed

# JSON strings are YAML strings, but for the characters that YAML refuses or reads as line breaks.
_NOT_FOR_YAML = Regex(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NEEDS_CARE = Regex(r"[^ !#-\[\]-~]")  # all but printable ASCII, and in that the quote and the backslash
_WORD = Regex(r"^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][a-z\d-]*$")


def quoted(text: str) -> str:
    if not _NEEDS_CARE.test(text):
        return f'"{text}"'
    return _NOT_FOR_YAML.sub(to_json(well_formed(text)), _escape)


def word(text: str) -> str:
    """Without quotes where YAML allows."""
    return text if _WORD.test(text) else quoted(text)


def _escape(found: Match) -> str:
    code = ord(found.groups[0])
    return "\\u" + "".join(["0123456789abcdef"[(code >> shift) & 15] for shift in [12, 8, 4, 0]])


def heading_blocks(fields: list[str], warnings: list[str], wanted: bool) -> list[str]:
    """The front matter, or where it is not wanted, the warnings alone."""
    if not wanted:
        return ["> Warning: " + literal(warning) for warning in warnings]
    listed = ["warnings:"] + ["  - " + quoted(warning) for warning in warnings] if warnings else []
    return ["\n".join(["---", "ctxport: v2"] + fields + listed + ["---"])]
