"""Canvas documents. A call says what changes and its reply says in which document, so replay waits for the end."""

from typing import Any

from typing_extensions import TypedDict

from ctxport.core.hook_tools import (
    HookContext,
    Part,
    Regex,
    field,
    is_number,
    list_at,
    parse_json,
    text_at,
    to_json,
    unread_text,
)
from ctxport.core.notices import notice
from ctxport.core.reading.documents import documents_of, note
from ctxport.sites.chatgpt.python_regex import substitute
from ctxport.sites.chatgpt.tools import body_text

_ESCAPE_QUOTE_OR_CONTROL = Regex(r"\\[\s\S]|[\x00-\x1f\x22]")
_UNADDRESSED_CALL = Regex(r"^\s*\{\s*\x22(?:name|updates)\x22")
_DOCUMENT_TYPE = Regex(r"^(?:document$|code/)")


class Call(TypedDict):
    command: str
    text: str
    place: Part
    reply: Any


def canvas_call(message: Any, recipient: str, ctx: HookContext) -> Part | None:
    """The part that holds the call's place, or None if the message is no canvas call."""
    text = body_text(message)
    command = recipient.removeprefix("canmore.") if recipient.startswith("canmore.") else ""
    if not recipient and _UNADDRESSED_CALL.test(text):
        # Newer data exports name no recipient.
        arguments = _parse(text)
        if text_at(arguments, "content") and _DOCUMENT_TYPE.test(text_at(arguments, "type")):
            command = "create_textdoc"
        elif text_at(arguments, "updates.0.pattern"):
            command = "update_textdoc"
    if not command:
        return None
    call: Call = {"command": command, "text": text, "place": note("Canvas"), "reply": None}
    ctx.state.setdefault("canvas", []).append(call)
    return call["place"]


def own_documents(message: Any, ctx: HookContext) -> list[Part]:
    """What the user pasted into a canvas. It stays in the prompt as it was sent, and edits start from it."""
    parts: list[Part] = [
        {
            "type": "document",
            "text": text_at(document, "content"),
            "name": text_at(document, "title"),
            "language": _language(text_at(document, "type")),
        }
        for document in list_at(message, "metadata.canvas.user_created_textdocs")
    ]
    for part in parts:
        ctx.state.setdefault("canvas", []).append({"command": "own", "text": "", "place": part, "reply": None})
    if parts and all(part["text"] for part in parts):
        return parts
    canvas = field(field(message, "metadata"), "canvas")
    documents = field(canvas, "user_created_textdocs") if isinstance(canvas, dict) else canvas
    return parts + unread_text(documents, ctx) if documents else parts


def canvas_state(state: Any, from_tool: bool, ctx: HookContext) -> None:
    """The tool's reply to the last call, or the version that the user had open."""
    calls: list[Call] = ctx.state.setdefault("canvas", [])
    if not from_tool:
        calls.append({"command": "view", "text": "", "place": note(""), "reply": state})
    elif calls and calls[-1]["reply"] is None:
        calls[-1]["reply"] = state


def replay_canvas(ctx: HookContext) -> None:
    documents = documents_of(ctx)
    versions: dict[str, float] = {}
    stale: list[str] = []
    own: list[Part] = []
    key = "the canvas"
    calls: list[Call] = ctx.state.get("canvas", [])
    for index, call in enumerate(calls):
        reply = call["reply"]
        place = call["place"]
        if call["command"] == "own":
            own.append(place)
            key = f"canvas {index + 1}"
            continue
        if field(reply, "is_failure"):
            place["name"] = "A canvas change that failed"
            continue
        arguments = _parse(call["text"])
        creates = call["command"] == "create_textdoc"
        key = text_at(reply, "textdoc_id") or (f"canvas {index + 1}" if creates else key)
        if _skips_a_version(reply, versions.get(key), 0 if call["command"] == "view" else 1):
            stale.append(key)
        if is_number(field(reply, "version")):
            versions[key] = reply["version"]
        if call["command"] == "view":
            continue
        name = text_at(reply, "title") or text_at(arguments, "name")
        language = _language(text_at(arguments, "type") or text_at(reply, "textdoc_type"))
        updates = list_at(arguments, "updates")
        if own and not creates and documents.current(key) is None:
            # The site gives the user's document its id later, on a system message.
            first = ([part for part in own if part["name"] == name] or own)[-1]
            documents.write(note(""), key, first["name"], first["language"], first["text"])
        current = documents.current(key)
        if creates and isinstance(field(arguments, "content"), str):
            documents.write(place, key, name, language, arguments["content"])
        elif creates:
            place.update({"type": "unknown", "text": call["text"], "name": f"the canvas {name}".strip()})
        elif call["command"] == "comment_textdoc":
            comments = [text_at(comment, "comment") for comment in list_at(arguments, "comments")]
            place.update({"name": "Comments on the canvas", "text": "\n\n".join(comments)})
        elif text_at(updates, "0.pattern") == ".*" and _updated("", updates) is not None:
            documents.write(place, key, name, language, _updated("", updates) or "")
            stale = [other for other in stale if other != key]
        else:
            documents.edit(place, key, None if current is None else _updated(current["text"], updates), call["text"])
    for key in stale:
        document = documents.current(key)
        if document is not None and not document["name"].endswith("hand)"):
            ctx.warn(notice("edited_by_hand", document["name"]))
            document["name"] += " (without the edits made by hand)"


def _skips_a_version(reply: Any, known: float | None, step: int) -> bool:
    before = field(reply, "from_version")
    after = field(reply, "version")
    return known is not None and bool(
        before > known if is_number(before) else is_number(after) and after > known + step
    )


def _updated(text: str, updates: list[Any]) -> str | None:
    result = text if updates else None
    for update in updates:
        pattern = field(update, "pattern")
        replacement = field(update, "replacement")
        if result is None or not isinstance(pattern, str) or not isinstance(replacement, str):
            return None
        result = substitute(result, pattern, replacement, bool(field(update, "multiple")) and pattern != ".*")
    return result


def _language(document_type: str) -> str:
    return "markdown" if document_type == "document" else document_type.removeprefix("code/").replace("react", "jsx")


def _parse(text: str) -> Any:
    """The model's JSON may hold raw line breaks inside its strings."""
    parsed = parse_json(text)
    if parsed is not None:
        return parsed
    pieces = []
    position = 0
    in_string = False
    for found in _ESCAPE_QUOTE_OR_CONTROL.find_all(text):
        token = found.groups[0]
        if token == '"':
            in_string = not in_string
        elif in_string and len(token) == 1:
            pieces.append(text[position : found.start] + to_json(token)[1:-1])
            position = found.end
    return parse_json("".join(pieces) + text[position:])
