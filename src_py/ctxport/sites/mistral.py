"""Mistral's Le Chat, also called Vibe."""

from typing import Any

from ctxport.core.hooks import AdapterHooks, HookContext, Transformed
from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.parts_manifest import PartRule
from ctxport.core.paths import get_by_path, text_at
from ctxport.core.themes import theme_of

_HOME = "https://chat.mistral.ai"
_PAGE = r"^https://chat\.mistral\.ai"
_FIRST = "0.result.data.json."
_TITLE = "userTitle|generatedTitle|title"
_CODES = "*.error.json.data.code"


def _trpc(procedures: str, inputs: list[dict[str, Any]]) -> Endpoint:
    """A batch whose first procedure is paged."""
    return {
        "url_template": f"{_HOME}/api/trpc/{procedures}",
        "query_params": {"batch": "1", "input": {str(index): {"json": one} for index, one in enumerate(inputs)}},
        "paging": {"items_path": _FIRST + "items", "cursor_path": _FIRST + "nextCursor|result.data.json.nextCursor"},
    }


_CHUNKS: dict[str, list[PartRule]] = {
    "text": [],
    "reference": [],
    "tool_call": [
        {"type": "tool_call", "name": "name", "text": "publicArguments"},
        {"when": {"field": "publicResult", "exists": True}, "type": "tool_result", "text": "publicResult"},
    ],
    "image_url": [{"type": "image"}],
}

MANIFEST: AdapterManifest = {
    "id": "mistral",
    "version": "1.0.0",
    "name": "Mistral",
    "provider": "mistral",
    "conversation_url_template": _HOME + "/chat/{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*"],
        "host_patterns": [_PAGE + "/"],
        "conversation_url_patterns": [_PAGE + r"/chat/([\w-]+)/?(?:[?#]|$)"],
    },
    "auth": {"method": "cookie-session"},
    "endpoint": _trpc(
        "message.all,chat.byId", [{"chatId": "{conversation_id}", "cursor": "{cursor}"}, {"id": "{conversation_id}"}]
    ),
    "errors": [
        {"when": {"field": _CODES, "contains": "UNAUTHORIZED"}, "kind": "signed_out"},
        {"when": {"field": _CODES, "contains": "FORBIDDEN"}, "kind": "forbidden"},
        {"when": {"field": _CODES, "contains": "NOT_FOUND"}, "kind": "not_found"},
        {"when": {"field": _CODES, "contains": "TOO_MANY_REQUESTS"}, "kind": "rate_limited"},
        {"when": {"field": _CODES, "contains": "INTERNAL_SERVER_ERROR"}, "kind": "server_error"},
        {
            "when": {"field": "0.error|1.error", "exists": True},
            "kind": "changed",
            "detail_path": "0.error.json.data.code|1.error.json.data.code",
        },
    ],
    "pacing": {"interval_ms": 1000, "burst": 3},
    "parsing": {
        "role": {"field": "role", "mapping": {"user": "user", "assistant": "assistant", "system": "skip"}},
        "content": {
            "messages_path": "on_screen",
            "title_path": _TITLE,
            "id_path": "id",
            "updated_path": "updatedAt",
            "message_time_path": "createdAt",
            "message_model_path": "model",
        },
        "parts": [
            {"each": "files", "type": "attachment", "name": "name", "image_when": {"field": "type", "equals": "image"}},
            {"each": "contentChunks", "kind_path": "type", "kinds": _CHUNKS},
            # Thinking might come as a text chunk, so `content` goes first.
            {"type": "text", "text": "content", "otherwise": [{"type": "text", "text": "contentChunks.*.text"}]},
            {
                "each": "references",
                "type": "source",
                "name": "title",
                "url": "url",
                "otherwise": [
                    {
                        "when": {"field": "contentChunks.*.type", "contains": "reference"},
                        "type": "unknown",
                        "label": "citations",
                    }
                ],
            },
        ],
    },
    "lists": [
        {
            "endpoint": _trpc("chat.last", [{"cursor": "{cursor}", "includeProjectChats": True}]),
            "items_path": _FIRST + "items",
            "id_path": "id",
            "title_path": _TITLE,
            "updated_path": "updatedAt",
        },
    ],
    "dom": {
        "user": {
            "selector": '[data-message-author-role="user"]',
            "body_selector": ".select-text, .whitespace-pre-wrap",
        },
        "assistant": {
            "selector": '[data-message-author-role="assistant"]',
            "body_selector": '[data-message-part-type="answer"]',
        },
        "id_attributes": ["data-message-id"],
        "code": {"block_selector": '[data-testid="code-block"]'},
        "html_attribute": "data-rich-table-inner-html",
    },
    "injection": {
        "copy_button": {"selectors": []},
        "list_item": {"link_selector": 'a[href^="/chat/"]', "id_pattern": r"/chat/([\w-]+)"},
        "composer": {"new_chat_url": _HOME + "/chat", "selectors": [".ProseMirror[contenteditable]"]},
    },
    "theme": theme_of("#c2410c", "#ff8205") | {"dark_selector": ".dark", "light_selector": ".light"},
    "meta": {
        "reliability": "low",
        "coverage": "Chats",
        "tested_against": "fact sheet only",
        "known_limitations": [
            "Thinking and canvases are not copied: their form is not known.",
            "The button floats: no place in the header is known.",
        ],
    },
}


def _on_screen(reply: Any, ctx: HookContext) -> Transformed | None:
    """Edits and retries are versions. One that has a later version is off screen, and so is whatever answers it."""
    messages = get_by_path(reply, _FIRST + "items|result.data.json.items")
    if not isinstance(messages, list):
        return None
    page = get_by_path(reply, _FIRST.removesuffix(".") + "|result.data.json")
    if "nextCursor" not in page:
        ctx.warn("The site's reply does not say whether it is whole, so some messages may be missing.")
    if any("turn" not in message or "nextVersion" not in message for message in messages):
        ctx.warn("The site's reply does not number its messages, so some may be out of order or replaced.")
    shown = []
    replaced: set[str] = set()
    for message in sorted(
        messages, key=lambda one: (one.get("turn") or 0) * 2 + (0 if one.get("role") == "user" else 1)
    ):
        parent = text_at(message, "parentId") + "/" + text_at(message, "parentVersion")
        if message.get("nextVersion") is None and parent not in replaced:
            shown.append(message)
        else:
            replaced.add(text_at(message, "id") + "/" + text_at(message, "version"))
    return {"data": (get_by_path(reply, "1.result.data.json") or {}) | {"on_screen": shown}}


HOOKS: AdapterHooks = {"transform_response": _on_screen}
