"""Keep each turn's reference links and footnotes its own: a label's first definition would serve the whole text."""

from ctxport.core.runtime.boundary import Match, Regex
from ctxport.core.text.fences import fenced, outside_code, without_blocks, without_code
from ctxport.core.text.maths import IN_DOLLARS

_LABEL = r"\[((?:[^\[\]\\]|\\.){0,300})\]"
_LEAD = r"(?:^|[\r\n])[ \t>*+\-\d.)]{0,80}"
_TITLE = r"""(?:"[^\r\n]*"|'[^\r\n]*'|\([^\r\n]*\))"""
_TARGET = rf"[ \t]*(?:(?:\r\n?|\n)[ \t>]*)?(<[^<>\r\n]*>|[^\s>]\S*)(?:[ \t]+{_TITLE})?[ \t]*(?![^\r\n])"
_DEFINITION = Regex(f"{_LEAD}{_LABEL}:(?={_TARGET}|)")
_ADDRESS = Regex(r"^[<#]|/|\w[.:][a-zA-Z]")
_USE = Regex(rf"\\.|{IN_DOLLARS}|{_LABEL}(?:(?!\[\^){_LABEL})?")
_LINE_START = Regex(rf"{_LEAD}$")
_OUR_HEADING = Regex(r"^## (?:User|Assistant)(?: \(.*\))?$")
_SPACES = Regex(r"\s+")


def keep_references_apart(blocks: list[str]) -> None:
    """A label that two turns share gets its turn's number in a reply. A prompt that defines it gets a fence."""
    if not any("]:" in block and _DEFINITION.test(block) for block in blocks):
        return
    turns: list[list[int]] = [[]]
    for index, block in enumerate(blocks):
        if _OUR_HEADING.test(block):
            turns.append([])
        turns[-1].append(index)
    users: dict[str, int] = {}
    for turn in turns:
        for label in {label for index in turn for label in _used(blocks[index])}:
            users[label] = users.get(label, 0) + 1
    for number, turn in enumerate(turns):
        shared = {label for index in turn for label in _defined(blocks[index]) if users.get(label, 0) > 1}
        for index in turn if shared else []:
            if not blocks[turn[0]].startswith("## User"):
                blocks[index] = _renamed(blocks[index], shared, f"-turn{number}")
            elif shared & _defined(blocks[index]):
                blocks[index] = fenced(blocks[index], "markdown")


def _key(label: str) -> str:
    return _SPACES.sub(label.strip(), " ").lower()


def _defined(text: str) -> set[str]:
    """Only footnotes and addresses count: in a transcript or a log, `[Ann]: Hello` is the author's own words."""
    lines = _DEFINITION.find_all(without_blocks(text) if "]:" in text else "")
    labels = [line.groups[1] for line in lines if line.groups[1].startswith("^") or _ADDRESS.test(line.groups[2])]
    return {_key(label) for label in labels if label.strip()}


def _used(text: str) -> set[str]:
    prose = without_code(text)
    uses = [found for found in _USE.find_all(prose) if prose[found.end : found.end + 1] != "(" or found.groups[2]]
    return {_key(found.groups[2] or found.groups[1]) for found in uses}


def _renamed(text: str, labels: set[str], suffix: str) -> str:
    def rename(found: Match, prose: str) -> str:
        shown = found.groups[1]
        label = found.groups[2] or shown
        following = prose[found.end : found.end + 1]
        if _key(label) not in labels or (following == "(" and not found.groups[2]):
            return found.groups[0]
        before = prose[max(found.start - 81, 0) : found.start]
        is_definition = following == ":" and _LINE_START.test(before)
        is_label_alone = is_definition or label.startswith("^") or before.endswith(")]")  # the last is after an image
        return f"[{label}{suffix}]" if is_label_alone and not found.groups[2] else f"[{shown}][{label}{suffix}]"

    return outside_code(text, lambda prose: _USE.sub(prose, lambda found: rename(found, prose)))
