"""A card's fields as Markdown, whatever they are called."""

from typing import Any

from ctxport.core.hook_tools import Regex, as_text, field, link, literal, text_at

Card = dict[str, Any]

_HEADINGS = ["day_label", "time", "title", "name", "label", "question", "prompt", "header"]
_NEED_NO_LABEL = ["price", "address", "description", "narrative", "summary", "blurb", "snippet", "content", "text"]
_NOT_DRAWN = Regex(
    r"(?:^|_)(?:ids?|uuid|type|view|style|latitude|longitude|domain|color|icon|token|signature)$"
    r"|^url$|(?:icon|image|photo|thumbnail)_url$"
)


def outline(card: Card) -> str:
    """The heading, a paragraph for each text, then the lists. Several lists get their names."""
    heading = _heading(card)
    blocks = [f"**{heading}**" if heading else ""] + _texts(card)
    lists = {key: _list(card[key], key == "steps" or "answers" in card) for key in _groups(card)}
    filled = [key for key in lists if lists[key]]
    for key in filled:
        blocks.extend([_label(key) if len(filled) > 1 else "", lists[key]])
    return joined(blocks, "\n\n")


def _heading(item: Card) -> str:
    day = text_at(item, "day_number")
    words = [day and "Day " + day] + [text_at(item, key) for key in _HEADINGS]
    return link(joined(words, " - "), text_at(item, "url"))


def _texts(item: Card) -> list[str]:
    known = _HEADINGS + _NEED_NO_LABEL + ["day_number"]
    others = [key for key in item if key not in known and as_text(item[key]) and not _NOT_DRAWN.test(key)]
    labelled = [_label(key) + " " + _escaped(item[key]) for key in others]
    return [_escaped(field(item, key)) for key in _NEED_NO_LABEL] + labelled


def _groups(item: Card) -> list[str]:
    return [key for key in item if isinstance(item[key], (list, dict)) and item[key] and not _NOT_DRAWN.test(key)]


def _list(value: Any, numbered: bool) -> str:
    items = value if isinstance(value, list) else [value]
    if all(isinstance(row, list) and all(not isinstance(cell, (list, dict)) for cell in row) for row in items):
        return _table(items)
    lines: list[str] = []
    for item in items:
        text = _item(item)
        if text:
            lines.append(_marked(f"{len(lines) + 1}. " if numbered else "- ", text))
    return "\n".join(lines)


def _item(item: Any) -> str:
    if not isinstance(item, dict):
        return _list(item, False) if isinstance(item, list) else _escaped(item)
    groups = _groups(item)
    lines = [joined([_heading(item)] + _texts(item), " - ")]
    for key in groups:
        inner = _list(item[key], False)
        if lines[0] and len(groups) == 1 and isinstance(item[key], list):
            lines.append(inner)
        elif inner:
            named = _label(key) + "\n" + inner
            lines.append(_marked("- ", named) if lines[0] else named)
    return joined(lines, "\n")


def _marked(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))


def _table(rows: list[list[Any]]) -> str:
    width = max([0] + [len(row) for row in rows])
    lines = [[literal(text_at(row, str(index))).replace("|", "\\|") for index in range(width)] for row in rows]
    lines.insert(1, ["---" for _ in range(width)])
    return "\n".join(["| " + " | ".join(cells) + " |" for cells in lines]) if width else ""


def _label(key: str) -> str:
    return literal(key[:1].upper() + key[1:].replace("_", " ")) + ":"


def _escaped(value: Any) -> str:
    return "\n".join([literal(line) for line in as_text(value).strip().split("\n")])


def joined(texts: list[str], between: str) -> str:
    return between.join([text for text in texts if text])
