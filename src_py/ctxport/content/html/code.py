"""Code blocks and formulas, back from how a page draws them."""

from typing import Any

from ctxport.browser.window import win
from ctxport.content.html.nodes import ELEMENT_NODE, TEXT_NODE, find_all, fits, is_left_out
from ctxport.core.boundary import Regex
from ctxport.core.conditions import first_capture
from ctxport.core.dom_manifest import DomCode, DomSource
from ctxport.core.text.links import one_line

_LANGUAGE_CLASS = r"(?:^|\s)lang(?:uage)?-([\w+#.-]+)"
_BACKTICKS = Regex("`+")
_DISPLAYED = '.katex-display, .math-block, .math-display, [display="block"], [display="true"]'


def code_span(text: str) -> str:
    if text == "":
        return ""
    fence = "`" * (max([0] + [len(run.groups[0]) for run in _BACKTICKS.find_all(text)]) + 1)
    padded = text.startswith("`") or text.endswith("`") or (text.startswith(" ") and text.endswith(" "))
    return f"{fence} {text} {fence}" if padded and text.strip() else fence + text + fence


def code_of(block: Any, dom: DomSource) -> str:
    spec = dom.get("code", {})
    lines = find_all(block, spec.get("line_selector"))
    if lines:
        return _joined_lines(lines, spec)
    pieces: list[str] = []
    for inner in _code_elements(block):
        _end_line(pieces)
        _add_code(inner, dom, pieces)
    return "".join(pieces)


def _code_elements(block: Any) -> list[Any]:
    """A block's banner can be inside its `<pre>`, so the innermost holders of code are wanted."""
    holders = "pre, code, .cm-content"
    has_own_text = any(child.nodeType == TEXT_NODE and child.data.strip() for child in block.childNodes)
    inner = [node for node in find_all(block, holders) if node.querySelector(holders) is None]
    return [block] if has_own_text or not inner else inner


def _end_line(pieces: list[str]) -> None:
    if pieces and not pieces[-1].endswith("\n"):
        pieces.append("\n")


def _add_code(parent: Any, dom: DomSource, pieces: list[str]) -> None:
    for node in parent.childNodes:
        if node.nodeType == TEXT_NODE and node.data:
            pieces.append(node.data)
        elif node.nodeType != ELEMENT_NODE or node.localName == "button":
            continue
        elif node.localName == "br":
            pieces.append("\n")
        elif not is_left_out(node, dom.get("remove_selector")):
            _add_code(node, dom, pieces)
            if node.localName == "div":
                _end_line(pieces)


def _joined_lines(lines: list[Any], spec: DomCode) -> str:
    # An editor places its lines by `top`, in any order, and draws spaces as no-break spaces.
    lines = sorted(lines, key=lambda line: win.parseFloat(line.style.top) or 0)
    marks = [_mark(line, spec) for line in lines]
    is_diff = any(mark != " " for mark in marks)
    texts = [line.textContent.replace("\xa0", " ").strip("\n") for line in lines]
    return "\n".join([marks[index] + text if is_diff else text for index, text in enumerate(texts)])


def _mark(line: Any, spec: DomCode) -> str:
    return "+" if fits(line, spec.get("added_selector")) else "-" if fits(line, spec.get("removed_selector")) else " "


def language_of(block: Any, dom: DomSource) -> str:
    spec = dom.get("code", {})
    if find_all(block, spec.get("added_selector")) or find_all(block, spec.get("removed_selector")):
        return "diff"
    patterns = [spec.get("language_pattern", _LANGUAGE_CLASS), _LANGUAGE_CLASS]
    for node in find_all(block, "code, pre") + [block, block.parentElement or block]:
        found = first_capture(patterns, node.getAttribute("class") or "") or node.getAttribute("data-language")
        if found:
            return found
    labels = find_all(block, spec.get("language_selector"))
    label: str = labels[0].textContent if labels else block.getAttribute("lang") or ""
    return one_line(label).lower()


def is_formula(node: Any, dom: DomSource) -> bool:
    marked = "math_attribute" in dom and node.hasAttribute(dom["math_attribute"])
    return marked or fits(node, ".katex-display, .katex, math, mjx-container")


def is_displayed(formula: Any) -> bool:
    return fits(formula, _DISPLAYED) or formula.querySelector(_DISPLAYED) is not None


def tex_of(formula: Any, dom: DomSource) -> str:
    """`""` if the page has only the drawing."""
    annotation = formula.querySelector('annotation[encoding="application/x-tex"]')
    declared = formula.getAttribute(dom["math_attribute"]) if "math_attribute" in dom else None
    tex: str = declared or (annotation and annotation.textContent) or formula.getAttribute("alttext") or ""
    return tex.strip()
