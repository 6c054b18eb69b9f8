"""Try each selector of a page as the mark of a prompt, and keep the one that makes a dialogue of it."""

from ctxport.content.any_page.layout import Layout, arrange, thread_of
from ctxport.content.any_page.marks import ANSWERER, meaning_of, says_role
from ctxport.content.any_page.signs import Contrast, goes_on_outside, has_composer, is_among_people, is_dialogue, weigh
from ctxport.content.any_page.survey import Block, Survey, place_of

_SURE = 4.5
_CLOSE = 1
_MOST_ROWS_PER_PROMPT = 60
_COST_OF_AN_ODD_PROMPT = 2.5  # one that is only a file has few of the others' signs


def layouts_of(matches: dict[str, list[Block]]) -> list[Layout]:
    """The different dialogues that these marks make, each under its most meaningful one."""
    tried: dict[str, bool] = {}
    found: dict[str, Layout] = {}
    for mark in sorted(matches, key=lambda mark: -meaning_of(mark)):
        marked = matches[mark]
        key = _key(marked)
        thread = None if key in tried else thread_of(marked)
        tried[key] = True
        if thread:
            layout = arrange(mark, marked, thread)
            if _key(layout.prompts) not in found and is_dialogue(layout):
                found[_key(layout.prompts)] = layout
    return list(found.values())


def _key(blocks: list[Block]) -> str:
    return "at " + " ".join([str(block.start) for block in blocks])


def _is_worth_trying(mark: str, marked: list[Block]) -> bool:
    """Not each row's own id in a long list: to cut the list at every one would take minutes."""
    around = marked[0].parent
    while around and len(around.inner) <= _MOST_ROWS_PER_PROMPT * len(marked):
        around = around.parent
    return around is None or says_role(mark)


def guess(survey: Survey) -> Layout | None:
    """None if it is unsure: a wrong transcript is worse than none."""
    layouts = layouts_of({mark: marked for mark, marked in survey.marked.items() if _is_worth_trying(mark, marked)})
    for layout in layouts:
        layout.score = weigh(layout, has_composer(survey, layout))
    likely = sorted([layout for layout in layouts if layout.score >= _SURE], key=lambda layout: -layout.score)
    if not likely:
        return None
    best = fullest(likely)
    rivals = [layout for layout in likely if layout.score >= best.score - _CLOSE and _beyond(layout, best)]
    if rivals or Contrast(best).hides_a_prompt() or is_among_people(survey, best) or goes_on_outside(survey, best):
        return None
    return best


def fullest(ranked: list[Layout]) -> Layout:
    """The best, or one nearly as good that has its prompts and more."""
    best = ranked[0]
    for layout in ranked:
        if layout.score >= ranked[0].score - _COST_OF_AN_ODD_PROMPT and _finds_more(layout, best):
            best = layout
    return best


def _beyond(layout: Layout, other: Layout) -> list[Block]:
    """Its prompts that are none of the other's."""

    def is_shared(one: Block) -> bool:
        place = place_of(one, other.prompts)
        return any(two.holds(one) or one.holds(two) for two in other.prompts[place : place + 2])

    return [one for one in layout.prompts if not is_shared(one)]


def _finds_more(layout: Layout, other: Layout) -> bool:
    more = _beyond(layout, other)
    if not more or _beyond(other, layout) or len(layout.replies()) < len(other.replies()) + len(more) - 1:
        return False
    shared = [word for word in ANSWERER + ["rate"] if word not in other.prompts[0].words]
    return not any(word in prompt.words for prompt in more for word in shared)
