"""What one node of a ChatGPT conversation shows."""

from typing import Any

from ctxport.core.hook_tools import (
    Content,
    HookContext,
    Message,
    Part,
    as_text,
    field,
    list_at,
    moved_rows,
    pass_over,
    text_at,
    text_part,
    unread_text,
)
from ctxport.sites.chatgpt.apps import read_app
from ctxport.sites.chatgpt.canvas import canvas_call, canvas_state, own_documents, replay_canvas
from ctxport.sites.chatgpt.files import uploads
from ctxport.sites.chatgpt.message_body import read_parts
from ctxport.sites.chatgpt.tools import body_text, image_call, read_call, read_result, read_thinking, review_tools

_MEMORY = ["user_editable_context", "model_editable_context"]
_UNFINISHED = ["in_progress", "finished_partial_completion", "interrupted", "max_tokens"]
_WRITTEN = ("text", "multimodal_text")
_OF_ONE_TURN = ["found", "plan", "reported"]


def read_message(raw: Any, ctx: HookContext) -> Content:
    message = field(raw, "message")
    metadata = field(message, "metadata")
    role = field(field(message, "author"), "role")
    kind = field(field(message, "content"), "content_type")
    content: Content = {"parts": [], "sources": []}
    if field(metadata, "search_result_groups"):
        ctx.state.setdefault("found", []).append(metadata["search_result_groups"])
    if field(metadata, "chatgpt_sdk") is not None and read_app(message, content, ctx):
        pass_over(raw, ctx)
        return content
    if field(metadata, "canvas") is not None:
        canvas_state(metadata["canvas"], role == "tool", ctx)
    is_hidden = field(metadata, "is_visually_hidden_from_conversation") or field(metadata, "is_user_system_message")
    if is_hidden or kind in _MEMORY:
        pass_over(raw, ctx)
        return content
    if role == "user":
        content["parts"] = _read_prompt(message, ctx)
    elif role == "tool":
        content["parts"] = read_result(message, content["sources"], ctx)
    else:
        _read_reply(message, as_text(kind), content, ctx)
    if not isinstance(metadata, dict):  # it holds a prompt's quotation and documents, and what markers stand for
        content["parts"] += unread_text(message, ctx, known=["content"])
    if role == "tool" or (role != "user" and (content["parts"] or kind not in _WRITTEN)):
        pass_over(raw, ctx)  # a step of the work, with notes of its own
    return content


def finish(messages: list[Message], ctx: HookContext) -> None:
    _join_pieces(ctx)
    replay_canvas(ctx)
    for message in messages:
        if len(message["parts"]) != 1 or message["parts"][0]["type"] != "text":
            message["parts"] = [part for part in message["parts"] if part["type"] != "text" or part["text"]]
            review_tools(message)
    usual = text_at(ctx.reply, "default_model_slug")  # all that a newer data export says of the model
    replies = [] if usual in ("", "auto") else [message for message in messages if message["role"] == "assistant"]
    if replies and not any("model" in reply for reply in replies):
        replies[-1]["model"] = usual


def _read_prompt(message: Any, ctx: HookContext) -> list[Part]:
    _join_pieces(ctx)
    for key in _OF_ONE_TURN:
        if key in ctx.state:
            del ctx.state[key]
    parts = read_parts(message, None, ctx)
    metadata = field(message, "metadata")
    if not metadata:
        return parts
    quoted = (as_text(field(metadata, "targeted_reply")) or as_text(field(metadata, "targeted_reply_label"))).strip()
    quotation = [text_part("> " + quoted.replace("\n", "\n> "))] if quoted else []
    documents = own_documents(message, ctx) or moved_rows(metadata, _has_words_of_a_prompt, ctx)
    return quotation + parts + uploads(message) + documents


def _has_words_of_a_prompt(row: Any) -> bool:
    return "targeted_reply" in row or ("user_created_temp_textdoc_id" in row and "content" in row)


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
    elif kind in _WRITTEN:
        content["parts"] = read_parts(message, content["sources"], ctx)
        if content["parts"] and kind == "text" and (ending == "max_tokens" or "pieces" in ctx.state):
            ctx.state.setdefault("pieces", []).append([message, content["parts"][0]])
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
    if content["parts"] and ending != "max_tokens":
        _join_pieces(ctx)


def _join_pieces(ctx: HookContext) -> None:
    """A continued reply goes on in mid-word or mid-code, so once it has ended its nodes are read again as one text."""
    pieces = ctx.state.pop("pieces") if "pieces" in ctx.state else []
    if len(pieces) < 2:
        return
    texts: list[str] = []
    for message, part in pieces:
        text = body_text(message)
        texts.append("\n" + text if texts and text.startswith("```") and not texts[-1].endswith("\n") else text)
        part.update(text_part(""))
    metadata = {key: list_at(pieces, f"*.0.metadata.{key}.*") for key in ("content_references", "citations")}
    whole = read_parts({"content": {"parts": ["".join(texts)]}, "metadata": metadata}, [], ctx)
    pieces[-1][1]["text"] = text_at(whole, "0.text")
