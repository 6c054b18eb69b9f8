"""Which messages and parts a format keeps. Every renderer starts from here."""

from collections.abc import Callable

from typing_extensions import TypedDict

from ctxport.bundle.options import Bundle, Format, Options, format_of
from ctxport.bundle.tokens import estimate_tokens
from ctxport.core.errors import CtxPortError
from ctxport.core.model import Conversation, Message, Part, Source
from ctxport.core.runtime.boundary import Regex
from ctxport.core.text.citations import without_citations
from ctxport.core.text.fences import fenced_blocks, outside_blocks

_SPARE_LINES = Regex(r"\n(?:[ \t\r]*\n){2,}")
_PROSE = ["", "markdown", "text"]


class Turn(TypedDict):
    index: int
    message: Message
    parts: list[Part]
    sources: list[Source]


class Selection:
    """`turns` are what is left. `omitted` are the indexes that the format keeps, but not the user or a budget."""

    def __init__(self, messages: list[Message], options: Options) -> None:
        self.turns: list[Turn] = []
        self.omitted: list[int] = []
        self._format: Format = format_of(options)
        self._thinking = bool(options.get("thinking"))
        self._tools = bool(options.get("tools"))
        self._cited = options.get("sources") is not False and self._format in ("full", "user-only")
        unticked = set(options.get("omit") or [])
        for index, message in enumerate(messages):
            fitted = message.get("fitted")
            if fitted == "left_out":
                self.omitted.append(index)
                continue
            if self._format == "user-only" and message["role"] != "user":
                continue
            parts = message["parts"] if fitted else self._parts(message)
            sources = message["sources"] if self._cited else []
            if not (parts or sources or (message.get("unfinished") and self._format != "code-only")):
                continue
            if index in unticked:
                self.omitted.append(index)
            else:
                self.turns.append({"index": index, "message": message, "parts": parts, "sources": sources})

    def gaps(self) -> list[int]:
        """How many are omitted before each turn, and then after the last."""
        if not self.omitted:
            return [0] * (len(self.turns) + 1)
        gaps = []
        marked = 0
        for turn in self.turns:
            passed = marked
            while passed < len(self.omitted) and self.omitted[passed] < turn["index"]:
                passed += 1
            gaps.append(passed - marked)
            marked = passed
        gaps.append(len(self.omitted) - marked)
        return gaps

    def _parts(self, message: Message) -> list[Part]:
        parts = message["parts"]
        if len(parts) != 1 or parts[0]["type"] != "text":
            parts = _once_named([part for part in parts if self._wants(part)])
        if self._format == "code-only":
            return [code for part in parts for code in _code_in(part)]
        # A prompt stays as typed: it may hold code without a fence.
        if self._cited or message["role"] == "user":
            return parts
        return [self._trimmed(part) for part in parts]

    def _wants(self, part: Part) -> bool:
        if part["type"] == "thinking":
            return self._thinking
        if part["type"] not in ("tool_call", "tool_result"):
            return True
        if self._format in ("compact", "code-only"):
            return bool(part.get("shown")) and part["text"] != ""
        return self._tools or bool(part.get("shown"))

    def _trimmed(self, part: Part) -> Part:
        text = without_citations(part)
        if self._format == "compact" and part["type"] == "text" and _SPARE_LINES.test(text):
            text = outside_blocks(text, lambda prose: _SPARE_LINES.sub(prose, "\n\n"))
        trimmed = part.copy()
        trimmed["text"] = text
        trimmed.pop("citations", None)
        return trimmed


def bundled(conversation: Conversation, options: Options, write: Callable[[Selection], str]) -> Bundle:
    """What every renderer does around its own writing."""
    selection = Selection(conversation["messages"], options)
    if not selection.turns:
        raise CtxPortError("nothing_in_format", "", format_of(options))
    text = write(selection)
    warnings = conversation["warnings"][:]
    tokens = 0 if options.get("uncounted") else estimate_tokens(text)
    return {"text": text, "messages": len(selection.turns), "tokens": tokens, "warnings": warnings}


def _once_named(parts: list[Part]) -> list[Part]:
    """Where a call's input is kept too, it goes under the call's note instead of a second label."""
    kept: list[Part] = []
    for part in parts:
        is_input = part["type"] == "tool_call" and part["text"] != "" and not part.get("shown")
        if is_input and kept and _is_note_of(kept[-1], part.get("name", "")):
            kept.append(part | kept.pop() | {"text": part["text"]})
        else:
            kept.append(part)
    return kept


def _is_note_of(part: Part, tool: str) -> bool:
    return part["type"] == "tool_call" and not part["text"] and f"{part.get('name', '')} ".startswith(tool + " ")


def _code_in(part: Part) -> list[Part]:
    kind = part["type"]
    is_prose = part.get("language", "") in _PROSE
    if kind == "tool_call" or (kind == "document" and not is_prose):
        return [] if is_prose else [part]
    if kind not in ("text", "document"):
        return []
    return [
        {"type": "document", "text": block["code"], "language": block["info"].strip()}
        for block in fenced_blocks(part["text"])
        if block["code"].strip()
    ]
