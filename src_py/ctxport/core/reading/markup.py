"""What sites write inside a reply's Markdown: tagged spans, citation marks and HTML escapes."""

from ctxport.core.manifest.conditions import pattern
from ctxport.core.model import Source
from ctxport.core.runtime.boundary import Match, Regex
from ctxport.core.text.citations import citation
from ctxport.core.text.fences import fenced_blocks, outside_code
from ctxport.core.text.links import literal
from ctxport.core.text.maths import IN_DOLLARS

_KEY = Regex(r"[\w-]+")
_RANGE = Regex(r"^(\d{1,3})-(\d{1,3})$")
_TICKS = Regex("`+")
_BLANK_LINES = Regex(r"^\s*\n")
_CLOSING_TICK = Regex(r"^[^\n`]*`")
_ESCAPE = Regex("&(?:amp|lt|gt|quot|#x27|#39);")
_ESCAPED = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&#39;": "'"}
# `a[1]` in a formula is an index.
_MATHS = r"\\\((?:[^\\]|\\[^()])*\\\)|\\\[(?:[^\\]|\\[^\[\]])*\\\]|" + IN_DOLLARS


def unescaped(text: str) -> str:
    return _ESCAPE.sub(text, lambda found: _ESCAPED[found.groups[0]])


def trimmed(text: str) -> str:
    """Without the blank lines that stood around a span. The first line keeps its indentation."""
    return _BLANK_LINES.sub(text, "").rstrip()


class SpanFinder:
    """Goes through a text once for each pattern, however many spans the others find."""

    def __init__(self, text: str, patterns: list[Regex]) -> None:
        self._text = text
        self._patterns = patterns
        self._ahead = [regex.search(text) for regex in patterns]

    def first_from(self, start: int) -> tuple[int, Match] | None:
        """The earliest match that does not start inside code, and the index of its pattern. `start` never goes back."""
        code = CodeFinder(self._text, start)
        while True:
            ahead = [(index, match) for index, match in enumerate(self._ahead) if match is not None]
            if not ahead:
                return None
            index, match = min(ahead, key=lambda one: one[1].start)
            if match.start >= start and match.end > match.start and not code.holds(match.start):
                return index, match
            onward = max(start, match.start + 1)
            self._ahead[index] = self._patterns[index].search(self._text, onward) if onward <= len(self._text) else None


class CodeFinder:
    """Tells whether a tag after `start` is quoted as code, without a scan from there for each of many."""

    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._start = start
        self._code_only = ""

    def holds(self, index: int) -> bool:
        offset = index - self._start
        if self._code_only[offset : offset + 1].strip():
            return True
        quoted = _is_in_code(self._text, self._start, index)
        if quoted and offset >= len(self._code_only):
            self._code_only = outside_code(self._text[self._start : index + offset], lambda prose: " " * len(prose))
        return quoted


def _is_in_code(text: str, start: int, index: int) -> bool:
    """Whether a fence or a code span that opens after `start` is still open at `index`."""
    before = text[start:index]
    blocks = fenced_blocks(before)
    if blocks and not before[blocks[-1]["end"] :].strip():
        return blocks[-1]["closer"] != ""
    is_odd = len(_TICKS.find_all(before[before.rfind("\n") + 1 :])) % 2 == 1
    return is_odd and _CLOSING_TICK.test(text[index:])


def _spelt_out(key: str, sources: dict[str, Source]) -> list[str]:
    """The keys that `11-13` stands for."""
    ends = None if key in sources else _RANGE.search(key)
    numbers = range(int(ends.groups[1]), int(ends.groups[2]) + 1) if ends else range(0)
    return [str(number) for number in numbers] or [key]


def with_citations(text: str, mark_pattern: str, sources: dict[str, Source]) -> str:
    """Each run of marks becomes one citation. A source with no address, such as an upload, is cited by its title."""
    mark = pattern(mark_pattern)
    if not mark.test(text):
        return text
    run = pattern(f"({_MATHS})| ?(?:{mark_pattern})+")

    def cite(found: Match) -> str:
        if found.groups[1]:
            return found.groups[0]
        cited: list[Source] = []
        left = ""
        for one in mark.find_all(found.groups[0]):
            keys = [each for key in _KEY.texts(one.groups[1]) for each in _spelt_out(key, sources)]
            if keys and all(key in sources for key in keys):
                cited.extend([sources[key] for key in keys])
            else:
                left += one.groups[0]
        if not cited:
            return found.groups[0]
        named = {f" ({literal(source['title'])})": True for source in cited if not source["url"]}
        titles = "".join(list(named))
        return citation([source["url"] for source in cited]) + titles + (" " + left if left else "")

    return outside_code(text, lambda prose: run.sub(prose, cite))
