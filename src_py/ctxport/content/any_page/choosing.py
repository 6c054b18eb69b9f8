"""Choose how a page's turns are found: by the site's selectors, by what the user has shown, or by a guess."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win
from ctxport.content.any_page.guessing import guess
from ctxport.content.any_page.layout import Layout
from ctxport.content.any_page.learning import Lesson, is_doubtful, recall
from ctxport.content.any_page.reader import LayoutReader
from ctxport.content.any_page.survey import Survey
from ctxport.content.page_reader.messages import MessageReader
from ctxport.core.hooks import Warn
from ctxport.core.notices import notice


async def best_reader(by_selectors: MessageReader, lesson: Lesson | None, warn: Warn) -> MessageReader | None:
    dom = by_selectors.dom
    is_learnt = dom.get("learnt", False)
    found = [] if is_learnt else by_selectors.elements()
    roles = {by_selectors.role_of(element) for element in found}
    if "thread" in dom or len(roles) == (2 if "assistant" in dom else 1):
        return by_selectors
    survey = lesson.survey if lesson else Survey(win.document.body)
    layout = lesson.layout if lesson else recall(survey, dom) if is_learnt else None
    if lesson:
        warn(notice("from_page_taught"))
    elif layout is None or is_doubtful(survey, layout):
        layout = guess(survey) or layout
        if layout is None or not _has_all(layout, found, "assistant" in roles):
            return None if is_learnt else by_selectors
        warn(notice("from_page_guessed"))
    if layout is None:
        return None
    reader = LayoutReader(survey, layout, dom, warn)
    await reader.notice_a_growing_reply()
    return reader


def _has_all(layout: Layout, found: list[Element], are_replies: bool) -> bool:
    """Of what the selectors still find. A prompt's is often "a message, but no reply", and so may find either role."""
    turns = [block.element for block in layout.turns()]
    prompts = [block.element for block in layout.prompts if are_replies]
    return all(_overlaps(one, turns) and not _overlaps(one, prompts) for one in found)


def _overlaps(element: Element, others: list[Element]) -> bool:
    return any(element.contains(other) or other.contains(element) for other in others)
