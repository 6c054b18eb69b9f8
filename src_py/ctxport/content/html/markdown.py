"""Rendered HTML, back to Markdown."""

from collections.abc import Callable
from typing import Any

from ctxport.browser.window import win
from ctxport.content.html.code import code_of, code_span, is_displayed, is_formula, language_of, tex_of
from ctxport.content.html.flow import Flow
from ctxport.content.html.nodes import (
    ELEMENT_NODE,
    TEXT_NODE,
    address,
    find_all,
    fits,
    is_icon,
    is_left_out,
    parse_html,
    style_of,
)
from ctxport.content.html.tables import TABLE, holds_data, table_markdown
from ctxport.core.boundary import Regex
from ctxport.core.dom_manifest import DomSource
from ctxport.core.text.fences import fenced
from ctxport.core.text.links import host_of, link_target, literal, one_line

_HEADINGS = "h1, h2, h3, h4, h5, h6"
_STRUCTURE = f"p, pre, ul, ol, blockquote, hr, {TABLE}, {_HEADINGS}, .katex-display"
_BLOCKS = "p, div, section, article, header, footer, figure, figcaption, details, summary, dl, dt, dd, li, tr, td, th"
_PROSE = f"p, li, td, th, {_HEADINGS}"
_MARKS = {"strong": "**", "b": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}
_MEDIA = {"svg": "drawing", "canvas": "drawing", "iframe": "embedded page", "video": "video", "audio": "audio"}
_NESTED_LIST = Regex(r"^(?:-|1\.) ")
_LATER_LINE = Regex(r"\n(?=[^\n])")


class Converter:
    def __init__(self, dom: DomSource, typed: bool, warn: Callable[[str], None]) -> None:
        self._dom = dom
        self._typed = typed
        self._warn = warn

    def convert(self, root: Any) -> str:
        """What is inside the element. The element itself may be a cell of a layout table."""
        if not self._is_code(root):
            return "\n\n".join(self._blocks(root))
        return fenced(code_of(root, self._dom), language_of(root, self._dom))

    def _blocks(self, parent: Any) -> list[str]:
        flow = Flow(self._typed)
        self._add_children(parent, flow)
        return flow.finish()

    def _inline(self, parent: Any) -> str:
        flow = Flow(self._typed)
        self._add_children(parent, flow)
        return " ".join(flow.finish()) if flow.blocks else flow.open

    def _add_children(self, parent: Any, flow: Flow) -> None:
        style = style_of(parent)
        preformatted = bool(style and style.whiteSpaceCollapse != "collapse")
        for node in parent.childNodes:
            if node.nodeType == TEXT_NODE:
                flow.add_text(node.data, preformatted)
            elif node.nodeType == ELEMENT_NODE and not self._is_skipped(node):
                self._add(node, flow)

    def _is_skipped(self, node: Any) -> bool:
        """Thinking and attachments are parts of their own."""
        dom = self._dom
        apart = fits(node, dom.get("thinking_selector")) or fits(node, dom.get("attachment_selector"))
        return apart or is_left_out(node, dom.get("remove_selector"))

    def _is_code(self, node: Any) -> bool:
        return node.localName == "pre" or fits(node, self._dom.get("code", {}).get("block_selector"))

    def _attribute(self, node: Any, name: str | None) -> str:
        value: str = (name and node.getAttribute(name)) or ""
        return value

    def _add(self, node: Any, flow: Flow) -> None:
        tag = node.localName
        plain_html = self._attribute(node, self._dom.get("html_attribute"))
        if plain_html:
            flow.add_block(
                self.convert(parse_html(f"<table>{plain_html}" if _is_rows(plain_html) else plain_html).body)
            )
        elif fits(node, self._dom.get("verbatim_selector")):
            flow.add_markup(node.textContent.strip())
        elif is_formula(node, self._dom):
            self._add_formula(node, flow)
        elif self._is_code(node):
            self._add_code(node, flow)
        elif tag == "img":
            flow.add_markup(_image(node))
        elif tag in _MEDIA:
            self._add_media(node, flow)
        elif tag == "button" and node.closest(_PROSE) is None:  # a control, though it may frame a picture
            for image in find_all(node, "img"):
                flow.add_block(_image(image))
        elif not self._add_structure(node, flow) and not self._add_phrase(node, flow):
            self._add_container(node, flow)

    def _add_structure(self, node: Any, flow: Flow) -> bool:
        tag = node.localName
        if fits(node, _HEADINGS):
            title = one_line(self._inline(node))
            flow.add_block(title and "#" * int(tag[1]) + " " + title)
        elif tag in ("ul", "ol"):
            flow.add_block(self._list(node))
        elif tag == "blockquote":
            quoted = self.convert(node)
            flow.add_block(quoted and "\n".join([f"> {line}" if line else ">" for line in quoted.split("\n")]))
        elif tag == "hr":
            flow.add_block("---")
        elif fits(node, TABLE) and holds_data(node):
            for caption in find_all(node, "caption"):
                flow.add_block(self.convert(caption))
            flow.add_block(table_markdown(node, self.convert))
        else:
            return False
        return True

    def _add_phrase(self, node: Any, flow: Flow) -> bool:
        tag = node.localName
        url = self._attribute(node, self._dom.get("link_attribute")) or self._attribute(node, "href")
        if tag == "br":
            flow.add_markup("\n")
        elif tag == "input":
            flow.add_markup(("[x] " if node.checked else "[ ] ") if node.type == "checkbox" else "")
        elif url and node.querySelector("pre, table") is None:
            self._add_link(node, url, flow)
        elif node.querySelector(_STRUCTURE):
            return False
        elif tag in ("code", "kbd", "samp", "tt"):
            flow.add_markup(code_span(node.textContent.replace("\n", " ")))
        elif tag in _MARKS:
            flow.add_wrapped(self._inline(node), _MARKS[tag], _MARKS[tag])
        elif tag in ("sub", "sup"):
            flow.add_wrapped(self._inline(node), f"<{tag}>", f"</{tag}>")
        else:
            return False
        return True

    def _add_container(self, node: Any, flow: Flow) -> None:
        style = style_of(node)
        is_block = not style.display.startswith(("inline", "contents")) if style else fits(node, _BLOCKS)
        if style and style.display.startswith("inline-") and node.querySelector(_STRUCTURE) is None:
            flow.add_wrapped(self._inline(node), "", "")  # a pill in a sentence, whatever blocks it is made of
        elif is_block:
            flow.end_paragraph()
            self._add_children(node, flow)
            flow.end_paragraph()
        else:
            self._add_children(node, flow)

    def _add_link(self, node: Any, written: str, flow: Flow) -> None:
        label = self._inline(node)
        url = address(written)
        picture = node.querySelector("img")
        frames_picture = picture and not node.textContent.strip() and not is_icon(picture)
        if self._typed or frames_picture or written.startswith("#") or not (host_of(url) or url.startswith("mailto:")):
            flow.add_wrapped(label, "", "")
        elif node.textContent.strip() in (url, written) and host_of(written):
            flow.add_markup(f"<{link_target(written)}>")
        else:
            flow.add_wrapped(label if label.strip() else literal(host_of(url)), "[", f"]({link_target(url)})")

    def _add_code(self, node: Any, flow: Flow) -> None:
        language = language_of(node, self._dom)
        flow.end_paragraph()
        if flow.blocks and language and flow.blocks[-1].lower() == language.lower():  # the block's banner
            flow.blocks.pop()
        flow.add_block(fenced(code_of(node, self._dom), language))

    def _add_formula(self, node: Any, flow: Flow) -> None:
        tex = tex_of(node, self._dom)
        if not tex:
            self._warn("A formula is copied as it is drawn, because the page does not hold its source.")
            flow.add_text((node.querySelector(".katex-html") or node).textContent, False)
        elif is_displayed(node) and node.closest("td, th") is None:
            flow.add_block(f"$$\n{tex}\n$$")
        else:
            flow.add_markup(f"${one_line(tex)}$")

    def _add_media(self, node: Any, flow: Flow) -> None:
        if node.localName != "svg" or node.querySelector("text, foreignObject"):  # any other is an icon
            kind = _MEDIA[node.localName]
            self._warn(f"A placeholder stands for content that could not be read: {kind}.")
            flow.add_block(f"[Not copied: {kind}]")

    def _list(self, node: Any) -> str:
        number = node.start if node.localName == "ol" else None
        items: list[str] = []
        for child in node.children:
            if self._is_skipped(child):
                continue
            marker = "- " if number is None else f"{number}. "
            indent = "\n" + " " * len(marker)
            if child.localName in ("ul", "ol") and items:  # a list beside its item, where it should be inside
                items.append(items.pop() + _LATER_LINE.sub("\n" + self._list(child), indent))
                continue
            text = ""
            for block in self._blocks(child):
                text += block if not text else ("\n" if _NESTED_LIST.test(block) else "\n\n") + block
            items.append(marker + _LATER_LINE.sub(text, indent))
            number = None if number is None else number + 1
        return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(items)


def _is_rows(html: str) -> bool:
    return html.lstrip().startswith(("<thead", "<tbody", "<tr"))


def _image(node: Any) -> str:
    description = literal(node.getAttribute("alt") or "")
    if fits(node, ".emoji"):
        return description
    if is_icon(node):
        return ""
    label = f"[Image: {description}]" if description else "[Image]"
    url = address(node.getAttribute("data-canonical-src") or node.getAttribute("src"))
    # A chat's pictures are private, and a query is how a link is signed.
    is_public = node.ownerDocument is not win.document and host_of(url) and "?" not in url
    return f"!{label}({link_target(url)})" if is_public else label
