"""A Doubao message: a list of blocks or, in older chats, one text. Either may be JSON inside a string."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    Content,
    HookContext,
    Part,
    Source,
    as_text,
    dollar_maths,
    field,
    get_by_path,
    list_at,
    parse_json,
    prose_in,
    text_at,
    text_part,
    unknown_block,
    unknown_part,
    unread_text,
)
from ctxport.core.notices import notice
from ctxport.sites import file_part, is_named, source_of, written

_SURELY_SHOWN = ["", "0", "6"]  # ordinary, and edited
_HEADING = "10040"  # of the thinking, whose blocks name it as their parent
_DISCLAIMER, _TIME_TAKEN, _PROGRESS = "10053", "10091", "10101"
_WITHOUT_CONTENT = [_HEADING, _DISCLAIMER, _TIME_TAKEN, _PROGRESS]


def read_message(raw: Any, ctx: HookContext) -> Content:
    if text_at(raw, "status") not in _SURELY_SHOWN:
        ctx.warn(notice("flag_unknown", "status " + text_at(raw, "status")))
    if _may_be_typed_or_renamed(raw):
        return {"parts": [unknown_part("a prompt in an unknown form") | {"text": raw["content"]}]}
    thinking = text_at(raw, "thinking_content")
    parts: list[Part] = [{"type": "thinking", "text": thinking}] if thinking else []
    sources: list[Source] = []
    blocks = list_at(raw, "content_block") or _blocks_in(raw)
    headings = [text_at(block, "block_id") for block in blocks if text_at(block, "block_type") == _HEADING]
    for block in blocks:
        content = _opened(field(block, "content"))
        is_thinking = text_at(block, "parent_id") in [key for key in headings if key]
        made = _parts_of(block, content, is_thinking, ctx) + _cards(content, sources) + _tags(block, content, sources)
        parts += [part for part in made if not (part["type"] == "thinking" and part["text"] == thinking)]
    for part in parts:
        if part["type"] == "text" and text_at(raw, "user_type") == "2":
            part["text"] = dollar_maths(part["text"])
    if all(part["type"] in ("thinking", "tool_call") for part in parts):
        parts.append(unknown_part(NO_TEXT))
    return {"parts": parts, "sources": sources}


def _opened(value: Any) -> Any:
    data = parse_json(value) if isinstance(value, str) else None
    return data if isinstance(data, (list, dict)) else value


def _is_older_prompt(raw: Any) -> bool:
    is_older = text_at(raw, "content_type") == "1" and not list_at(raw, "content_block")
    return is_older and text_at(raw, "user_type") == "1" and isinstance(field(raw, "content"), str)


def _may_be_typed_or_renamed(raw: Any) -> bool:
    """`{"name": "Bob"}` is either what the user typed, or `{"text": "Bob"}` with its field renamed."""
    data = _opened(raw["content"]) if _is_older_prompt(raw) else None
    return isinstance(data, dict) and "text" not in data and [isinstance(one, str) for one in data.values()] == [True]


def _blocks_in(raw: Any) -> list[Any]:
    """An older message counts as one block. A bare text may happen to be JSON, such as `[1, 2]`."""
    content, kind = field(raw, "content"), text_at(raw, "content_type")
    data = _opened(content)
    if isinstance(data, list) and kind != "1":
        return data
    if not isinstance(data, dict) or (_is_older_prompt(raw) and "text" not in data):
        return [{"content": {"text_block": {"text": content}}}]
    return [{"block_type": kind, "content": {"text_block": data} if "text" in data else data}]


def _parts_of(block: Any, content: Any, is_thinking: bool, ctx: HookContext) -> list[Part]:
    body = field(content, "text_block")
    text = field(body, "text")
    if isinstance(text, str) and text.strip():
        return [{"type": "thinking", "text": text} if is_thinking else text_part(text)]
    if body is not None:  # a step of the thinking may have only a `summary`, such as "Thinking"
        return unread_text(body, ctx, known=["summary"]) if is_thinking else unread_text(content, ctx)
    if field(content, "search_query_result_block") is not None:
        queries = [as_text(query) for query in list_at(content, "search_query_result_block.queries")]
        return [{"type": "tool_call", "name": "Web search", "text": "\n".join(queries)}] if queries else []
    if text_at(block, "block_type") in _WITHOUT_CONTENT:
        return []
    # Their addresses are signed, so they stay out.
    uploads = list_at(content, "attachment_block.attachments")
    files = [file_part(text_at(one, "image.name|file.name"), bool(field(one, "image"))) for one in uploads]
    for one in list_at(content, "creation_block.creations"):
        is_video = bool(field(one, "video"))
        files.append(file_part("Generated video" if is_video else "Generated image", not is_video))
    return files or [unknown_block(f"block {text_at(block, 'block_type') or 'of no known kind'}", content)]


def _cards(content: Any, sources: list[Source]) -> list[Part]:
    """Adds each search result's page to `sources`, and gives a placeholder for a result that names none.

    A result holds its page in a card, under the name of the card's kind, or in its own fields.
    """
    parts: list[Part] = []
    for result in list_at(content, "search_query_result_block.results+text_block.search_references"):
        cards = [card for card in list_at(result, "*") if isinstance(card, dict) and card]
        named = [one for one in [_source(card) for card in cards or [result]] if is_named(one)]
        sources.extend(named)
        if not named and (cards or prose_in(result)):
            parts.append(unknown_block("a search result", result))
    return parts


def _tags(block: Any, content: Any, sources: list[Source]) -> list[Part]:
    """Tags beside the text hold its pictures from the web and its cited pages, which are added to `sources`.

    Any other tag gets a placeholder, unless it only repeats words of the text.
    """
    parts: list[Part] = []
    for tag in list_at(block, "meta_info") + list_at(content, "text_block.text_tags"):
        info = _opened(get_by_path(tag, "tag_info|info"))
        if "thumb_url" in written(info):
            parts.append(file_part("", True))
        elif _source(info)["url"]:
            sources.append(_source(info))
        elif any(words not in text_at(content, "text_block.text") for words in prose_in(info).split("\n\n")):
            parts.append(unknown_block("a tag in the text", info))
    return parts


def _source(card: Any) -> Source:
    return source_of(text_at(card, "title"), text_at(card, "url"))
