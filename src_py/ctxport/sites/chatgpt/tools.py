"""Thinking, tool calls and their results."""

from typing import Any

from ctxport.core.boundary import Regex, field, parse_json
from ctxport.core.hooks import HookContext
from ctxport.core.model import Part, Source, unknown_part
from ctxport.core.paths import list_at, text_at
from ctxport.sites.chatgpt.files import image_part, stored_image
from ctxport.sites.chatgpt.references import add_sources

_CODE_RUNNERS = ["python", "python_user_visible"]
_EARLY_REASONING = "a8km123"
_FILE_READERS = ["file_search", "myfiles_browser"]
_TRAFFIC = [
    "text",
    "multimodal_text",
    "code",
    "tether_browsing_display",
    "tether_quote",
    "sonic_webpage",
    "system_error",
    "computer_output",
]
_TOOL_SYNTAX = Regex(r"^\s*(?:\{|(?:search|mclick|click|open_url|quote|quote_lines|scroll|back|msearch)\()")


def body_text(message: Any) -> str:
    strings = [item for item in list_at(message, "content.parts") if isinstance(item, str)]
    return "\n".join(strings) or text_at(message, "content.text|content.result|content.summary")


def unknown_content(message: Any) -> Part:
    name = text_at(message, "content.content_type") or "a message without content"
    return {"type": "unknown", "text": body_text(message), "name": name}


def read_thinking(message: Any) -> list[Part]:
    parts: list[Part] = [
        {
            "type": "thinking",
            "text": text_at(thought, "content") or "\n".join([text_at(c, "") for c in list_at(thought, "chunks")]),
            "name": text_at(thought, "summary"),
        }
        for thought in list_at(message, "content.thoughts")
    ]
    label = text_at(message, "content.content|metadata.finished_text")
    parts.append({"type": "thinking", "text": body_text(message), "name": label})
    return [part for part in parts if part["text"] or part["name"]]


def image_call(message: Any, recipient: str) -> Part | None:
    """Newer data exports drop the tool message that holds a generated image, and leave only the call."""
    text = body_text(message)
    given = parse_json(text) if not recipient and text.startswith("{") else None
    if text_at(given, "prompt") and text_at(given, "size"):
        return stored_image("", "", text_at(given, "prompt"))
    return None


def read_call(message: Any, recipient: str, ctx: HookContext) -> list[Part]:
    text = body_text(message)
    if not text:
        return []
    ctx.state["call:" + recipient] = text
    language = text_at(message, "content.language").replace("unknown", "")
    # Newer data exports name no recipient, so there the text has to tell code from a tool's arguments.
    if recipient in _CODE_RUNNERS or (recipient in ("", "all") and not _TOOL_SYNTAX.test(text)):
        return [{"type": "tool_call", "text": text, "name": "python", "language": language or "python", "shown": True}]
    return [{"type": "tool_call", "text": text, "name": recipient, "language": language}]


def read_result(message: Any, sources: list[Source], ctx: HookContext) -> list[Part]:
    tool = text_at(message, "author.name")
    kind = text_at(message, "content.content_type")
    text = body_text(message)
    if tool == _EARLY_REASONING:
        return read_thinking(message)
    if kind == "execution_output":
        return _read_output(message, text, tool in _CODE_RUNNERS or tool == "")
    if kind == "super_widget":
        add_sources(list_at(message, "content.widgets.navlinks"), sources)
        return []
    if kind not in _TRAFFIC:
        return [unknown_content(message)]
    parts: list[Part] = []
    if text.strip():
        parts.append({"type": "tool_result", "text": text, "name": tool, "shown": tool in _CODE_RUNNERS})
    for item in [] if tool in _FILE_READERS else list_at(message, "content.parts"):
        part_kind = text_at(item, "content_type")
        if part_kind == "image_asset_pointer":
            # A newer image has no prompt of its own, but the call that drew it has.
            parts.append(image_part(item, message, text_at(parse_json(ctx.state.get("call:" + tool, "")), "prompt")))
        elif part_kind:
            parts.append(unknown_part(part_kind))
    return parts


def _read_output(message: Any, text: str, shown: bool) -> list[Part]:
    plots = [
        stored_image(text_at(item, "image_url"), "", "plot drawn by the code above")
        for item in list_at(message, "metadata.aggregate_result.messages")
        if field(item, "message_type") == "image"
    ]
    pieces = text.split("<<ImageDisplayed>>")
    while len(plots) < len(pieces) - 1:
        plots.append(stored_image("", "", "plot drawn by the code above"))
    output: Part = {"type": "tool_result", "text": "".join(pieces), "shown": shown}
    return [output] + plots if output["text"].strip() else plots
