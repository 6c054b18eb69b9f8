"""The markers in a reply: citations, names, links and widgets."""

from typing import Any

from ctxport.core.boundary import Match, Regex, field, parse_json
from ctxport.core.hooks import HookContext
from ctxport.core.model import Source
from ctxport.core.paths import list_at, text_at
from ctxport.core.text.citations import citation
from ctxport.core.text.fences import outside_blocks
from ctxport.core.text.links import host_of, link, link_list, literal

# A marker, one cut short by a reply that is still streaming, the older form, and the brackets of a cited passage.
_MARKER = Regex(
    r"( ?)(?:\ue200([^\ue200\ue201]*)\ue201|\ue200[a-z_]+(?:\ue202(?:turn\w*)?)+"
    r"|\u3010(\d+)(?::\d+)?\u2020[^\u3010\u3011\n]*\u3011)"
    r"|[\ue203\ue204]"
)
_ANY_MARKER = Regex(r"[\ue200\ue203\ue204\u2020]")
_TRACKING = Regex(r"[?&]utm_source=(?:chatgpt\.com|openai)(?=#|$)|(?<=[?&])utm_source=(?:chatgpt\.com|openai)&")
_EMPTY_LINK = Regex(r"\[([^\[\]]*)\]\(\)")
_PAGE_PATHS = "url|content_url|image_result.url|image_result.content_url"


def add_sources(pages: list[Any], sources: list[Source]) -> list[Source]:
    """Adds those pages that have a web address, and gives them."""
    added: list[Source] = [
        {
            "title": text_at(page, "title|image_result.title|attribution"),
            "url": _TRACKING.sub(text_at(page, _PAGE_PATHS), ""),
        }
        for page in pages
    ]
    added = [source for source in added if host_of(source["url"])]
    sources.extend(added)
    return added


def resolve_markers(text: str, metadata: Any, sources: list[Source], ctx: HookContext) -> str:
    marked = _ANY_MARKER.test(text)
    if not (marked or field(metadata, "content_references") or field(metadata, "citations")):
        return text
    references = list_at(metadata, "content_references")
    citations = list_at(metadata, "citations")
    if marked:
        markers = Markers(references, citations, sources, ctx)
        text = outside_blocks(text, markers.in_prose, markers.in_code).rstrip()
    for reference in references:
        add_sources(_pages_of(reference), sources)
    add_sources([field(entry, "metadata") for entry in citations], sources)
    return text


def _pages_of(reference: Any) -> list[Any]:
    if text_at(reference, "type") in ("hidden", "products", "product_entity", "entity"):
        return []
    pages = [reference] + list_at(reference, "sources")
    for item in list_at(reference, "items") or list_at(reference, "fallback_items"):
        pages.extend([item] + list_at(item, "supporting_websites"))
    return pages


class Markers:
    """Markers are matched to their references by text: which unit the references' offsets count is not known."""

    def __init__(self, references: list[Any], citations: list[Any], sources: list[Source], ctx: HookContext) -> None:
        self._by_text = {text_at(reference, "matched_text"): reference for reference in references}
        self._citations = citations
        self._older_seen = 0
        self._sources = sources
        self._ctx = ctx

    def in_prose(self, text: str) -> str:
        return _MARKER.sub(text, lambda found: self._written(found, False))

    def in_code(self, text: str) -> str:
        # A lone private-use character in code is an icon font's glyph.
        return _MARKER.sub(
            text, lambda found: self._written(found, True) if len(found.groups[0]) > 1 else found.groups[0]
        )

    def _written(self, found: Match, in_code: bool) -> str:
        space = found.groups[1]
        reference = self._by_text.get(found.groups[0][len(space) :])
        arguments = found.groups[2].split("\ue202")
        kind = arguments[0]
        if found.groups[3]:
            kind = "cite"
            older = self._older_citation(found.groups[3])
            if reference is None and older is None:
                return found.groups[0]
            reference = reference or field(older, "metadata")
        if not kind or field(reference, "type") == "hidden":
            return space
        if kind in ("cite", "filecite"):
            cited = self._cite(reference)
            return "" if in_code else cited
        if kind in ("entity", "product_entity"):
            named = text_at(reference, "name") or text_at(parse_json("".join(arguments[1:])), "1")
            if named:
                return space + (named if in_code else literal(named))
        return space + self._widget(kind, arguments[1:], reference)

    def _older_citation(self, number: str) -> Any:
        self._older_seen += 1
        for entry in self._citations:
            if text_at(entry, "metadata.extra.cited_message_idx") == number:
                return entry
        entry = self._citations[self._older_seen - 1] if self._older_seen <= len(self._citations) else None
        return None if text_at(entry, "metadata.extra.cited_message_idx") else entry

    def _cite(self, reference: Any) -> str:
        cited = citation([source["url"] for source in add_sources(_pages_of(reference), self._sources)])
        name = text_at(reference, "name|title")
        if cited or name:
            return cited or f" (source: {literal(name)})"
        return " " + self._placeholder("a citation without its source")

    def _widget(self, kind: str, arguments: list[str], reference: Any) -> str:
        if kind == "url" and len(arguments) > 1:
            pages = add_sources([{"title": arguments[0], "url": arguments[1]}] + _pages_of(reference), self._sources)
            return link(arguments[0], pages[0]["url"] if pages else "")
        listed = add_sources(list_at(reference, "items"), self._sources)
        if kind == "navlist" and listed:
            return (
                "\n"
                + literal(text_at(reference, "title") or text_at(arguments, "0"))
                + "\n"
                + link_list(listed)
                + "\n\n"
            )
        if kind in ("i", "image_group"):
            images = [
                link("Image: " + image["title"], image["url"])
                for image in add_sources(list_at(reference, "images"), [])
            ]
            queries = [text_at(query, "") for query in list_at(parse_json("".join(arguments)), "query")]
            return " ".join(images) or "[Image: " + literal(", ".join(queries) or "from the web") + "]"
        alt = _EMPTY_LINK.sub(text_at(reference, "alt"), lambda found: found.groups[1])
        names = [text_at(item, "1") for item in list_at(parse_json("".join(arguments)), "selections")]
        return alt or literal(", ".join(names)) or self._placeholder(f"a {kind[:40]} widget")

    def _placeholder(self, what: str) -> str:
        self._ctx.warn(f"Not copied: {what}.")
        return f"[Not copied: {literal(what)}]"
