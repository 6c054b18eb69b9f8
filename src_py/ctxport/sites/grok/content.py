"""What one of Grok's messages shows."""

from typing import Any

from ctxport.core.boundary import Regex, field, parse_json
from ctxport.core.hooks import Content, HookContext
from ctxport.core.markup import CodeFinder, trimmed
from ctxport.core.model import NO_TEXT, Part, Source, text_part, unknown_part
from ctxport.core.paths import as_text, list_at, text_at
from ctxport.core.text.citations import citation
from ctxport.core.text.links import host_of, link_list
from ctxport.core.text.maths import dollar_maths

_CARD = Regex(
    r'<grok:render\b(?=[^<>]*\bcard_id="([^"]*)"|)[^<>]*?(?:/>|>(?:(?!<grok:render\b)[\s\S])*?</grok:render>)'
)
_TOOL_NAME = Regex("<xai:tool_name>([^<]*)<")
_TOOL_ARGUMENTS = Regex(r"<xai:tool_args>(?:<!\[CDATA\[)?([\s\S]*?)(?:\]\]>)?(?:</xai:tool_args>|$)")


def read_message(raw: Any, ctx: HookContext) -> Content:
    text = field(raw, "message")
    if not isinstance(text, str):
        in_flight = "status" in raw
        return {"parts": [] if in_flight else [unknown_part(NO_TEXT)], "unfinished": in_flight}
    if text_at(raw, "sender").lower() == "human":
        return {"parts": _files(raw, []) + [text_part(text)]}
    sources: list[Source] = []
    body = _body(text, raw, sources)
    body += _files(raw, [text_at(part, "file.variables.key") for part in body])
    failed = bool(field(raw, "partial") or field(raw, "streamErrors")) or (not text and len(body) == 1)
    return {"parts": _steps(raw) + body, "sources": sources, "unfinished": failed}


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


def _body(text: str, raw: Any, sources: list[Source]) -> list[Part]:
    """The text, with each card's tag replaced by the card. Of a card that repeats as it progresses, the last counts."""
    if "<grok:render" not in text:
        return [text_part(dollar_maths(text))]
    cards = {
        text_at(card, "id"): card for card in [parse_json(as_text(one)) for one in list_at(raw, "cardAttachmentsJson")]
    }
    titles = {text_at(page, "url"): text_at(page, "title") for page in list_at(raw, "webSearchResults")}
    parts: list[Part] = []
    prose = ""
    cited: list[str] = []
    position = 0
    code = CodeFinder(text, 0)
    for tag in _CARD.find_all(text):
        card = cards.get(tag.groups[1])
        if card is None and code.holds(tag.start):
            continue
        url = text_at(card, "url") if text_at(card, "cardType") == "citation_card" else ""
        if tag.start > position or not host_of(url):
            prose = _with_citation(prose, cited) + text[position : tag.start]
            cited = []
        position = tag.end
        if host_of(url):
            cited.append(url)
            sources.append({"title": titles.get(url, ""), "url": url})
        else:
            parts += [text_part(dollar_maths(trimmed(prose))), _card(card)]
            prose = ""
    return parts + [text_part(dollar_maths(trimmed(_with_citation(prose, cited) + text[position:])))]


def _with_citation(prose: str, urls: list[str]) -> str:
    """Beside a closing fence, a citation would keep the block open."""
    if not urls:
        return prose
    return prose.rstrip(" ") + ("\n" if prose.rstrip(" ").endswith("```") else "") + citation(urls)


def _card(card: Any) -> Part:
    kind = text_at(card, "cardType")
    if kind == "generated_image_card":
        return _asset({"type": "image", "text": text_at(card, "prompt")}, text_at(card, "image_chunk.imageUrl"))
    if kind == "rendered_file_card":
        return _asset({"type": "attachment", "text": "", "name": text_at(card, "file_name")}, text_at(card, "url"))
    return unknown_part(kind.replace("_", " ") or "a card that the reply lacks")


def _asset(part: Part, key: str) -> Part:
    if key:
        part["file"] = {"route": "asset", "variables": {"key": key.removeprefix("https://assets.grok.com").lstrip("/")}}
    return part


def _files(raw: Any, seen: list[str]) -> list[Part]:
    """A generated image is listed among the attachments too."""
    parts: list[Part] = []
    generated = [{"fileUri": key, "fileMimeType": "image/"} for key in list_at(raw, "generatedImageUrls")]
    for file in list_at(raw, "fileAttachmentsMetadata") + generated:
        key = text_at(file, "fileUri")
        if not key or key not in seen:
            seen.append(key)
            is_image = text_at(file, "fileMimeType").startswith("image/")
            part: Part = {"type": "image" if is_image else "attachment", "text": "", "name": text_at(file, "fileName")}
            parts.append(_asset(part, key))
    return parts
