"""Judge a mutated copy by the unmutated one. It knows nothing of the engine's checks."""

import json
import re
from collections import Counter

_WORD = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(r"\]\([^()\s]*\)")


def _words(text):
    return Counter(_WORD.findall(text))


def _uncited(part):
    text = part["text"]
    for citation in reversed(part.get("citations", [])):
        text = text[: citation["start"]] + " " + text[citation["end"] :]
    return _ADDRESS.sub("] ", text)


def _parts(conversation):
    return [part for message in conversation["messages"] for part in message["parts"]]


def _is_said(part):
    return part["type"] in ("text", "document", "attachment")


def _everything(conversation):
    sources = [source for message in conversation["messages"] for source in message["sources"]]
    pieces = [part.get(key, "") for part in _parts(conversation) for key in ("text", "name")]
    return _words(" ".join([conversation["title"], *pieces, *[f"{one['title']} {one['url']}" for one in sources]]))


def _strings(value):
    if isinstance(value, (list, dict)):
        return " ".join(map(_strings, value.values() if isinstance(value, dict) else value))
    try:
        return value + " " + _strings(json.loads(value)) if value[:1] in "[{" else value
    except (ValueError, TypeError):
        return str(value)


class Oracle:
    def __init__(self, subject):
        whole = self._whole = subject.whole
        self._data = subject.data
        self._given = set(_words(_strings(subject.data)))  # not the labels that we write ourselves
        self._said = _words(" ".join(_uncited(part) for part in _parts(whole) if _is_said(part)))
        self._all = _everything(whole)

    def verdict(self, change, copy):
        """`whole`, `told`, or what was lost in silence: `text`, `title` or `aside`, the first two also `emptied`.

        Text is that of prompts, answers, documents and pastes. An aside is thinking, tool traffic, a name or a source.
        """
        if copy is None or set(copy["warnings"]) - set(self._whole["warnings"]):
            return "told"
        if copy["messages"] == self._whole["messages"] and copy["title"] == self._whole["title"]:
            return "whole"
        if _marks(copy) > _marks(self._whole):  # one more of what the whole copy already warns of
            return "told"
        kept = _words(" ".join(part["text"] for part in _parts(copy)))
        title = set() if copy["title"] else set(_words(self._whole["title"]))
        for kind, words in [("text", set(self._said - kept) & self._given), ("title", title)]:
            if words:
                return kind + " emptied" * (words <= set(_words(_strings(change.removed_from(self._data)))))
        return "aside" if set(self._all - _everything(copy)) & self._given else "whole"


def _marks(conversation):
    placeholders = sum(part["type"] == "unknown" for part in _parts(conversation))
    return placeholders + sum("unfinished" in message for message in conversation["messages"])
