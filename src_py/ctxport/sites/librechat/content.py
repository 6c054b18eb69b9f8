"""A message's parts, and the marks by which an answer cites what its tools found."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    Content,
    HookContext,
    Part,
    Regex,
    Source,
    dollar_maths,
    field,
    get_by_path,
    list_at,
    outside_code,
    pass_over,
    text_at,
    text_part,
    unknown_block,
    unknown_part,
    unread_text,
    with_citations,
)
from ctxport.core.notices import notice
from ctxport.sites import file_part, source_of, written

# Models write each of these private characters either as it is, or as its escape.
_MARK = r"(?:\ue202|\\ue202)(turn\d+[a-z]+\d+)"
_MARKS = Regex(" ?" + _MARK)
_BRACKETS = Regex(r"[\ue200\ue201\ue203\ue204\ue206]|\\ue20[01346]")
_OLD_THINKING = Regex(r"^\s*:::thinking\b([\s\S]*?):::\s*")
_THINK_TAGS = Regex(r"^<think>|</think>$")
_RESULTS = {"search": "organic", "news": "topStories", "ref": "references", "image": "images", "video": "videos"}
_PROGRESS = ("activity_label", "agent_update")


def read_message(raw: Any, ctx: HookContext) -> Content:
    pass_over(field(raw, "endpoint"), ctx)  # the name that the server's owner gave it
    parts = [_file(file) for file in list_at(raw, "files")]
    blocks = [block for block in list_at(raw, "content") if block is not None]
    for block in blocks:
        parts += _block(block, ctx)
    # A stopped answer's `text` repeats its parts, with the thinking.
    if not any(text_at(block, "type") in ("text", "error", "think") for block in blocks):
        parts += _plain(raw) or unread_text(raw, ctx, known=["content", "files", "attachments", "endpoint"])
    parts += [part for one in list_at(raw, "attachments") for part in _attachment(one)]
    if raw["isCreatedByUser"] is True:
        return {"parts": parts or [unknown_block(NO_TEXT, None)]}
    found = _results(list_at(raw, "attachments"))
    sources: list[Source] = []
    for part in parts:
        if part["type"] == "text":
            sources += [found[mark.groups[1]] for mark in _MARKS.find_all(part["text"]) if mark.groups[1] in found]
            part["text"] = dollar_maths(_cited(part["text"], found, ctx))
    sources += [source for key, source in found.items() if "search" in key or "news" in key or "file" in key]
    has_failed = field(raw, "error") is True or "error" in list_at(blocks, "*.type")
    is_marked = field(raw, "unfinished") is True or text_at(raw, "finish_reason") == "incomplete"
    is_cut = has_failed or is_marked or text_at(blocks, "-1.type") == "think"  # 0.8.1 does not mark a stopped answer
    return {
        "parts": parts or ([] if is_cut else [unknown_block(NO_TEXT, None)]),
        "sources": sources,
        "unfinished": is_cut,
    }


def _plain(raw: Any) -> list[Part]:
    text = text_at(raw, "text")
    thinking = None if raw["isCreatedByUser"] is True else _OLD_THINKING.search(text)
    if thinking:
        return [{"type": "thinking", "text": thinking.groups[1].strip()}, text_part(text[thinking.end :])]
    return [text_part(text)] if text.strip() else []


def _block(block: Any, ctx: HookContext) -> list[Part]:
    kind = text_at(block, "type")
    text = text_at(block, "text.value|text")
    if kind == "text":
        return [text_part(text)] if text else unread_text(block, ctx)
    if kind == "error":
        return [text_part(text or text_at(block, "error"))]
    if kind == "think":
        thought = _THINK_TAGS.sub(text_at(block, "think.value|think").strip(), "").strip()
        return [{"type": "thinking", "text": thought}] if thought else unread_text(block, ctx, known=["think"])
    if kind == "tool_call":
        return _tool(field(block, "tool_call"))
    if kind == "image_file":
        return [_file(field(block, "image_file")) | {"type": "image"}]
    if kind == "steer" and text_at(block, "steer|text"):
        return [text_part("> **User, meanwhile:** " + text_at(block, "steer|text").replace("\n", "\n> "))]
    if kind == "summary":
        summary = "\n\n".join(list_at(block, "content.*.text")) or text
        return [{"type": "tool_result", "name": "Summary of earlier turns", "text": summary}]
    return [] if kind in _PROGRESS else [unknown_block(kind or "a part of no known kind", block)]


def _tool(call: Any) -> list[Part]:
    """An agent's call, or one of the shapes of OpenAI's assistants."""
    name = text_at(call, "name|function.name|type")
    asked = written(get_by_path(call, "args|function.arguments|code_interpreter.input"))
    given = written(get_by_path(call, "output|function.output|code_interpreter.outputs"))
    parts: list[Part] = [{"type": "tool_call", "name": name, "text": asked}]
    return parts + [{"type": "tool_result", "name": name, "text": given}] if given else parts


def _attachment(made: Any) -> list[Part]:
    """What a tool made. Searches become sources, and the memory is private."""
    if text_at(made, "filename"):
        return [_file(made)]
    if any(field(made, kind) is not None for kind in ("web_search", "file_search", "memory")):
        return []
    return [unknown_part(text_at(made, "type") or "an attachment of no known kind")]


def _file(file: Any) -> Part:
    part = file_part(text_at(file, "filename"), text_at(file, "type").startswith("image"))
    if text_at(file, "file_id"):
        part["file"] = {"route": "file", "variables": {"file_id": text_at(file, "file_id")}}
    return part


def _results(attachments: list[Any]) -> dict[str, Source]:
    """By the name that a mark has for each. Searches of files are counted apart, and list each file once."""
    found: dict[str, Source] = {}
    for search in list_at(attachments, "*.web_search"):
        for kind, key in _RESULTS.items():
            for index, row in enumerate(list_at(search, key)):
                source = source_of(text_at(row, "title"), text_at(row, "link"))
                found[f"turn{text_at(search, 'turn')}{kind}{index}"] = source
    for turn, search in enumerate(list_at(attachments, "*.file_search")):
        names = {"id " + text_at(row, "fileId"): text_at(row, "fileName") for row in list_at(search, "sources")}
        for index, name in enumerate(names.values()):
            found[f"turn{turn}file{index}"] = {"title": name, "url": ""}
    return found


def _cited(text: str, found: dict[str, Source], ctx: HookContext) -> str:
    def drop(_: Any) -> str:
        ctx.warn(notice("source_absent"))
        return ""

    if not _MARKS.test(text):
        return text
    text = with_citations(outside_code(text, lambda prose: _BRACKETS.sub(prose, "")), _MARK, found)
    return outside_code(text, lambda prose: _MARKS.sub(prose, drop))
