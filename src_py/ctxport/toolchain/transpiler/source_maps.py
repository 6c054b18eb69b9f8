"""Line-level source maps (version 3)."""

import json
import string
from collections.abc import Mapping, Sequence

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"

Origin = tuple[str, int] | None
"""A source's name and a line in it, counted from 1."""


def _decode(segment: str) -> list[int]:
    numbers = []
    value = shift = 0
    for digit in map(_DIGITS.index, segment):
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers


def _encode(number: int) -> str:
    value = (-number << 1 | 1) if number < 0 else number << 1
    digits = ""
    while value > 31:
        digits += _DIGITS[value & 31 | 32]
        value >>= 5
    return digits + _DIGITS[value]


def read_lines(mappings: str) -> list[int]:
    """The source line of each generated line."""
    lines = []
    line = 1
    for group in mappings.split(";"):
        line += sum(_decode(segment)[2] for segment in group.split(",") if segment)
        lines.append(line)
    return lines


def write_map(origins: Sequence[Origin], contents: Mapping[str, str]) -> str:
    sources = list(contents)
    groups = []
    last_source, last_line = 0, 1
    for origin in origins:
        if origin is None:
            groups.append("")
            continue
        source, line = sources.index(origin[0]), origin[1]
        groups.append(f"A{_encode(source - last_source)}{_encode(line - last_line)}A")
        last_source, last_line = source, line
    fields = {"version": 3, "sources": sources, "sourcesContent": list(contents.values()), "names": []}
    return json.dumps(fields | {"mappings": ";".join(groups)})
