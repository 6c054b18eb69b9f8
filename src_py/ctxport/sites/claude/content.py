"""What one message of a Claude conversation shows."""

from typing import Any

from ctxport.core.hook_tools import (
    Content,
    HookContext,
    Message,
    Part,
    Regex,
    Source,
    as_text,
    dollar_maths,
    field,
    get_by_path,
    list_at,
    moved_rows,
    pass_over,
    text_at,
    text_part,
    unknown_block,
    unknown_part,
    unread_text,
)
from ctxport.core.notices import notice
from ctxport.sites.claude.artifacts import cite_reports, split_inline
from ctxport.sites.claude.cards import unpacked
from ctxport.sites.claude.files import UPLOAD_BLOCKS, lost_pastes, uploads
from ctxport.sites.claude.results import read_result
from ctxport.sites.claude.sources import cited
from ctxport.sites.claude.tools import CALLS, partners_in, read_call

_TEXT = ["text", "connector_text", "voice_note"]
_NEVER_SHOWN = ["token_budget", "flag", "process_group_marker", "redacted_thinking", "injected_prompt_block"]
_STOPPED_EARLY = ["user_canceled", "max_tokens", "error"]
# After a quotation mark, the sentence is only being talked about.
_STOCK_SENTENCE = Regex(
    r"(?<![\x22\u201c])(?:This block is not supported on your current device yet"
    r"|Viewing artifacts created via the Analysis Tool web feature preview isn.t yet supported on mobile)"
)


def read_message(raw: Any, ctx: HookContext) -> Content:
    typed = field(raw, "sender") == "human"
    given = field(raw, "content")
    # Its `text` would hide that its blocks have moved.
    parts = [] if given else moved_rows(raw, lambda row: field(row, "type") in _TEXT + CALLS, ctx)
    blocks = _as_blocks(given)
    sources: list[Source] = []
    partners = partners_in(blocks)
    for index, block in enumerate(blocks):
        parts.extend(_read_block(block, partners[index], typed, sources, ctx))
    if not parts or parts[-1]["type"] != "text":
        for known in [blocks, as_text(field(raw, "text")), field(raw, "compaction_summary")]:
            pass_over(known, ctx)
    # An export's `text` repeats the blocks, hidden ones too.
    if not parts and all(field(one, "type") in _TEXT + UPLOAD_BLOCKS and not field(one, "text") for one in blocks):
        parts = _read_text(as_text(field(raw, "text")), typed, ctx)
    if field(raw, "truncated") is True:
        parts.append(unknown_part("the rest of a message that the site cut short"))
    files = uploads(raw, blocks)
    if typed:
        files.extend(lost_pastes(raw, ctx))
    if files:
        parts = files + parts if typed else parts + files
    if not parts and given is None:
        parts = [unknown_part("a message without content")]
    content: Content = {"parts": parts, "sources": sources}
    if not typed and (_is_unfinished(raw, blocks, ctx) if parts else _has_failed(raw, ctx)):
        content["unfinished"] = True
    ctx.state["asked"] = typed and len(parts) > 0
    return content


def finish(messages: list[Message], ctx: HookContext) -> None:
    cite_reports(ctx)


def _as_blocks(content: Any) -> list[Any]:
    if isinstance(content, list):
        return content
    blocks = unpacked(content)
    if isinstance(blocks, list) and all(field(block, "type") for block in blocks):
        return blocks
    return [{"type": "text", "text": content} if isinstance(content, str) else content] if content else []


def _read_block(block: Any, partner: Any, typed: bool, sources: list[Source], ctx: HookContext) -> list[Part]:
    kind = as_text(field(block, "type"))
    if kind in CALLS:
        return read_call(block, partner, sources, ctx)
    if kind.endswith("tool_result"):
        return read_result(block, partner, sources)
    if kind in _NEVER_SHOWN or kind in UPLOAD_BLOCKS or field(block, "hidden_in_chat"):
        return []
    if kind in _TEXT:
        text = get_by_path(block, "text|connector_text|transcript")
        if not isinstance(text, str):
            return [unknown_block(f"a {kind} block without text", block)]
        if not text:
            return unread_text(block, ctx, known=["citations"])
        return _read_text(cited(text, field(block, "citations"), sources), typed, ctx)
    if kind == "thinking":
        thought: Part = {"type": "thinking", "text": text_at(block, "thinking")}
        thought["name"] = text_at(block, "summaries.-1.summary")
        return [thought] if thought["text"] or thought["name"] else []
    return [unknown_block(kind or "a block without a type", block)]


def _read_text(text: str, typed: bool, ctx: HookContext) -> list[Part]:
    if not text.strip():
        return []
    if typed:
        return [text_part(text)]
    if " supported on " in text and _STOCK_SENTENCE.test(text):
        ctx.warn(notice("call_hidden", "Claude"))
    return split_inline(text, ctx) if "<ant" in text else [text_part(dollar_maths(text))]


def _has_failed(raw: Any, ctx: HookContext) -> bool:
    """An empty answer to a prompt has. One that follows an answer only marks where the chat was compacted."""
    return bool(ctx.state.get("asked")) and field(raw, "stop_reason") != "tool_use"


def _is_unfinished(raw: Any, blocks: list[Any], ctx: HookContext) -> bool:
    reason = field(raw, "stop_reason")
    if reason:
        return reason in _STOPPED_EARLY
    if field(raw, "uuid") != field(ctx.reply, "current_leaf_message_uuid"):
        return False
    # Older replies never have a stop reason, so its absence only counts where something else agrees.
    last = blocks[-1] if blocks else None
    if field(last, "start_timestamp"):
        return not field(last, "stop_timestamp")
    return len([other for other in list_at(ctx.reply, "chat_messages") if field(other, "stop_reason")]) > 0
