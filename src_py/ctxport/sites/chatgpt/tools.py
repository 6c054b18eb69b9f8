"""Thinking, tool calls and their results."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    Message,
    Part,
    Regex,
    Source,
    field,
    list_at,
    parse_json,
    prose_in,
    text_at,
    unknown_block,
)
from ctxport.sites.chatgpt.files import image_part, stored_image
from ctxport.sites.chatgpt.sources import add_sources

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
    "tether_browsing_code",
    "citable_code_output",
]
# Tools that only fetch, remember or act. Whatever they answer with, the site shows none of it.
_PLUMBING = Regex(
    r"^(?:web|browser|file_search|myfiles_browser|container|computer|bio|personal_context|user_info|user_settings"
    r"|summary_reader|guardian_tool|gmail|gcal|gcontacts|research_kickoff_tool)(?:\.|$)|__jit_plugin"
)
# Tools whose shown work, such as a canvas or an app, is read from elsewhere than their text.
_MAKERS = Regex(r"^(?:python|python_user_visible|canmore|api_tool|genui)(?:\.|$)")
_PAINTERS = Regex(r"^(?:dalle|t2uay3k|image_gen)(?:\.|$)")
_UNSHOWN = ("thinking", "tool_call", "tool_result")
_TOOL_SYNTAX = Regex(r"^\s*(?:\{|(?:search|mclick|click|open_url|quote|quote_lines|scroll|back|msearch)\()")


def body_text(message: Any) -> str:
    strings = [item for item in list_at(message, "content.parts") if isinstance(item, str)]
    return "\n".join(strings) or text_at(message, "content.text|content.result|content.summary|content.output_str")


def unknown_content(message: Any) -> Part:
    name = text_at(message, "content.content_type") or "a message without content"
    return {"type": "unknown", "text": body_text(message) or prose_in(field(message, "content")), "name": name}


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
    if kind not in _TRAFFIC and not _PLUMBING.test(tool):
        return [unknown_content(message)]
    parts: list[Part] = []
    if text.strip():
        # An error is an instruction to the model, which then tells the user in its own words.
        shown = tool in _CODE_RUNNERS and kind != "system_error"
        parts.append({"type": "tool_result", "text": text, "name": tool, "shown": shown})
    for item in [] if tool in _FILE_READERS else list_at(message, "content.parts"):
        part_kind = text_at(item, "content_type")
        if part_kind == "image_asset_pointer":
            # A newer image has no prompt of its own, but the call that drew it has.
            parts.append(image_part(item, message, text_at(parse_json(ctx.state.get("call:" + tool, "")), "prompt")))
        elif part_kind:
            parts.append(unknown_block(part_kind, item))
    return parts


def review_tools(turn: Message) -> None:
    """An unknown tool may have drawn the answer: its call, if that says more than the reply, or else its result."""
    shown = [part for part in turn["parts"] if part["type"] not in _UNSHOWN]
    answer = sum([len(part["text"]) for part in shown])
    called = ""
    for part in turn["parts"]:
        if part["type"] not in ("tool_call", "tool_result"):
            continue
        tool = part.get("name", "")
        is_call = part["type"] == "tool_call"
        unknown = tool != "" and not (part.get("shown") or _PLUMBING.test(tool) or _MAKERS.test(tool))
        if _PAINTERS.test(tool):  # a call that nothing follows is an image that is still being drawn
            unknown = is_call and not shown
        words = prose_in(part["text"]) if unknown and (is_call or not shown) else ""
        if unknown and (len(words) > answer or (is_call and not shown)):
            part.update({"type": "unknown", "text": words, "name": f"what the tool {tool} may have shown"})
            part.pop("language", None)
        elif tool and tool == called and not is_call:
            del part["name"]
        called = tool if is_call else called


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
