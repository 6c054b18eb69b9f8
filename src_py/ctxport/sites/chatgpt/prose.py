"""A reply's text as plain Markdown."""

from typing import Any

from ctxport.core.hook_tools import HookContext, Match, Part, Regex, Source, dollar_maths, field, text_at, text_part
from ctxport.core.text.fences import outside_blocks, with_line_end
from ctxport.sites.chatgpt.files import handed_over, sandbox_files
from ctxport.sites.chatgpt.interactive import attributes_of, computed_parts, is_interactive, static_text
from ctxport.sites.chatgpt.markers import resolve_markers
from ctxport.sites.chatgpt.references import marker, references_of
from ctxport.sites.chatgpt.widgets import labels_of

_CONTAINER_LINE = Regex(r"(?<![^\n]):::((?:writing|contextList)(?:\{[^\n]*\})?)?[ \t\r]*(?:\n|$)")
_PICTURE = Regex(r"\u3010(\{\x22image_fetch\x22:[^\u3010\u3011\n]*\})\u3011")
_REPLACED = Regex(marker(["replaced"]) + r"[\s\S]*?(?:" + marker(["kept"]) + "|$)")


def reply_parts(source: str, message: Any, sources: list[Source], ctx: HookContext) -> list[Part]:
    """The text, then the files that it hands over."""
    metadata = field(message, "metadata")
    interactive = is_interactive(source, metadata)
    text = static_text(source, metadata) if interactive else source
    if ":::" in text:
        text = _without_containers(text, metadata)
    text = resolve_markers(dollar_maths(text), metadata, sources, ctx)
    parts = [text_part(text)] if text.strip() else []
    if interactive:
        parts.extend(computed_parts(source))
    if "sandbox:" in text:
        parts.extend(sandbox_files(text, message))
    if "{{file:" in source:
        parts.extend(handed_over(source, references_of(metadata)))
    return parts


def _without_containers(text: str, metadata: Any) -> str:
    """A draft that the user has edited is saved apart from the text, which keeps the first version."""
    edited: list[bool] = []

    def replace(found: Match) -> str:
        if found.groups[1]:
            draft = attributes_of(found.groups[1])
            saved = field(field(metadata, "writing_blocks"), text_at(draft, "id"))
            edited.append(isinstance(field(saved, "content"), str))
            if edited[-1]:
                return labels_of(draft | saved) + with_line_end(saved["content"]) + marker(["replaced"])
            return labels_of(draft)
        if not edited:
            return found.groups[0]
        return marker(["kept"]) if edited.pop() else ""

    def in_prose(prose: str) -> str:
        return _CONTAINER_LINE.sub(_PICTURE.sub(prose, lambda found: marker(["i", found.groups[1]])), replace)

    return _REPLACED.sub(outside_blocks(text, in_prose), "")
