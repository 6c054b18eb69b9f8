"""Tags such as `<artifact title="a">…</artifact>`, in which some sites wrap a document inside a reply's text."""

from typing_extensions import TypedDict

from ctxport.core.hooks import HookContext
from ctxport.core.model import Part
from ctxport.core.notices import notice
from ctxport.core.reading.documents import documents_of, note
from ctxport.core.reading.markup import SpanFinder
from ctxport.core.runtime.boundary import Regex

_ATTRIBUTE = Regex(r"\b(\w+)=\x22([^\x22]*)\x22")
_EDGE_LINES = Regex(r"^\r?\n|\r?\n$")


class Stretch(TypedDict):
    tag: str
    """`""` for the text between tags."""
    attributes: dict[str, str]
    text: str
    closed: bool


def split_at_tags(text: str, opening: Regex) -> list[Stretch]:
    """`opening` captures a tag's name and its attributes. A tag that is quoted as code stays text."""
    stretches: list[Stretch] = []
    position = 0
    spans = SpanFinder(text, [opening])
    while position < len(text):
        found = spans.first_from(position)
        prose = text[position : len(text) if found is None else found[1].start]
        if prose.strip():
            stretches.append({"tag": "", "attributes": {}, "text": prose.lstrip("\r\n").rstrip(), "closed": True})
        if found is None:
            break
        tag = found[1]
        closer = f"</{tag.groups[1]}>"
        end = text.find(closer, tag.end)
        body = _EDGE_LINES.sub(text[tag.end : len(text) if end < 0 else end], "")
        attributes = {one.groups[1]: one.groups[2] for one in _ATTRIBUTE.find_all(tag.groups[2])}
        stretches.append({"tag": tag.groups[1], "attributes": attributes, "text": body, "closed": end >= 0})
        position = len(text) if end < 0 else end + len(closer)
    return stretches


def tagged_document(stretch: Stretch, key: str, title: str, language: str, ctx: HookContext) -> Part:
    """A version that breaks off does not replace the last whole one."""
    if not stretch["closed"]:
        ctx.warn(notice("breaks_off", title))
        return {"type": "document", "text": stretch["text"], "name": title + " (cut off)", "language": language}
    place = note("")
    documents_of(ctx).write(place, key, title, language, stretch["text"])
    return place
