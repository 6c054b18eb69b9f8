"""Judge a changed reply's copy by the unchanged one's. It compares words, and knows nothing of the engine's checks."""

import base64
import contextlib
import json
import re
from collections import Counter
from functools import cache

from faults.spoiling import MESSAGES_MISSING, OTHER_MESSAGES, codes

_WORD = re.compile(r"[^\W_]+")
_LINK = re.compile(r"\[(?:\\.|[^\[\]\\])*\]\([^()\s]*\)")
_WRITTEN = ("text", "document", "attachment")
# Mistral is also known to send no `status`, and then shows the newest version.
_LEAVES_ANOTHER_FORM = ("drop", "*.result.data.json.items.*.status")
_NOT_OF_TEXT = {"lacks_title", "unfinished"}  # neither says that text which the site shows is missing


def words(text):
    return Counter(_WORD.findall(text))


def said(message, kinds=_WRITTEN):
    """What its author wrote: a prompt, an answer, a document or a paste. Its sources and links are not that."""
    texts = []
    for part in message["parts"]:
        text = part["text"] if part["type"] in kinds else ""
        for citation in reversed(part.get("citations", [])):
            text = text[: citation["start"]] + " " + text[citation["end"] :]
        for source in message["sources"]:
            text = text.replace(f"({source['title']})", " ")
        texts.append(_LINK.sub(" ", text))
    return "\n\n".join(texts)


def _parts(messages):
    return [part for message in messages for part in message["parts"]]


def _everything(messages):
    sources = [f"{one['title']} {one['url']}" for message in messages for one in message["sources"]]
    return words(" ".join([part.get(key, "") for part in _parts(messages) for key in ("text", "name")] + sources))


def _strings(value):
    """With what is inside JSON and base64."""
    if isinstance(value, (list, dict)):
        return " ".join(map(_strings, value.values() if isinstance(value, dict) else value))
    with contextlib.suppress(ValueError, TypeError):
        inner = json.loads(value) if value[:1] in "[{" else base64.b64decode(value, validate=True).decode()
        return value + " " + _strings(inner)
    return str(value)


class Oracle:
    def __init__(self, subject):
        self._subject, self._whole = subject, subject.whole
        self._given = set(words(_strings([subject.data, subject.files])))  # not the labels that we write ourselves
        self._said = cache(lambda kinds: words(" ".join(said(one, kinds) for one in subject.whole["messages"])))
        self._all = _everything(subject.whole["messages"])

    def verdict(self, change, copy):
        """`whole`, `told`, or what was lost in silence: `text`, `title` or `aside`, the first two also `emptied`.

        An aside is thinking, tool traffic, a file's name, a link or a source. An emptied reply may be a sound one:
        the words are gone from it, or a field is left blank, as in a prompt that is only a file.
        """
        if copy is None:
            return "told"
        whole, messages = self._whole, copy["messages"]
        if messages == whole["messages"] and copy["title"] == whole["title"]:
            return "whole"
        new = {copy["notices"][text]["code"] for text in set(copy["warnings"]) - set(whole["warnings"])}
        if lost := self.lost_text(messages):
            return "told" if new - _NOT_OF_TEXT or self._was_told(copy) else "text" + self._emptied(change, lost)
        if whole["title"] and not copy["title"] and not new:
            return "title" + self._emptied(change, set(words(whole["title"])))
        is_lost = set(self._all - _everything(messages)) & self._given
        return "told" if new else "aside" if is_lost else "whole"

    def lost_text(self, messages, kinds=_WRITTEN):
        return set(self._said(kinds) - words(" ".join(part["text"] for part in _parts(messages)))) & self._given

    def _was_told(self, copy):
        """By a warning that the whole copy has too: one more placeholder, or other messages than it warns of."""
        was, now = self._whole["messages"], copy["messages"]
        if _placeholders(now) > _placeholders(was):
            return True
        has_others = [one.get("id") for one in was] != [one.get("id") for one in now]
        return has_others and bool(codes(copy) & (MESSAGES_MISSING | OTHER_MESSAGES))

    def _emptied(self, change, lost):
        if "empty" in change.how or (change.how, change.field) == _LEAVES_ANOTHER_FORM:
            return " emptied"
        removed = _strings(change.removed_from(self._subject.data))
        files = [text for url, text in self._subject.files.items() if url.rpartition("/")[2] in words(removed)]
        return " emptied" * (lost <= set(words(" ".join([removed, *files]))))


def _placeholders(messages):
    return sum(part["type"] == "unknown" for part in _parts(messages))
