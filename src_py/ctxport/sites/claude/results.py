"""What a tool gave back."""

from typing import Any

from ctxport.core.hook_tools import (
    Part,
    Source,
    as_text,
    field,
    get_by_path,
    link,
    list_at,
    parse_json,
    text_at,
    text_part,
    to_json,
)
from ctxport.sites.claude.files import stored_file
from ctxport.sites.claude.names import language_run_by, own_name
from ctxport.sites.claude.sources import add_source


def read_result(block: Any, call: Any, sources: list[Source]) -> list[Part]:
    name = own_name(text_at(block, "name") or text_at(call, "name"))
    text = result_text(block)
    ran = language_run_by(name) != ""
    parts: list[Part] = []
    if text.strip():
        shown = ran and not field(block, "hidden_in_chat") and not field(call, "hidden_in_chat")
        parts.append({"type": "tool_result", "text": _output(text) if ran else text, "name": name, "shown": shown})
    found = parse_json(text) if name == "image_search" else None
    images = list_at(block, "images") + list_at(found, "images")
    for item in list_at(block, "content"):
        images.extend(list_at(item, "images"))
        if field(item, "type") == "knowledge":
            add_source(item, sources)
        elif text_at(item, "file_uuid") and field(item, "type") != "local_resource":
            parts.append(stored_file(item, True))
    links = ["- " + link("Image: " + text_at(image, "title"), text_at(image, "page_url|url")) for image in images]
    return parts + [text_part("\n".join(links))] if links else parts


def result_text(block: Any) -> str:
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
