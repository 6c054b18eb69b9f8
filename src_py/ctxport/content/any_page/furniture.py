"""What a page draws in and around its turns that nobody said, and what that tells."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win
from ctxport.content.any_page.layout import CLOCK, FILE_NAME, Layout
from ctxport.content.any_page.signs import ANSWERER_LABEL, ASKER_LABEL
from ctxport.content.any_page.survey import UNSEEN, Survey
from ctxport.content.page_reader.nodes import (
    CONTROL,
    drawn_parent,
    find_all,
    first_words,
    follows,
    outermost,
    texts_in,
    words_of,
)
from ctxport.content.scrolling import scroller_of
from ctxport.core.model import Role
from ctxport.core.runtime.boundary import Regex

_BRANCH = Regex(r"^\s*\d\d?\s*/\s*\d\d?\s*$")
_ICON_FONT = Regex(r"^[^,]*(?:icon|symbols)", "i")
_AVATAR = '[class*="avatar" i], [data-testid*="avatar" i]'
_EARLIER = Regex(r"^(?:(?:load|show|see|view) .{0,12}(?:earlier|older|previous)|load more)|更早|加载更多", "i")
_STOP = Regex(r"^\s*(?:stop(?: (?:generat|respon|stream|answer)\w*.*)?|停止(?:生成|回答|响应)?)\s*$", "i")
_PASTE = 120
_PROSE = "p, li, td, th, pre, code, blockquote, h1, h2, h3"


def cards_in(turn: Element, role: Role) -> list[Element]:
    """An upload or a long paste is often drawn as a button."""

    def is_card(control: Element) -> bool:
        is_paste = role == "user" and control.localName == "button" and len(control.textContent) > _PASTE
        is_file = FILE_NAME.test(first_words(control))
        return (is_paste or is_file) and control.checkVisibility() and not _is_prose(control, turn)

    return outermost([control for control in find_all(turn, CONTROL) if is_card(control)])


def _is_prose(node: Element, turn: Element) -> bool:
    """The turn itself may be a list's item."""
    around = node.closest(_PROSE)
    return around is not None and not around.contains(turn)


def labels_in(turn: Element) -> list[Element]:
    """The speaker's name and initials, the time, the branch's number, and icons that a font draws from their names."""
    texts = texts_in(turn, f"button, svg, {UNSEEN}")
    found: list[Element] = []
    spoken = 0
    for index, text in enumerate(texts):
        words, holder = text.data.strip(), drawn_parent(text)
        if holder is None or len(words) > 40 or _is_prose(holder, turn) or _is_a_line(holder):
            spoken += 1
            continue
        is_first, is_last = spoken == 0, index >= len(texts) - 4
        is_name = is_first and (ASKER_LABEL.test(words) or ANSWERER_LABEL.test(words) or _is_avatar(holder, words))
        is_time = (spoken < 2 or is_last) and CLOCK.test(words)
        is_icon = _ICON_FONT.test(win.getComputedStyle(holder).fontFamily)
        counters = [node for node in [holder, holder.parentElement] if is_last and node and _is_counter(node)]
        if counters or ((is_name or is_time or is_icon) and holder.textContent.strip() == words):
            found.append((counters + [holder])[0])
        else:
            spoken += 1
    return found if spoken else []


def _is_a_line(holder: Element) -> bool:
    """One of several in a text, which may well be a time or a name."""
    beside = [holder.previousElementSibling, holder.nextElementSibling]
    return any(
        one and one.localName == holder.localName == "div" and one.className == holder.className for one in beside
    )


def _is_avatar(holder: Element, words: str) -> bool:
    around = holder.closest(_AVATAR)
    return around is not None and around.textContent.strip() == words


def _is_counter(node: Element) -> bool:
    """Such as "2 / 3". Without the spaces it may be a fraction, unless an arrow follows."""
    has_arrow = bool(node.nextElementSibling and node.nextElementSibling.matches(CONTROL))
    return _BRANCH.test(node.textContent) and (has_arrow or " / " in node.textContent)


def offers_earlier(thread: Element, first: Element) -> list[str]:
    """The words of the buttons above the first turn that would load more."""
    controls = find_all(scroller_of(first) or drawn_parent(thread) or thread, f"{CONTROL}, a")
    above = [words_of(control) for control in controls if follows(first, control) and control.checkVisibility()]
    return [words for words in above if _EARLIER.test(words)]


def stops_a_reply(survey: Survey, layout: Layout) -> bool:
    """Whether the composer has a button for that."""
    later = [block.element for block in survey.blocks[layout.turns()[-1].end + 1 :] if block.element.matches(CONTROL)]
    shown = [
        control
        for control in later
        if not control.disabled and control.checkVisibility({"opacityProperty": True, "visibilityProperty": True})
    ]
    return any(_STOP.test(control.ariaLabel or control.title or control.textContent) for control in shown)
