"""A Kimi message is a list of blocks. A block's kind is the key that it has."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    Content,
    HookContext,
    Part,
    Regex,
    Source,
    as_text,
    dollar_maths,
    field,
    link_list,
    list_at,
    pass_over,
    prose_in,
    text_at,
    text_part,
    to_json,
    unknown_block,
    unknown_part,
    unread_text,
    with_citations,
)
from ctxport.core.text.prose import tool_parts
from ctxport.sites import file_part, is_named, source_of
from ctxport.sites.kimi.marks import with_marks_linked

_KINDS = ["text", "think", "tool", "search", "file", "artifact", "exception", "stage", "multiStage"]
_UNFINISHED = Regex("^MESSAGE_STATUS_(?!COMPLETED|UNSPECIFIED)")
_READS_THE_WEB = Regex("(?<!re)search|fetch|open_url|browser")
_OLDER_MARK = r"\[\^(\d+)\^\]"
_MEMORY = Regex("memory")


def read_message(message: Any, ctx: HookContext) -> Content:
    blocks = field(message, "blocks")
    if blocks is not None and not isinstance(blocks, list):
        return {"parts": [unknown_block("`blocks`, which is not a list", blocks)]}
    parts = [part for block in blocks or [] for part in _parts_of(block, ctx)]
    pass_over(blocks, ctx)
    is_answer = message["role"] == "assistant"
    cited = _link_citations(message, parts, ctx) if is_answer else []
    listed = list_at(message, "refs.usedSearchChunks+refs.searchChunks") + list_at(blocks, "*.search.webPages.*")
    content: Content = {"parts": parts, "sources": cited + _sources(listed)}
    if is_answer and (_UNFINISHED.test(text_at(message, "status")) or _kind_of((blocks or [{}])[-1]) == "exception"):
        content["unfinished"] = True
    elif all(part["type"] in ("thinking", "tool_call", "tool_result") and not part.get("shown") for part in parts):
        parts.append(unknown_part(NO_TEXT))
    return content


def _link_citations(message: Any, parts: list[Part], ctx: HookContext) -> list[Source]:
    """A reply may cite what an earlier one found."""
    results: dict[str, Source] = ctx.state.setdefault("results", {})
    listed = list_at(message, "refs.searchChunks+refs.usedSearchChunks")
    for chunk in list_at(message, "blocks.*.tool.contents.*.searchResult") + listed:
        for source in _sources([chunk]):
            results[text_at(chunk, "refIndex")] = source
    numbered = {text_at(chunk, "id"): source for chunk in listed for source in _sources([chunk])}
    cited: list[Source] = []
    for part in parts:
        if part["type"] in ("text", "thinking", "document"):
            part["text"] = with_marks_linked(part["text"], results, cited, ctx)
        if part["type"] == "text":
            part["text"] = dollar_maths(with_citations(part["text"], _OLDER_MARK, numbered))
    return cited


def _sources(results: list[Any]) -> list[Source]:
    found = [source_of(text_at(one, "base.title|title"), text_at(one, "base.url|url")) for one in results]
    return [source for source in found if is_named(source)]


def _kind_of(block: Any) -> str:
    kinds = [kind for kind in _KINDS if field(block, kind) is not None]
    return kinds[0] if kinds else ""


def _parts_of(block: Any, ctx: HookContext) -> list[Part]:
    kind = _kind_of(block)
    body = field(block, kind)
    text = text_at(body, "content")
    if kind == "text":
        if text.strip():
            return [text_part(text)]
        return [unknown_block("a text block", body)] if prose_in(body) else unread_text(block, ctx)
    if kind == "think":
        summary = text_at(body, "summary")
        thinking = _named({"type": "thinking", "text": text}, summary)
        return [thinking] if text.strip() or summary else unread_text(body, ctx)
    if kind == "tool":
        return _tool_parts(body)
    if kind == "search":
        keywords = [as_text(keyword) for keyword in list_at(body, "keywords")]
        return [{"type": "tool_call", "name": "Search", "text": "\n".join(keywords)}]
    if kind == "file":
        return [file_part(text_at(body, "meta.name"), text_at(body, "meta.contentType").startswith("image/"))]
    if kind == "artifact":
        name = text_at(body, "title|path")
        return [_named({"type": "document", "text": text}, name) if text else unknown_block(name or kind, body)]
    if kind == "exception":
        return [{"type": "tool_result", "name": "Error", "text": to_json(body, 2), "shown": True}]
    if kind:  # a progress marker
        return []
    fields = list(block) if isinstance(block, dict) else []
    keys = [key for key in fields if isinstance(block[key], dict)] or fields
    return [unknown_block(", ".join(keys) or "a block of no known kind", block)]


def _named(part: Part, name: str) -> Part:
    if name:
        part["name"] = name
    return part


def _tool_parts(tool: Any) -> list[Part]:
    """Memory is private."""
    name = text_at(tool, "name")
    if _MEMORY.test(name):
        return []
    contents = list_at(tool, "contents")
    links = link_list(_sources(list_at(contents, "*.searchResult")))
    words = prose_in([content for content in contents if field(content, "searchResult") is None])
    result = "\n\n".join([text for text in (links, words) if text])
    return tool_parts(name, text_at(tool, "args"), result, _READS_THE_WEB)
