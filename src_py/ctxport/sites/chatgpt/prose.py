"""A reply's text as plain Markdown."""

from typing import Any

from ctxport.core.boundary import Match, Regex, field
from ctxport.core.hooks import HookContext
from ctxport.core.model import Part, Source, text_part
from ctxport.core.text.fences import outside_blocks
from ctxport.core.text.maths import dollar_maths
from ctxport.sites.chatgpt.files import handed_over, sandbox_files
from ctxport.sites.chatgpt.interactive import attributes_of, computed_parts, is_interactive, static_text
from ctxport.sites.chatgpt.markers import resolve_markers
from ctxport.sites.chatgpt.references import references_of
from ctxport.sites.chatgpt.widgets import labels_of

_WRITING_LINE = Regex(r"(?<![^\n]):::(writing(?:\{[^\n]*\})?)?[ \t\r]*(?:\n|$)")


def reply_parts(source: str, message: Any, sources: list[Source], ctx: HookContext) -> list[Part]:
    """The text, then the files that it hands over."""
    metadata = field(message, "metadata")
    interactive = is_interactive(source, metadata)
    text = static_text(source, metadata) if interactive else source
    if ":::writing" in text:
        text = _without_writing_lines(text)
    text = resolve_markers(dollar_maths(text), metadata, sources, ctx)
    parts = [text_part(text)] if text.strip() else []
    if interactive:
        parts.extend(computed_parts(source))
    if "sandbox:" in text:
        parts.extend(sandbox_files(text, message))
    if "{{file:" in source:
        parts.extend(handed_over(source, references_of(metadata)))
    return parts


def _without_writing_lines(text: str) -> str:
    opened: list[bool] = []

    def replace(found: Match) -> str:
        if found.groups[1]:
            opened.append(True)
            return labels_of(attributes_of(found.groups[1]))
        if not opened:
            return found.groups[0]
        opened.pop()
        return ""

    return outside_blocks(text, lambda prose: _WRITING_LINE.sub(prose, replace))
