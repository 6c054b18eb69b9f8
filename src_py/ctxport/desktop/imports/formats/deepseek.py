"""DeepSeek's data export. The older has a `mapping` and no roles; the newer has a file for each chat."""

import re
from typing import Any

from ctxport.core.manifest.paths import list_at, text_at
from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import field
from ctxport.desktop.imports.formats.format import Format, Sites, in_the_export, note_unread, read_as

_KNOWN = re.compile("fragments|files|tips|content|thinking_content|search_results")


def _fits(record: Any) -> bool:
    if not text_at(record, "inserted_at"):
        return False
    return isinstance(field(record, "mapping"), dict) or bool(list_at(record, "messages.*.fragments"))


async def _read(chat: Any, sites: Sites) -> Conversation:
    given = _from_mapping(chat["mapping"]) if "mapping" in chat else chat["messages"]
    messages = [_message(each) for each in given]
    session = {key: value for key, value in chat.items() if key not in ("mapping", "messages")}
    session["current_message_id"] = text_at(chat, "current_message_id|current_node")
    reply = {"data": {"biz_data": {"chat_session": session, "chat_messages": messages}}}
    conversation = await read_as(sites["deepseek"], reply)
    for message in conversation["messages"]:
        for part in message["parts"]:
            if "file" in part:
                part["file"] = in_the_export(part["file"]["variables"]["path"].removeprefix("chat_sessions/"))
    note_unread(conversation, {text_at(each, "id"): each for each in given}, _KNOWN)
    return conversation


def _from_mapping(mapping: dict[str, Any]) -> list[Any]:
    nodes = {key: node for key, node in mapping.items() if field(node, "message") is not None}
    return [
        node["message"] | {"id": key, "parent_id": None if text_at(node, "parent") == "root" else node.get("parent")}
        for key, node in nodes.items()
    ]


def _message(given: dict[str, Any]) -> dict[str, Any]:
    fragments = list_at(given, "fragments")
    kinds = list_at(fragments, "*.type")
    is_prompt = "REQUEST" in kinds or (bool(list_at(given, "files+fragments.*.files.*")) and set(kinds) <= {"FILE"})
    if list_at(given, "files"):
        fragments = [{"type": "FILE", "files": given["files"]}, *fragments]
    message = {"role": "USER" if is_prompt else "ASSISTANT"} | given | {"message_id": given.get("id"), "files": None}
    if not fragments and message["role"] == "ASSISTANT":
        message.setdefault("status", "INCOMPLETE")  # stopped before its first word
    return message | {"fragments": [_as_in_the_api(each) for each in fragments] or given.get("fragments")}


def _as_in_the_api(fragment: Any) -> Any:
    kind = text_at(fragment, "type")
    if kind == "TOOL_OPEN":
        return {"result": fragment} | fragment
    if kind == "TOOL_SEARCH":
        queries = list_at(fragment, "queries")
        return fragment | {"queries": [{"query": each} if isinstance(each, str) else each for each in queries]}
    if kind == "TOOL_IMAGE_SEARCH":
        pages = [{"url": each.get("source_page_url")} | each for each in list_at(fragment, "results")]
        return {"type": "SEARCH", "results": pages}
    files = [file | {"signed_path": file.get("export_path")} for file in list_at(fragment, "files")]
    return fragment | {"files": files} if files else fragment


FORMAT = Format(
    id="deepseek-export",
    site="deepseek",
    name="DeepSeek's data export",
    sign=_fits,
    read=_read,
    uploads=r"(?:^|/)([\da-f-]{36}_files/.+)",
)
