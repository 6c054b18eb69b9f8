"""What one of Grok's messages shows."""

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
    text_at,
    text_part,
    unknown_block,
    unknown_part,
)
from ctxport.core.reading.documents import language_of
from ctxport.core.reading.markup import trimmed
from ctxport.core.text.fences import fenced_blocks
from ctxport.core.text.tags import Stretch, split_at_tags, tagged_document
from ctxport.sites import file_part
from ctxport.sites.grok.cards import Cards, asset

_ARTIFACT = Regex(r"<(xaiArtifact)((?:\s+\w+=\x22[^\x22]*\x22)*)\s*>")
_TOOL_NAME = Regex("<xai:tool_name>([^<]*)<")
_TOOL_ARGUMENTS = Regex(r"<xai:tool_args>(?:<!\[CDATA\[)?([\s\S]*?)(?:\]\]>)?(?:</xai:tool_args>|$)")


def read_message(raw: Any, ctx: HookContext) -> Content:
    text = field(raw, "message")
    if not isinstance(text, str):
        in_flight = "status" in raw
        return {"parts": [] if in_flight else [unknown_part(NO_TEXT)], "unfinished": in_flight}
    if text_at(raw, "sender").lower() == "human":
        return {"parts": _files(raw, []) + [text_part(text)]}
    pass_over(field(raw, "steps"), ctx)
    pass_over(field(raw, "query"), ctx)
    cards = Cards(raw, ctx)
    body = _body(text, cards, ctx) + cards.unplaced()
    body += _files(raw, [text_at(part, "file.variables.key") for part in body])
    if not text and (field(raw, "outputChunks") or field(raw, "toolResponses")):
        body.append(unknown_block("an answer outside the message's text", list_at(raw, "outputChunks+toolResponses")))
    failed = field(raw, "partial") or field(raw, "streamErrors") or not (body or field(raw, "isControl"))
    return {"parts": _steps(raw) + body, "sources": cards.sources, "unfinished": bool(failed)}


def _body(text: str, cards: Cards, ctx: HookContext) -> list[Part]:
    if "<xaiArtifact" not in text:
        return _prose(text, cards)
    parts: list[Part] = []
    for stretch in split_at_tags(text, _ARTIFACT):
        parts.extend(_artifact(stretch, cards, ctx) if stretch["tag"] else _prose(stretch["text"], cards))
    return parts


def _prose(text: str, cards: Cards) -> list[Part]:
    return [text_part(dollar_maths(part["text"])) if part["type"] == "text" else part for part in cards.placed(text)]


def _artifact(stretch: Stretch, cards: Cards, ctx: HookContext) -> list[Part]:
    """The model writes the attributes, and may give two files one id or wrap the content in a fence."""
    given = stretch["attributes"]
    title = text_at(given, "title") or "an artifact"
    language = text_at(given, "contentType").split("/")[-1].removeprefix("x-")
    if language in ("", "plain"):
        language = language_of(title) if "." in title else "text"
    inside = cards.placed(stretch["text"])
    text = "\n\n".join([part["text"] for part in inside if part["type"] == "text"])
    blocks = fenced_blocks(text)
    if len(blocks) == 1 and not (text[: blocks[0]["start"]] + text[blocks[0]["end"] :]).strip():
        text = blocks[0]["code"]
        language = blocks[0]["info"].strip() or language
    key = f"{text_at(given, 'artifact_id')} {title}"
    document = tagged_document(stretch | {"text": trimmed(text)}, key, title, language, ctx)
    return [document] + [part for part in inside if part["type"] != "text"]


def _steps(raw: Any) -> list[Part]:
    parts: list[Part] = []
    for step in list_at(raw, "steps"):
        tags = list_at(step, "tags")
        text = "\n".join([as_text(line) for line in list_at(step, "text")])
        if "tool_usage_card" in tags:
            name = _TOOL_NAME.search(text)
            given = _TOOL_ARGUMENTS.search(text)
            parts.append(
                {"type": "tool_call", "name": name.groups[1] if name else "", "text": given.groups[1] if given else ""}
            )
        elif "raw_function_result" in tags:
            parts.extend([{"type": "tool_result", "text": text}] if text else [])
        elif parts and parts[-1]["type"] == "thinking":
            parts[-1]["text"] += "\n\n" + text
        elif text:
            parts.append({"type": "thinking", "text": text})
    searched = [_source(page) for page in list_at(raw, "webSearchResults")]
    if searched:  # far more than is cited, so they are not the reply's sources
        parts.append({"type": "tool_result", "name": "Pages searched", "text": link_list(searched)})
    return parts


def _source(page: Any) -> Source:
    return {"title": text_at(page, "title"), "url": text_at(page, "url")}


def _files(raw: Any, seen: list[str]) -> list[Part]:
    """A generated image is listed among the attachments too."""
    parts: list[Part] = []
    generated = [{"fileUri": key, "fileMimeType": "image/"} for key in list_at(raw, "generatedImageUrls")]
    for file in list_at(raw, "fileAttachmentsMetadata") + generated:
        key = text_at(file, "fileUri")
        if not key or key not in seen:
            seen.append(key)
            is_image = text_at(file, "fileMimeType").startswith("image/")
            parts.append(asset(file_part(text_at(file, "fileName"), is_image), key))
    return parts
