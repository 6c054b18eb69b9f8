"""Code that is shown in CodeMirror or Monaco. Both draw only the lines near the view."""

from collections.abc import Awaitable, Callable

from ctxport.browser.dom import Element
from ctxport.browser.javascript import Map
from ctxport.browser.window import win
from ctxport.content.page_reader.nodes import find_all, fits

EDITOR = ".cm-editor, .monaco-editor"
_OMITS = ".cm-gap, .cm-foldPlaceholder, .cm-line div[style]:empty"  # the last stands for part of a very long line
_DRAW_MS = 1000

Unrolled = Map[Element, str | None]
"""The whole text of each editor that was scrolled through, or None where that failed."""
Wait = Callable[[Callable[[], bool], float], Awaitable[bool]]


def editor_code(block: Element, unrolled: Unrolled) -> tuple[str, bool] | None:
    """The code, and whether it is whole. None if the block has no editor's lines."""
    holder = block.querySelector(".monaco-editor .view-lines")
    monaco = holder and holder.closest(".monaco-editor")
    if holder and monaco:
        return _monaco_code(monaco, holder)
    content = block.querySelector(".cm-content:has(> .cm-line)")
    if content is None:
        return None
    whole = content.querySelector(_OMITS) and unrolled.get(content)
    if whole:
        return whole, True
    lines = [_text_of(line) for line in find_all(content, ":scope > .cm-line")]
    return "\n".join(lines), content.querySelector(_OMITS) is None


def _text_of(line: Element) -> str:
    return "" if line.querySelector(".cm-placeholder") else line.textContent


def _pixels(length: str) -> float:
    return win.parseFloat(length) or 0


def in_drawn_order(lines: list[Element]) -> list[Element]:
    """An editor places its lines by `top`, in any order."""
    return sorted(lines, key=lambda line: _pixels(line.style.top))


def _monaco_code(editor: Element, holder: Element) -> tuple[str, bool]:
    rows = in_drawn_order(find_all(holder, ".view-line"))
    if not rows:
        return "", False
    numbers = find_all(editor, ".margin-view-overlays .line-numbers")
    numbered = [_pixels(number.parentElement.style.top) for number in numbers]
    lines: list[str] = []
    for row in rows:
        text = row.textContent.replace("\xa0", " ").replace("\u200c", "")
        is_wrapped = lines and numbered and _pixels(row.style.top) not in numbered
        lines.append(lines.pop() + text.lstrip(" ") if is_wrapped else text)
    height = _pixels(rows[0].style.height)
    end = _pixels(rows[-1].style.top) + height
    # Past the last line there may be empty room to scroll into, so the lines must stop short of the view's end.
    scrolled = -_pixels(holder.parentElement.style.top)
    view_end = scrolled + _pixels(editor.style.height)
    goes_on = end >= view_end and _pixels(holder.style.height) >= end + height
    starts_late = scrolled > 0 and _pixels(rows[0].style.top) >= height
    return "\n".join(lines), not (goes_on or starts_late or editor.querySelector(".mtkoverflow, .inline-folded"))


async def unroll_editors(root: Element, unrolled: Unrolled, until: Wait) -> None:
    """Scroll through each CodeMirror that leaves lines out, and keep its whole text in `unrolled`."""
    for content in find_all(root, ".cm-content:has(> .cm-gap)"):
        if unrolled.has(content) or not content.checkVisibility():
            continue
        places = [(node, node.scrollTop, node.scrollLeft) for node in _around(content)]
        try:
            unrolled.set(content, await _whole_text(content, until))
        finally:
            for node, top, left in places:
                node.scrollTo({"top": top, "left": left, "behavior": "instant"})
        await until(lambda: True, 0)  # for the list to draw its old place again


def _around(node: Element) -> list[Element]:
    return _around(node.parentElement) + [node.parentElement] if node.parentElement else []


async def _whole_text(content: Element, until: Wait) -> str | None:
    """Each step keeps the last line that was read in view, so the lines after it follow on without doubt."""
    first = content.firstElementChild or content
    await _reveal(first, until, lambda: content.querySelector(":scope > .cm-gap:first-child") is None)
    lines: list[str] = []
    node = content.firstElementChild
    while node:
        if fits(node, ".cm-gap") or node.querySelector(_OMITS):
            return None
        if fits(node, ".cm-line"):
            lines.append(_text_of(node))
        if not await _next_is_drawn(node, until):
            return None
        node = node.nextElementSibling
    return "\n".join(lines)


async def _next_is_drawn(line: Element, until: Wait) -> bool:
    def is_drawn() -> bool:
        return line.nextElementSibling is None or not fits(line.nextElementSibling, ".cm-gap")

    text = line.textContent
    if not is_drawn():
        await _reveal(line, until, is_drawn)
    return line.isConnected and line.textContent == text and is_drawn()


async def _reveal(node: Element, until: Wait, is_drawn: Callable[[], bool]) -> None:
    node.scrollIntoView({"block": "start", "behavior": "instant"})
    await until(is_drawn, _DRAW_MS)
