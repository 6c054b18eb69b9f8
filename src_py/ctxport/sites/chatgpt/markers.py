"""The markers in a reply as Markdown: citations, names, links and widgets."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    Match,
    Regex,
    Source,
    citation,
    field,
    link,
    link_list,
    list_at,
    literal,
    parse_json,
    text_at,
)
from ctxport.core.text.fences import outside_blocks
from ctxport.core.text.links import link_target, one_line
from ctxport.sites.chatgpt.references import LEFT_OVER, References, name_of
from ctxport.sites.chatgpt.sources import add_sources, pages_of, web_pages
from ctxport.sites.chatgpt.widgets import not_copied, widget

_MARKER = Regex(
    r"( ?)(?:\ue200([^\ue200\ue201]*)\ue201"
    r"|\ue200[a-z_]+(?:\ue202(?:turn\w*)?)+"  # cut short by a reply that is still streaming
    r"|\u3010(\d+)(?::\d+)?\u2020[^\u3010\u3011\n]*\u3011|:contentReference\[(oaicite):\d+\]\{index=\d+\}"  # older
    r"|\{\{file:(file[-_]\w+)\}\})"  # an agent's file
    r"|[\ue203\ue204]"  # around a cited passage
)
_SIGNS = ["\ue200", "\ue201", "\ue202", "\ue203", "\ue204", "\u2020", "{{file:"]
_EMPTY_LINK = Regex(r"\[([^\[\]]*)\]\(\)")
_LEADING_SPACE = Regex(r"^(?:\s*\n| )")
_TABLE_ROW = Regex(r"^ *\|")
_LONGEST_ROW = 4000
_BREAK = "\ue201\ue202"  # stands on each side of a block until the blank lines around it are known
_PICTURES = ("image_group", "image_v2", "image_inline")
_BLOCKS = ("genui", "i", "image_group", "products", "cite")


def block(text: str) -> str:
    """Text that `resolve_markers` sets apart as a paragraph."""
    return f"{_BREAK}\n{text}\n{_BREAK}"


def resolve_markers(text: str, metadata: Any, sources: list[Source], ctx: HookContext) -> str:
    refers = field(metadata, "content_references") or field(metadata, "citations") or field(metadata, "model_dil_v2")
    if not (refers or any(sign in text for sign in _SIGNS)):
        return text
    references = References(metadata, ctx)
    references.pair_with([found.groups[0].lstrip(" ") for found in _MARKER.find_all(text)])
    markers = Markers(references, sources, ctx)
    text = outside_blocks(references.with_every_widget(text), markers.in_prose, markers.in_code)
    add_sources(references.pages, sources)
    pieces = [_LEADING_SPACE.sub(piece, "") if at else piece for at, piece in enumerate(text.split(_BREAK))]
    return "\n\n".join([piece.rstrip() for piece in pieces if piece.strip()])


class Markers:
    def __init__(self, references: References, sources: list[Source], ctx: HookContext) -> None:
        self._references = references
        self._sources = sources
        self._ctx = ctx
        self._drawn: set[str] = set()
        self._last_citation = ""
        self._last_end = -1

    def in_prose(self, text: str) -> str:
        self._last_end = -1
        return _MARKER.sub(text, lambda found: self._written(found, text))

    def in_code(self, text: str) -> str:
        # A lone private-use character in code is an icon font's glyph.
        return _MARKER.sub(text, lambda found: self._written(found, "") if found.groups[0][1:] else found.groups[0])

    def _written(self, found: Match, prose: str) -> str:
        """`prose` is the text around the marker, and is empty in code."""
        whole, space, inside, number, oaicite, file_id = found.groups
        reference = self._references.by_text.get(whole[len(space) :])
        arguments = inside.split("\ue202")
        kind = arguments.pop(0)
        if file_id and prose:
            name = literal(text_at(reference, "file_name|name"))
            return space + (name or not_copied("a file without its name", self._ctx))
        if number or oaicite or file_id:
            older = self._references.older(number) if number else None
            if file_id or (reference is None and older is None):
                return whole
            if reference is None and field(older, "invalid_reason"):  # the site draws nothing for it
                return ""
            kind = "cite"
            reference = reference or field(older, "metadata")
        if not kind or field(reference, "type") == "hidden":
            return space
        if kind in ("cite", "filecite") and name_of(reference) not in _PICTURES:
            cited = self._cite(reference, arguments)
            repeated = self._last_end == found.start and self._last_citation == cited
            self._last_end = found.end
            self._last_citation = cited
            return cited if prose and not repeated else ""
        if kind in ("entity", "product_entity"):
            named = text_at(reference, "name") or text_at(parse_json("".join(arguments)), "1")
            if named:
                return space + (literal(named) if prose else named)
        if kind in ("url", "video") and arguments:
            return space + self._link(arguments, reference)
        shown = self._shown(kind, arguments, reference)
        if LEFT_OVER in arguments and shown in self._drawn:  # its tag has drawn it
            return ""
        self._drawn.add(shown)
        line = prose[max(found.start - _LONGEST_ROW, 0) : found.start].rpartition("\n")[2]
        if not prose or _TABLE_ROW.test(line):
            return space + one_line(shown)
        return block(shown) if "\n" in shown or kind in _BLOCKS else space + shown

    def _cite(self, reference: Any, ids: list[str]) -> str:
        pages = pages_of(reference)
        pages = pages if web_pages(pages) else pages + self._references.named(ids)
        cited = citation([source["url"] for source in add_sources(pages, self._sources)])
        names = [name for name in [text_at(page, "name|file_name|title") for page in pages] if name]
        if cited or names:
            return cited or f" (source: {literal(names[0])})"
        return " " + not_copied("a citation without its source", self._ctx)

    def _link(self, arguments: list[str], reference: Any) -> str:
        if text_at(arguments, "1").startswith("sandbox:/"):
            return f"[{literal(arguments[0])}]({link_target(arguments[1])})"
        given = [{"url": text_at(arguments, "1")}, field(reference, "item"), reference] + list_at(reference, "items")
        url = text_at(web_pages(given) or web_pages(self._references.named(arguments)), "0.url")
        return link(arguments[0], url)

    def _shown(self, kind: str, arguments: list[str], reference: Any) -> str:
        if kind == "navlist":
            listed = add_sources(list_at(reference, "items") or self._references.named(arguments), self._sources)
            links = link_list(listed) or text_at(reference, "alt").strip()
            if links and "\ue200" not in links:
                return literal(text_at(reference, "title") or text_at(arguments, "0")) + "\n" + links
        data = field(reference, "data")
        asked = parse_json("".join(arguments))
        # The model asks for a widget as `{name: arguments}`.
        calls = asked if kind == "genui" and isinstance(asked, dict) else {}
        if field(data, "content"):
            return widget(text_at(list(calls), "0") or name_of(reference), data, self._ctx)
        alt = _EMPTY_LINK.sub(text_at(reference, "alt"), lambda found: found.groups[1]).strip()
        if alt and "\ue200" not in alt and name_of(reference) not in _PICTURES:
            return f"$$\n{alt}\n$$" if field(reference, "render_as") == "latex" else alt
        if calls:
            return "\n\n".join([widget(name, _merged(one, data), self._ctx) for name, one in calls.items()])
        words = {"text": [one for one in arguments if " " in one]} if asked is None else asked
        found = _merged(reference, {"matched_text": "", "alt": "", "prompt_text": ""})
        name = name_of(reference) if kind in ("genui", "cite") else kind
        return widget(name or kind, data or _merged(words, found), self._ctx)


def _merged(first: Any, second: Any) -> Any:
    return first | second if isinstance(first, dict) and isinstance(second, dict) else first
