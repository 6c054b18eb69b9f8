"""The thinking and the artifacts that HuggingChat writes as tags in a reply's text."""

from ctxport.core.hook_tools import HookContext, Part, Regex, dollar_maths, text_part
from ctxport.core.reading.documents import documents_of, note, replace_literally
from ctxport.core.reading.markup import SpanFinder, trimmed

_THINKING = Regex(r"<think>([\s\S]*?)(?:</think>|$)")
_ARTIFACT = Regex(r'<artifact((?:\s+\w+="[^"]*")+)\s*>\n?([\s\S]*?)(?:</artifact>|$)')
_ATTRIBUTE = Regex(r'\b(\w+)="([^"]*)"')
_EDIT = Regex(r"<old_str>([\s\S]*?)(?:</old_str>\s*<new_str>([\s\S]*?)(</new_str>|$)|$)")


def ends_in_a_span(text: str) -> bool:
    return any(text.rfind(f"<{tag}") > text.rfind(f"</{tag}>") for tag in ("think", "artifact"))


def read_spans(text: str, ctx: HookContext, is_excerpt: bool) -> list[Part]:
    parts: list[Part] = []
    position = 0
    spans = SpanFinder(text, [_THINKING, _ARTIFACT])
    while True:
        found = spans.first_from(position)
        if found is None:
            return parts + _prose(trimmed(text[position:]) if position or is_excerpt else text)
        index, match = found
        parts += _prose(trimmed(text[position : match.start]))
        if index == 1:
            parts.append(_artifact(match.groups[1], match.groups[2], ctx))
        elif match.groups[1].strip():
            parts.append({"type": "thinking", "text": match.groups[1]})
        position = match.end


def _prose(text: str) -> list[Part]:
    return [text_part(dollar_maths(text))] if text.strip() else []


def _artifact(attributes: str, body: str, ctx: HookContext) -> Part:
    tag = {found.groups[1]: found.groups[2] for found in _ATTRIBUTE.find_all(attributes)}
    key = tag.get("identifier", "")
    documents = documents_of(ctx)
    part = note(key)
    if tag.get("type") != "update":
        documents.write(part, key, tag.get("title", ""), tag.get("language") or tag.get("type", ""), body)
        return part
    edits = _EDIT.find_all(body)
    earlier = documents.current(key)
    text = earlier["text"] if earlier and edits and edits[-1].groups[3] else None
    for edit in edits:
        text = None if text is None else replace_literally(text, edit.groups[1], edit.groups[2], False)
    documents.edit(part, key, text, body)
    return part
