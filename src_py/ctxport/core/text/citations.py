"""The one form that a citation takes inside a text, so that a format can take it out again."""

from ctxport.core.model import Citation, Message, Part, Source
from ctxport.core.runtime.boundary import Match, Regex
from ctxport.core.text.fences import fenced_blocks, outside_code
from ctxport.core.text.links import host_of, link

_CITATION = Regex(r" ?\((?:\[(?:\\.|[^\[\]\\\n])*\]\([^()\s]+\)(?:, )?)+\)")
_MARK = "\ufdd1"  # a noncharacter
_MARKED = Regex(r" ?\(\ufdd1(?:\[(?:\\.|[^\[\]\\\n])*\]\([^()\s]+\)(?:, )?)+\)")
_TARGET = Regex(r"\]\(([^()\s]+)\)")
_LINK = Regex(r"\[(?:\\.|[^\[\]\\\n])*\]\([^()\s]+\)")
_WORD_END = Regex(r"[^a-zA-Z\d\udc00-\udfff]|$")
_ASTRAL = Regex(r"[\ud800-\udbff][\udc00-\udfff]|[^\x00-\uffff]")


def citation(urls: list[str]) -> str:
    """` ([a.org](https://a.org/x), [b.org](https://b.org/y))`. List the same URLs in the message's sources."""
    links: list[str] = []
    for url in urls:
        written = link("", url)
        if written and written not in links:
            links.append(written)
    return " (" + ", ".join(links) + ")" if links else ""


def note_citations(messages: list[Message]) -> None:
    """Once the texts are final, turn the mark in each citation into an entry of its part's `citations`."""
    for message in messages:
        for part in message["parts"]:
            if _MARK in part["text"]:
                _note(part)


def _note(part: Part) -> None:
    text = part["text"]
    citations: list[Citation] = []
    position = 0
    end = 0
    for found in _MARKED.find_all(text):
        start = end + len(list(_unmarked(text[position : found.start])))
        end = start + len(list(_unmarked(found.groups[0])))
        position = found.end
        citations.append(
            {"start": start, "end": end, "urls": [one.groups[1] for one in _TARGET.find_all(found.groups[0])]}
        )
    part["text"] = _unmarked(text)
    if citations:
        part["citations"] = citations


def _unmarked(text: str) -> str:
    return text.replace("(" + _MARK, "(")


def without_citations(text: str, sources: list[Source]) -> str:
    """A link with words of the author's own stays, wherever it leads."""
    if not sources or "([" not in text:
        return text
    cited = {link("", source["url"]) for source in sources}

    def drop(found: Match) -> str:
        others = [one for one in _LINK.find_all(found.groups[0]) if one.groups[0] not in cited]
        return found.groups[0] if others else ""

    return outside_code(text, lambda prose: _CITATION.sub(prose, drop))


def cite_at(text: str, places: list[tuple[int, str]]) -> str:
    """Insert a citation of each URL at its offset, counted in code points.

    Should a site count otherwise, a citation lands a little late, but never inside a word, an emoji or code.
    """
    blocks = fenced_blocks(text)
    wide = [found.start for found in _ASTRAL.find_all(text) if found.end - found.start == 2]
    pieces = []
    position = 0
    urls: list[str] = []
    for offset, url in sorted(places, key=lambda place: place[0]):
        index = max(offset, 0)
        for start in wide:
            index += 1 if start < index else 0
        index = _resting_place(text, min(index, len(text)))
        if not host_of(url) or [block for block in blocks if block["start"] <= index <= block["end"]]:
            continue
        if index > position:
            pieces.append(citation(urls) + text[position:index])
            position = index
            urls = []
        urls.append(url)
    return "".join(pieces) + citation(urls) + text[position:]


def _resting_place(text: str, index: int) -> int:
    while index > 0 and text[index - 1] in " \r\n":
        index -= 1
    found = _WORD_END.search(text, index)
    index = len(text) if found is None else found.start
    line = text[text[:index].rfind("\n") + 1 : index]
    # Inside a code span or a link, wait for its end.
    in_link = line.rfind("[") > line.rfind("]") or line.rfind("](") > line.rfind(")")
    if line.count("`") % 2 == 0 and not in_link:
        return index
    end = text.find(")" if line.count("`") % 2 == 0 else "`", index)
    return end + 1 if end >= 0 and "\n" not in text[index:end] else index
