"""Puts code in fences, and keeps changes to prose away from code."""

from collections.abc import Callable

from ctxport.core.runtime.boundary import Regex
from ctxport.core.text.blocks import CodeBlock, Scanner, may_open_block

_LONG_RUN = Regex("`{3,}")
_LANGUAGE = Regex(r"[^\s`]+")
_INDENTED = Regex(r"(?:^|[\r\n>])(?: {4}| {0,3}\t)")
_SPAN_TOKEN = Regex(r"(\\*)(`+)|\\+|\n[ \t\r]*\n")


def fenced(code: str, language: str = "") -> str:
    """The code in a fence that is longer than any inside it."""
    fence = "```"
    if "```" in code:
        for run in _LONG_RUN.find_all(code):
            if len(run.groups[0]) >= len(fence):
                fence = run.groups[0] + "`"
    word = _LANGUAGE.search(language)
    return fence + ("" if word is None else word.groups[0]) + "\n" + with_line_end(code) + fence


def with_line_end(text: str) -> str:
    return text if text == "" or text.endswith("\n") else text + "\n"


def fenced_blocks(text: str) -> list[CodeBlock]:
    return [block for block in Scanner(text).blocks if block["fence"]] if may_open_block(text) else []


def outside_blocks(text: str, change: Callable[[str], str], in_code: Callable[[str], str] | None = None) -> str:
    """Apply `change` to what lies between code blocks, fenced or indented, and `in_code` to the blocks."""
    indented = ("    " in text or "\t" in text) and _INDENTED.test(text)
    if not (indented or may_open_block(text)):
        return change(text)
    pieces = []
    position = 0
    for block in Scanner(text, indented).blocks:
        code = text[block["start"] : block["end"]]
        pieces.append(change(text[position : block["start"]]) + (code if in_code is None else in_code(code)))
        position = block["end"]
    return "".join(pieces) + change(text[position:])


def outside_code(text: str, change: Callable[[str], str], in_code: Callable[[str], str] | None = None) -> str:
    """Apply `change` to everything but code blocks and code spans, and `in_code` to those."""
    return outside_blocks(text, lambda prose: _outside_spans(prose, change, in_code), in_code)


def without_blocks(text: str) -> str:
    """With a word in the place of each code block."""
    return outside_blocks(text, lambda prose: prose, lambda _: "code")


def without_code(text: str) -> str:
    """With a word in the place of each code block and code span."""
    return outside_code(text, lambda prose: prose, lambda _: "code")


def _outside_spans(text: str, change: Callable[[str], str], in_code: Callable[[str], str] | None) -> str:
    if "`" not in text:
        return change(text)
    # Going backwards finds each run's partner in one pass, however many runs have none.
    tokens = _SPAN_TOKEN.find_all(text)
    span_ends = [0 for _ in tokens]
    next_of_length: dict[str, int] = {}
    for index in range(len(tokens) - 1, -1, -1):
        token = tokens[index]
        length = len(token.groups[2])
        if length > 0:
            span_ends[index] = next_of_length.get(str(length - len(token.groups[1]) % 2), 0)
            next_of_length[str(length)] = token.end
        elif token.groups[0].startswith("\n"):
            next_of_length = {}
    pieces = []
    position = 0
    for index, token in enumerate(tokens):
        if token.start >= position and span_ends[index] > 0:
            code = text[token.start : span_ends[index]]
            pieces.append(change(text[position : token.start]) + (code if in_code is None else in_code(code)))
            position = span_ends[index]
    return "".join(pieces) + change(text[position:])
