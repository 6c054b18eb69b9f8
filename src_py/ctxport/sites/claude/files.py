"""Uploads, pasted text and the files in Claude's sandbox."""

from typing import Any

from ctxport.core.boundary import field
from ctxport.core.model import FileRef, Part
from ctxport.core.paths import list_at, text_at


def uploads(message: Any) -> list[Part]:
    parts: list[Part] = []
    for synced in list_at(message, "sync_sources") if field(message, "sync_sources") else []:
        parts.append({"type": "attachment", "text": "", "name": text_at(synced, "name|title|type")})
    if not (field(message, "attachments") or field(message, "files") or field(message, "files_v2")):
        return parts
    for attachment in list_at(message, "attachments"):
        name = text_at(attachment, "file_name") or "Pasted text"
        parts.append({"type": "attachment", "text": text_at(attachment, "extracted_content"), "name": name})
    with_text = [part["name"] for part in parts]
    seen: list[str] = []
    for file in list_at(message, "files_v2") + list_at(message, "files"):
        file_id = text_at(file, "file_uuid|uuid")
        # Data exports give no id, and list an attachment among the files again.
        if (file_id in seen) if file_id else (text_at(file, "file_name") or "Pasted text") in with_text:
            continue
        seen.append(file_id)
        parts.append(stored_file(file, field(file, "file_kind") == "image"))
    return parts


def stored_file(file: Any, is_image: bool) -> Part:
    part: Part = {"type": "image" if is_image else "attachment", "text": "", "name": text_at(file, "file_name")}
    file_id = text_at(file, "file_uuid|uuid")
    if text_at(file, "path") and not is_image:
        part["file"] = sandbox_ref(text_at(file, "path"))
    elif file_id:
        part["file"] = {"route": "preview" if is_image else "original", "variables": {"file_id": file_id}}
    return part


def sandbox_ref(path: str) -> FileRef:
    return {"route": "sandbox", "variables": {"path": path}}


def base_name(path: str) -> str:
    return path.split("/")[-1]
