"""Interactive replies, whose text is Markdown with JSX-like tags and code in it. None of it is ever run."""

from typing import Any

from ctxport.core.hook_tools import (
    Match,
    Part,
    Regex,
    as_text,
    fenced,
    field,
    get_by_path,
    list_at,
    literal,
    parse_json,
    prose_in,
    text_at,
    to_json,
)
from ctxport.core.text.fences import without_blocks, without_code
from ctxport.core.text.links import link_target, one_line
from ctxport.sites.chatgpt.markers import block
from ctxport.sites.chatgpt.references import marker, results_of


def _braces(depth: int) -> str:
    inner = "|" + _braces(depth - 1) if depth else ""
    return r"\{(?:[^{}\x22]|" + _STRING + inner + r")*\}"


_STRING = r"\x22(?:\\.|[^\x22\\])*\x22"
_BRACES = _braces(9)
_VALUE = _STRING + r"|\x27[^\x27]*\x27|" + _BRACES
_ATTRIBUTE = Regex(r"(?<![\w-])([\w-]+)=(" + _VALUE + ")")
_TOKEN = Regex(
    "|".join(
        [
            r"(`{3,}|~{3,})[\s\S]*?(?:\1|$)|`[^`\n]*`|\\\([^\n]{0,999}?\\\)|\ue200[^\ue200\ue201]*\ue201",  # not markup
            r"<escape>([^<]*|<)</escape>",
            r"<(svg|AppBlock)\b[\s\S]*?(?:</\3>|$)",
            r"(?=\{[@#:/][a-z]+[\s}])(" + _BRACES + ")",  # a statement
            r"<(/?)([A-Za-z][\w.-]*)((?:\s+[\w-]+(?:=(?:" + _VALUE + r"))?)*)\s*(/?)>",
            r"\n +(?:[-*+] |\d+[.)] )?",  # an indent
        ]
    )
)
_ESCAPED = Regex(r"<escape>((?:(?!</?escape>)[\s\S])*)</escape>")
# A data export may have lost the metadata that says a reply is interactive.
_SURELY_MARKUP = Regex(
    r"<(?:WritingBlock|WeatherWidget\w*|StockChart|\w+WithSource)[\s/>]|<Cite refs?=| __state="
    r"|</(?:box|badge)>|<row\b[^<>]*>\s*<t(?:ext|itle)\b|data-assistant-map-payload"
)
_CHUNK_END = Regex(r"(?<![^\n]) *(`{3,}|~{3,})[\s\S]*?(?:\n *\1|$)|\n[ \t\r]*\n(?=\S)")
_STATEMENT = Regex(r"(?:^|[\n>]) *\{(?:#each|#if|@body)\s")
_EXPRESSION = Regex(r">[^<>{}\\$`]*\{[^{}<>]+\}[^<>]*</")
_NOT_WORDS = Regex(r"\ue200(?!genui)[^\ue200\ue201]*\ue201|\[[^\[\]]*\]\([^()]*\)|[\x00-/:-@\[-`{-\x7f]")
_END_OF_DRAFT = "\n:::\n"
_MAP = "data-assistant-map-payload"
_COMPONENT = Regex("^(?:[A-Z]|(?:pie-)?chart$|youtube$)")
_CONTROLS = Regex("^(?:MemoryCite|FollowUp|ConversationFollowUp)")
_IN_FALLBACK = Regex("^(?:Cite|FileCite|Entity|AsyncImage|Chart$|CodeBlock|WritingBlock)")
_MARKS = {"bold": "**", "italic": "*", "code": "`", "strikethrough": "~~", "badge": " ", "underline": "", "math": "$"}
_LAYOUT = Regex(
    "^(?:box|row|col|card|grid|flow|title|text|caption|label|list|table|carousel|divider|spacer|icon|button|pressable"
    "|checkbox|radio|blockquote|markdown|form|div)(?:-[a-z]+)?$"
)


def is_interactive(text: str, metadata: Any) -> bool:
    if field(metadata, "model_dil_v2") or field(metadata, "genui_components") or field(metadata, "opGenui"):
        return True
    return "<" in text and _SURELY_MARKUP.test(text) and _SURELY_MARKUP.test(without_code(text))


def attributes_of(text: str) -> dict[str, Any]:
    """A value in braces is read if it is JSON, and is otherwise kept as text."""
    attributes = {}
    for found in _ATTRIBUTE.find_all(text):
        written = found.groups[2]
        value = parse_json(written if written.startswith('"') else written[1:-1] if written.startswith("{") else "")
        attributes[found.groups[1]] = written[1:-1] if value is None else value
    return attributes


def computed_parts(source: str) -> list[Part]:
    """The site's own Markdown leaves out whatever is computed, such as a list that is drawn from an array."""
    chunks = _CHUNK_END.sub(source, "\x00").split("\x00")
    kept = [chunk for chunk in chunks if _STATEMENT.test(chunk) or (chunk[:1] == "<" and _EXPRESSION.test(chunk))]
    name = "what an interactive reply computes from this markup"
    return [{"type": "unknown", "text": "\n\n".join(kept), "name": name, "language": "jsx"}] if kept else []


def static_text(source: str, metadata: Any) -> str:
    """Markdown with markers: the site's own rendering, with the links and widgets that it lacks, or else ours."""
    tags = Tags(metadata)
    ours = _TOKEN.sub(source, tags.written)
    fallback = _ESCAPED.sub(text_at(metadata, "model_dil_v2.fallbackMarkdown"), lambda found: found.groups[1])
    if not fallback.strip():
        return ours
    lacking = [written for url, written in tags.links if url not in fallback and link_target(url) not in fallback]
    if tags.widgets:
        # A line that is not among the source's own words is the site's text for a widget.
        words = _NOT_WORDS.sub(ours, "")
        lines = [_NOT_WORDS.sub(line, "") for line in without_blocks(fallback).split("\n") if line[:3] != "- ["]
        if len([line for line in lines if line not in words]) < len(tags.widgets):
            lacking.extend(tags.widgets)
    return fallback + "".join([block(one) for one in lacking])


class Tags:
    """Layout gives way to its text, and a component to the marker that means the same."""

    def __init__(self, metadata: Any) -> None:
        self.links: list[tuple[str, str]] = []
        self.widgets: list[str] = []
        self._results = results_of(metadata)
        self._components = list_at(metadata, "genui_components").copy()
        self._saved_drafts = field(metadata, "writing_blocks")
        self._open: list[str] = []

    def written(self, found: Match) -> str:
        token, _, escaped, island, statement, closes, name, attributes, alone = found.groups
        if escaped or statement:
            return escaped
        if island:  # an app comes with its reference
            return block(fenced(token, "svg")) if island == "svg" else ""
        if not name:  # the indent of nested tags would make code of their text
            depth = len([one for one in self._open if one != "WritingBlock"])
            return "\n" if depth and not token.strip() else token.replace("\n" + "  " * depth, "\n")
        if closes:
            if name not in self._open:
                return token
            while self._open.pop() != name:
                pass
            return self._edge(name, False)
        if name == "WritingBlock":
            return self._draft(attributes, bool(alone))
        is_component = _COMPONENT.test(name) and (attributes or alone)  # unlike the `<T>` of a type
        if not (is_component or name in _MARKS or _LAYOUT.test(name) or _MAP in attributes):
            return token
        opening = self._edge(name, True) + self._drawn(name, attributes_of(attributes), not alone)
        if alone:
            return opening + self._edge(name, False)
        self._open.append(name)
        return opening

    def _draft(self, attributes: str, alone: bool) -> str:
        """In its other form, a container between two lines of colons."""
        given = attributes_of(attributes)
        if alone and field(self._saved_drafts, text_at(given, "id")) is None:
            return self._widget("WritingBlock", given)
        opening = block("") + "\n:::writing{" + one_line(attributes) + "}\n"
        if alone:
            return opening + _END_OF_DRAFT + block("")
        self._open.append("WritingBlock")
        return opening

    def _edge(self, name: str, opens: bool) -> str:
        if name == "WritingBlock":
            return _END_OF_DRAFT + block("")
        if name in _MARKS:
            return _MARKS[name]
        if name == "text" and "text" in self._open:
            return ""
        if name == "title":
            return block("") + "**" if opens else "**" + block("")
        return block("") if _LAYOUT.test(name) and name != "icon" else ""

    def _drawn(self, name: str, attributes: dict[str, Any], has_text: bool) -> str:
        places = text_at(attributes, _MAP)
        if places:
            return self._widget("map", {"places": _json_in(places)})
        if not _COMPONENT.test(name):
            return text_at(attributes, "value") if name == "math" else literal(text_at(attributes, "label"))
        if _CONTROLS.test(name):
            return ""
        state = self._state(name, attributes)
        if name in ("Cite", "FileCite"):
            ids = [as_text(one) for one in list_at(attributes, "refs")] or [text_at(attributes, "ref")]
            return marker(["cite"] + ids + [text_at(one, "ref_id") for one in list_at(state, "items")])
        if name == "Link":
            written = marker(["url", text_at(state, "title"), text_at(state, "url")])
            self.links.append((text_at(state, "url").split("?")[0] or text_at(state, "title"), written))
            return written
        if name == "Entity":
            return literal(text_at(state, "value|name"))
        return "" if has_text and not prose_in(state) else self._widget(name, state)

    def _widget(self, name: str, state: Any) -> str:
        written = marker(["genui", to_json({name: state})])
        if not _IN_FALLBACK.test(name):
            self.widgets.append(written)
        return written

    def _state(self, name: str, attributes: dict[str, Any]) -> Any:
        """Components are matched to tags by their order: which unit their offsets count is not known."""
        component = None
        for at, one in enumerate(self._components):
            if text_at(one, "type").replace("_", "").lower() == name.lower():
                component = self._components.pop(at)
                break
        key = text_at(attributes, "__resolutionId") or text_at(
            component, "props.__resolutionId|component_resolution_id"
        )
        resolved = get_by_path(field(self._results, key), "__state|state")
        state = _json_in(attributes.pop("__state", None)) or get_by_path(component, "props.__state") or resolved
        return attributes | state if isinstance(state, dict) else attributes


def _json_in(value: Any) -> Any:
    return parse_json(value.replace("&quot;", '"')) if isinstance(value, str) else value
