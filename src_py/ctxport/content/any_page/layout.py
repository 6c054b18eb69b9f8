"""Given what marks a prompt, cut a page into turns. Whatever lies between two prompts is the reply."""

from ctxport.content.any_page.marks import ANSWERER, LIKELY_ANSWERER, SERIAL
from ctxport.content.any_page.survey import Block, common_ancestor
from ctxport.core.runtime.boundary import Regex

CLOCK = Regex(
    r"^(?:today|yesterday|今天|昨天|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* \d\d?(?:, \d{4})?"
    r"|\d{1,4}[/-]\d\d?[/-]\d{1,4})?(?:,? ?(?:at )?\d\d?:\d\d(?::\d\d)?\s?(?:[ap]m)?)?$",
    "i",
)
_REPLY_WORDS = ANSWERER + LIKELY_ANSWERER + ["markdown", "prose", "pointed_at"]
_FOOTNOTE = 300


class Layout:
    def __init__(self, mark: str, thread: Block, prompts: list[Block]) -> None:
        self.mark = mark
        self.thread = thread
        self.prompts = prompts
        self.gaps: list[list[Block]] = [[]]
        """What lies before the first prompt, and after each."""
        self.score: float = 0
        self._cut(thread)
        self._trim()

    def replies(self) -> list[list[Block]]:
        return [gap for gap in self.gaps[1:] if gap]

    def pieces(self) -> list[Block]:
        return [piece for gap in self.gaps for piece in gap]

    def _cut(self, around: Block) -> None:
        for child in around.inner:
            coming = self.prompts[len(self.gaps) - 1] if len(self.gaps) <= len(self.prompts) else None
            if child is coming:
                self.gaps.append([])
            elif coming and child.holds(coming):
                self._cut(child)
            elif _has_content(child):
                self.gaps[-1].append(child)

    def _trim(self) -> None:
        """The thread's element may also hold a heading, dates, a disclaimer and the composer."""
        gaps = [[piece for piece in gap if len(gap) == 1 or not _is_date(piece)] for gap in self.gaps]
        known = [piece for gap in gaps[1:-1] for piece in gap[:3]][:12] + self.prompts[:1]
        if self.prompts:
            gaps[0] = [piece for piece in gaps[0] if _is_turn(piece, known + gaps[-1][:1]) and not piece.has_composer]
        last: list[Block] = []
        for piece in gaps[-1]:
            if piece.has_composer and not any(are_alike(piece, other) for other in known):
                break
            if not last or piece.letters > _FOOTNOTE or _is_turn(piece, known + last[:1]):
                last.append(piece)
        self.gaps = gaps[:-1] + [last]


def _has_content(block: Block) -> bool:
    return block.letters > 0 or (not block.is_blank and block.element.matches("img, :has(img, canvas, video, iframe)"))


def _is_date(block: Block) -> bool:
    return 0 < block.letters and block.letters < 40 and CLOCK.test(block.element.textContent.strip())


def _says_reply(block: Block) -> bool:
    return any(word in block.words for word in _REPLY_WORDS)


def are_alike(one: Block, other: Block) -> bool:
    """Rows of one list: the same tag and half of their marks, under any bare wrappers."""
    ours, theirs = _wrapped(one), _wrapped(other)
    if not ours and not theirs:
        return one.element.localName == other.element.localName
    return any(_agree(mine, yours) for mine in ours for yours in theirs)


def _agree(ours: list[str], theirs: list[str]) -> bool:
    shared = [mark for mark in ours[1:] if mark in theirs]
    return ours[0] == theirs[0] and 2 * len(shared) >= max(len(ours), len(theirs)) - 1


def _wrapped(block: Block) -> list[list[str]]:
    """The marks of the first two elements that have any, going inwards while there is only one way."""
    found: list[list[str]] = []
    while True:
        marks = _lasting_marks(block)
        if len(marks) > 1 or (marks and "-" in marks[0]):
            found.append(marks)
        filled = [child for child in block.inner if not child.is_blank]
        if len(found) == 2 or not filled or (found and len(filled) > 1):
            return found
        block = filled[0]


def _lasting_marks(block: Block) -> list[str]:
    """Without those that number the row."""
    return [mark for mark in block.marks if mark[0] == "." or not (mark[:7] == "[class=" or SERIAL.test(mark))]


def _is_turn(piece: Block, known: list[Block]) -> bool:
    return _says_reply(piece) or any(are_alike(piece, other) for other in known)


def _after(block: Block, until: float) -> list[Block]:
    """The next few siblings that show something, as far as the block numbered `until`."""
    siblings = block.parent.inner if block.parent else []
    found: list[Block] = []
    for index in range(_place_of(block, siblings) + 1, len(siblings)):
        if siblings[index].end >= until or len(found) == 8:
            break
        if _has_content(siblings[index]):
            found.append(siblings[index])
    return found


def _place_of(block: Block, siblings: list[Block]) -> int:
    low, high = 0, len(siblings)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if siblings[middle].start <= block.start else (low, middle)
    return low


def _row_of(marked: Block, thread: Block, after: int, until: float) -> Block:
    """The whole prompt, with its files: the widest element around the mark that leaves the reply outside."""
    levels = [marked]
    while True:
        wider = levels[-1].parent
        if wider is None or wider is thread or wider.start <= after or wider.end >= until or "pointed_at" in wider.words:
            break
        levels.append(wider)
    following = [_after(level, until) for level in levels]
    sizes = [sum([piece.letters for piece in pieces]) for pieces in following]
    for index in reversed(range(len(levels))):
        is_turn = any(_is_turn(piece, [levels[index]]) for piece in following[index])
        if following[index] and (is_turn or 4 * sizes[index] >= max(sizes)):
            # What follows the mark inside an unanswered prompt is its time or its buttons.
            return levels[index] if is_turn or sizes[index] > 30 or index == len(levels) - 1 else levels[-1]
    return levels[-1]


def thread_of(marked: list[Block]) -> Block | None:
    """The element that holds the dialogue. With one prompt, the nearest in which a turn follows it."""
    if len(marked) > 1:
        return common_ancestor(marked[0], marked[-1])
    alike = None
    block = marked[0]
    while block.parent:
        following = [piece for piece in _after(block, block.parent.end + 1) if not piece.has_composer]
        if any(_says_reply(piece) for piece in following):
            return block.parent
        if alike is None and following and len(block.marks) > 1 and are_alike(block, following[0]):
            alike = block.parent
        block = block.parent
    return alike


def arrange(mark: str, marked: list[Block], thread: Block) -> Layout:
    rows: list[Block] = []
    for index, block in enumerate(marked):
        until = marked[index + 1].start if index + 1 < len(marked) else thread.end + 1
        rows.append(_row_of(block, thread, marked[index - 1].start if index else -1, until))
    return Layout(mark, thread, rows)
