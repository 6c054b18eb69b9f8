"""What one message of a Mistral chat shows."""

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
    literal,
    parse_json,
    pass_over,
    prose_in,
    text_at,
    text_part,
    unknown_block,
    unknown_part,
    unread_text,
)
from ctxport.core.reading.documents import note
from ctxport.core.text.prose import tool_parts
from ctxport.sites import file_part, is_named, source_of, written
from ctxport.sites.mistral.versions import version_of

_ASIDES = ("thinking", "tool_call", "tool_result")
# These look something up, keep private notes, or make what a chunk of its own then shows.
_NOT_AN_ANSWER = Regex("(?<!re)search|fetch|open_url|memor|canva|image")


def read_message(message: Any, ctx: HookContext) -> Content:
    parts = [file_part(text_at(file, "name"), text_at(file, "type") == "image") for file in list_at(message, "files")]
    chunks = list_at(message, "contentChunks")
    sources = _pages(list_at(message, "references") + [page for chunk in chunks for page in _results(chunk)])
    parts += _read_chunks(chunks, ctx)
    pass_over(chunks, ctx)
    if not any(text_at(chunk, "text").strip() for chunk in chunks if _is_answer(chunk)):
        parts.append(text_part(text_at(message, "content")))
    if text_at(message, "role") == "user":
        return {"parts": parts if _shows_something(parts) else [unknown_part(NO_TEXT)]}
    if not sources and "reference" in list_at(chunks, "*.type"):
        parts.append(unknown_part("citations"))
    unfinished = text_at(message, "generationStatus") not in ("", "success")
    if not (unfinished or _shows_something(parts)):
        parts.append(unknown_part(NO_TEXT))
    for part in parts:
        if part["type"] == "text":
            part["text"] = dollar_maths(part["text"].strip("\n"))
    return {"parts": parts, "sources": sources, "unfinished": unfinished}


def _shows_something(parts: list[Part]) -> bool:
    shown = [part for part in parts if part["type"] not in _ASIDES or part.get("shown")]
    return any(part["type"] != "text" or part["text"].strip() for part in shown)


def _is_answer(chunk: Any) -> bool:
    return text_at(chunk, "type") == "text" and text_at(chunk, "_context.type") != "reasoning"


def _read_chunks(chunks: list[Any], ctx: HookContext) -> list[Part]:
    """Text comes in pieces that may stop anywhere, even inside a word."""
    parts: list[Part] = []
    for chunk in chunks:
        for part in _read_chunk(chunk, ctx):
            if parts and part["type"] in ("text", "thinking") and parts[-1]["type"] == part["type"]:
                parts[-1]["text"] += part["text"]
            else:
                parts.append(part)
    return parts


def _read_chunk(chunk: Any, ctx: HookContext) -> list[Part]:
    kind = text_at(chunk, "type")
    if kind == "text" and get_by_path(chunk, "text") == "":
        return unread_text(chunk, ctx)
    if kind == "text" and isinstance(get_by_path(chunk, "text"), str):
        return [{"type": "text" if _is_answer(chunk) else "thinking", "text": chunk["text"]}]
    if kind == "tool_call":
        return _tool(chunk)
    if kind == "canva":
        return [_canvas(chunk, ctx)]
    if kind == "image_url":  # its address is signed
        return [file_part("", True)]
    if kind == "file_reference":
        return [file_part(text_at(chunk, "fileAlt|fileName|name|title"), False)]
    if kind == "custom_element" and text_at(chunk, "element.type") == "table-metadata":
        title = literal(text_at(chunk, "element.attributes.title"))
        if title:
            return [text_part(f"\n\n**{title}**\n\n")]
        is_there = prose_in(chunk) or get_by_path(chunk, "element.attributes.title")
        return [unknown_block("a table's title", chunk)] if is_there else unread_text(chunk, ctx)
    if kind == "reference":  # how its ids name the sources is not known
        return []
    return [unknown_block(text_at(chunk, "element.type|type") or "a part of no known kind", chunk)]


def _tool(chunk: Any) -> list[Part]:
    name = text_at(chunk, "name")
    given, result = written(field(chunk, "publicArguments")), written(field(chunk, "publicResult"))
    parts = tool_parts(name, given, result, _NOT_AN_ANSWER)
    if len(parts) > 1 and parts[1].get("shown") and "://" in parts[1]["text"]:  # the address may be signed
        parts[1]["text"] = prose_in(parts[1]["text"])
    return parts


def _canvas(chunk: Any, ctx: HookContext) -> Part:
    """It stands once, in full, where it last changed."""
    key = text_at(chunk, "id")
    versions = [canvas for canvas in list_at(ctx.reply, "canvases") if text_at(canvas, "id") == key]
    found = [canvas for canvas in versions if text_at(canvas, "version") == text_at(chunk, "version")]
    if ctx.reply["last_edits"].get(key) is not chunk:
        return note("Canvas " + text_at(found + versions, "0.title"))
    if versions and not found:
        newest = max(versions, key=version_of)
        other = f"the version of the canvas {text_at(newest, 'title')} that this reply wrote (its newest follows)"
        return unknown_part(other) | {"text": text_at(newest, "content")}
    if not found or not isinstance(get_by_path(found[0], "content"), str):
        return unknown_part("canvas")
    name = text_at(found[0], "title")
    language = text_at(found[0], "language") or text_at(found[0], "type").split("/")[-1].removeprefix("x-")
    return {"type": "document", "name": name, "text": found[0]["content"], "language": language}


def _results(chunk: Any) -> list[Any]:
    result = get_by_path(chunk, "publicResult") if text_at(chunk, "name") == "web_search" else None
    return list_at(parse_json(result) if isinstance(result, str) else result, "results")


def _pages(found: list[Any]) -> list[Source]:
    pages = [source_of(text_at(page, "title"), text_at(page, "url")) for page in found]
    return [page for page in pages if is_named(page)]
