"""Claude's conversation format: a list of messages that name their parents."""

from typing import Any

from standins.chats import Chat, Turn, branch, epoch, iso, new_id

NO_PARENT = "00000000-0000-4000-8000-000000000000"
UNSUPPORTED = {"type": "text", "text": "```\nThis block is not supported on your current device yet.\n```"}


def compose(title: str, turns: list[Turn], updated: float) -> dict[str, Any]:
    raw = {
        "uuid": new_id(),
        "name": title,
        "summary": "",
        "model": "claude-sonnet-4-5",
        "created_at": iso(updated - len(turns)),
        "updated_at": iso(updated),
        "settings": {},
        "is_starred": False,
        "is_temporary": False,
        "current_leaf_message_uuid": None,
        "chat_messages": [],
    }
    for turn in turns:
        content = [{"type": "text", "text": turn.text, "citations": []}]
        append(raw, "human" if turn.role == "user" else "assistant", content, turn.id)
    return raw


def append(raw: Any, sender: str, content: list[Any], uuid: str = "") -> None:
    """Add a message below the leaf, and make it the leaf. Only a reply that was written has a stop reason."""
    index = len(raw["chat_messages"])
    message = {
        "uuid": uuid or new_id(),
        "parent_message_uuid": raw["current_leaf_message_uuid"] or NO_PARENT,
        "sender": sender,
        "index": index,
        "created_at": iso(epoch(raw["created_at"]) + index),
        "text": "",
        "content": content,
        "attachments": [],
        "files": [],
        "files_v2": [],
        "sync_sources": [],
        "truncated": False,
        **({"stop_reason": "end_turn"} if sender == "assistant" and content else {}),
    }
    raw["chat_messages"].append(message)
    raw["current_leaf_message_uuid"] = message["uuid"]


def visible(chat: Chat) -> list[Any]:
    messages, leaf = chat.raw.get("chat_messages", []), chat.raw.get("current_leaf_message_uuid")
    if leaf and any(message.get("parent_message_uuid") for message in messages):
        return branch({message["uuid"]: message for message in messages}, leaf, "parent_message_uuid")
    return sorted(messages, key=lambda message: (message.get("index", 0), message.get("created_at", "")))


def rows(chat: Chat) -> dict[str, Any]:
    """The messages that the page draws, by the key of their row. A prompt's first reply is keyed after the prompt."""
    first_replies: dict[str, str] = {}
    for message in sorted(chat.raw.get("chat_messages", []), key=lambda message: message.get("index", 0)):
        first_replies.setdefault(message.get("parent_message_uuid"), message["uuid"])
    drawn: dict[str, Any] = {}
    above: dict[str, Any] = {}
    for message in visible(chat):
        is_reply = message["sender"] == "assistant"
        if is_reply and above.get("sender") == "human" and first_replies.get(above["uuid"]) == message["uuid"]:
            drawn[f"{above['uuid']}-hub-reply"] = message
        elif not (is_reply and above.get("sender") == "assistant" and message.get("content") == []):
            drawn[message["uuid"]] = message
        above = message
    return drawn


def shared(message: Any) -> Any:
    """A snapshot counts a message's uploads, and leaves them out."""
    files = message.get("files") or []
    images = sum(file.get("file_kind") == "image" for file in files)
    counts = {"image_count": images, "file_count": len(files) - images + len(message.get("attachments") or [])}
    return message | counts | {"attachments": [], "files": [], "files_v2": []}


def text_of(message: Any) -> str:
    blocks = message.get("content") or [{"type": "text", "text": message.get("text")}]
    return "\n\n".join(block.get("text") or "" for block in blocks if block.get("type") == "text")


def rendered(messages: list[Any], query: dict[str, str]) -> list[Any]:
    """A request that leaves out a parameter is not refused: it silently gets less."""
    if query.get("rendering_mode") != "messages":
        return [{k: v for k, v in m.items() if k != "content"} | {"text": text_of(m)} for m in messages]
    if query.get("render_all_tools", "").lower() != "true":
        return [m | {"content": [_without_tool(block) for block in m.get("content") or []]} for m in messages]
    return messages


def _without_tool(block: Any) -> Any:
    return UNSUPPORTED if block.get("type") in ("tool_use", "tool_result") else block


def summary(chat: Chat) -> dict[str, Any]:
    """All but the messages."""
    traits = {"is_starred": chat.pinned, "is_temporary": chat.temporary, "project_uuid": chat.project}
    return {key: value for key, value in chat.raw.items() if key != "chat_messages"} | traits
