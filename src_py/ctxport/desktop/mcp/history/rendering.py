"""What a client asked to read of a conversation, as text."""

import re
from typing import NamedTuple, Self

from ctxport.bundle.front_matter import heading_blocks
from ctxport.bundle.options import FORMATS, Options
from ctxport.bundle.part_markdown import render_part
from ctxport.bundle.renderers import MARKDOWN
from ctxport.bundle.selection import Selection, bundled
from ctxport.bundle.tokens import estimate_tokens
from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import iso_time
from ctxport.core.text.links import literal
from ctxport.desktop.mcp.fixed_tools import ReadArguments
from ctxport.desktop.mcp.sizes import shortened
from ctxport.desktop.terminal import encodable
from ctxport.desktop.turns import others_than, span_of

_OUTLINED = 100
_SPELLING = re.compile(
    rf"({'|'.join(FORMATS)}|usual)(?:\.t(\d{{1,9}}-\d{{0,9}}))?(\.outline)?(?:\.v(\d{{1,6}}))?", re.A
)


class Choice(NamedTuple):
    """What is not chosen is empty."""

    format: str
    turns: str
    outline: bool
    version: int

    @classmethod
    def of(cls, arguments: ReadArguments) -> Self:
        turns = "-".join(str(end or "") for end in span_of(arguments["turns"])) if arguments.get("turns") else ""
        return cls(
            arguments.get("format", ""), turns, arguments.get("outline", False), int(arguments.get("version", 0))
        )

    @classmethod
    def parsed(cls, spelling: str) -> Self | None:
        found = _SPELLING.fullmatch(spelling)
        return cls(found[1].replace("usual", ""), found[2] or "", bool(found[3]), int(found[4] or 0)) if found else None

    def spelled(self) -> str:
        """For a cursor."""
        marks = [(f".t{self.turns}", self.turns), (".outline", self.outline), (f".v{self.version}", self.version)]
        return (self.format or "usual") + "".join(mark for mark, chosen in marks if chosen)


def rendered(conversation: Conversation, settings: Options, choice: Choice, date: int) -> str:
    options = settings.copy()
    if choice.format in FORMATS:
        options["format"] = choice.format
    if choice.turns:
        options["omit"] = others_than(choice.turns, len(conversation["messages"]))
    if choice.outline:
        return encodable(bundled(conversation, options, lambda selection: _outline(conversation, selection))["text"])
    return encodable(MARKDOWN["render"](conversation, options, iso_time(date))["text"])


def _outline(conversation: Conversation, selection: Selection) -> str:
    lines = []
    for turn in selection.turns:
        text = " ".join(part["text"] if part["type"] == "text" else render_part(part, {}) for part in turn["parts"])
        start = shortened(" ".join(text.split()), _OUTLINED)
        lines.append(f"{turn['index'] + 1}. {turn['message']['role'].title()}, {estimate_tokens(text)} tokens: {start}")
    heading = [
        f"# {literal(conversation['title']) or 'Untitled'}",
        *heading_blocks([], conversation["warnings"], False),
    ]
    return "\n\n".join([*heading, "\n".join(lines)]) + "\n"
