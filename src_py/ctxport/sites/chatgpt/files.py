"""Images, uploads and the files that ChatGPT's code wrote."""

from typing import Any

from ctxport.core.hook_tools import Part, Regex, decode_component, field, list_at, text_at
from ctxport.core.model import PartType

_POINTER = Regex(r"^(?:sediment|file-service)://([^?]+)")
_SANDBOX_LINK = Regex(r"\]\(<?sandbox:(/(?:[^()<>\n]|\([^()\n]*\))+)>?\)")


def stored_image(pointer: str, name: str, description: str) -> Part:
    return _stored("image", _file_id(pointer), name, description)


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
        if not file_id or file_id not in shown:
            parts.append(_stored("attachment", file_id, text_at(upload, "name"), ""))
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


def handed_over(text: str, references: list[Any]) -> list[Part]:
    """The files that an agent made."""
    return [
        _stored("attachment", text_at(one, "file_id"), text_at(one, "file_name"), "")
        for one in references
        if text_at(one, "file_name") and "{{file:" + text_at(one, "file_id") + "}}" in text
    ]


def _stored(kind: PartType, file_id: str, name: str, description: str) -> Part:
    part: Part = {"type": kind, "text": description, "name": name}
    if file_id:
        part["file"] = {"route": "file", "variables": {"file_id": file_id}}
    return part


def _file_id(pointer: str) -> str:
    found = _POINTER.search(pointer)
    return "" if found is None else found.groups[1]
