"""What one node of a ChatGPT conversation shows."""

from typing import Any

from ctxport.core.boundary import Regex, field, parse_json
from ctxport.core.hooks import Content, HookContext
from ctxport.core.model import Message, Part, Source, text_part, unknown_part
from ctxport.core.paths import as_text, list_at, text_at
from ctxport.sites.chatgpt.canvas import canvas_call, canvas_reply, replay_canvas
from ctxport.sites.chatgpt.files import image_part, sandbox_files, uploads
from ctxport.sites.chatgpt.prose import reply_text
from ctxport.sites.chatgpt.tools import read_call, read_result, read_thinking

_MEMORY = ["user_editable_context", "model_editable_context"]
_RECORDINGS = ["audio_asset_pointer", "real_time_user_audio_video_asset_pointer"]
_NOT_BLANK = Regex(r"\S")


def read_message(raw: Any, ctx: HookContext) -> Content:
    message = field(raw, "message")
    metadata = field(message, "metadata")
    role = field(field(message, "author"), "role")
    kind = field(field(message, "content"), "content_type")
    content: Content = {"parts": [], "sources": []}
    if field(metadata, "chatgpt_sdk") is not None and _read_report(metadata, content, ctx):
        return content
    if role == "tool":
        canvas_reply(message, ctx)
    if field(metadata, "is_visually_hidden_from_conversation") or field(metadata, "is_user_system_message"):
        return content
    if message is None or kind in _MEMORY:
        return content
    if role == "user":
        content["parts"] = _read_parts(message, None, ctx) + uploads(message)
    elif role == "tool":
        content["parts"] = read_result(message, content["sources"])
    else:
        _read_reply(message, as_text(kind), content, ctx)
    return content


def finish(messages: list[Message], ctx: HookContext) -> list[Message]:
    replay_canvas(ctx)
    return messages


def _read_reply(message: Any, kind: str, content: Content, ctx: HookContext) -> None:
    metadata = field(message, "metadata")
    recipient = as_text(field(message, "recipient"))
    canvas = None if recipient == "all" else canvas_call(message, recipient, ctx)
    if canvas is not None:
        content["parts"] = [canvas]
    elif kind in ("thoughts", "reasoning_recap") or field(metadata, "is_thinking_preamble_message"):
        content["parts"] = read_thinking(message)
    elif kind == "code" or recipient not in ("", "all"):
        content["parts"] = read_call(message, recipient)
    elif kind in ("text", "multimodal_text"):
        content["parts"] = _read_parts(message, content["sources"], ctx)
    else:
        content["parts"] = read_result(message, content["sources"])
    ending = field(field(metadata, "finish_details"), "type")
    if field(message, "status") in ("in_progress", "finished_partial_completion") or ending in (
        "interrupted",
        "max_tokens",
    ):
        content["unfinished"] = True
    if field(metadata, "automation_id"):
        content["starts_turn"] = True


def _read_parts(message: Any, sources: list[Source] | None, ctx: HookContext) -> list[Part]:
    """A prompt has no `sources`: it stays as typed."""
    body = field(message, "content")
    items = field(body, "parts")
    if not isinstance(items, list):
        text = as_text(field(body, "text"))
        return [text_part(text) if text else unknown_part(text_at(body, "content_type") or "a message without content")]
    parts: list[Part] = []
    for item in items:
        kind = "text" if isinstance(item, str) else text_at(item, "content_type")
        if kind in ("text", "audio_transcription"):
            text = item if isinstance(item, str) else text_at(item, "text")
            if sources is not None:
                text = reply_text(text, field(message, "metadata"), sources, ctx)
            if _NOT_BLANK.test(text):
                parts.append(text_part(text))
            if sources is not None and "sandbox:" in text:
                parts.extend(sandbox_files(text, message))
        elif kind == "image_asset_pointer":
            parts.append(image_part(item, message))
        elif kind not in _RECORDINGS and item is not None:
            parts.append(unknown_part(kind or "a part without a type"))
    if not parts and [item for item in list_at(body, "parts") if field(item, "content_type") in _RECORDINGS]:
        return [unknown_part("a recording without a transcript")]
    return parts


def _read_report(metadata: Any, content: Content, ctx: HookContext) -> bool:
    """A research report is a whole message inside a widget's state, often on a hidden node."""
    stored = field(field(metadata, "chatgpt_sdk"), "widget_state")
    state = parse_json(stored) if isinstance(stored, str) else stored
    report = field(state, "report_message")
    if report is None:
        return False
    content["parts"] = _read_parts(report, content["sources"], ctx)
    if field(state, "status") != "completed":
        content["unfinished"] = True
    return True
