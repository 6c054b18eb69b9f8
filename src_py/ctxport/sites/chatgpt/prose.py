"""A reply's text as plain Markdown."""

from typing import Any

from ctxport.core.boundary import Match, Regex, field, parse_json
from ctxport.core.hooks import HookContext
from ctxport.core.model import Source
from ctxport.core.paths import as_text, list_at, text_at
from ctxport.core.text.fences import outside_blocks
from ctxport.core.text.links import literal
from ctxport.core.text.maths import dollar_maths
from ctxport.sites.chatgpt.references import resolve_markers

_ESCAPED = Regex(r"<escape>((?:(?!</?escape>)[\s\S])*)</escape>")
_WRITING_LINE = Regex(r"(?<![^\n]):::(writing\{[^\n]*\})?[ \t\r]*(?:\n|$)")
_WRITING_LABEL = Regex(r"\b(?:title|subject|recipient)=(\x22(?:\\.|[^\x22\\])*\x22)")


def reply_text(text: str, metadata: Any, sources: list[Source], ctx: HookContext) -> str:
    interactive = field(metadata, "model_dil_v2")
    if interactive is not None and text_at(interactive, "fallbackMarkdown"):
        text = _ESCAPED.sub(text_at(interactive, "fallbackMarkdown"), lambda found: found.groups[1])
    if field(metadata, "content_references"):
        text = _with_charts(text, metadata, ctx)
    if ":::writing" in text:
        text = _without_writing_lines(text)
    return resolve_markers(dollar_maths(text), metadata, sources, ctx)


def _without_writing_lines(text: str) -> str:
    opened: list[bool] = []

    def replace(found: Match) -> str:
        if found.groups[1]:
            opened.append(True)
            labels = [as_text(parse_json(label.groups[1])) for label in _WRITING_LABEL.find_all(found.groups[1])]
            return "".join([f"**{literal(label)}**\n\n" for label in labels if label.strip()])
        if not opened:
            return found.groups[0]
        opened.pop()
        return ""

    return outside_blocks(text, lambda prose: _WRITING_LINE.sub(prose, replace))


def _with_charts(text: str, metadata: Any, ctx: HookContext) -> str:
    for reference in list_at(metadata, "content_references"):
        if text_at(reference, "data.widget_type") != "charts_widget_v2":
            continue
        chart = field(field(reference, "data"), "content")
        table = _table(parse_json(chart) if isinstance(chart, str) else chart)
        if not table:
            ctx.warn("Not copied: a chart.")
            table = "[Not copied: a chart]"
        span = text_at(reference, "matched_text")
        start = text.find(span) if span.strip() else -1
        text = f"{text}\n\n{table}" if start < 0 else f"{text[:start]}\n\n{table}\n\n{text[start + len(span) :]}"
    return text


def _table(chart: Any) -> str:
    series = list_at(chart, "series")
    keys = [text_at(chart, "xKey")] + [text_at(one, "dataKey|key|name") or as_text(one) for one in series]
    labels = keys[:1] + [text_at(one, "label|name|dataKey|key") or as_text(one) for one in series]
    rows = [[as_text(field(row, key)) for key in keys] for row in list_at(chart, "data")]
    if not "".join(["".join(row[1:]) for row in rows]):
        return ""
    lines = [_row(labels), _row(["---" for _ in keys])] + [_row(row) for row in rows]
    title = literal(text_at(chart, "title|meta.title"))
    return (f"**{title}**\n\n" if title else "") + "\n".join(lines)


def _row(cells: list[str]) -> str:
    return "| " + " | ".join([literal(cell).replace("|", "\\|") for cell in cells]) + " |"
