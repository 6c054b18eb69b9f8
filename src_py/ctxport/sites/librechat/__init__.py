"""LibreChat, at whatever address the user runs it."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, HookContext, Transformed, field
from ctxport.core.manifest import AdapterManifest, Rows
from ctxport.core.themes import theme_of
from ctxport.sites.librechat.content import read_message

_PAGE = r"^https?://[^?#]+"
_END = r"/?(?:[?#]|$)"
_ALL_AT_ONCE = "100000"  # the cursor of release 0.8.1 passes over a chat between each two pages


def _rows(params: dict[str, str]) -> Rows:
    return {
        "endpoint": {
            "url_template": "{origin}/api/convos",
            "query_params": params | {"limit": _ALL_AT_ONCE, "cursor": "{cursor}"},
            "paging": {"items_path": "conversations", "cursor_path": "nextCursor"},
        },
        "items_path": "conversations",
        "id_path": "conversationId",
        "title_path": "title",
        "updated_path": "updatedAt",
    }


MANIFEST: AdapterManifest = {
    "id": "librechat",
    "version": "1.0.0",
    "name": "LibreChat",
    "conversation_url_template": "{origin}/c/{conversation_id}",
    "urls": {
        "self_hosted": True,
        "server_check": {"path": "/api/config", "when": [{"field": "emailLoginEnabled|serverDomain", "exists": True}]},
        "host_permissions": [],
        "conversation_url_patterns": [_PAGE + r"/(?:c|share)/(?!new\b)([\w-]+)" + _END],
    },
    # The app keeps its token in memory, so the engine borrows it after the first refusal. Asking `/api/auth/refresh`
    # for one would replace the app's cookie, and can sign the user out.
    "auth": {"method": "cookie-session"},
    "variables": {"user_id": [{"request": {"url_template": "{origin}/api/user"}, "path": "id|_id", "optional": True}]},
    "account": {"id_templates": ["{user_id}"]},
    "endpoint": {
        "url_template": "{origin}/api/convos/{conversation_id}",
        "companions": {
            "messages": {"endpoint": {"url_template": "{origin}/api/messages/{conversation_id}"}, "holds_path": "0"}
        },
    },
    "routes": [
        {
            "url_pattern": _PAGE + r"/share/[\w-]+" + _END,
            "endpoint": {"url_template": "{origin}/api/share/{conversation_id}"},
        }
    ],
    "pacing": {"interval_ms": 100, "burst": 10},
    "parsing": {
        "role": {"field": "isCreatedByUser", "mapping": {"true": "user", "false": "assistant"}},
        "content": {
            "messages_path": "messages",
            "title_path": "title",
            "id_path": "conversationId",
            "created_path": "createdAt|messages.0.createdAt",
            "updated_path": "updatedAt|messages.-1.createdAt",
            "message_time_path": "createdAt",
            "message_model_path": "model",
            "temporary_when": [{"field": "isTemporary", "equals": True}],
        },
        "tree": {
            "id_path": "messageId",
            "parent_path": "parentMessageId",
            "root_ids": ["00000000-0000-0000-0000-000000000000"],
        },
    },
    "lists": [_rows({}), _rows({"isArchived": "true"})],
    "files": {"file": {"endpoint": {"url_template": "{origin}/api/files/download/{user_id}/{file_id}"}}},
    "dom": {
        "user": {"selector": ".user-turn", "rendered": True},
        "assistant": {"selector": ".agent-turn"},
        "id_attributes": ["id"],
        "thinking_selector": '[class~="group/thinking-container"]',
        "remove_selector": ".user-turn > h2, .agent-turn > :is(h2, .select-none), .message-render nav",
    },
    "injection": {
        "copy_button": {"selectors": ["#export-menu-button"], "position": "before"},
        "composer": {"new_chat_url": "{origin}/c/new", "selectors": ["textarea#prompt-textarea"]},
    },
    "theme": theme_of("#171717", "#ececec") | {"dark_selector": ".dark", "light_selector": ".light"},
    "meta": {
        "reliability": "medium",
        "coverage": "Chats, archived chats and shares",
        "tested_against": "A real server (0.8.1), with a mock model that used no tools",
        "known_limitations": [
            "The sidebar's rows carry no id, so there is no hover icon and no batch.",
            "LibreChat's search is not used.",
            "A copy opens the app in a background tab for a moment, about every 15 minutes, to borrow its token. "
            "Asking the server for another could sign you out.",
            "The server does not record which branch is shown, so a chat that is not open gives its newest, with a "
            "warning.",
            "Release 0.8.1 does not mark a stopped answer, so its copy has no warning, unless it ends in thinking.",
            "Release 0.8.1 loses a chat between each two pages of its list, so one page of up to 100,000 is asked for.",
            "Answers that agents give side by side follow each other, without their names.",
        ],
    },
}


def _mark_temporary(reply: Any, ctx: HookContext) -> Transformed:
    """Older releases give a temporary chat only the date of its end."""
    return {"data": {"isTemporary": True} | reply if field(reply, "expiredAt") else reply}


HOOKS: AdapterHooks = {"transform_response": _mark_temporary, "extract_message_text": read_message}
