"""Learn a page from one prompt and one answer that the user points at, and the selectors that would read it again."""

from ctxport.browser.dom import Element
from ctxport.browser.window import win
from ctxport.content.any_page.guessing import fullest, layouts_of
from ctxport.content.any_page.layout import Layout
from ctxport.content.any_page.marks import meaning_of
from ctxport.content.any_page.reader import GENERAL
from ctxport.content.any_page.signs import weigh
from ctxport.content.any_page.survey import Block, Survey
from ctxport.content.page_reader.nodes import find_all, outermost
from ctxport.core.manifest.dom import DomSource

_MOST_LEFT_OUT = 0.1  # of a turn, where a selector with more meaning matches only its body


def learn(survey: Survey, prompt_element: Element, answer_element: Element) -> Layout | None:
    prompt, answer = survey.around(prompt_element), survey.around(answer_element)
    if prompt is None or answer is None or prompt.holds(answer) or answer.holds(prompt):
        return None
    for block in _path(answer, None):
        block.words["pointed_at"] = True
    asking, answering = _path(prompt, answer), _path(answer, prompt)
    ours, theirs = _marks(asking), _marks(answering)
    near = _marks([block for block in survey.blocks if asking[-1].holds(block)])
    marks = [mark for mark in near if mark in ours or meaning_of(mark) > 4]  # such as the avatar's
    fitting = []
    for layout in layouts_of(survey, marks):
        examples = [row for row in layout.prompts if row.holds(prompt)]
        pieces = [piece for piece in layout.pieces() if piece.holds(answer)]
        if examples and pieces:
            ours, theirs = _marks(examples[0].spine()), _marks(pieces[0].spine())
            if all(_leans(row, ours, theirs) > 0 for row in layout.prompts if row is not examples[0]):
                missed = [piece for piece in layout.pieces() if _leans(piece, ours, theirs) > 0.75]
                layout.score = weigh(layout, True)
                fitting.extend([] if missed else [layout])
    return fullest(sorted(fitting, key=lambda layout: -layout.score)) if fitting else None


def _path(block: Block, other: Block | None) -> list[Block]:
    """Upwards, short of what holds the other too."""
    path = [block]
    while block.parent and not (other and block.parent.holds(other)):
        block = block.parent
        path.append(block)
    return path


def _marks(blocks: list[Block]) -> dict[str, bool]:
    return {mark: True for block in blocks for mark in block.marks}


def _leans(row: Block, ours: dict[str, bool], theirs: dict[str, bool]) -> float:
    """Towards 1 if it has what only the example of a prompt has, and towards -1 for that of an answer."""
    marks = _marks(row.spine())

    def share(own: dict[str, bool], other: dict[str, bool]) -> float:
        telling = [mark for mark in own if mark not in other and mark[0] in ".["]
        return len([mark for mark in telling if mark in marks]) / max(len(telling), 1)

    return share(ours, theirs) - share(theirs, ours)


def selectors_for(survey: Survey, layout: Layout) -> DomSource | None:
    """None if no selectors give the same turns."""
    pieces = layout.pieces()
    user = _selector_of(layout.prompts, survey, [])
    scope = sorted(layout.thread.marks, key=lambda mark: -meaning_of(mark))[:3]
    others = [f"{mark} > :not({user}):not(:has({user}))" for mark in scope if ":has(" not in user]
    assistant = user and _selector_of(pieces, survey, others)
    if not assistant:
        return None
    return GENERAL | {"user": {"selector": user}, "assistant": {"selector": assistant}}


def _selector_of(rows: list[Block], survey: Survey, last_resorts: list[str]) -> str:
    """The most meaningful that matches all of these rows, and nothing else that the page shows."""
    first = sorted(rows, key=lambda row: -row.letters)[0]
    inside = [block for block in survey.blocks if first.holds(block)]
    marks = sorted(list(_marks([block for block in inside if block.letters * 2 >= first.letters])), key=_worth)
    telling = sorted([mark for mark in _marks(inside) if meaning_of(mark) > 4], key=_worth)
    holders = [f"{row}:has({mark})" for mark in telling[:3] for row in sorted(first.marks, key=_worth)]
    named = [mark for mark in marks if meaning_of(mark) > 1]
    for selector in named + holders + marks + last_resorts:
        if _covers(selector, rows, survey):
            return selector
    return ""


def _worth(mark: str) -> int:
    return -meaning_of(mark)


def _covers(selector: str, rows: list[Block], survey: Survey) -> bool:
    found = outermost([node for node in find_all(win.document, selector) if node.checkVisibility()])
    found = [node for node in found if node.textContent.strip() or node.querySelector("img")]
    for row in rows:
        own = [node for node in found if row.element.contains(node)]
        if len(own) != 1:
            return False
        body = [block for block in survey.blocks[row.start : row.end + 1] if block.element is own[0]]
        has_files = len(find_all(row.element, "img, button:has(p, h3)")) > len(find_all(own[0], "img, button:has(p, h3)"))
        if not body or has_files or row.letters - body[0].letters > max(_MOST_LEFT_OUT * row.letters, 20):
            return False
    return len(found) == len(rows)
