"""Citations. A site writes them into its text with a mark, which moves with them through every later edit.

When the reading ends, the marks become each part's `citations`, so no format has to guess which links they are.
"""

from ctxport.core.model import Citation, Message, Part
from ctxport.core.runtime.boundary import Regex
from ctxport.core.text.fences import fenced_blocks
from ctxport.core.text.links import host_of, link

_MARK = "\ufdd1"  # a noncharacter
_MARKED = Regex(r" ?\(\ufdd1(?:\[(?:\\.|[^\[\]\\\n])*\]\([^()\s]+\)(?:, )?)+\)")
_MARK_IN_PLACE = Regex(r"(?<=\()\ufdd1(?=\\?\[)")  # also where a site has escaped the citation
_TARGET = Regex(r"\]\(([^()\s]+)\)")
_WORD_END = Regex(r"[^a-zA-Z\d\udc00-\udfff]|$")
_ASTRAL = Regex(r"[\ud800-\udbff][\udc00-\udfff]|[^\x00-\uffff]")


def citation(urls: list[str]) -> str:
    """` ([a.org](https://a.org/x), [b.org](https://b.org/y))`, marked. List the URLs in the message's sources too."""
    links: list[str] = []
    for url in urls:
        written = link("", url)
        if written and written not in links:
            links.append(written)
    return " (" + _MARK + ", ".join(links) + ")" if links else ""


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
    return _MARK_IN_PLACE.sub(text, "")


def without_citations(part: Part) -> str:
    if "citations" not in part:
        return part["text"]
    characters = list(part["text"])
    starts = [0] + [one["end"] for one in part["citations"]]
    ends = [one["start"] for one in part["citations"]] + [len(characters)]
    return "".join(["".join(characters[start:end]) for start, end in zip(starts, ends, strict=True)])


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
