"""Claude's conversation format: a list of messages that name their parents."""

from typing import Any

from ctxport.standins.chats import Chat, Turn, branch, iso, new_id

NO_PARENT = "00000000-0000-4000-8000-000000000000"
UNSUPPORTED = {"type": "text", "text": "```\nThis block is not supported on your current device yet.\n```"}


def compose(title: str, turns: list[Turn], updated: float) -> dict[str, Any]:
    created = updated - len(turns)
    messages = [
        {
            "uuid": turn.id,
            "parent_message_uuid": turns[index - 1].id if index else NO_PARENT,
            "sender": "human" if turn.role == "user" else "assistant",
            "index": index,
            "created_at": iso(created + index),
            "text": "",
            "content": [{"type": "text", "text": turn.text, "citations": []}],
            "attachments": [],
            "files": [],
            "files_v2": [],
            "sync_sources": [],
            "truncated": False,
            **({} if turn.role == "user" else {"stop_reason": "end_turn"}),
        }
        for index, turn in enumerate(turns)
    ]
    return {
        "uuid": new_id(),
        "name": title,
        "summary": "",
        "model": "claude-sonnet-4-5",
        "created_at": iso(created),
        "updated_at": iso(updated),
        "settings": {},
        "is_starred": False,
        "is_temporary": False,
        "current_leaf_message_uuid": turns[-1].id if turns else None,
        "chat_messages": messages,
    }


def visible(chat: Chat) -> list[Any]:
    messages, leaf = chat.raw.get("chat_messages", []), chat.raw.get("current_leaf_message_uuid")
    if leaf and any(message.get("parent_message_uuid") for message in messages):
        return branch({message["uuid"]: message for message in messages}, leaf, "parent_message_uuid")
    return sorted(messages, key=lambda message: (message.get("index", 0), message.get("created_at", "")))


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
