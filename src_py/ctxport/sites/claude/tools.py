"""Tool calls and their results."""

from typing import Any

from ctxport.core.boundary import Regex, field, parse_json, to_json
from ctxport.core.hooks import HookContext
from ctxport.core.model import Part, Source, text_part, unknown_part
from ctxport.core.paths import as_text, get_by_path, list_at, text_at
from ctxport.core.text.documents import documents_of, note
from ctxport.core.text.links import link, literal
from ctxport.sites.claude.artifacts import create_file, edit_document, read_artifact, warn_if_changed
from ctxport.sites.claude.files import base_name, sandbox_ref, stored_file
from ctxport.sites.claude.sources import add_source

CALLS = ["tool_use", "server_tool_use", "mcp_tool_use"]

_WRITERS = ["artifacts", "create_file", "Write", "str_replace", "Edit"]
_RUNNERS = {"bash_tool": "bash", "Bash": "bash", "repl": "javascript"}
_PUBLISHER = Regex(r"^Artifact$|publish_files$|Claude_Docs__(?:batch|update|create)$")
_URL = Regex(r"https://[^\s\x22'<>()\\]*[\w/=-]")


def result_of(blocks: list[Any], index: int) -> Any:
    """Older data has no ids: there a result follows its call."""
    call_id = field(blocks[index], "id")
    for position in range(index + 1, len(blocks)):
        block = blocks[position]
        kind = as_text(field(block, "type"))
        answers = field(block, "tool_use_id")
        if kind.endswith("tool_result") and (not call_id or not answers or answers == call_id):
            return block
        if kind in CALLS and not call_id:
            break
    return None


def read_call(block: Any, result: Any, sources: list[Source], ctx: HookContext) -> list[Part]:
    name = text_at(block, "name")
    given = field(block, "input")
    ctx.state["tool"] = name
    ctx.state["tool:" + text_at(block, "id")] = name
    if field(_RUNNERS, name) and text_at(given, "command|code"):
        code = text_at(given, "command|code")
        warn_if_changed(code, ctx)
        return [{"type": "tool_call", "text": code, "name": name, "language": _RUNNERS[name], "shown": True}]
    traffic: Part = {"type": "tool_call", "text": to_json(given, 2), "name": name, "language": "json"}
    if field(result, "is_error"):
        return [note(f"{name} failed"), traffic]
    if name == "visualize:read_me":
        return [traffic]
    shown = _displayed(name, given, result, sources, ctx)
    if shown:
        return shown
    subject = text_at(given, "query|url|path|file_path") or text_at(block, "message")
    return [note(f"{name} - {subject}" if subject else name), traffic]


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
    if name == "visualize:show_widget":
        code = text_at(given, "widget_code")
        language = "svg" if code.lstrip().startswith("<svg") else "html"
        widget: Part = {"type": "document", "text": code, "name": text_at(given, "title"), "language": language}
        return [widget if code else unknown_part("a widget")]
    if name in ("present_files", "SendUserFile"):
        paths = [as_text(file) or text_at(file, "path|file_path") for file in list_at(given, "filepaths|files")]
        return [_offered(path, ctx) for path in paths]
    if name == "ask_user_input_v0":
        return _listed([_question(question) for question in list_at(given, "questions")], name)
    if name.endswith("_display_v0"):
        return _listed(_cards(given), name)
    if _PUBLISHER.test(name):
        return _published(name, given, result)
    return []


def _offered(path: str, ctx: HookContext) -> Part:
    if documents_of(ctx).current(path) is not None:
        return note("Offered " + base_name(path))
    return {"type": "attachment", "text": "", "name": base_name(path), "file": sandbox_ref(path)}


def _listed(lines: list[str], name: str) -> list[Part]:
    return [text_part("\n".join(lines)) if lines else unknown_part(name)]


def _question(question: Any) -> str:
    options = [as_text(option) or text_at(option, "label|text") for option in list_at(question, "options")]
    asked = as_text(question) or text_at(question, "question|text")
    return "\n  - ".join(["- " + literal(asked)] + [literal(option) for option in options])


def _cards(value: Any) -> list[str]:
    """Each card's fields differ, so every one that holds words or a number is listed."""
    if isinstance(value, list):
        return [line for item in value for line in _cards(item)]
    if not isinstance(value, dict):
        return ["- " + literal(as_text(value))] if as_text(value) else []
    words = [literal(as_text(value[key])) for key in value if as_text(value[key]) and not key.endswith("id")]
    inner = [line for item in value.values() if not as_text(item) for line in _cards(item)]
    return ["- " + " - ".join(words)] + ["  " + line for line in inner] if words else inner


def _published(name: str, given: Any, result: Any) -> list[Part]:
    found = _URL.search(_result_text(result))
    if found is None:
        return []
    title = text_at(given, "title|name") or base_name(text_at(given, "file_path")) or name
    return [{"type": "attachment", "text": "", "name": title, "url": found.groups[0]}]


def read_result(block: Any, sources: list[Source], ctx: HookContext) -> list[Part]:
    call_id = text_at(block, "tool_use_id")
    name = text_at(block, "name") or ctx.state.get("tool:" + call_id if call_id else "tool", "")
    text = _result_text(block)
    ran = field(_RUNNERS, name) is not None
    parts: list[Part] = []
    if text.strip():
        parts.append({"type": "tool_result", "text": _output(text) if ran else text, "name": name, "shown": ran})
    images = list_at(block, "images") + list_at(parse_json(text) if name == "image_search" else None, "images")
    for item in list_at(block, "content"):
        images.extend(list_at(item, "images"))
        if field(item, "type") == "knowledge":
            add_source(item, sources)
        elif text_at(item, "file_uuid") and field(item, "type") != "local_resource":
            parts.append(stored_file(item, True))
    links = ["- " + link("Image: " + text_at(image, "title"), text_at(image, "page_url|url")) for image in images]
    return parts + _listed(links, name) if links else parts


def _result_text(block: Any) -> str:
    texts = [text_at(item, "text") for item in list_at(block, "content")]
    return "\n\n".join([text for text in texts if text]) or text_at(block, "content")


def _output(text: str) -> str:
    """A run's result is JSON around what the code printed."""
    parsed = parse_json(text)
    if get_by_path(parsed, "returncode") is None and get_by_path(parsed, "logs") is None:
        return text
    lines = [as_text(line) or to_json(line) for line in list_at(parsed, "logs")]
    for key in ["stdout", "stderr", "result", "error"]:
        value = field(parsed, key)
        if value is not None and value != "":
            lines.append(as_text(value) or to_json(value))
    if field(parsed, "returncode"):
        lines.append("Exit code " + text_at(parsed, "returncode"))
    return "\n".join(lines)
