"""Open WebUI, at whatever address the user runs it."""

from ctxport.core.manifest import AdapterManifest, Rows
from ctxport.core.manifest.rules import PartRule, Span
from ctxport.core.themes import theme_of

_CHATS = "{origin}/api/v1/chats/"
_PAGE = r"^https?://[^?#]+"


def chat_rows(path: str, params: dict[str, str]) -> Rows:
    return {
        "endpoint": {
            "url_template": _CHATS + path,
            "query_params": params | {"page": "{cursor}"},
            "paging": {"items_path": "", "counts": "pages", "first_cursor": "1"},
        },
        "items_path": "",
        "id_path": "id",
        "title_path": "title",
        "updated_path": "updated_at",
    }


UPLOADS: PartRule = {
    "each": "files",
    "type": "attachment",
    "name": "name",
    "image_when": {"field": "content_type|type", "matches_pattern": "^image"},
}
_FILES: PartRule = UPLOADS | {"file": {"route": "file", "variables": {"file_id": "id"}}}
EMBEDS: PartRule = {"each": "embeds", "type": "unknown", "label": "a page that a tool embedded"}
_OUTPUT: dict[str, list[PartRule]] = {
    "message": [
        {"type": "text", "text": "content.*.text+content.*.refusal"},
        {"each": "content", "unless": {"field": "text|refusal", "exists": True}, "type": "unknown", "name": "type"},
    ],
    "reasoning": [
        {
            "type": "thinking",
            "text": "summary.*.text",
            "separator": "\n\n",
            "otherwise": [{"type": "thinking", "text": "content.*.text"}],
        }
    ],
    "function_call": [{"type": "tool_call", "name": "name", "text": "arguments"}],
    "function_call_output": [
        {"type": "tool_result", "text": "output.*.text|output", "separator": "\n"},
        _FILES,
        EMBEDS,
    ],
    "open_webui:code_interpreter": [
        {"type": "tool_call", "label": "Code interpreter", "text": "code", "language": "lang", "shown": True},
        {"when": {"field": "output", "exists": True}, "type": "tool_result", "text": "output", "shown": True},
    ],
    "open_webui:context_compaction": [{"type": "tool_result", "label": "Summary of earlier turns", "text": "summary"}],
    "web_search_call": [{"type": "tool_call", "label": "Web search", "text": "action"}],
    "file_search_call": [{"type": "tool_call", "label": "File search", "text": "queries", "separator": "\n"}],
    "computer_call": [{"type": "tool_call", "label": "Computer", "text": "action"}],
}
SOURCES: PartRule = {
    "each": "metadata",
    "when": {"field": "source", "exists": True},
    "type": "source",
    "url": "source",
    "name": "title|name|source",
    "otherwise": [{"type": "source", "url": "source.id", "name": "source.name"}],
}

# Older releases keep everything in `content`.
_BODY = r"[^<>]*>\s*(?:<summary>[^<]*</summary>)?\s*([\s\S]*?)\n?(?:</details>|$)"
_DETAILS: list[Span] = [
    {
        "pattern": '<details type="reasoning"' + _BODY,
        "parts": [{"type": "thinking", "text": "1", "decode": ["html", "quote"]}],
    },
    {
        "pattern": '<details type="tool_calls"(?=[^<>]* name="([^"]*)"|)(?=[^<>]* arguments="([^"]*)"|)'
        '(?=[^<>]* results?="([^"]*)"|)' + _BODY,
        "parts": [
            {"type": "tool_call", "name": "1", "text": "2", "decode": ["html"]},
            {"type": "tool_result", "text": "3|4", "decode": ["html"]},
        ],
    },
    {
        "pattern": '<details type="code_interpreter"(?=[^<>]* output="([^"]*)"|)' + _BODY,
        "parts": [
            {"type": "text", "text": "2"},
            {"type": "tool_result", "text": "1", "decode": ["html"], "shown": True},
        ],
    },
]

MANIFEST: AdapterManifest = {
    "id": "open-webui",
    "version": "1.3.0",
    "name": "Open WebUI",
    "conversation_url_template": "{origin}/c/{conversation_id}",
    "urls": {
        "self_hosted": True,
        # Not `/api/version`, which Ollama answers alike.
        "server_check": {"path": "/api/config", "when": [{"field": "features.auth|default_locale", "exists": True}]},
        "host_permissions": [],
        "conversation_url_patterns": [_PAGE + r"/[cs]/([\w-]+)/?(?:[?#]|$)"],
        "unsaved_url_patterns": [
            _PAGE + "/c/(?:temporary|local)(?::|%3A)",
            _PAGE + r"/\?(?:[^#]*&)?temporary-chat=true",
        ],
    },
    "auth": {"method": "bearer-from-storage", "token": {"local_storage": "token"}, "token_optional": True},
    "account": {"id_templates": ["{user_id}"], "variables": {"user_id": [{"claims": True, "path": "id"}]}},
    "endpoint": {"url_template": _CHATS + "{conversation_id}"},
    "routes": [
        {
            "url_pattern": _PAGE + r"/s/[\w-]+/?(?:[?#]|$)",
            "endpoint": {"url_template": _CHATS + "share/{conversation_id}"},
        }
    ],
    "errors": [{"when": {"field": "detail", "matches_pattern": "^We could not find"}, "kind": "not_found"}],
    "pacing": {"interval_ms": 100, "burst": 10},
    "parsing": {
        "role": {"field": "role", "mapping": {"user": "user", "assistant": "assistant", "system": "skip"}},
        "content": {
            "messages_path": "chat.history.messages|chat.messages|history.messages",
            "title_path": "title|chat.title",
            "id_path": "id",
            "created_path": "created_at",
            "updated_path": "updated_at",
            "project": {"id_path": "folder_id"},
            "message_time_path": "timestamp",
            "message_model_path": "modelName|model",
        },
        "tree": {
            "id_path": "id",
            "parent_path": "parentId",
            "leaf_path": "current_message_id|chat.history.currentId|history.currentId",
        },
        "parts": [
            _FILES,
            EMBEDS,
            {"each": "output", "kind_path": "type", "kinds": _OUTPUT},
            {"unless": {"field": "output.*.type", "contains": "message"}, "type": "text", "text": "content"},
            {"when": {"field": "error.content", "exists": True}, "type": "text", "text": "error.content"},
            {"each": "sources", "parts": [SOURCES]},
        ],
        "markup": {"spans": _DETAILS, "citation_pattern": r"\[(\d+(?:, ?\d+)*)\](?![(:])"},
        "unfinished_when": [{"field": "done", "equals": False}, {"field": "error.content", "exists": True}],
    },
    "lists": [
        chat_rows("", {"include_pinned": "true", "include_folders": "true"}),
        chat_rows("archived", {}) | {"may_be_whole": True},
    ],
    "search": chat_rows("search", {"text": "{query}"}),
    "files": {"file": {"endpoint": {"url_template": "{origin}/api/v1/files/{file_id}/content"}}},
    "dom": {
        "user": {"selector": ".user-message", "body_selector": ".chat-user", "rendered": True},
        "assistant": {"selector": ".chat-assistant"},
        "id_attributes": ["id"],
        "attachment_selector": ".chat-user button:has(.truncate.capitalize)",
        "remove_selector": ".chat-user .self-center:has(> button + div + button)",
        "scroller_selector": "#messages-container",
    },
    "injection": {
        "copy_button": {"selectors": ["#chat-context-menu-button"], "position": "before"},
        "list_item": {
            "link_selector": 'a[href*="/c/"]',
            "id_pattern": r"/c/([\w-]+)",
            "container_selector": "#sidebar",
        },
        "composer": {"new_chat_url": "{origin}/", "selectors": ["#chat-input"], "drops_tabs": True},
    },
    "theme": theme_of("#171717", "#ececec") | {"dark_selector": ".dark", "light_selector": ".light"},
    "meta": {
        "reliability": "high",
        "coverage": "Chats, shares and temporary chats, in the old and the new message format",
        "tested_against": "A real server (0.12.4), and one saved real chat of 2025-04",
        "known_limitations": [
            "Search leaves out archived chats, unless the query has `archived:true`.",
        ],
    },
}
