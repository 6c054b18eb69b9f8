"""Uploads, pasted text and the files in Claude's sandbox."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    Part,
    as_text,
    field,
    is_number,
    list_at,
    moved_rows,
    text_at,
    unknown_part,
    unread_text,
)
from ctxport.core.model import FileRef

UPLOAD_BLOCKS = ["image", "document"]
_PASTE = "Pasted text"
_SYNCED = ["sync_sources", "attached_folders"]
_STORED = ["files_v2", "files"]
_COUNTED = [("image_count", "image", "an image", "images"), ("file_count", "attachment", "a file", "files")]
_TELL_OF_UPLOADS = ["attachments"] + _SYNCED + _STORED + [counted[0] for counted in _COUNTED]


def uploads(message: Any, blocks: list[Any]) -> list[Part]:
    """Each upload once, though a message can name it in two lists, in a block, and beside its extracted text."""
    if not (any(field(message, key) for key in _TELL_OF_UPLOADS) or any(_is_upload(block) for block in blocks)):
        return []
    parts: list[Part] = []
    for synced in _listed(message, _SYNCED):
        parts.append({"type": "attachment", "text": "", "name": as_text(synced) or text_at(synced, "name|title|type")})
    synced_count = len(parts)
    known: dict[str, Part] = {}
    for attachment in list_at(message, "attachments"):
        name = text_at(attachment, "file_name") or _PASTE
        parts.append({"type": "attachment", "text": text_at(attachment, "extracted_content"), "name": name})
        known[name] = parts[-1]
    in_blocks = [block for block in blocks if _is_upload(block)]
    for file in _listed(message, _STORED) + in_blocks:
        part = stored_file(file, text_at(file, "file_kind|type") == "image")
        key = text_at(file, "file_uuid|uuid")
        same = known.get(key) or (known.get(part["name"] or _PASTE) if part["type"] != "image" else None)
        if same is None:
            parts.append(part)
        elif part["type"] == "image":  # in a data export only the block says so
            same.update(part | {"name": same["name"]})
        if key:
            known[key] = same or part
    return parts + _hidden(message, parts[synced_count:])


def lost_pastes(message: Any, ctx: HookContext) -> list[Part]:
    """The prompt's own text would hide that the text of an attachment has moved."""
    attachments = field(message, "attachments")
    if not isinstance(attachments, list):
        return moved_rows(message, lambda row: field(row, "extracted_content") is not None, ctx)
    return [part for one in attachments if not text_at(one, "extracted_content") for part in unread_text(one, ctx)]


def _listed(message: Any, keys: list[str]) -> list[Any]:
    return [one for key in keys for one in list_at(message, key)]


def _is_upload(block: Any) -> bool:
    return field(block, "type") in UPLOAD_BLOCKS


def _hidden(message: Any, shown: list[Part]) -> list[Part]:
    """A share counts the uploads that it leaves out."""
    parts: list[Part] = []
    for key, kind, one, many in _COUNTED:
        count = field(message, key)
        missing = count - len([part for part in shown if part["type"] == kind]) if is_number(count) else 0
        if missing > 0:
            parts.append(unknown_part((one if missing == 1 else f"{missing} {many}") + " that the share hides"))
    return parts


def stored_file(file: Any, is_image: bool) -> Part:
    part: Part = {"type": "image" if is_image else "attachment", "text": "", "name": text_at(file, "file_name|title")}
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
