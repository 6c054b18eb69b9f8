"""An answer's HTML, as the Markdown that it was made from."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from markdownify import MarkdownConverter

from ctxport.core.model import Part, text_part
from ctxport.core.text.fences import fenced
from ctxport.core.text.links import link_target
from ctxport.core.text.prose import unknown_block

Picture = Callable[[str, str], Part]
"""Given its source and its description."""

_LIBRARY: Any = MarkdownConverter  # its type stubs lack the methods


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Any, text: str, parent_tags: Any) -> str:
        """The library's fence is always three backticks, whatever the code holds."""
        language = re.search(r"language-(\S+)", " ".join(el.code.get("class", [])) if el.code else "")
        for line_end in el.find_all("br"):
            line_end.insert_before("\n")
        return "\n\n" + fenced(el.get_text(), language[1] if language else "") + "\n\n"

    def convert_td(self, el: Any, text: str, parent_tags: Any) -> str:
        return str(_LIBRARY.convert_td(self, el, re.sub(r"(?<!\\)\|", r"\\|", text), parent_tags))

    def convert_ul(self, el: Any, text: str, parent_tags: Any) -> str:
        """The library lets what follows an inner list join its last line, which may be a code fence."""
        return f"{_LIBRARY.convert_list(self, el, text, parent_tags)}\n\n"

    def convert_a(self, el: Any, text: str, parent_tags: Any) -> str:
        el["href"] = link_target(el.get("href", ""))
        return str(_LIBRARY.convert_a(self, el, text, parent_tags))

    convert_th = convert_td
    convert_ol = convert_ul


# Formulas are in the text as TeX, and escapes would break them.
_CONVERTER = _Converter(
    heading_style="atx",
    bullets="-",
    sub_symbol="<sub>",
    sup_symbol="<sup>",
    escape_asterisks=False,
    escape_underscores=False,
)


def parts_of(html: str, picture: Picture) -> list[Part]:
    try:
        return _parts_of(re.sub(r"\r\n?", "\n", html), picture)
    except (ParserRejectedMarkup, RecursionError, ValueError):
        return [unknown_block("an answer in malformed HTML", html)]


def _parts_of(html: str, picture: Picture) -> list[Part]:
    """A picture follows the block that it is in."""
    parts: list[Part] = []
    stretch = BeautifulSoup("", "html.parser")
    blocks = list(BeautifulSoup("\n" + html, "html.parser").children)
    for block in blocks:
        stretch.append(block)
        images = ([block] if block.name == "img" else block.find_all("img")) if isinstance(block, Tag) else []
        if images or block is blocks[-1]:
            pictures = [picture(unquote(str(one.get("src", ""))), str(one.extract().get("alt", ""))) for one in images]
            text = _CONVERTER.convert_soup(stretch).strip()
            parts += [text_part(text)] * bool(text) + pictures
            stretch = BeautifulSoup("", "html.parser")
    return parts
