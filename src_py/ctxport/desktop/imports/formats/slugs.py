"""The chats that a site and its export know by different ids."""

import base64
import re
import uuid

from ctxport.bundle.folder.contents import uuid_in

_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)


def thread_of(site: str, chat_id: str) -> str:
    """The UUID of a thread's first entry, which is all that the export has. An older slug ends with it, in base64."""
    if site != "perplexity":
        return ""
    return chat_id.lower() if _UUID.fullmatch(chat_id) else uuid_in(chat_id)


def packed(thread: str) -> str:
    return base64.urlsafe_b64encode(uuid.UUID(thread).bytes).decode().rstrip("=")
