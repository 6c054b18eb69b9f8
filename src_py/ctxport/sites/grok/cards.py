"""Cards: citations, pictures and files, which a tag places in the text."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    Part,
    Regex,
    Source,
    citation,
    field,
    host_of,
    list_at,
    parse_json,
    text_at,
    text_part,
    unknown_block,
)
from ctxport.core.notices import notice
from ctxport.core.reading.markup import CodeFinder, trimmed

_CARD = Regex(
    r'<grok:render\b(?=[^<>]*\bcard_id="([^"]*)"|)[^<>]*?(?:/>|>(?:(?!<grok:render\b)[\s\S])*?</grok:render>)'
)
_TAG = Regex("<[^<>]*>")


class Cards:
    """The cards of one message. Of a card that repeats as it progresses, the last counts."""

    def __init__(self, raw: Any, ctx: HookContext) -> None:
        self.sources: list[Source] = []
        self._ctx = ctx
        cards = [parse_json(one) if isinstance(one, str) else one for one in list_at(raw, "cardAttachmentsJson")]
        self._cards = {text_at(card, "id") or str(index): card for index, card in enumerate(cards)}
        self._titles = {text_at(page, "url"): text_at(page, "title") for page in list_at(raw, "webSearchResults")}
        self._placed: set[str] = set()

    def placed(self, text: str) -> list[Part]:
        """The text, with each card's tag replaced by the card."""
        if "<grok:render" not in text:
            return [text_part(text)] if text else []
        parts: list[Part] = []
        prose: list[str] = []
        cited: list[str] = []
        position = 0
        code = CodeFinder(text, 0)
        for tag in _CARD.find_all(text):
            card = self._cards.get(tag.groups[1])
            if card is None and code.holds(tag.start):
                continue
            self._placed.add(tag.groups[1])
            url = text_at(card, "url") if text_at(card, "cardType") == "citation_card" else ""
            if tag.start > position:
                _cite(prose, cited)
                prose.append(text[position : tag.start])
            position = tag.end
            if host_of(url):
                cited.append(url)
                self._add_source(url, self._titles.get(url, ""))
            elif card is None and "citation_card" in tag.groups[0]:
                self._ctx.warn(notice("source_not_given", "Grok"))
            else:
                _cite(prose, cited)
                parts.extend([text_part(trimmed("".join(prose))), self._read(card, tag.groups[0])])
                prose = []
        _cite(prose, cited)
        return parts + [text_part(trimmed("".join(prose) + text[position:]))]

    def unplaced(self) -> list[Part]:
        """Cards that no tag names. Pages and pictures among them were only found, not shown."""
        left = [card for key, card in self._cards.items() if key not in self._placed]
        return [self._read(card, "") for card in left if field(card, "cardType") not in ("citation_card", "image_card")]

    def _add_source(self, url: str, title: str) -> None:
        self.sources.append({"title": title, "url": url})

    def _read(self, card: Any, tag: str) -> Part:
        kind = text_at(card, "cardType")
        if kind == "generated_image_card" or field(card, "image_chunk"):
            return asset({"type": "image", "text": text_at(card, "prompt")}, text_at(card, "image_chunk.imageUrl"))
        if kind == "rendered_file_card":
            return asset({"type": "attachment", "text": "", "name": text_at(card, "file_name")}, text_at(card, "url"))
        url = text_at(card, "image.original|image.thumbnail")
        if kind == "image_card" and host_of(url):
            if host_of(text_at(card, "image.link")):
                self._add_source(text_at(card, "image.link"), text_at(card, "image.title"))
            return {"type": "image", "text": text_at(card, "image.title"), "url": url}
        name = kind.replace("_", " ") or ("a card that the reply lacks" if card is None else "a card")
        return unknown_block(name, {"card": card, "arguments": _TAG.sub(tag, "<").split("<")})


def _cite(prose: list[str], urls: list[str]) -> None:
    """Moves the waiting citations into the prose. Beside a closing fence, they would keep the block open."""
    if urls:
        last = prose.pop().rstrip(" ") if prose else ""
        prose.append(last + ("\n" if last.endswith("```") else "") + citation(urls))
        urls.clear()


def asset(part: Part, key: str) -> Part:
    if key:
        part["file"] = {"route": "asset", "variables": {"key": key.removeprefix("https://assets.grok.com").lstrip("/")}}
    return part
