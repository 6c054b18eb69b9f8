"""What is held of a chat, and whether the site has more."""

from collections.abc import Mapping

from typing_extensions import TypedDict

from ctxport.core.errors import Kind
from ctxport.core.model import Conversation, Summary

_TO_THE_SECOND = len("2000-01-01T00:00:00")


class Held(TypedDict):
    updated: str
    """The copy's own time."""
    listed: str
    """The list's time when it was read, which need not be the same. Empty for a copy that came from elsewhere."""
    partial: bool
    lacks_files: bool
    """It lacks some that the site may still give."""


def is_wanted(chat: Summary, held: Held | None, with_files: bool) -> bool:
    """A chat with no time cannot be shown to be unchanged."""
    if held is None or held["partial"] or (with_files and held["lacks_files"]) or not chat["updated"]:
        return True
    return _comparable(chat["updated"], held) > _comparable(held["listed"] or held["updated"], held)


def wanted(chats: list[Summary], held: Mapping[str, Held], with_files: bool) -> list[Summary]:
    """Those of which a copy is held come first, then the backlog."""
    due = [chat for chat in chats if is_wanted(chat, held.get(chat["id"]), with_files)]
    return sorted(due, key=lambda chat: chat["id"] not in held)


def why_worse(conversation: Conversation, held: Held | None) -> Kind | None:
    """Why this copy must not replace the one that is held."""
    if held is None:
        return None
    if conversation["updated"] and _comparable(conversation["updated"], held) < _comparable(held["updated"], held):
        return "older"
    return "partial" if conversation.get("partial") and not held["partial"] else None


def is_unfinished(conversation: Conversation) -> bool:
    return any(message.get("unfinished") for message in conversation["messages"][-1:])


def _comparable(time: str, held: Held) -> str:
    """A site's own data export rounds its times in another way than its API."""
    return time if held["listed"] else time[:_TO_THE_SECOND]
