"""What the page shows of a tool call: a document, a card, the code that ran, or one line."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    Part,
    Regex,
    Source,
    as_text,
    field,
    get_by_path,
    list_at,
    text_at,
    text_part,
    to_json,
    unknown_block,
    unknown_part,
    unread_text,
)
from ctxport.core.reading.documents import documents_of, note
from ctxport.sites.claude.artifacts import create_file, edit_document, read_artifact, warn_if_changed
from ctxport.sites.claude.cards import read_card, unpacked
from ctxport.sites.claude.files import base_name, stored_file
from ctxport.sites.claude.names import (
    CARD,
    CARD_FROM_RESULT,
    CONNECTOR,
    DRAWS,
    PLUMBING,
    PUBLISHER,
    language_run_by,
    own_name,
)
from ctxport.sites.claude.results import result_text

CALLS = ["tool_use", "server_tool_use", "mcp_tool_use"]

_WRITERS = ["artifacts", "create_file", "Write", "str_replace", "Edit"]
_OWN_INTEGRATIONS = ["", "Claude Code", "File Creation", "Dynamic Widget"]
_URL = Regex(r"https://[^\s\x22'<>()\\]*[\w/=-]")
_FILLER = Regex(r"^generating |[\s_.:-]")


def partners_in(blocks: list[Any]) -> list[Any]:
    """For each call its result, and for each result its call. Older data has no ids: there they are neighbours."""
    partners: list[Any] = [None for _ in blocks]
    if len(blocks) < 2:
        return partners
    waiting: dict[str, int] = {}
    last = ""
    for index, block in enumerate(blocks):
        kind = as_text(field(block, "type"))
        if kind in CALLS:
            last = text_at(block, "id")
            waiting[last] = index
        elif kind.endswith("tool_result"):
            call_id = text_at(block, "tool_use_id") or last
            call = waiting.pop(call_id if call_id in waiting else "", None)
            if call is not None:
                partners[call] = block
                partners[index] = blocks[call]
    return partners


def read_call(block: Any, result: Any, sources: list[Source], ctx: HookContext) -> list[Part]:
    name = own_name(text_at(block, "name"))
    if name == "prepare_session":  # a turn of its own, before the first prompt
        return []
    given = unpacked(field(block, "input"))
    hidden = bool(field(block, "hidden_in_chat")) or name == "read_me"
    is_bare = given is None and not hidden and name not in _WRITERS
    moved = unread_text(block, ctx, known=["message", "display_content"]) if is_bare else []
    if moved:
        return moved
    language = language_run_by(name)
    code = text_at(given, "command|code") if language else ""
    if code:
        warn_if_changed(code, ctx)
        return [{"type": "tool_call", "text": code, "name": name, "language": language, "shown": not hidden}]
    flag = field(result, "is_error")
    failed = flag is True
    shown = [] if failed else _displayed(name, given, result, sources, ctx)
    if shown:
        if flag:  # such as "false": to hide the call might lose it, and to trust it might show a failed edit
            shown = shown + [unknown_part(f"whether {name} failed")]
        is_blank = get_by_path(given, "content|file_text") == ""
        return shown + (unread_text(given, ctx, known=["description", "old_str", "new_str"]) if is_blank else [])
    traffic: Part = {"type": "tool_call", "text": to_json(given, 2), "name": name, "language": "json"}
    if hidden:
        return [traffic]
    if failed:
        return [note(f"{name} failed"), traffic]
    subject = _subject(name, given, block)
    line = [note(f"{name} - {subject}" if subject else name), traffic]
    if CARD_FROM_RESULT.test(name):
        return line + (read_card("", unpacked(result_text(result))) or [unknown_part(f"the figures of {name}")])
    return _unknown(name, subject, block, result) or line


def _subject(name: str, given: Any, block: Any) -> str:
    """What the call is about. The site's own label often only repeats the tool's name."""
    subject = text_at(given, "query|url|path|file_path|location_name|team|league|skill|title")
    label = text_at(block, "message|display_content.text|display_content.link.title")
    words = [_FILLER.sub(text.lower(), "") for text in [name, label]]
    return subject or ("" if words[1] in words[0] or name in label else label)


def _displayed(name: str, given: Any, result: Any, sources: list[Source], ctx: HookContext) -> list[Part]:
    """What the page draws for the call, if that is more than a line."""
    if name in _WRITERS and not given:
        return [unknown_part(f"a call of {name} without its content")]
    if name == "artifacts" or (field(given, "command") == "create" and text_at(given, "version_uuid")):
        return [read_artifact(given, sources, ctx)]
    if name in ("create_file", "Write"):
        return [create_file(given, ctx)]
    if name in ("str_replace", "Edit"):
        return [edit_document(text_at(given, "path|file_path"), given, ctx)]
    if name == "show_widget":
        code = text_at(given, "widget_code")
        language = "svg" if code.lstrip().startswith("<svg") else "html"
        widget: Part = {"type": "document", "text": code, "name": text_at(given, "title"), "language": language}
        return [widget if code else unknown_block("a widget", given)]
    if name in ("present_files", "SendUserFile"):
        files = list_at(result, "file_deliveries") or list_at(given, "filepaths|files")
        return [_offered(file, ctx) for file in files or list_at(result, "content.*.file_path")]
    if name == "SendUserMessage" and text_at(given, "message"):
        return [text_part(text_at(given, "message"))]
    if CARD.test(name):
        return read_card(name, given) or [unknown_block(name, given)]
    return _published(name, given, result)


def _offered(file: Any, ctx: HookContext) -> Part:
    path = as_text(file) or text_at(file, "path|file_path")
    if documents_of(ctx).current(path) is not None:
        return note("Offered " + base_name(path))
    file_id = text_at(file, "file_uuid")
    return stored_file({"file_name": base_name(path), "file_uuid": file_id, "path": "" if file_id else path}, False)


def _published(name: str, given: Any, result: Any) -> list[Part]:
    found = _URL.search(result_text(result)) if PUBLISHER.test(name) else None
    url = text_at(result, "display_content.published_url") or (found.groups[0] if found else "")
    title = text_at(result, "display_content.title") or text_at(given, "title|name")
    title = title or base_name(text_at(given, "file_path")) or name
    return [{"type": "attachment", "text": "", "name": title, "url": url}] if url else []


def _unknown(name: str, subject: str, block: Any, result: Any) -> list[Part]:
    """A tool that is neither plumbing nor a connector's may be the answer, and so may any that draws a widget."""
    server = text_at(block, "integration_name") or text_at(result, "integration_name")
    is_own = server in _OWN_INTEGRATIONS or field(block, "tool_origin") == "first_party"
    is_connector = CONNECTOR.test(name) or field(block, "type") == "mcp_tool_use" or not is_own
    draws = field(block, "is_mcp_app") or server == "Dynamic Widget" or "__widgets__" in text_at(block, "name")
    draws = draws or (not is_connector and DRAWS.test(name))
    if name in ("places_search", "image_search") or (not draws and (is_connector or PLUMBING.test(name))):
        return []
    given = field(block, "input")
    displayed = [field(one, "display_content") for one in [block, result]]
    part = unknown_block("the tool " + name, {"input": given, "result": result_text(result), "displayed": displayed})
    tables = [card for one in displayed for card in read_card("", {"table": field(one, "table")})]
    if part["text"] in ("", subject):  # no words, but figures or single terms can be an answer too
        beyond_subject = isinstance(given, dict) and any(value and value != subject for value in given.values())
        if not (beyond_subject or draws or tables):
            return []
        part["text"] = to_json(given, 2) if given else ""
    return [part] + tables
