"""The words, images and recordings of a prompt or a reply."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    Part,
    Source,
    as_text,
    field,
    text_at,
    text_part,
    unknown_block,
    unknown_part,
    unread_text,
)
from ctxport.sites.chatgpt.files import image_part
from ctxport.sites.chatgpt.prose import reply_parts
from ctxport.sites.chatgpt.tools import body_text, unknown_content

_RECORDINGS = ["audio_asset_pointer", "real_time_user_audio_video_asset_pointer"]


def read_parts(message: Any, sources: list[Source] | None, ctx: HookContext) -> list[Part]:
    """A prompt has no `sources`: it stays as typed."""
    body = field(message, "content")
    items = field(body, "parts")
    if not isinstance(items, list):
        text = as_text(field(body, "text"))
        return [text_part(text) if text else unknown_content(message)]
    if len(items) != 1 and field(field(message, "metadata"), "model_dil_v2"):  # its Markdown stands for all its texts
        items = [body_text(message)] + [item for item in items if not isinstance(item, str)]
    parts: list[Part] = []
    for item in items:
        kind = "text" if isinstance(item, str) else text_at(item, "content_type")
        if kind in ("text", "audio_transcription"):
            text = item if isinstance(item, str) else text_at(item, "text")
            if sources is not None:
                parts.extend(reply_parts(text, message, sources, ctx))
            elif text.strip():
                parts.append(text_part(text))
        elif kind == "image_asset_pointer":
            parts.append(image_part(item, message))
        elif kind not in _RECORDINGS and item is not None:
            parts.append(unknown_block(kind or "a part without a type", item))
    if not parts and [item for item in items if field(item, "content_type") in _RECORDINGS]:
        return [unknown_part("a recording without a transcript")]
    return parts or unread_text(body, ctx, known=["parts"])
