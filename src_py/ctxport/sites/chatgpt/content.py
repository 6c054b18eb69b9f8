"""What one node of a ChatGPT conversation shows."""

from typing import Any

from ctxport.core.boundary import field, parse_json
from ctxport.core.hooks import Content, HookContext
from ctxport.core.model import Message, Part, Source, text_part, unknown_part
from ctxport.core.paths import as_text, list_at, text_at
from ctxport.core.text.fences import with_line_end
from ctxport.sites.chatgpt.canvas import canvas_call, canvas_state, replay_canvas
from ctxport.sites.chatgpt.files import image_part, sandbox_files, uploads
from ctxport.sites.chatgpt.prose import reply_text
from ctxport.sites.chatgpt.tools import body_text, image_call, read_call, read_result, read_thinking, unknown_content

_MEMORY = ["user_editable_context", "model_editable_context"]
_RECORDINGS = ["audio_asset_pointer", "real_time_user_audio_video_asset_pointer"]
_UNFINISHED = ["in_progress", "finished_partial_completion", "interrupted", "max_tokens"]


def read_message(raw: Any, ctx: HookContext) -> Content:
    message = field(raw, "message")
    metadata = field(message, "metadata")
    role = field(field(message, "author"), "role")
    kind = field(field(message, "content"), "content_type")
    content: Content = {"parts": [], "sources": []}
    if field(metadata, "chatgpt_sdk") is not None and _read_report(metadata, content, ctx):
        return content
    if field(metadata, "canvas") is not None:
        canvas_state(metadata["canvas"], role == "tool", ctx)
    if field(metadata, "is_visually_hidden_from_conversation") or field(metadata, "is_user_system_message"):
        return content
    if message is None or kind in _MEMORY:
        return content
    if role == "user":
        content["parts"] = _read_parts(message, None, ctx)
        content["parts"].extend(uploads(message))
    elif role == "tool":
        content["parts"] = read_result(message, content["sources"], ctx)
    else:
        _read_reply(message, as_text(kind), content, ctx)
    if content["parts"] and not content.get("unfinished"):
        ctx.state["cut"] = None
    return content


def finish(messages: list[Message], ctx: HookContext) -> list[Message]:
    replay_canvas(ctx)
    if ctx.state.get("continued"):
        for message in messages:
            message["parts"] = [part for part in message["parts"] if part["type"] != "text" or part["text"]]
    return messages


def _read_reply(message: Any, kind: str, content: Content, ctx: HookContext) -> None:
    metadata = field(message, "metadata")
    recipient = as_text(field(message, "recipient"))
    ending = field(field(metadata, "finish_details"), "type")
    made = None if recipient == "all" else canvas_call(message, recipient, ctx) or image_call(message, recipient)
    if made is not None:
        content["parts"] = [made]
    elif kind in ("thoughts", "reasoning_recap") or field(metadata, "is_thinking_preamble_message"):
        content["parts"] = read_thinking(message)
    elif kind == "code" or recipient not in ("", "all"):
        content["parts"] = read_call(message, recipient, ctx)
    elif kind in ("text", "multimodal_text"):
        whole = _with_its_beginning(message, ctx)
        content["parts"] = _read_parts(whole, content["sources"], ctx)
        if content["parts"]:
            ctx.state["cut"] = [whole, content["parts"]] if ending == "max_tokens" and kind == "text" else None
    else:
        content["parts"] = read_result(message, content["sources"], ctx)
    if field(message, "status") in _UNFINISHED or ending in _UNFINISHED:
        content["unfinished"] = True
    run = field(metadata, "automation_id")
    if run and content["parts"]:
        # Each run of a scheduled task is a turn of its own, however many nodes it takes.
        content["starts_turn"] = run != ctx.state.get("run")
        answered = content["parts"][0]["type"] == "text" and field(message, "end_turn") is not False
        ctx.state["run"] = None if answered else run


def _with_its_beginning(message: Any, ctx: HookContext) -> Any:
    """A continued reply goes on in mid-word or mid-code, so both nodes are read as one text."""
    cut = ctx.state.get("cut")
    if cut is None or text_at(message, "content.content_type") != "text" or not body_text(message).strip():
        return message
    for part in cut[1]:
        part.update(text_part(""))
    ctx.state["continued"] = True
    rest = body_text(message)
    text = (with_line_end(body_text(cut[0])) if rest.startswith("```") else body_text(cut[0])) + rest
    lists = ["content_references", "citations"]
    metadata = {key: list_at(cut[0], "metadata." + key) + list_at(message, "metadata." + key) for key in lists}
    return {"id": field(message, "id"), "content": {"parts": [text]}, "metadata": metadata}


def _read_parts(message: Any, sources: list[Source] | None, ctx: HookContext) -> list[Part]:
    """A prompt has no `sources`: it stays as typed."""
    body = field(message, "content")
    items = field(body, "parts")
    if not isinstance(items, list):
        text = as_text(field(body, "text"))
        return [text_part(text) if text else unknown_content(message)]
    parts: list[Part] = []
    for item in items:
        kind = "text" if isinstance(item, str) else text_at(item, "content_type")
        if kind in ("text", "audio_transcription"):
            text = item if isinstance(item, str) else text_at(item, "text")
            if sources is not None:
                text = reply_text(text, field(message, "metadata"), sources, ctx)
            if text.strip():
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
        # Other apps keep their state here too, and only a report's names this field.
        if "report_message" not in (stored if isinstance(stored, (str, dict)) else ""):
            return False
        content["parts"] = [unknown_part("a research report that is not in the site's reply")]
        return True
    parts = _read_parts(report, content["sources"], ctx)
    if parts != ctx.state.get("report"):
        content["parts"] = parts
    ctx.state["report"] = parts
    if field(state, "status") != "completed":
        content["unfinished"] = True
    return True
