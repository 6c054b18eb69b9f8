"""ChatGPT's conversation format: a tree of nodes, and the views of it that the routes serve."""

from typing import Any

from standins.chats import Chat, Turn, branch, iso, new_id
from standins.sites.chatgpt.markers import drawn
from standins.wire import Refusal

ROOT = "client-created-root"


def compose(title: str, turns: list[Turn], updated: float) -> dict[str, Any]:
    mapping: dict[str, Any] = {ROOT: {"id": ROOT, "message": None, "parent": None, "children": []}}
    leaf, created = ROOT, updated - len(turns)
    for index, turn in enumerate([Turn("system", "", new_id()), *turns]):
        metadata = {"system": {"is_visually_hidden_from_conversation": True}, "assistant": {"model_slug": "gpt-5"}}
        message = {
            "id": turn.id,
            "author": {"role": turn.role, "name": None, "metadata": {}},
            "create_time": created + index if index else None,
            "content": {"content_type": "text", "parts": [turn.text]},
            "status": "finished_successfully",
            "end_turn": turn.role == "assistant" or None,
            "weight": 1.0,
            "metadata": metadata.get(turn.role, {}),
            "recipient": "all",
            "channel": "final" if turn.role == "assistant" else None,
        }
        mapping[leaf]["children"].append(turn.id)
        mapping[turn.id] = {"id": turn.id, "message": message, "parent": leaf, "children": []}
        leaf = turn.id
    return {
        "title": title,
        "create_time": created,
        "update_time": updated,
        "mapping": mapping,
        "current_node": leaf,
        "conversation_id": new_id(),
        "default_model_slug": "gpt-5",
        "gizmo_id": None,
        "gizmo_type": None,
        "is_archived": False,
        "safe_urls": [],
    }


def visible_nodes(chat: Chat) -> list[Any]:
    return branch(chat.raw.get("mapping", {}), chat.raw.get("current_node"), "parent")


def visible_messages(chat: Chat) -> list[Any]:
    return [node["message"] for node in visible_nodes(chat) if node.get("message")]


def shown_turns(chat: Chat) -> list[Turn]:
    turns = []
    for message in visible_messages(chat):
        role = message["author"]["role"]
        metadata = message.get("metadata") or {}
        hidden = metadata.get("is_visually_hidden_from_conversation")
        parts = (message.get("content") or {}).get("parts") or []
        text = "\n\n".join(part if isinstance(part, str) else part.get("text", "") for part in parts if part).strip()
        if text and role in ("user", "assistant") and message.get("recipient", "all") == "all" and not hidden:
            turns.append(Turn(role, drawn(text, metadata) if role == "assistant" else text, message["id"]))
    return turns


def page_before(chat: Chat, cursor: str | None, turn_count: int) -> dict[str, Any]:
    """The newest `turn_count` turns that are older than the message `cursor`."""
    messages = visible_messages(chat)
    ids = [message["id"] for message in messages]
    if cursor is not None and cursor not in ids:
        raise Refusal(400, {"detail": "Invalid cursor"})
    end = len(ids) if cursor is None else ids.index(cursor)
    prompts = [index for index in range(end) if messages[index]["author"]["role"] == "user"]
    start = prompts[-turn_count] if len(prompts) > turn_count else 0
    return {
        "messages": messages[start:end],
        "page_info": {
            "start_cursor": ids[start] if start < end else None,
            "end_cursor": ids[end - 1] if start < end else None,
            "has_previous_page": start > 0,
            "has_next_page": end < len(ids),
        },
    }


def list_item(chat: Chat) -> dict[str, Any]:
    return {
        "id": chat.id,
        "title": chat.raw.get("title"),
        "create_time": iso(chat.raw["create_time"]),
        "update_time": iso(chat.updated),
        "gizmo_id": chat.project or chat.raw.get("gizmo_id"),
        "is_archived": chat.archived,
        "is_starred": chat.pinned or None,
        "pinned_time": iso(chat.updated) if chat.pinned else None,
        "is_temporary_chat": False,
        "snippet": None,
    }
