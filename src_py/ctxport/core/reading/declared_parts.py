"""Read a message by a manifest's `parts` and `markup`."""

from typing import Any

from ctxport.core.hooks import Content, HookContext
from ctxport.core.manifest import Parsing
from ctxport.core.manifest.conditions import any_holds, holds, pattern
from ctxport.core.manifest.paths import as_text, get_by_path, text_at
from ctxport.core.manifest.rules import FileRule, Markup, PartRule
from ctxport.core.model import NO_TEXT, Part, Role, Source, text_part
from ctxport.core.reading.markup import SpanFinder, trimmed, unescaped, with_citations
from ctxport.core.reading.unread_text import moved_rows, pass_over, unread_text
from ctxport.core.runtime.boundary import Regex, field, to_json
from ctxport.core.text.links import host_of
from ctxport.core.text.maths import dollar_maths
from ctxport.core.text.prose import unknown_block

_ASIDES = ("thinking", "tool_call", "tool_result")
_QUOTE_MARK = Regex("^> ?", "m")
_NOT_BLANK = Regex(r"\S")


def read_declared(parsing: Parsing, raw: Any, role: Role, ctx: HookContext) -> Content:
    message = _Message(role, ctx)
    message.apply(parsing["parts"], raw)
    if role == "assistant":
        message.read_markup(parsing.get("markup", {}))
    content: Content = {"parts": message.parts, "sources": message.sources}
    if role == "assistant" and any_holds(parsing.get("unfinished_when", []), raw):
        content["unfinished"] = True
    elif not any(part["type"] not in _ASIDES or part.get("shown") for part in message.parts):
        results = [part["text"] for part in message.parts if part["type"] == "tool_result"]  # it may be the answer
        message.parts.append(unknown_block(NO_TEXT, results))
    return content


class _Message:
    def __init__(self, role: Role, ctx: HookContext) -> None:
        self._is_answer = role == "assistant"
        self._ctx = ctx
        self.parts: list[Part] = []
        self.sources: list[Source] = []
        self._by_key: dict[str, Source] = {}
        self._numbered: list[str] = []

    def apply(self, rules: list[PartRule], subject: Any) -> None:
        for rule in rules:
            before = len(self.parts) + len(self.sources)
            items = get_by_path(subject, rule["each"]) if "each" in rule else [subject]
            if items is not None and not isinstance(items, list):
                self.parts.append(unknown_block(f"`{rule['each']}`, which is not a list", items))
            elif items:
                pass_over(items, self._ctx)
                for item in items:
                    if _is_meant(rule, item):
                        self._apply_to(rule, item)
            elif self._is_answer and "kind_path" in rule:
                self._look_for(rule, subject)
            if "otherwise" in rule and before == len(self.parts) + len(self.sources):
                self.apply(rule["otherwise"], subject)

    def read_markup(self, markup: Markup) -> None:
        whole = self.parts
        self.parts = []
        for part in whole:
            if part["type"] == "text" and "spans" in markup:
                self._split(part["text"], markup)
            else:
                self.parts.append(part)
        for part in self.parts:
            if part["type"] == "text" or part.get("language") == "markdown":
                if self._by_key and "citation_pattern" in markup:
                    part["text"] = with_citations(part["text"], markup["citation_pattern"], self._by_key)
                part["text"] = dollar_maths(part["text"])

    def _split(self, text: str, markup: Markup) -> None:
        spans = SpanFinder(text, [pattern(span["pattern"]) for span in markup["spans"]])
        position = 0
        pieces: list[str] = []
        while True:
            found = spans.first_from(position)
            if found is None:
                self._add_text(trimmed("".join(pieces) + text[position:]) if position else text)
                return
            index, match = found
            pieces.append(text[position : match.start])
            position = match.end
            made = self._made_by(markup["spans"][index]["parts"], match.groups)
            is_alone = text[max(match.start - 1, 0) : match.start] in "\n" and text[position : position + 1] in "\r\n"
            if not is_alone and all(part["type"] == "text" for part in made):  # the sentence goes on
                pieces.extend([part["text"] for part in made])
            else:
                self._add_text(trimmed("".join(pieces)))
                self.parts.extend(made)
                pieces = []

    def _made_by(self, rules: list[PartRule], subject: Any) -> list[Part]:
        kept = self.parts
        self.parts = []
        self.apply(rules, subject)
        made = self.parts
        self.parts = kept
        return made

    def _apply_to(self, rule: PartRule, item: Any) -> None:
        if "kinds" in rule:
            kind = _kind_of(rule, item)
            if kind in rule["kinds"]:
                self._apply_kind(rule["kinds"][kind], item)
            else:
                self.parts.append(unknown_block(kind or "a part of no known kind", item))
        elif "parts" in rule:
            self.apply(rule["parts"], item)
        elif rule["type"] == "source":
            self._add_source(rule, item)
        else:
            self._add_part(rule, item)

    def _look_for(self, rule: PartRule, subject: Any) -> None:
        """Where the list has moved, an older field may still give text, and hide the loss."""

        def is_text(row: Any) -> bool:
            kind = text_at(row, rule["kind_path"]) if isinstance(row, dict) else ""
            return kind in rule["kinds"] and _gives_text(rule["kinds"][kind])

        self.parts.extend(moved_rows(subject, is_text, self._ctx))

    def _apply_kind(self, rules: list[PartRule], item: Any) -> None:
        """A piece of text can move while the message keeps others."""
        before = len(self.parts)
        self.apply(rules, item)
        if len(self.parts) == before and _gives_text(rules):
            self.parts.extend(unread_text(item, self._ctx))

    def _add_text(self, text: str) -> None:
        if _NOT_BLANK.test(text):
            self.parts.append(text_part(text))

    def _add_source(self, rule: PartRule, item: Any) -> None:
        address = text_at(item, rule.get("url"))
        source: Source = {"title": text_at(item, rule.get("name")), "url": address if host_of(address) else ""}
        if not (source["title"] or source["url"]):
            return
        self.sources.append(source)
        if "key" in rule:
            self._by_key.setdefault(text_at(item, rule["key"]), source)
        elif (address or source["title"]) not in self._numbered:
            self._numbered.append(address or source["title"])
            self._by_key[str(len(self._numbered))] = source

    def _add_part(self, rule: PartRule, item: Any) -> None:
        kind: Any = "image" if "image_when" in rule and holds(rule["image_when"], item) else rule["type"]
        value = get_by_path(item, rule.get("text"))
        part: Part = {"type": kind, "text": value if isinstance(value, str) else _written(value, rule)}
        name = _written(get_by_path(item, rule["name"]), rule) if "name" in rule else ""
        for encoding in rule.get("decode", []):
            part["text"] = unescaped(part["text"]) if encoding == "html" else _QUOTE_MARK.sub(part["text"], "")
            name = unescaped(name) if encoding == "html" else name
        if kind == "text" and not isinstance(value, str) and not _is_text(value):
            self.parts.append(unknown_block(f"`{rule['text']}`, which is not text", value))
        elif kind == "text":
            self._add_text(part["text"])
            pass_over(value, self._ctx)  # its markup may leave no text
        elif kind != "thinking" or name or _NOT_BLANK.test(part["text"]):
            self.parts.append(_described(part, name or rule.get("label", ""), rule, item))


def _is_meant(rule: PartRule, item: Any) -> bool:
    return ("when" not in rule or holds(rule["when"], item)) and not ("unless" in rule and holds(rule["unless"], item))


def _kind_of(rule: PartRule, item: Any) -> str:
    if "kind_path" in rule:
        return text_at(item, rule["kind_path"])
    known = [kind for kind in rule["kinds"] if field(item, kind) is not None]
    if known or not isinstance(item, dict):
        return known[0] if known else ""
    return ", ".join([key for key in item if isinstance(item[key], dict)] or list(item))


def _gives_text(rules: list[PartRule]) -> bool:
    return any(rule.get("type") == "text" for rule in rules)


def _is_text(value: Any) -> bool:
    return all(isinstance(piece, str) for piece in value) if isinstance(value, list) else not isinstance(value, dict)


def _written(value: Any, rule: PartRule) -> str:
    if isinstance(value, list) and _is_text(value):
        return rule.get("separator", "").join(value)
    return to_json(value, 2) if isinstance(value, (list, dict)) else as_text(value)


def _described(part: Part, name: str, rule: PartRule, item: Any) -> Part:
    language = text_at(item, rule.get("language"))
    url = text_at(item, rule.get("url"))
    if name:
        part["name"] = name
    if language:
        part["language"] = language
    if host_of(url):
        part["url"] = url
    if rule.get("shown"):
        part["shown"] = True
    if "file" in rule:
        _add_file(part, rule["file"], item)
    return part


def _add_file(part: Part, rule: FileRule, item: Any) -> None:
    variables = {name: text_at(item, path) for name, path in rule["variables"].items()}
    if all(variables.values()):
        part["file"] = {"route": rule["route"], "variables": variables}
