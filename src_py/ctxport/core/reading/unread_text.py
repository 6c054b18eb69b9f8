"""Notice text that has moved. A message that gives its text as usual is never searched, so it costs nothing."""

from collections.abc import Callable
from typing import Any

from ctxport.core.hooks import Content, HookContext
from ctxport.core.model import NO_TEXT, Part, Role, unknown_part
from ctxport.core.notices import notice
from ctxport.core.reading.stray_words import StrayWords, Wary, field_name, path_to
from ctxport.core.runtime.boundary import Regex

UNREAD_TEXT = "text in a field that is not known"
_MOST_FIELDS_NAMED = 3
_DEEPEST_ROW = 5
_NOT_BLANK = Regex(r"\S")


def pass_over(data: Any, ctx: HookContext) -> None:
    """Say of a message, or a piece of it, that its words are accounted for: read, or hidden by the site."""
    ctx.passed_over.append(data)


def unread_text(piece: Any, ctx: HookContext, *, known: list[Any] | None = None) -> list[Part]:
    """For a piece whose text is not in its place: a placeholder if it holds prose outside its `known` fields."""
    if known and isinstance(piece, dict):
        piece = {key: member for key, member in piece.items() if key not in known}
    return _placeholder(StrayWords(piece, [], [], "nowhere").field, ctx)


def moved_rows(data: Any, fits: Callable[[Any], bool], ctx: HookContext) -> list[Part]:
    """For a list that is not in its place: a placeholder if a row that `fits` it is elsewhere in `data`."""
    path = path_to(data, fits, _DEEPEST_ROW)
    return _placeholder(field_name(path[:-1] or path), ctx) if path else []


def check_message(raw: Any, role: Role, content: Content, ctx: HookContext) -> Content:
    """A message that yields no text while it holds prose gets a placeholder, and a warning that names the field."""
    parts = content["parts"]
    for part in parts:
        if (part["type"] == "text" or part["type"] == "document") and _NOT_BLANK.test(part["text"]):
            return content
    told = [part for part in parts if part["type"] == "unknown"]
    if not all(part.get("name") == NO_TEXT for part in told):  # a placeholder names the cause already
        return content | {"parts": [unknown_part(NO_TEXT) if one.get("name") == UNREAD_TEXT else one for one in parts]}
    # An image or a run of code explains an answer without text, and comes with words of its own.
    is_explained = any(one["type"] == "image" or one.get("shown") for one in parts)
    wary: Wary = "everywhere" if role == "assistant" and is_explained else "in rows"
    is_lost = _placeholder(StrayWords(raw, parts, ctx.passed_over, wary).field, ctx)
    return content | {"parts": parts + [unknown_part(NO_TEXT)]} if is_lost and not told else content


def unread_fields(ctx: HookContext) -> list[str]:
    return [one["args"][0] for one in ctx.notices.values() if one["code"] == "text_unread"]


def _placeholder(stray: str, ctx: HookContext) -> list[Part]:
    if stray and len(unread_fields(ctx)) < _MOST_FIELDS_NAMED:
        ctx.warn(notice("text_unread", stray))
    return [unknown_part(UNREAD_TEXT)] if stray else []
