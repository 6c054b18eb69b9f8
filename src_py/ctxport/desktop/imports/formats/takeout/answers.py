"""An answer's HTML, as the Markdown that it was made from. Nothing is escaped, since formulas are in it as TeX.

It has only the elements that Markdown gives. General converters take six times as long, or spoil the formulas.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import unquote

from ctxport.core.model import Part, text_part
from ctxport.core.text.fences import fenced
from ctxport.core.text.links import link_target

Picture = Callable[[str, str], Part]
"""Given its source and its description."""

_MARKS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_LINE_BY_LINE = {"ul", "ol", "table", "thead", "tbody", "tfoot"}
_BLOCKS = {"p", "div", "blockquote", "pre", "li", "dt", "dd", "caption", "tr", "td", "th", *_HEADINGS, *_LINE_BY_LINE}
_DEEPEST = 100  # below it, only the text is kept
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r]")
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_LANGUAGE = re.compile(r"language-(\S+)")


def parts_of(html: str, picture: Picture) -> list[Part]:
    """A picture follows the block that it is in."""
    return _Converter(picture).parts_of(html)


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]
    blocks: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    """What has come since the last block."""

    def add_block(self, text: str) -> None:
        self.end_words()
        if text:
            self.blocks.append(text)

    def end_words(self) -> None:
        if words := "".join(self.words).strip():
            self.blocks.append(words)
        self.words.clear()

    def text(self) -> str:
        if not self.blocks and self.tag not in _BLOCKS:
            return "".join(self.words)
        self.end_words()
        return ("\n" if self.tag in _LINE_BY_LINE else "\n\n").join(self.blocks)


class _Converter(HTMLParser):
    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self._picture = picture
        self._parts: list[Part] = []
        self._pictures: list[Part] = []
        self._open = [_Element("", {})]

    def parts_of(self, html: str) -> list[Part]:
        self.feed(html)
        self.close()
        while len(self._open) > 1:
            self._close_last()
        self._end_part()
        return self._parts

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        last, attributes = self._open[-1], {name: value or "" for name, value in attrs}
        if tag == "img":
            self._pictures.append(self._picture(unquote(attributes.get("src", "")), attributes.get("alt", "")))
            if len(self._open) == 1:
                self._end_part()
        elif tag == "br":
            last.words.append("\n" if last.tag == "pre" else "  \n")
        elif last.tag == "pre":
            last.attributes |= attributes
        elif tag == "hr":
            last.add_block("---")
        elif tag not in ("input", "wbr") and len(self._open) < _DEEPEST:
            self._open.append(_Element(tag, attributes))

    def handle_data(self, data: str) -> None:
        last = self._open[-1]
        if last.tag != "pre":
            data = _SPACES.sub(lambda spaces: "\n" if spaces[0].strip(" \t") else " ", data)
            if last.words and last.words[-1].endswith("\n"):  # or a break would end the paragraph
                data = data.lstrip("\n")
        last.words.append(data)

    def handle_endtag(self, tag: str) -> None:
        if self._open[-1].tag == tag or any(element.tag == tag for element in self._open):
            while self._close_last() != tag:
                pass

    def _close_last(self) -> str:
        element = self._open.pop()
        parent = self._open[-1]
        if element.tag in ("ul", "ol") and parent.tag == "li" and not parent.blocks:
            parent.add_block("")  # a list goes right under its item's words
            parent.blocks = ["\n".join([*parent.blocks, element.text()])]
        elif element.tag in _BLOCKS or element.blocks:
            parent.add_block(_block(element, parent))
        else:
            parent.words.append(_inline(element))
        if self._pictures and len(self._open) == 1:
            self._end_part()
        return element.tag

    def _end_part(self) -> None:
        if text := self._open[0].text().strip():
            self._parts.append(text_part(text))
        self._parts += self._pictures
        self._open, self._pictures = [_Element("", {})], []


def _block(element: _Element, parent: _Element) -> str:
    tag = element.tag
    if tag == "pre":
        language = _LANGUAGE.search(element.attributes.get("class", ""))
        return fenced("".join(element.words), language[1] if language else "")
    text = element.text()
    if tag == "li":
        start = parent.attributes.get("start", "")[:9]
        mark = f"{int(start if start.isdecimal() else 1) + len(parent.blocks)}. " if parent.tag == "ol" else "- "
        return mark + _indented(text, " " * len(mark), "").lstrip(" ")
    if tag == "blockquote":
        return _indented(text, "> ", ">")
    if tag in _HEADINGS:
        return f"{_HEADINGS[tag]} {' '.join(text.split())}"
    if tag in ("td", "th"):
        return "| " + _BARE_PIPE.sub(r"\\|", text.replace("  \n", " ").replace("\n", " "))
    if tag == "tr":
        return " ".join([*element.blocks, "|"])
    if tag == "table" and (row := text.find("| ")) >= 0:
        head, _, body = text[row:].partition("\n")
        rule = "| --- " * (len(_BARE_PIPE.findall(head)) - 1) + "|"
        return "\n".join([text[:row], head, rule, body]).strip()
    return text


def _indented(text: str, prefix: str, of_an_empty_line: str) -> str:
    return "\n".join(prefix + line if line else of_an_empty_line for line in text.split("\n"))


def _inline(element: _Element) -> str:
    tag, text = element.tag, element.text()
    if not (words := text.strip()):
        return text
    if tag in _MARKS:
        marked = _MARKS[tag] + words + _MARKS[tag]
    elif tag in ("sub", "sup"):
        marked = f"<{tag}>{words}</{tag}>"
    elif tag == "code":
        ticks = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
        marked = f"{ticks} {words} {ticks}" if "`" in words else f"`{words}`"
    elif tag == "a" and (address := element.attributes.get("href")):
        marked = f"<{address}>" if words == address else f"[{words}]({link_target(address)})"
    else:
        return text
    return text.replace(words, marked, 1)
