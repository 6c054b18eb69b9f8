"""LibreChat's export of one chat. Its messages are the site's own, in a flat list or nested in their parents."""

from typing import Any

from ctxport.core.manifest.paths import list_at, text_at
from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import field
from ctxport.desktop.imports.formats.format import Format, Sites, read_as


def _fits(record: Any) -> bool:
    return field(record, "exportAt") is not None and field(record, "conversationId") is not None


def _flat(chat: Any) -> Any:
    messages, waiting = [], list_at(chat, "messagesTree")[::-1] or list_at(chat, "messages")[::-1]
    while waiting:
        message = waiting.pop()
        waiting += list_at(message, "children")[::-1]
        messages.append(message | {"children": None} if isinstance(message, dict) else message)
    return chat | {"messagesTree": None, "messages": messages}


async def _read(given: Any, sites: Sites) -> Conversation:
    chat = _flat(given)
    messages = chat["messages"]
    times = sorted(filter(None, (text_at(message, "createdAt") for message in messages)))
    dates = {"createdAt": times[0], "updatedAt": times[-1]} if times else {}
    conversation = await read_as(sites["librechat"], chat | dates)
    conversation["model"] = conversation["model"] or text_at(chat, "options.model")
    return conversation


FORMAT = Format(id="librechat-export", site="librechat", name="LibreChat's export", sign=_fits, read=_read, flat=_flat)
