"""Given what marks a prompt, cut a page into turns. Whatever lies between two prompts is the reply."""

from ctxport.content.any_page.marks import ANSWERER, ASKER, KNOWN_REPLY, LIKELY_ANSWERER, LIKELY_ASKER, SERIAL
from ctxport.content.any_page.survey import Block, common_ancestor, place_of
from ctxport.content.page_reader.nodes import first_words, words_of
from ctxport.core.runtime.boundary import Regex

CLOCK = Regex(
    r"^(?=.)(?:today|yesterday|今天|昨天|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* \d\d?(?:, \d{4})?"
    r"|\d{1,4}[/-]\d\d?[/-]\d{1,4})?(?:,? ?(?:at )?\d\d?:\d\d(?::\d\d)?\s?(?:[ap]m)?)?$",
    "i",
)
FILE_NAME = Regex(r"^[^\n]{1,200}\.[a-z][a-z\d]{1,4}$", "i")
_ROLE_WORDS = ASKER + LIKELY_ASKER + ANSWERER + LIKELY_ANSWERER
_REPLY_WORDS = ANSWERER + LIKELY_ANSWERER + ["markdown", "prose", KNOWN_REPLY]
_FOOTNOTE = 300
_FOOTER = 30


class Layout:
    def __init__(self, mark: str, thread: Block, prompts: list[Block]) -> None:
        self.mark = mark
        self.thread = thread
        self.prompts = prompts
        self.gaps: list[list[Block]] = [[]]
        """What lies before the first prompt, and after each."""
        self.loose_letters = 0
        """Of text between the turns that is in no element of its own, and so in no turn."""
        self.score: float = 0
        self._cut(thread)
        self._trim()

    def replies(self) -> list[list[Block]]:
        return [gap for gap in self.gaps[1:] if gap]

    def pieces(self) -> list[Block]:
        return [piece for gap in self.gaps for piece in gap]

    def turns(self) -> list[Block]:
        return sorted(self.prompts + self.pieces(), key=lambda block: block.start)

    def _cut(self, around: Block) -> None:
        self.loose_letters += around.letters - sum([child.letters for child in around.inner])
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
            bodies = [gap[0] for gap in gaps[1:] if gap]
            gaps[0] = [piece for piece in gaps[0] if _speaks(piece, bodies) or _speaks(piece, self.prompts)]
            gaps[0] = [piece for piece in gaps[0] if _is_turn(piece, known + gaps[-1][:1]) and not piece.has_composer]
        last: list[Block] = []
        for piece in gaps[-1]:
            if piece.has_composer and not any(are_alike(piece, other) for other in known):
                break
            if not last or piece.letters > _FOOTNOTE or "rich" in piece.words or _is_turn(piece, known + last[:1]):
                last.append(piece)
        self.gaps = gaps[:-1] + [last]


def _speaks(piece: Block, turns: list[Block]) -> bool:
    """An app may draw its heading in the same kind of row as its turns. If they all name their role, so must this."""
    named = [word for word in _ROLE_WORDS if turns and all(word in turn.words for turn in turns)]
    is_heading = any(level.element.matches("h1, h2") and level.letters == piece.letters for level in piece.spine())
    return not is_heading and (not named or any(word in piece.words for word in named))


def _has_content(block: Block) -> bool:
    if block.letters > 0 or block.is_blank:
        return block.letters > 0
    is_pictured = block.element.matches("img, :has(img, canvas, video, iframe)")
    return is_pictured or FILE_NAME.test(first_words(block.element))


def _is_date(block: Block) -> bool:
    if block.is_date is None:
        block.is_date = block.letters > 0 and block.letters < 40 and CLOCK.test(words_of(block.element))
    return block.is_date and not _says_reply(block)


def _says_reply(block: Block) -> bool:
    return any(word in block.words for word in _REPLY_WORDS)


def are_alike(one: Block, other: Block) -> bool:
    """Rows of one list: the same tag and half of their marks, under any bare wrappers."""
    ours, theirs = _make_of(one), _make_of(other)
    if not ours and not theirs:
        return one.element.localName == other.element.localName
    return any(_agree(mine, yours) for mine in ours for yours in theirs)


def _agree(ours: list[str], theirs: list[str]) -> bool:
    shared = [mark for mark in ours[1:] if mark in theirs]
    return ours[0] == theirs[0] and 2 * len(shared) >= max(len(ours), len(theirs)) - 1


def _make_of(block: Block) -> list[list[str]]:
    if block.make is None:
        block.make = _wrapped(block)
    return block.make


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
    for index in range(place_of(block, siblings) + 1, len(siblings)):
        if siblings[index].end >= until or len(found) == 8:
            break
        if _has_content(siblings[index]) and not _is_date(siblings[index]):
            found.append(siblings[index])
    return found


class _Nest:
    """A mark, and the elements around it that hold no other. One of them is the whole prompt, with its files."""

    def __init__(self, marked: Block, thread: Block, after: int, until: float) -> None:
        self.levels = [marked]
        wider = marked.parent
        while wider and wider is not thread and after < wider.start and wider.end < until:
            if KNOWN_REPLY in wider.words:
                break
            self.levels.append(wider)
            wider = wider.parent
        self.row = self.levels[-1]
        """The widest that leaves the reply outside."""
        self.is_sure = False
        """A few words after the mark may be a short reply, or the footer of a prompt that has none."""
        following = [_after(level, until) for level in self.levels]
        sizes = [sum([piece.letters for piece in pieces]) for pieces in following]
        for index in reversed(range(len(self.levels))):
            is_turn = any(_is_turn(piece, [self.levels[index]]) for piece in following[index])
            if following[index] and (is_turn or 4 * sizes[index] >= max(sizes)):
                self.row = self.levels[index]
                self.is_sure = is_turn or sizes[index] > _FOOTER or self.row is self.levels[-1]
                return


def thread_of(marked: list[Block]) -> Block | None:
    """The element that holds the dialogue. With one prompt, the nearest in which a turn follows it.

    Where nothing looks like a turn, the one in which most text does, short of the composer and its disclaimer.
    """
    if len(marked) > 1:
        return common_ancestor(marked[0], marked[-1])
    named = alike = fullest = None
    most = 0
    block = marked[0]
    while block.parent:
        following = [piece for piece in _after(block, block.parent.end + 1) if not piece.has_composer]
        if any(KNOWN_REPLY in piece.words for piece in following):
            return block.parent
        if named is None and any(_says_reply(piece) for piece in following):
            named = block.parent
        if alike is None and following and len(block.marks) > 1 and are_alike(block, following[0]):
            alike = block.parent
        letters = sum([piece.letters for piece in following])
        if letters > most and not block.parent.has_composer:
            fullest, most = block.parent, letters
        block = block.parent
    return named or alike or fullest


def arrange(mark: str, marked: list[Block], thread: Block) -> Layout:
    nests: list[_Nest] = []
    for index, block in enumerate(marked):
        until = marked[index + 1].start if index + 1 < len(marked) else thread.end + 1
        nests.append(_Nest(block, thread, marked[index - 1].start if index else -1, until))
    depths = sorted([nest.row.depth for nest in nests if nest.is_sure])
    for nest in nests:
        if depths and not nest.is_sure:
            as_the_others = [level for level in nest.levels if level.depth <= depths[len(depths) // 2]]
            nest.row = (as_the_others + nest.levels[-1:])[0]
    return Layout(mark, thread, [nest.row for nest in nests])
