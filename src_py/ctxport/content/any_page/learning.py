"""Learn a page from one prompt and one answer that the user points at, and read its site's other pages by that."""

from ctxport.browser.dom import Element
from ctxport.content.any_page.guessing import fullest, layouts_of
from ctxport.content.any_page.layout import Layout, are_alike, arrange, thread_of
from ctxport.content.any_page.marks import KNOWN_REPLY, meaning_of, says_role
from ctxport.content.any_page.reader import GENERAL
from ctxport.content.any_page.signs import Contrast, goes_on_outside, is_dialogue, weigh
from ctxport.content.any_page.survey import Block, Survey, common_ancestor, spine_marks
from ctxport.core.manifest.dom import DomSource

_AS_A_PROMPT = 0.75


class Lesson:
    def __init__(self, survey: Survey, layout: Layout) -> None:
        self.survey = survey
        self.layout = layout

    def selectors(self) -> DomSource:
        """For a pack. Of those that would do, each is the one with most meaning."""
        dom = GENERAL | {"learnt": True, "user": {"selector": self.layout.mark}}
        asking = self._marks_in(self.layout.prompts)
        answering = [self._marks_in(reply) for reply in self.layout.replies()]
        telling = [mark for mark in answering[0] if mark not in asking and all(mark in marks for marks in answering)]
        bodies = spine_marks(sorted(self.layout.replies()[0], key=lambda piece: -piece.letters)[0])
        for mark in sorted([mark for mark in telling if mark in bodies or says_role(mark)], key=_rank):
            if all(self.layout.thread.holds(block) for block in self.survey.marked[mark]):
                return dom | {"assistant": {"selector": mark}}
        return dom

    def _marks_in(self, turns: list[Block]) -> dict[str, bool]:
        return _marks([block for turn in turns for block in self.survey.inside(turn)])


def _rank(mark: str) -> int:
    return -meaning_of(mark)


def learn(survey: Survey, prompt_element: Element, answer_element: Element) -> Lesson | None:
    prompt, answer = survey.around(prompt_element), survey.around(answer_element)
    if prompt is None or answer is None or prompt.holds(answer) or answer.holds(prompt):
        return None
    _note_reply(answer)
    asking = _path(prompt, answer)
    on_path = _marks(asking)
    marks = [mark for mark in _marks(survey.inside(asking[-1])) if mark in on_path or says_role(mark)]  # an avatar's
    layouts = layouts_of({mark: _without_strays(survey.marked[mark]) for mark in marks})
    fitting = [layout for layout in layouts if _fits(survey, layout, prompt, answer)]
    for layout in fitting:
        layout.score = weigh(layout, True)
    if not fitting:
        return None
    best = fullest(sorted(fitting, key=lambda layout: -layout.score))
    return None if goes_on_outside(survey, best) else Lesson(survey, best)


def _fits(survey: Survey, layout: Layout, prompt: Block, answer: Block) -> bool:
    """Each of its prompts is more like the example of one than like that of an answer, and no piece of a reply is."""
    examples = [row for row in layout.prompts if row.holds(prompt)]
    pieces = [piece for piece in layout.pieces() if piece.holds(answer)]
    if not (examples and pieces):
        return False
    ours, theirs = _telling(survey, examples[0], pieces[0]), _telling(survey, pieces[0], examples[0])

    def leans(row: Block) -> float:
        marks = _traits(survey, row)
        return _share(ours, marks) - _share(theirs, marks)

    if not ours:  # only its number sets it apart, so the other prompts would pass for more of the reply
        return len(layout.turns()) == 2
    others = [row for row in layout.prompts if row is not examples[0]]
    return all(leans(row) > 0 for row in others) and all(leans(piece) <= _AS_A_PROMPT for piece in layout.pieces())


def _traits(survey: Survey, row: Block) -> dict[str, bool]:
    return spine_marks(row) | {mark: True for mark in _marks(survey.inside(row)) if says_role(mark)}


def _without_strays(marked: list[Block]) -> list[Block]:
    """The page's header or its composer may share a class with the prompts."""
    model = marked[len(marked) // 2]
    kin = [block for block in marked if block.depth == model.depth and are_alike(block, model)]
    thread = common_ancestor(kin[0], kin[-1]) if 2 * len(kin) > len(marked) and len(kin) > 1 else None
    return [block for block in marked if thread is None or thread.holds(block)]


def _telling(survey: Survey, example: Block, other: Block) -> list[str]:
    """The marks that it has and the other lacks, but for plain tags and its own id."""
    theirs = _traits(survey, other)
    own = [mark for mark in _traits(survey, example) if mark not in theirs and (mark[0] in ".[" or "-" in mark)]
    return [mark for mark in own if meaning_of(mark) >= 0 or len(survey.marked[mark]) > 1]


def _share(marks: list[str], among: dict[str, bool]) -> float:
    return len([mark for mark in marks if mark in among]) / max(len(marks), 1)


def _note_reply(block: Block) -> None:
    for around in _path(block, None):
        around.words[KNOWN_REPLY] = True


def _path(block: Block, other: Block | None) -> list[Block]:
    """Upwards, short of what holds the other too."""
    path = [block]
    while block.parent and not (other and block.parent.holds(other)):
        block = block.parent
        path.append(block)
    return path


def _marks(blocks: list[Block]) -> dict[str, bool]:
    return {mark: True for block in blocks for mark in block.marks}


def recall(survey: Survey, dom: DomSource) -> Layout | None:
    """The dialogue that learnt selectors make of this page."""
    for reply in survey.matching(dom["assistant"]["selector"]) if "assistant" in dom else []:
        _note_reply(reply)
    marked = survey.matching(dom["user"]["selector"])
    marked = marked and _without_strays(marked)
    thread = thread_of(marked) if marked else None
    layout = arrange(dom["user"]["selector"], marked, thread) if thread else None
    return layout if layout and is_dialogue(layout) else None


def is_doubtful(survey: Survey, layout: Layout) -> bool:
    """Whether the selectors may have missed a prompt, or taken a reply for one."""
    if any(KNOWN_REPLY in prompt.words for prompt in layout.prompts):
        return True
    for gap in layout.gaps:
        if any(KNOWN_REPLY not in piece.words and are_alike(piece, layout.prompts[0]) for piece in gap[:-1]):
            return True
    return Contrast(layout).hides_a_prompt() or goes_on_outside(survey, layout)
