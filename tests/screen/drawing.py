"""The comparison, on a page that is only a list of roles and texts. It runs on CPython and in Chromium."""

from ctxport.core.model import text_part
from ctxport.core.screen.comparison import Comparison
from ctxport.core.screen.mending import Mended
from ctxport.core.screen.turns import Turn, prose_of


def message(role, text):
    return {"role": role, "parts": [text_part(text)] if text else [], "sources": []}


def mend(drawn, given):
    """The roles and texts of the mended copy, and how many turns were taken from the page."""
    turns = [Turn(role, text, [], position) for position, (role, text) in enumerate(drawn)]
    comparison = Comparison(turns, [message(role, text) for role, text in given])
    mended = Mended(comparison, lambda turn: (message(turn.role, drawn[turn.position][1]), False))
    return [[[one["role"], prose_of(one)] for one in mended.messages], len(mended.taken)]


def mend_all(cases):
    return [mend(drawn, given) for drawn, given in cases]
