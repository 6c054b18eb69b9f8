"""Whether work grows faster than its text. It compares processor time with itself, so a busy machine does not count."""

import gc
import os
import time
from typing import NamedTuple

# Below this a timing is noise. Windows counts processor time in steps of 16 ms.
_MEASURABLE = 0.1 if os.name == "nt" else 0.002
_STEP = 4
_TOO_STEEP = 9  # over one step, linear work grows 4 times and quadratic work 16
_ATTEMPTS = 4


class Line(NamedTuple):
    unit: str
    lead: str = ""

    def of(self, size):
        """The last character spoils a match that has run all the way."""
        return self.lead + self.unit * (size // len(self.unit)) + "\xe9"


RUNS = [Line(unit) for unit in '[](){}`$<> \t\n\\*_~-#&"a1\ue200\ue202\u3010']
OPENERS = [
    Line(unit)
    for unit in ["[a](", "([", "` ", "` `` ", "```\n", "> ", "- ", " \n", "$a ", "$$a", "\\(", "\\[", "<a ", "<!--"]
]


def _cost(work, text):
    gc.disable()
    try:
        start = time.thread_time()
        work(text)
        return time.thread_time() - start
    finally:
        gc.enable()


def is_steep(work, line, longest):
    """Short lines come first, so that what is far worse than quadratic fails too, and does not hang."""
    for size in (longest // _STEP**2, longest // _STEP, longest):
        if _cost(work, line.of(size)) > _MEASURABLE and all(_rises(work, line, size) for _ in range(_ATTEMPTS)):
            return True
    return False


def _rises(work, line, size):
    short = _cost(work, line.of(size // _STEP))
    return _cost(work, line.of(size)) > _TOO_STEEP * short
