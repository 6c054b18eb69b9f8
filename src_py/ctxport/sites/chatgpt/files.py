"""Images, uploads and the files that ChatGPT's code wrote."""

from typing import Any

from ctxport.core.boundary import Regex, decode_component, field
from ctxport.core.model import Part
from ctxport.core.paths import list_at, text_at

_POINTER = Regex(r"^(?:sediment|file-service)://([^?]+)")
_SANDBOX_LINK = Regex(r"\]\(<?sandbox:(/(?:[^()<>\n]|\([^()\n]*\))+)>?\)")


def stored_image(pointer: str, name: str, description: str) -> Part:
    part: Part = {"type": "image", "text": description, "name": name}
    file_id = _file_id(pointer)
    if file_id:
        part["file"] = {"route": "file", "variables": {"file_id": file_id}}
    return part


def image_part(item: Any, message: Any, prompt: str = "") -> Part:
    pointer = text_at(item, "asset_pointer")
    name = text_at(message, "metadata.image_gen_title")
    for upload in list_at(message, "metadata.attachments"):
        if text_at(upload, "id") == _file_id(pointer):
            name = text_at(upload, "name")
    description = text_at(item, "metadata.dalle.prompt") or prompt
    if not description and text_at(item, "width") and text_at(item, "height"):
        description = text_at(item, "width") + "x" + text_at(item, "height")
    return stored_image(pointer, name, description)


def uploads(message: Any) -> list[Part]:
    """The uploads that are not among the message's images."""
    attachments = field(field(message, "metadata"), "attachments")
    if not attachments:
        return []
    shown = [_file_id(text_at(item, "asset_pointer")) for item in list_at(message, "content.parts")]
    parts: list[Part] = []
    for upload in attachments if isinstance(attachments, list) else [attachments]:
        file_id = text_at(upload, "id")
        part: Part = {"type": "attachment", "text": "", "name": text_at(upload, "name")}
        if file_id:
            part["file"] = {"route": "file", "variables": {"file_id": file_id}}
        if not file_id or file_id not in shown:
            parts.append(part)
    return parts


def sandbox_files(text: str, message: Any) -> list[Part]:
    parts: list[Part] = []
    paths: list[str] = []
    for found in _SANDBOX_LINK.find_all(text):
        path = decode_component(found.groups[1])
        if path not in paths:
            paths.append(path)
            part: Part = {"type": "attachment", "text": "", "name": path.split("/")[-1]}
            part["file"] = {"route": "sandbox", "variables": {"message_id": text_at(message, "id"), "path": path}}
            parts.append(part)
    return parts


def _file_id(pointer: str) -> str:
    found = _POINTER.search(pointer)
    return "" if found is None else found.groups[1]
