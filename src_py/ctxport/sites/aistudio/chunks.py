"""A chat is a flat list of chunks, with named fields or numbered ones. A thought or an upload has a chunk to itself."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    Content,
    HookContext,
    Part,
    Source,
    Transformed,
    cite_at,
    decode_base64,
    dollar_maths,
    encode_component,
    field,
    get_by_path,
    list_at,
    text_at,
    text_part,
    unknown_block,
    unread_text,
)
from ctxport.sites import file_part

_CHUNKS = "chunkedPrompt.chunks|13.0"
_DRIVE_FILES = ["driveDocument.id|3.0", "driveAudio.id", "driveVideo.id"]
_NO_CONTENT = ["grounding", "parts", "branchParent", "branchChildren", "safetyRatings", "15", "29", "32"]


def in_turns(reply: Any, ctx: HookContext) -> Transformed:
    is_bare = text_at(reply, "0").startswith("prompts/")  # a saved list of one is read as its item
    prompt = reply if is_bare else get_by_path(reply, "prompt|0")
    turns: list[Any] = []
    for index, chunk in enumerate(list_at(prompt, _CHUNKS)):
        role = text_at(chunk, "role|8")
        if not (role and turns and turns[-1]["role"] == role):
            turns.append({"id": str(index + 1), "role": role, "chunks": []})
        turns[-1]["chunks"].append(chunk)
        turns[-1]["time"] = get_by_path(chunk, "createTime|32.0")  # the last, since a thought has its prompt's
    body = get_by_path(prompt, "chunkedPrompt|13" if ctx.conversation_id else "chunkedPrompt")  # a list's row is blank
    is_empty = body in ({}, []) or get_by_path(prompt, _CHUNKS) == []
    has_draft_only = isinstance(body, dict) and list(body) == ["pendingInputs"]
    data = {
        "prompt": prompt,
        "id": text_at(prompt, "name|0").removeprefix("prompts/"),
        "model": text_at(prompt, "runSettings.model|3.2").removeprefix("models/"),
        "turns": turns if turns or is_empty or has_draft_only else None,
    }
    return {"data": data}


def read_turn(turn: Any, ctx: HookContext) -> Content:
    parts: list[Part] = []
    sources: list[Source] = []
    for chunk in turn["chunks"]:
        parts += _files(chunk) + _code(chunk) + _words(chunk, turn["role"] == "model") or _unknown(chunk, ctx)
        for row in list_at(chunk, "grounding.groundingSources|15.2"):
            sources.append({"title": text_at(row, "title|2"), "url": text_at(row, "uri|1")})
    failure = text_at(turn, "chunks.-1.errorMessage|chunks.-1.28")
    was_cut = text_at(turn, "chunks.-1.finishReason|chunks.-1.16") not in ("", "STOP", "1")
    is_unfinished = turn["role"] == "model" and (
        was_cut or failure != "" or all(part["type"] == "thinking" for part in parts)
    )
    return {"parts": parts + [text_part(failure)], "sources": sources, "unfinished": is_unfinished}


def _words(chunk: Any, is_answer: bool) -> list[Part]:
    text = text_at(chunk, "text|0")
    if not text.strip():
        return []
    if get_by_path(chunk, "isThought|19"):
        return [{"type": "thinking", "text": text}]
    segments = list_at(chunk, "grounding.corroborationSegments|15.0")
    if segments:
        places = _code_point_of_each_byte(text)
        ends = [min(int(text_at(one, "index|0") or "0"), len(places) - 1) for one in segments]
        text = cite_at(text, [(places[ends[at]], text_at(one, "uri|1")) for at, one in enumerate(segments)])
    return [text_part(dollar_maths(text) if is_answer else text)]


def _code_point_of_each_byte(text: str) -> list[int]:
    """A citation's place counts UTF-8 bytes."""
    letters = list(text)
    sizes = [encode_component(letter).count("%") or 1 for letter in letters]
    return [at for at, size in enumerate(sizes) for _ in range(size)] + [len(letters)]


def _files(chunk: Any) -> list[Part]:
    parts: list[Part] = []
    for path in ["driveImage.id|1.0"] + _DRIVE_FILES:
        if text_at(chunk, path):
            parts.append(file_part("Drive file " + text_at(chunk, path), path not in _DRIVE_FILES))
    for path in ("inlineImage|12", "inlineFile|23"):
        inline = get_by_path(chunk, path)
        kind = text_at(inline, "mimeType|0")
        if kind and text_at(inline, "data|1"):
            text = decode_base64(text_at(inline, "data|1")) if kind.startswith("text/") else ""
            parts.append(file_part(kind, kind.startswith("image/")) | {"text": text})
    video = encode_component(text_at(chunk, "youtubeVideo.id"))
    if video:
        parts.append({"type": "attachment", "text": "", "name": "YouTube video", "url": "https://youtu.be/" + video})
    return parts


def _code(chunk: Any) -> list[Part]:
    parts: list[Part] = []
    if text_at(chunk, "executableCode.code"):
        code, language = text_at(chunk, "executableCode.code"), text_at(chunk, "executableCode.language").lower()
        parts.append({"type": "tool_call", "name": "Code", "text": code, "language": language, "shown": True})
    if field(chunk, "codeExecutionResult") is not None:
        output = text_at(chunk, "codeExecutionResult.output|codeExecutionResult.outcome")
        parts.append({"type": "tool_result", "text": output, "shown": True})
    return parts


def _unknown(chunk: Any, ctx: HookContext) -> list[Part]:
    """For a chunk that gave nothing. An empty one is no loss."""
    if not isinstance(chunk, (dict, list)):
        return [unknown_block(NO_TEXT, chunk)]
    keys = list(chunk) if isinstance(chunk, dict) else [str(at) for at in range(len(chunk))]
    held = [key for key in keys if isinstance(get_by_path(chunk, key), (dict, list)) and get_by_path(chunk, key)]
    others = [key for key in held if key not in _NO_CONTENT]
    if others:
        return [unknown_block(f"field {others[0]} of a message", get_by_path(chunk, others[0]))]
    if text_at(chunk, "errorMessage|28"):
        return []
    return unread_text(chunk, ctx) or ([unknown_block(NO_TEXT, None)] if get_by_path(chunk, "text|0") is None else [])
