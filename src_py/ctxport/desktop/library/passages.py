"""Which turn of each chat fits a query best, and a snippet of it. The index knows whole chats only."""

import heapq
import math
import re
import sqlite3
import unicodedata
from collections import defaultdict
from contextlib import closing
from typing import NamedTuple

from ctxport.core.model import Role
from ctxport.core.text.links import well_formed
from ctxport.desktop.library.database import TOKENIZER
from ctxport.desktop.library.versions import Version
from ctxport.desktop.library.words import CLOSES, GAP, OPENS, folded, text_of

_LENGTH = 200
_LEAD = 40
_MOST_MATCHES = 200
_MOST_TRIED_FIRST = 200  # turns of one chat. The rest are indexed only if none of these matches
_ACCENT = re.compile("[\u0300-\u036f]")
_LAYOUT = re.compile(r"^#{2,6} |^ *```\w*$|^\|[-:| ]+$", re.M)  # of headings, fences and tables. One `#` may be code
_BOLD = re.compile(r"(?<![\w)\]])\*\*(\S[^*\n]*?)(?<!\s)\*\*(?!\w)", re.A)
_MATCH = re.compile(f"{OPENS}([^{CLOSES}]*){CLOSES}")


class Passage(NamedTuple):
    version: int
    turn: int
    """From 1."""
    text: str
    is_match: bool = False


def passages(chats: list[list[Version]], expression: str, speaker: Role | None) -> list[Passage]:
    """One for each chat, with the snippet as its text. Where only the title matches, that is the first turn's start."""
    turns = dict(enumerate(_turns(versions, speaker) for versions in chats))
    best: dict[int, Passage] = {}
    if expression:
        long = {place: each for place, each in turns.items() if len(each) > _MOST_TRIED_FIRST}
        best = _best(turns | {place: _likeliest(each, expression) for place, each in long.items()}, expression)
        best |= _best({place: each for place, each in long.items() if place not in best}, expression)
    firsts = (each[0] if each else Passage(chats[place][0].number, 1, "") for place, each in turns.items())
    return [best.get(place) or first._replace(text=_snippet(first.text, 0)) for place, first in enumerate(firsts)]


def _best(chats: dict[int, list[Passage]], expression: str) -> dict[int, Passage]:
    """Of each chat that has a match."""
    turns = [(place, turn) for place, each in chats.items() for turn in each]
    best: dict[int, Passage] = {}
    if not turns:
        return best
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f'CREATE VIRTUAL TABLE turns USING fts5(text, tokenize="{TOKENIZER}")')
        db.executemany("INSERT INTO turns (rowid, text) VALUES (?, ?)", enumerate(folded(t.text) for _, t in turns))
        for (row,) in db.execute("SELECT rowid FROM turns(?) ORDER BY rank", (expression,)).fetchall():
            place, turn = turns[row]
            if place not in best:
                marks = "SELECT highlight(turns, 0, ?, ?) FROM turns(?) WHERE rowid = ?"
                [marked] = db.execute(marks, (OPENS, CLOSES, expression, row)).fetchone()
                best[place] = turn._replace(text=_snippet(turn.text, _richest_start(marked)), is_match=True)
    return best


def _likeliest(turns: list[Passage], expression: str) -> list[Passage]:
    """The turns that contain the most of the query's rarer terms, or their stems. It is far quicker than indexing."""
    terms = _bare(expression.replace(GAP, "")).split('"')[1::2]
    texts = [_bare(turn.text) for turn in turns]
    scores: defaultdict[int, float] = defaultdict(float)
    for clue in sorted({*terms, *(term[: max(3, len(term) - 4)] for term in terms)}):
        rows = [row for row, text in enumerate(texts) if clue in text]
        for row in rows:
            scores[row] += math.log((len(texts) + 1) / len(rows))
    return [turns[row] for row in sorted(heapq.nlargest(_MOST_TRIED_FIRST, scores, key=scores.__getitem__))]


def _bare(text: str) -> str:
    return text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text.lower()))


def _turns(versions: list[Version], speaker: Role | None) -> list[Passage]:
    """Each text once, in the first version that has it."""
    found: dict[str, Passage] = {}
    for version in versions:
        for turn, message in enumerate(version.conversation["messages"], 1):
            if speaker in (None, message["role"]) and (text := text_of(message)):
                found.setdefault(text, Passage(version.number, turn, text))
    return list(found.values())


def _richest_start(marked: str) -> int:
    """Where a snippet would show the most different matches, as a place in the text without the marks."""
    found = list(_MATCH.finditer(marked.replace(GAP, "")))[:_MOST_MATCHES]
    matches = [(match.start() - 2 * count, match[1].lower()) for count, match in enumerate(found)]
    starts = [start for start, _ in matches]
    return max(starts, key=lambda start: len({word for at, word in matches if 0 <= at - start < _LENGTH - _LEAD}))


def _snippet(text: str, match: int) -> str:
    start = max(0, min(match - _LEAD, len(text) - _LENGTH))
    if start:  # at a word's start, where the script has spaces
        start = max(start, text.find(" ", start, match) + 1)
    end = start + _LENGTH
    if end < len(text) and (space := text.rfind(" ", end - _LEAD, end)) > match:
        end = space
    words = _BOLD.sub(r"\1", _LAYOUT.sub("", text[start:end])).split()
    return well_formed("…" * (start > 0) + " ".join(words) + "…" * (end < len(text)))
