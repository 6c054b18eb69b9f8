"""What one turn of a Gemini chat shows."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    Content,
    HookContext,
    Part,
    Regex,
    Source,
    cite_at,
    field,
    host_of,
    is_number,
    literal,
    moved_rows,
    outside_code,
    text_part,
    to_json,
    unknown_part,
    unread_text,
    with_citations,
)
from ctxport.core.reading.markup import SpanFinder, trimmed, unescaped
from ctxport.core.runtime.boundary import floor
from ctxport.sites.gemini.wire import at, list_in, text_in, without

_IMAGE = 1
_FINISHED = 2
_BESIDE_THE_TEXT = [2, 12, 22, 30, 37]  # a candidate's citations, images, card, documents and thinking
FILE_ROUTES = {f"lh{digit}.googleusercontent.com": f"image{digit}" for digit in "124567890"}
FILE_ROUTES |= {"lh3.googleusercontent.com": "image", "contribution.usercontent.google.com": "upload"}
_SIZE = Regex(r"=[swh]\d[\w-]*$")
_PLACEHOLDER = Regex(r"https?://googleusercontent\.com/(\w+)/\d\w*")
_CANDIDATE = Regex(r'\[\\*"rc_\w+\\*", ?\[')
_RUN_FENCE = Regex(r"^([ \t]*`{3,}\w*)\?code_\w+&\S*$", "m")
_FILE_CITATION = r"\[cite: ?([\d, ]+)\]"
_UPLOAD_CITATIONS = Regex(f" ?(?:{_FILE_CITATION})+")
_STEP = Regex(r'<Step\b[^<>]*?\btitle="([^"]*)"(?:\s+\w+="[^"]*")*\s*/?>')
# Suggested prompts, and marks that the page draws as nothing.
_NOT_CONTENT = Regex(
    r'</?(?:ElicitationsGroup|Elicitation|FollowUp|Sequence|Step)(?:\s+\w+="[^"]*")*\s*/?>'
    r"|\[cite_start\]|\[file-tag: [^\[\]]*\]"
)


def read_message(turn: Any, ctx: HookContext) -> Content:
    if turn["role"] == "user":
        return _prompt(turn["prompt"], ctx)
    if list_in(turn["answer"], [0]):
        return _answer(turn["answer"], ctx)
    has_moved = _CANDIDATE.test(to_json([turn["answer"], field(turn, "rest")]))
    return {"parts": [unknown_part(NO_TEXT)]} if has_moved else {"parts": [], "unfinished": True}


def _prompt(prompt: Any, ctx: HookContext) -> Content:
    files = [_file(record, "") for record in list_in(prompt, [4, 0, 3])]
    text = text_in(prompt, [0])
    parts = files + ([text_part(text)] if text else unread_text({"prompt": without(prompt, [4])}, ctx))
    return {"parts": parts if parts or at(prompt, [0]) == "" else [unknown_part(NO_TEXT)]}


def _unread_document(candidate: Any, ctx: HookContext) -> list[Part]:
    """A placeholder for a report that has moved. The answer has text of its own, so no other check would notice."""
    if at(candidate, [30]):
        return unread_text({"documents": at(candidate, [30])}, ctx)
    return moved_rows(without(candidate, [1, 8] + _BESIDE_THE_TEXT), _is_document, ctx)


def _is_document(record: Any) -> bool:
    return isinstance(at(record, [2]), str) and " " in text_in(record, [4])


def _file(record: Any, description: str) -> Part:
    is_image = at(record, [1]) == _IMAGE
    part: Part = {"type": "image" if is_image else "attachment", "text": description, "name": text_in(record, [2])}
    url = text_in(record, [3] if is_image else [7, 1])
    if host_of(url) in FILE_ROUTES:
        path = "/".join((_SIZE.sub(url, "") if is_image else url).split("/")[3:])
        part["file"] = {"route": FILE_ROUTES[host_of(url)], "variables": {"path": path}}
    return part


def _answer(answer: Any, ctx: HookContext) -> Content:
    candidates = list_in(answer, [0])
    shown = ([one for one in candidates if at(one, [0]) == at(answer, [3])] or candidates)[0]
    sources: list[Source] = []
    parts: list[Part] = []
    drafts = [one for one in candidates if text_in(one, [1, 0])]
    if at(shown, [0]) != at(answer, [3]) and (at(answer, [3]) or len(drafts) > 1):
        parts.append(unknown_part("which of several drafts is on screen"))
    if text_in(shown, [37, 0, 0]).strip():
        parts.append({"type": "thinking", "text": text_in(shown, [37, 0, 0])})
    queries = [text_in(query, [0]) for query in list_in(answer, [1])]
    if queries:
        parts.append({"type": "tool_call", "name": "Search", "text": "\n".join(queries)})
    body = _body(shown, sources)
    if not text_in(shown, [1, 0]):
        body += unread_text({"candidate": without(shown, _BESIDE_THE_TEXT)}, ctx)
    elif body[-1]["type"] != "document":
        body += _unread_document(shown, ctx)
    unfinished = at(shown, [8, 0]) not in (None, _FINISHED)
    if not unfinished and len(body) == 1 and not body[0]["text"].strip():
        body = [unknown_part(NO_TEXT)]
    return {"parts": parts + body, "sources": sources, "unfinished": unfinished}


def _body(candidate: Any, sources: list[Source]) -> list[Part]:
    """The text, with what each of its placeholders stands for, then whatever no placeholder named."""
    text = _cited(text_in(candidate, [1, 0]), list_in(candidate, [2, 1]), sources)
    generated = {
        text_in(image, [1, 0]) or str(index): _file(at(image, [0, 3]), text_in(image, [1, 2]))
        for index, image in enumerate(list_in(candidate, [12, 7, 0]))
    }
    pictures = [_web_image(image) for image in list_in(candidate, [12, 1])]
    documents = [_document(one, sources) for one in list_in(candidate, [30]) if text_in(one, [4])]
    card = text_in(candidate, [22, 0])
    parts: list[Part] = []
    placed: list[str] = []
    position = 0
    spans = SpanFinder(text, [_PLACEHOLDER])
    while True:
        found = spans.first_from(position)
        parts.append(_prose(text[position : found[1].start] if found else text[position:], bool(found or position)))
        if found is None:
            return parts + [image for key, image in generated.items() if key not in placed] + pictures + documents
        key, kind = found[1].groups
        position = found[1].end
        if key in generated:
            parts.extend([] if key in placed else [generated[key]])
        elif kind == "card_content" and card:
            parts.append(_prose(card, False))
            card = ""
        elif not (kind.startswith("image") and (pictures or generated)) and not ("immersive" in kind and documents):
            parts.append(unknown_part(kind.replace("_", " ")))
        placed.append(key)


def _cited(text: str, citations: list[Any], sources: list[Source]) -> str:
    places: list[tuple[int, str]] = []
    for citation in citations:
        # What the offsets count is a guess, so the quoted words decide where they occur only once.
        quoted = text_in(citation, [0, 0])
        pieces = text.split(quoted) if quoted else []
        end = len(list(pieces[0] + quoted)) if len(pieces) == 2 else at(citation, [0, 3, 1, 1])
        for page in list_in(citation, [2]):
            url = text_in(page, [0])
            if host_of(url):
                sources.append({"title": text_in(page, [1]), "url": url})
                places.extend([(floor(end), url)] if is_number(end) else [])
    return cite_at(text, places) if places else text


def _prose(text: str, is_cut: bool) -> Part:
    def clean(prose: str) -> str:
        prose = _STEP.sub(prose, lambda step: f"**{literal(unescaped(step.groups[1]))}**\n")
        return _UPLOAD_CITATIONS.sub(_NOT_CONTENT.sub(prose, ""), " (uploaded file)")

    if "?code_" in text:
        text = _RUN_FENCE.sub(text, lambda fence: fence.groups[1])
    cleaned = outside_code(text, clean) if _NOT_CONTENT.test(text) or "[cite" in text else text
    return text_part(trimmed(cleaned) if is_cut or cleaned != text else text)


def _web_image(image: Any) -> Part:
    return {"type": "image", "text": text_in(image, [0, 4]), "url": text_in(image, [0, 0, 0])}


def _document(document: Any, sources: list[Source]) -> Part:
    numbered: dict[str, Source] = {}
    _collect(at(document, [5, 43]), numbered)
    sources.extend([numbered[key] for key in sorted(numbered, key=lambda key: int(key))])
    text = with_citations(text_in(document, [4]), _FILE_CITATION, numbered)
    return {"type": "document", "name": text_in(document, [2]), "text": text, "language": "markdown"}


def _collect(value: Any, numbered: dict[str, Source]) -> None:
    """A report's sources are `[[icon, url, title], number]` pairs, at a depth that varies."""
    if host_of(text_in(value, [0, 1])) and is_number(at(value, [1])):
        numbered[str(floor(value[1]))] = {"title": text_in(value, [0, 2]), "url": text_in(value, [0, 1])}
    elif isinstance(value, (list, dict)):
        for inner in value if isinstance(value, list) else value.values():
            _collect(inner, numbered)
