"""A small site with no hooks, written with the base schema's fields alone."""

import asyncio
import copy

from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from engine_host import EngineHost

URL = "https://chat.example/talk/abc"
MANIFEST = {
    "id": "example-ext",
    "version": "1.0.0",
    "name": "Example",
    "provider": "example",
    "urls": {
        "host_permissions": ["https://chat.example/*"],
        "host_patterns": [r"^https://chat\.example/"],
        "conversation_url_patterns": [r"^https?://chat\.example/talk/([a-zA-Z0-9-]+)"],
    },
    "auth": {"method": "cookie-session"},
    "endpoint": {
        "url_template": "https://chat.example/api/talk/{conversationId}",
        "method": "GET",
        "credentials": "include",
        "cache": "no-store",
    },
    "parsing": {
        "role": {"field": "role", "mapping": {"user": "user", "assistant": "assistant"}},
        "content": {"messages_path": "messages", "text_path": "content", "title_path": "title"},
    },
    "injection": {
        "copy_button": {"selectors": ["header .actions"], "position": "prepend"},
        "list_item": {"link_selector": 'a[href^="/talk/"]', "id_pattern": r"/talk/([a-zA-Z0-9-]+)$"},
    },
    "theme": {
        "light": {
            "primary": "#205080",
            "secondary": "#E8F0F7",
            "primary_foreground": "#ffffff",
            "secondary_foreground": "#205080",
        }
    },
}
BEARER = {"method": "bearer-from-api", "session_endpoint": "https://chat.example/session", "token_path": "a.token"}


def manifest(**changes):
    """`parsing__content__title_path="t"` sets that field."""
    changed = copy.deepcopy(MANIFEST)
    for path, value in changes.items():
        *parents, key = path.split("__")
        owner = changed
        for parent in parents:
            owner = owner[parent]
        owner[key] = value
    return changed


def reply(*texts):
    messages = [{"role": "assistant" if index % 2 else "user", "content": text} for index, text in enumerate(texts)]
    return {"title": "Title", "messages": messages}


def site(answer, hooks=None, **changes):
    """`answer` is a function of the request, a list of answers in turn, or the one answer."""
    script = iter(answer) if isinstance(answer, list) else None
    host = EngineHost(answer if callable(answer) else lambda _: next(script) if script else copy.deepcopy(answer))
    return ManifestAdapter(manifest(**changes), hooks, host), host


def parse(adapter, url=URL, job=None):
    return asyncio.run(adapter.parse({"type": "ext", "url": url}, job))


def failure(adapter, url=URL, job=None):
    try:
        conversation = parse(adapter, url, job)
    except CtxPortError as error:
        return error
    raise AssertionError(f"expected a failure, got {conversation}")


def texts(conversation):
    return ["+".join(part["text"] or part["type"] for part in m["parts"]) for m in conversation["messages"]]
