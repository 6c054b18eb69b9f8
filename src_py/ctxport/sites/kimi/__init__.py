"""Kimi."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, HookContext, Transformed, as_text, list_at, text_at
from ctxport.core.manifest import AdapterManifest, Endpoint, Rows
from ctxport.core.notices import notice
from ctxport.core.themes import theme_of
from ctxport.sites.kimi.blocks import read_message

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


MANIFEST: AdapterManifest = {
    "id": "kimi",
    "version": "1.1.0",
    "name": "Kimi",
    "conversation_url_template": "{origin}/chat/{conversation_id}",
    "urls": {
        "host_permissions": ["https://www.kimi.com/*", "https://kimi.ai/*", "https://www.kimi.ai/*"],
        "regions": ["https://www.kimi.com", "https://www.kimi.ai"],
        "conversation_url_patterns": [_PAGE + r"/chat/([\w-]{20,})/?(?:[?#]|$)"],
    },
    "auth": {
        "method": "bearer-from-storage",
        "token": {"local_storage": "access_token"},
        "app_url": "{origin}/",
        # A guest has a token too, and only this call is known to refuse it.
        "check": {"endpoint": _call("kimi.gateway.order.v1.SubscriptionService/GetSubscription", {})},
    },
    "headers": {"connect-protocol-version": "1", "x-msh-platform": "web"},
    "account": {"id_templates": ["{user_id}"], "variables": {"user_id": [{"claims": True, "path": "sub"}]}},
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
                "holds_path": "chat",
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
    },
    "lists": [_chats({})],
    "search": _chats({"query": "{query}"}),
    "dom": {
        "user": {"selector": ".chat-content-item:has(.user-content)", "body_selector": ".user-content"},
        "assistant": {
            "selector": ".chat-content-item:not(:has(.user-content))",
            "body_selector": ".markdown-container .markdown",
        },
        "thinking_selector": ".think-stage .markdown",
        "attachment_selector": ".attachment-list-file",
        "remove_selector": ".table-actions, .segment-assistant-actions",
        "code": {"block_selector": ".segment-code", "language_selector": ".segment-code-lang"},
    },
    "injection": {
        "copy_button": {"selectors": []},
        "list_item": {
            "link_selector": 'a.chat-info-item[href^="/chat/"], .chat-info-item a[href^="/chat/"]',
            "id_pattern": r"/chat/([\w-]{20,})",
        },
        "composer": {
            "new_chat_url": "{origin}/",
            "selectors": ['.chat-input-editor[contenteditable="true"]'],
        },
    },
    "theme": theme_of("#0b63ce", "#6db1ff"),
    "meta": {
        "reliability": "medium",
        "other_names": ["月之暗面", "Moonshot"],
        "coverage": "Chats on kimi.com and kimi.ai",
        "tested_against": "Only other programs' descriptions of the site",
        "known_limitations": [
            "Kimi does not record which branch is shown, so a chat that is not open gives its newest, with a warning.",
            "kimi.com and kimi.ai have separate accounts. CtxPort uses the one on which you last opened a chat.",
            "Once Kimi's 15-minute token has expired, a background tab opens for a moment to renew it.",
            "Uploads are named, but cannot be downloaded.",
            "The button floats: no place in the header is known.",
        ],
    },
}


def _check_reply(reply: Any, ctx: HookContext) -> Transformed | None:
    """Empty fields are left out, so a page that has lost its messages looks like the last page of a chat."""
    messages = list_at(reply, "messages")
    created = text_at(reply, "about.chat.createTime")
    if not messages and not (created and text_at(reply, "about.chat.updateTime") in ("", created)):
        return {"data": {}}  # the chat has been written to, so its messages must be elsewhere
    ids = {as_text(key) for key in list_at(messages, "*.id")}
    if any(as_text(child) not in ids for child in list_at(messages, "*.childrenMessageIds.*")):
        ctx.warn(notice("named_but_absent"))
    return None


HOOKS: AdapterHooks = {"transform_response": _check_reply, "extract_message_text": read_message}
