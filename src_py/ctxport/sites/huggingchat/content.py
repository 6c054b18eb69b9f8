"""What a HuggingChat message holds. Its text is one string, and its `updates` tell what happened where in it."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    Content,
    HookContext,
    Part,
    decode_base64,
    field,
    get_by_path,
    is_number,
    moved_rows,
    pass_over,
    text_at,
    text_part,
    unknown_block,
    unknown_part,
    unread_text,
)
from ctxport.core.runtime.boundary import utf16_length
from ctxport.sites import file_part, written
from ctxport.sites.huggingchat.spans import ends_in_a_span, read_spans

_PASTE = "application/vnd.chatui.clipboard"
_BOOKKEEPING = ("stream", "finalAnswer", "title", "reasoning", "routerMetadata", "status", "file")
_TOOL_PROGRESS = ("eta", "progress")


def read_message(raw: Any, ctx: HookContext) -> Content:
    files = [_file(file) for file in _list(raw, "files")]
    if field(raw, "from") != "user":
        return _reply(raw, files, ctx)
    if not files:
        files = moved_rows(raw, lambda row: field(row, "mime") == _PASTE, ctx)
    text = field(raw, "content")
    return {"parts": files + [text_part(text) if isinstance(text, str) else unknown_part(NO_TEXT)]}


def _list(raw: Any, key: str) -> list[Any]:
    found = field(raw, key)
    return found if isinstance(found, list) else [] if found is None else [{"type": key, "content": found}]


def _of_type(updates: list[Any], kind: str) -> list[Any]:
    return [update for update in updates if field(update, "type") == kind]


def _file(file: Any) -> Part:
    kind = text_at(file, "type")
    mime = text_at(file, "mime")
    value = text_at(file, "value|sha")
    part = file_part(text_at(file, "name"), mime.startswith("image/"))
    if kind not in ("hash", "file", "base64") or not value or not mime:
        return unknown_part("the file " + text_at(file, "name"))
    if kind != "base64":
        part["file"] = {"route": "paste" if mime == _PASTE else "output", "variables": {"sha": value}}
    elif mime == _PASTE:
        part["text"] = decode_base64(value)
    return part


def _reply(raw: Any, files: list[Part], ctx: HookContext) -> Content:
    updates = _list(raw, "updates")
    text = text_at(raw, "content") or text_at(_of_type(updates, "finalAnswer"), "-1.text")
    reasoning = "" if "<think>" in text else text_at(raw, "reasoning")
    parts: list[Part] = [{"type": "thinking", "text": reasoning}] if reasoning.strip() else []
    parts += _in_order(text, updates, ctx) + files
    pass_over(updates, ctx)
    if not text_at(raw, "content"):  # the final answer lacks what came before a tool ran
        parts += unread_text(raw, ctx, known=["updates", "reasoning"])
    # A file that the reply made is usually in `files` too.
    parts += [part for part in [_file(update) for update in _of_type(updates, "file")] if part not in files]
    errors = [update for update in _of_type(updates, "status") if field(update, "status") == "error"]
    parts += [text_part(text_at(error, "message")) for error in errors]
    if errors or field(raw, "interrupted") is True or _is_streaming(raw, updates):
        return {"parts": parts, "unfinished": True}
    if all(part["type"] in ("thinking", "tool_call", "tool_result") and not part.get("shown") for part in parts):
        results = [part["text"] for part in parts if part["type"] == "tool_result"]
        parts.append(unknown_block(NO_TEXT, results))
    return {"parts": parts}


def _is_streaming(raw: Any, updates: list[Any]) -> bool:
    """A reply with no sign of an end is still being written, unless it is too old to have one and the chat went on."""
    has_ended = any(field(u, "type") == "finalAnswer" or field(u, "status") == "finished" for u in updates)
    is_old = field(raw, "children") and not field(raw, "generationId")
    return not (has_ended or is_old or field(raw, "interrupted") is False)


def _in_order(text: str, updates: list[Any], ctx: HookContext) -> list[Part]:
    """The text, parted where a tool ran: nothing in the string itself separates what came before from what follows."""
    parts: list[Part] = []
    unknown: dict[str, list[Any]] = {}
    streamed = 0
    for update in updates:
        kind = text_at(update, "type")
        if kind == "stream":
            length = field(update, "len")
            streamed += utf16_length(text_at(update, "token")) or (length if is_number(length) else 0)
        made = [] if kind in _BOOKKEEPING else _event(kind, update)
        if made is None:
            unknown.setdefault(kind or "an update of no known kind", []).append(update)
        elif made:
            before = _start_of(text, streamed)
            if not ends_in_a_span(before):
                parts += read_spans(before, ctx, True)
                text = text[len(before) :]
                streamed = 0
            parts += made
    rest = read_spans(text, ctx, len(parts) > 0)
    return parts + rest + [unknown_block(kind, found) for kind, found in unknown.items()]


def _start_of(text: str, units: int) -> str:
    """The site counts in UTF-16, where an emoji takes two places."""
    start = text[:units]
    while utf16_length(start) > units:
        start = start[: len(start) - max(1, (utf16_length(start) - units) // 2)]
    return start


def _event(kind: str, update: Any) -> list[Part] | None:
    """None for an update that we do not know."""
    subtype = text_at(update, "subtype")
    if kind == "elicitation":  # a tool asks the user, in a card; the answer can be a secret
        question = text_at(update, "request.message")
        return [{"type": "tool_call", "name": "Question", "text": question, "shown": True}] if question else []
    if kind != "tool":
        return None
    if subtype == "call":
        parameters = written(get_by_path(update, "call.parameters"))
        return [{"type": "tool_call", "name": text_at(update, "call.name"), "text": parameters}]
    if subtype == "result":
        outputs = get_by_path(update, "result.outputs|result.message")
        outputs = outputs if isinstance(outputs, list) else [outputs]
        return [{"type": "tool_result", "text": "\n".join([written(field(o, "text") or o) for o in outputs])}]
    if subtype == "error":
        return [{"type": "tool_result", "name": "Error", "text": text_at(update, "message")}]
    return [] if subtype in _TOOL_PROGRESS else None
