"""Kimi."""

from typing import Any

from ctxport.core.manifest import AdapterManifest, Endpoint, Rows
from ctxport.core.parts_manifest import PartRule
from ctxport.core.themes import theme_of

_PAGE = r"^https://(?:www\.kimi\.com|(?:www\.)?kimi\.ai)"
_LIST_PAGE = {"includePinned": True, "pageSize": 100, "pageToken": "{cursor}"}


def _call(method: str, body: dict[str, Any]) -> Endpoint:
    return {"url_template": "{origin}/apiv2/" + method, "method": "POST", "body_template": body}


def _chats(body: dict[str, Any]) -> Rows:
    return {
        "endpoint": _call("kimi.chat.v1.ChatService/ListChats", body | _LIST_PAGE)
        | {"paging": {"items_path": "chats", "cursor_path": "nextPageToken"}},
        "items_path": "pinnedChats+chats",
        "id_path": "id",
        "title_path": "name",
        "updated_path": "updateTime",
    }


_SOURCE: PartRule = {"type": "source", "name": "base.title|title", "url": "base.url|url"}
_BLOCKS: dict[str, list[PartRule]] = {
    "text": [{"type": "text", "text": "text.content"}],
    "think": [{"type": "thinking", "name": "think.summary", "text": "think.content"}],
    "tool": [
        {"type": "tool_call", "name": "tool.name", "text": "tool.args"},
        {"when": {"field": "tool.contents", "exists": True}, "type": "tool_result", "text": "tool.contents"},
    ],
    "search": [
        {"type": "tool_call", "label": "Search", "text": "search.keywords", "separator": "\n"},
        _SOURCE | {"each": "search.webPages"},
    ],
    "file": [
        {
            "type": "attachment",
            "name": "file.meta.name",
            "image_when": {"field": "file.meta.contentType", "matches_pattern": "^image/"},
        }
    ],
    "artifact": [{"type": "document", "name": "artifact.title|artifact.path", "text": "artifact.content"}],
    "exception": [{"type": "tool_result", "label": "Error", "text": "exception", "shown": True}],
    "stage": [],
    "multiStage": [],
}

MANIFEST: AdapterManifest = {
    "id": "kimi",
    "version": "1.0.0",
    "name": "Kimi",
    "provider": "kimi",
    "conversation_url_template": "{origin}/chat/{conversation_id}",
    "urls": {
        "host_permissions": ["https://www.kimi.com/*", "https://kimi.ai/*", "https://www.kimi.ai/*"],
        "host_patterns": [_PAGE + "/"],
        "conversation_url_patterns": [_PAGE + r"/chat/([\w-]{20,})/?(?:[?#]|$)"],
    },
    "auth": {"method": "bearer-from-storage", "token": {"local_storage": "access_token"}},
    "headers": {"connect-protocol-version": "1", "x-msh-platform": "web"},
    "endpoint": _call(
        "kimi.gateway.chat.v1.ChatService/ListMessages",
        {"chatId": "{conversation_id}", "pageSize": 200, "direction": "DIRECTION_FORWARD", "pageToken": "{cursor}"},
    )
    | {
        "paging": {"items_path": "messages", "id_path": "id", "cursor_path": "nextPageToken"},
        "companions": {
            "about": {
                "endpoint": _call("kimi.gateway.chat.v1.ChatService/GetChat", {"chatId": "{conversation_id}"}),
                "lacking": "title",
            }
        },
    },
    "omits_empty": True,
    "errors": [
        {"when": {"field": "error_type|code", "matches_pattern": r"^(auth\.|unauthenticated$)"}, "kind": "signed_out"},
        {"when": {"field": "code", "equals": "not_found"}, "kind": "not_found"},
        {"when": {"field": "code", "equals": "permission_denied"}, "kind": "forbidden"},
        {"when": {"field": "code", "equals": "resource_exhausted"}, "kind": "rate_limited"},
        {"status": 403, "kind": "signed_out"},
        {
            "status": 200,
            "when": {"field": "error_type|code", "differs_from": 0},
            "kind": "changed",
            "detail_path": "error_type|code",
        },
    ],
    "pacing": {"interval_ms": 500, "burst": 4},
    "parsing": {
        "role": {"field": "role", "mapping": {"user": "user", "assistant": "assistant", "system": "skip"}},
        "content": {
            "messages_path": "messages",
            "sort_field": "createTime",
            "title_path": "about.chat.name",
            "id_path": "about.chat.id",
            "created_path": "about.chat.createTime",
            "updated_path": "about.chat.updateTime",
            "message_time_path": "createTime",
        },
        "tree": {
            "id_path": "id",
            "parent_path": "parentId",
            "children_path": "childrenMessageIds",
            "root_ids": ["00000000-0000-0000-0000-000000000000"],
        },
        "parts": [
            {"each": "blocks", "kinds": _BLOCKS},
            _SOURCE | {"each": "refs.usedSearchChunks+refs.searchChunks"},
        ],
        "unfinished_when": [
            {"field": "status", "matches_pattern": "^MESSAGE_STATUS_(?!COMPLETED|UNSPECIFIED)"},
            {"field": "blocks.-1.exception", "exists": True},
        ],
    },
    "lists": [_chats({})],
    "search": _chats({"query": "{query}"}),
    "dom": {
        "user": {"selector": ".chat-content-item:has(.user-content)", "body_selector": ".user-content"},
        "assistant": {
            "selector": ".chat-content-item:not(:has(.user-content))",
            "body_selector": ".markdown-container .markdown",
        },
        "code": {"block_selector": ".segment-code", "language_selector": ".segment-code-lang"},
    },
    "injection": {
        "copy_button": {"selectors": []},
        "list_item": {
            "link_selector": 'a.chat-info-item[href^="/chat/"], .chat-info-item a[href^="/chat/"]',
            "id_pattern": r"/chat/([\w-]{20,})",
        },
        "composer": {
            "new_chat_url": "https://www.kimi.com/",
            "selectors": ['.chat-input-editor[contenteditable="true"]'],
        },
    },
    "theme": theme_of("#0b63ce", "#6db1ff"),
    "meta": {
        "reliability": "medium",
        "coverage": "Chats on kimi.com and kimi.ai",
        "tested_against": "fact sheet only",
        "known_limitations": [
            "Kimi does not say which branch is on screen, so the newest is copied.",
            "Kimi leaves out empty fields, so a reply with nothing in it is taken for an empty chat.",
            "Uploads are named, but cannot be downloaded.",
            "The button floats: no place in the header is known.",
        ],
    },
}
