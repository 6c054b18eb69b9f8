"""Artifacts and created files, with their edits replayed."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    Part,
    Regex,
    Source,
    dollar_maths,
    field,
    get_by_path,
    text_at,
    text_part,
)
from ctxport.core.notices import notice
from ctxport.core.reading.documents import documents_of, language_of, note, replace_literally
from ctxport.core.text.tags import split_at_tags, tagged_document
from ctxport.sites.claude.files import base_name, sandbox_ref
from ctxport.sites.claude.sources import cited

_LANGUAGES = {
    "application/vnd.ant.code": "code",
    "application/vnd.ant.react": "jsx",
    "application/vnd.ant.mermaid": "mermaid",
    "image/svg+xml": "svg",
    "text/plain": "text",
}
_OPENING = Regex(r"(?<!`)<(antArtifact|antThinking)((?:\s+\w+=\x22[^\x22]*\x22)*)\s*>")
_REDIRECTION = Regex(r"> *['\x22]?([^\s'\x22;&|<>]+)")
_CHANGES_FILES = Regex(r"\b(?:sed|perl) +-\w*i|\b(?:tee|patch|mv|prettier|black)\b|\.write")


def read_artifact(given: Any, sources: list[Source], ctx: HookContext) -> Part:
    key = text_at(given, "id") or text_at(given, "title") or "an artifact"
    content = field(given, "content")
    if field(given, "command") == "update" or not isinstance(content, str):
        return edit_document(key, given, ctx)
    place = note("")
    documents_of(ctx).write(place, key, text_at(given, "title"), _language(given), content)
    if field(given, "md_citations"):
        # Later edits quote the text without citations, so these go in at the end.
        cited(content, field(given, "md_citations"), sources)
        ctx.state.setdefault("reports", []).append([place, field(given, "md_citations")])
    return place


def cite_reports(ctx: HookContext) -> None:
    for place, citations in ctx.state.get("reports", []):
        if place["type"] == "document":
            place["text"] = cited(place["text"], citations, [])


def create_file(given: Any, ctx: HookContext) -> Part:
    path = text_at(given, "path|file_path")
    text = get_by_path(given, "file_text|content")
    if not isinstance(text, str):
        return edit_document(path or "a file", given, ctx)
    place = note("")
    documents_of(ctx).write(place, path, base_name(path), language_of(path), text)
    place["file"] = sandbox_ref(path)
    ctx.state.setdefault("written", set()).add(base_name(path))
    return place


def edit_document(key: str, given: Any, ctx: HookContext) -> Part:
    documents = documents_of(ctx)
    current = documents.current(key)
    old = text_at(given, "old_str|old_string")
    new = text_at(given, "new_str|new_string")
    text = None if current is None else replace_literally(current["text"], old, new, bool(field(given, "replace_all")))
    place = note("")
    documents.edit(place, key, text, f"Replace:\n{old}\n\nWith:\n{new}" if old or new else "")
    return place


def warn_if_changed(command: str, ctx: HookContext) -> None:
    """A shell command cannot be replayed."""
    targets = [base_name(found.groups[1]) for found in _REDIRECTION.find_all(command)]
    changes_files = _CHANGES_FILES.test(command)
    for name in sorted(ctx.state.get("written", [])) if targets or changes_files else []:
        if name in targets or (changes_files and name in command):
            ctx.warn(notice("changed_by_command", name))


def split_inline(text: str, ctx: HookContext) -> list[Part]:
    """Chats of 2024 hold artifacts and thinking as tags in the text."""
    parts: list[Part] = []
    for stretch in split_at_tags(text, _OPENING):
        given = stretch["attributes"]
        if not stretch["tag"]:
            parts.append(text_part(dollar_maths(stretch["text"])))
        elif stretch["tag"] == "antThinking" and stretch["closed"]:
            parts.append({"type": "thinking", "text": stretch["text"]})
        else:
            title = text_at(given, "title|identifier") or "an artifact"
            parts.append(tagged_document(stretch, text_at(given, "identifier") or title, title, _language(given), ctx))
    return parts


def _language(given: Any) -> str:
    kind = text_at(given, "type")
    return text_at(given, "language") or field(_LANGUAGES, kind) or kind.split("/")[-1]
