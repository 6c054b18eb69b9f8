"""How much a layout looks like a person asking and a model answering. A sign counts only if one side alone has it."""

from ctxport.browser.dom import Element, Text
from ctxport.browser.window import new, win
from ctxport.content.any_page.layout import Layout, are_alike
from ctxport.content.any_page.marks import ANSWERER, ASKER, LIKELY_ANSWERER, LIKELY_ASKER, meaning_of
from ctxport.content.any_page.survey import UNSEEN, Block, Survey, spine_marks
from ctxport.content.page_reader.nodes import drawn_parent, texts_in
from ctxport.core.runtime.boundary import Regex

ASKER_LABEL = Regex(r"^(?:you|me|user|human|你|我|您|用户|あなた|tú|vous|du)(?: said| asked|说)?[:：]?$", "i")
ANSWERER_LABEL = Regex(r"^(?:(?:ai )?assistant|ai|bot|chatbot|model|助手|.{1,20} said)[:：]?$", "i")
_TO_THE_END = Regex(r"^\.(?:(?:items|justify|self)-end|m[ls]-auto|flex-row-reverse)$|flex-end|row-reverse")
_PROFILE = Regex(r"/(?:u|users?|members?|people|profiles?|authors?)(?:[/?]|\.php)|/[@~]\w", "i")
_TO_AN_AUTHOR = '[rel~=author], [rel~=ugc], [class*="author" i], :has([class*="avatar" i], img[alt^="@"])'
_CLEAR = Regex(r"^rgba\(.*, 0\)$|^transparent$")
_OFF_CENTRE_PX = 40
_SEPARATORS = 10
_AROUND_THE_PAGE = "header, aside, [role=banner]"
_BEFORE_THE_COMPOSER = 400


def _looks(block: Block, thread: Block) -> dict[str, bool]:
    """Its words, and how it is drawn."""
    if block.looks is None:
        looks = block.words.copy()
        spine = block.spine()
        texts = texts_in(block.element, f"button, svg, {UNSEEN}")
        holder = drawn_parent(texts[0]) if len(texts) > 1 else None
        first = texts[0].data.strip() if holder and not holder.matches("p, li, td, :is(p, td) *") else ""
        drawn = texts or texts_in(block.element, "svg")  # a file's card is a button
        marks = [mark for level in spine for mark in level.marks]
        styles = [win.getComputedStyle(level.element) for level in spine if level.marks and "rich" not in level.words]
        found = {
            "asker_label": ASKER_LABEL.test(first),
            "answerer_label": ANSWERER_LABEL.test(first),
            "at_end": any(_TO_THE_END.test(mark) for mark in marks) or _stands_at_end(drawn, thread.element),
            "typed": any("pre-wrap" in mark for mark in marks) or any(s.whiteSpace == "pre-wrap" for s in styles),
            "bubble": any(not _CLEAR.test(style.backgroundColor) for style in styles),
        }
        block.looks = looks | {name: True for name in found if found[name]}
    return block.looks


def _stands_at_end(texts: list[Text], thread: Element) -> bool:
    """On the side where a chat draws the user's own messages: the right, or the left in a right-to-left page."""
    extent = new(win.Range)
    boxes = []
    for text in texts[:12]:
        extent.selectNode(text)
        boxes.append(extent.getBoundingClientRect())
    boxes = [box for box in boxes if box.width > 1]
    if not boxes:
        return False
    frame = thread.getBoundingClientRect()
    lean = (min([box.left for box in boxes]) - frame.left) - (frame.right - max([box.right for box in boxes]))
    return bool((-lean if win.getComputedStyle(thread).direction == "rtl" else lean) > _OFF_CENTRE_PX)


class Contrast:
    def __init__(self, layout: Layout) -> None:
        self._prompts = [[_looks(prompt, layout.thread)] for prompt in layout.prompts]
        self._replies = [[_looks(piece, layout.thread) for piece in reply] for reply in layout.replies()]
        self._greeting = [_looks(piece, layout.thread) for piece in layout.gaps[0]]

    def of(self, sign: str) -> float:
        """From 1, if all prompts and no replies have it, to -1."""
        return _share(self._prompts, sign) - _share(self._replies, sign)

    def has_stray(self) -> bool:
        """Whether one of the prompts is named as the replies are, and not as the other prompts."""
        return any(self.of(word) < -0.5 and _share(self._prompts, word) > 0 for word in ANSWERER + ["answerer_label"])

    def hides_a_prompt(self) -> bool:
        """Whether a piece of a reply has all that sets the prompts apart, and nothing that sets the replies apart."""
        asking = [sign for sign in ASKER + ["asker_label", "at_end"] if self.of(sign) > 0.5]
        answering = [sign for sign in ANSWERER + LIKELY_ANSWERER + ["answerer_label"] if self.of(sign) < -0.5]
        return bool(asking) and any(
            all(sign in looks for sign in asking) and not any(sign in looks for sign in answering)
            for reply in self._replies + [self._greeting]
            for looks in reply
        )

    def best(self, signs: list[str], side: int) -> float:
        """The clearest of these for prompts (1) or replies (-1). One that points the other way takes from it."""
        each = [side * self.of(sign) for sign in signs] + [0]
        return max(each) + min(each)


def _share(turns: list[list[dict[str, bool]]], sign: str) -> float:
    return len([turn for turn in turns if any(sign in looks for looks in turn)]) / len(turns)


def is_dialogue(layout: Layout) -> bool:
    """Prompts of one make, which say something and are mostly answered."""
    model = layout.prompts[len(layout.prompts) // 2]
    if not all(abs(prompt.depth - model.depth) <= 2 and are_alike(prompt, model) for prompt in layout.prompts):
        return False
    frame = model.element.closest(_AROUND_THE_PAGE)
    if len(layout.prompts) == 1 and frame and not frame.contains(layout.thread.element):  # a title, or an account
        return False
    if layout.loose_letters > _SEPARATORS or not any(prompt.letters for prompt in layout.prompts):
        return False
    answered = len(layout.replies())
    if answered == 0 or 2 * answered < len(layout.prompts) or any(prompt.is_blank for prompt in layout.prompts):
        return False
    return len([prompt for prompt in layout.prompts if 2 * prompt.linked > prompt.letters]) * 2 <= len(layout.prompts)


def has_composer(survey: Survey, layout: Layout) -> bool:
    """After the last turn, with no more between them than a disclaimer and a few suggestions."""
    last = layout.turns()[-1]
    boxes = [box for box in survey.composers if box.start > layout.prompts[-1].end]
    return bool(boxes) and boxes[0].letters_before - last.letters_before - last.letters < _BEFORE_THE_COMPOSER


def weigh(layout: Layout, is_expected: bool) -> float:
    """0 unless something tells who is who. Length and formatting alone fit any article with headings."""
    contrast = Contrast(layout)
    asker = max(3 * contrast.best(ASKER + ["asker_label"], 1), 1.5 * contrast.best(LIKELY_ASKER, 1))
    answerer = max(3 * contrast.best(ANSWERER + ["answerer_label"], -1), 1.5 * contrast.best(LIKELY_ANSWERER, -1))
    side = 3 * contrast.of("at_end")
    controls = contrast.of("edit") - contrast.of("rate")
    if asker + answerer + side + controls < (2.5 if is_expected else 4.5):
        return 0
    if min(contrast.best(ASKER, 1), contrast.best(ANSWERER, -1)) < -0.5 or side < -1.5 or contrast.has_stray():
        return 0
    asked = sum([prompt.letters for prompt in layout.prompts])
    said = sum([piece.letters for piece in layout.pieces()])
    drawn = max(contrast.of("bubble"), contrast.of("typed"))
    if max(asker, answerer) <= 1.5 and side + controls + drawn < 0.5:  # a page of questions and answers has those words
        return 0
    form = drawn + contrast.best(["rich", "markdown", "prose"], -1)
    rounds = min(len(layout.replies()) - 1, 2)
    return asker + answerer + side + controls + form + (0.5 if said > asked else 0) + 0.75 * rounds


def goes_on_outside(survey: Survey, layout: Layout) -> bool:
    """Whether the page has another prompt and another reply of the same make, so that this is a part of its chat."""
    outside = [
        block
        for block in survey.blocks
        if block.letters and not (layout.thread.holds(block) or block.holds(layout.thread))
    ]

    def has_twin(turn: Block) -> bool:
        marks = [mark for mark in spine_marks(turn) if meaning_of(mark) > 0 and (mark[0] in ".[" or "-" in mark)]
        near = [block for block in outside if abs(block.depth - turn.depth) <= 2 and are_alike(block, turn)]
        theirs = [spine_marks(block) for block in near]
        return any(2 * len([mark for mark in marks if mark in other]) > len(marks) for other in theirs)

    return has_twin(layout.prompts[0]) and has_twin(layout.replies()[0][0])


def is_among_people(survey: Survey, layout: Layout) -> bool:
    """A forum's posts link to their authors."""
    profiles: dict[str, bool] = {}
    for turn in layout.turns():
        for link in [block.element for block in survey.inside(turn) if block.element.matches("a[href]")]:
            pictured = link.matches(_TO_AN_AUTHOR)
            is_own = link.href.startswith(win.location.origin) or not (link.getAttribute("href") or "").startswith("h")
            if not link.closest("p, pre") and (pictured or (is_own and _PROFILE.test(link.href))):
                profiles[link.href] = True
    return len(profiles) > 1
