"""ChatGPT."""

from ctxport.core.hook_tools import AdapterHooks, HookContext, Variables, first_capture
from ctxport.core.manifest import AdapterManifest, Endpoint, Paging, ProjectPaths, Rows
from ctxport.sites.chatgpt.content import finish, read_message
from ctxport.sites.chatgpt.dom import DOM
from ctxport.sites.chatgpt.tree import ROOT, as_tree

_API = "https://chatgpt.com/backend-api"
_PAGE = r"^https://(?:chatgpt\.com|chat\.openai\.com)"

_PAGED_ROUTE: Endpoint = {
    "url_template": _API + "/conversations/{conversation_id}",
    "query_params": {"before": "{cursor}", "include_has_versions": "true", "num_turns": "100"},
    "paging": {
        "items_path": "messages",
        "id_path": "id",
        "cursor_path": "page_info.start_cursor",
        "more_path": "page_info.has_previous_page",
        "next_url_template": _API + "/conversations/{conversation_id}/messages",
        "prepend": True,
    },
}
_FULL_ROUTE: Endpoint = {"url_template": _API + "/conversation/{conversation_id}", "fallback": _PAGED_ROUTE}
# Another member's chat in a shared project is found only with these, which come from its link.
_MEMBER = {"chatgpt-project-id": "{project_id}", "chatgpt-conv-owner-id": "{owner_id}"}
_IN_LINK = {"project_id": r"/g/(g-p-[0-9a-f]{32})", "owner_id": r"[?&]owner_user_id=([\w-]+)"}
_BY_CURSOR: Paging = {"items_path": "items", "cursor_path": "cursor"}
_ACCOUNTS: Endpoint = {"url_template": _API + "/accounts/check/v4-2023-04-27"}
_PROJECT: ProjectPaths = {"id_path": "gizmo_id|conversation_template_id", "id_pattern": "^(g-p-[0-9a-f]+)"}  # or a GPT


def _history(archived: str) -> Rows:
    # The list's `total` has been wrong, so it is read until a page is empty.
    return {
        "endpoint": {
            "url_template": _API + "/conversations",
            "query_params": {"offset": "{cursor}", "limit": "100", "order": "updated", "is_archived": archived},
            "paging": {"items_path": "items", "counts": "items"},
        },
        "items_path": "items",
        "id_path": "id",
        "title_path": "title",
        "updated_path": "update_time",
        "project": _PROJECT,
    }


_PROJECT_CHATS: Rows = _history("false") | {
    "for_each": {
        "endpoint": {
            "url_template": _API + "/gizmos/snorlax/sidebar",
            "query_params": {"conversations_per_gizmo": "0", "cursor": "{cursor}"},
            "paging": _BY_CURSOR,
        },
        "ids_path": "items.*.gizmo.gizmo.id",
        "names_path": "items.*.gizmo.gizmo.display.name",
    },
    "endpoint": {
        "url_template": _API + "/gizmos/{parent_id}/conversations",
        "query_params": {"cursor": "{cursor}", "limit": "50"},
        "paging": _BY_CURSOR | {"first_cursor": "0"},
    },
}

MANIFEST: AdapterManifest = {
    "id": "chatgpt",
    "version": "1.1.0",
    "name": "ChatGPT",
    "conversation_url_template": "https://chatgpt.com/c/{conversation_id}",
    "data_export_url": "https://chatgpt.com/#settings/DataControls",
    "urls": {
        "host_permissions": ["https://chatgpt.com/*"],
        "host_patterns": [_PAGE + "/"],
        "conversation_url_patterns": [
            _PAGE + r"(?:/g/[^/?#]+(?:/shared)?)?/c/([\w-]+)/?(?:[?#]|$)",
            _PAGE + r"/share/(?:e/)?([\w-]+)/?(?:[?#]|$)",
        ],
        "unsaved_url_patterns": [
            _PAGE + r"(?:/g/[^/?#]+)?/c/[\w-]+(?::|%3A)",
            _PAGE + r"/[^?#]*\?(?:[^#]*&)?temporary-chat=true",
            _PAGE + r"/uc/[\w-]",  # a signed-out visitor's chat, which no known route gives
        ],
    },
    "auth": {
        "method": "bearer-from-api",
        "session_endpoint": "https://chatgpt.com/api/auth/session",
        "token_path": "accessToken",
        "expires_path": "expires",
    },
    "variables": {
        "user_id": [{"session": True, "path": "user.id"}],
        "session_account": [{"session": True, "path": "account.id"}],
        "workspace": [{"cookie": "_account"}],
        "account_id": [
            {"request": _ACCOUNTS, "path": "accounts.{workspace}.account.account_id"},
            {"session": True, "path": "account", "where": {"field": "structure", "equals": "workspace"}, "take": "id"},
        ],
    },
    "headers": {"ChatGPT-Account-Id": "{account_id}"},
    "account": {
        "id_templates": ["{user_id}/{account_id}", "{user_id}/{session_account}", "{user_id}"],
        "workspaces": {"account_id": {"request": _ACCOUNTS, "path": "accounts.*.account.account_id"}},
    },
    "account_template": "{user_id}/{account_id}",
    "endpoint": _FULL_ROUTE,
    "routes": [
        {
            "url_pattern": _PAGE + "/g/[^/?#]+/shared/c/",
            "endpoint": _FULL_ROUTE | {"headers": _MEMBER, "fallback": _PAGED_ROUTE | {"headers": _MEMBER}},
        },
        {
            "url_pattern": _PAGE + "/share/",
            "endpoint": {"url_template": _API + "/share/{conversation_id}", "public": True},
        },
    ],
    # Too many reads lock the user out of their own chats for minutes.
    "pacing": {
        "interval_ms": 2000,
        "burst": 3,
        "budget": {"reads": 150, "refill_ms": 60_000, "spent_header": "X-OAI-History-Detail-Rate-Limited"},
    },
    "parsing": {
        "role": {
            "field": "message.author.role",
            "mapping": {"user": "user", "assistant": "assistant", "tool": "assistant", "system": "skip"},
        },
        "content": {
            "messages_path": "mapping",
            "title_path": "title",
            "id_path": "conversation_id|id",
            "created_path": "create_time",
            "updated_path": "update_time",
            "project": _PROJECT,
            "message_id_path": "message.id",
            "message_time_path": "message.create_time",
            "message_model_path": "message.metadata.model_slug",
            "temporary_when": [{"field": "is_temporary_chat", "equals": True}],
        },
        "tree": {
            "id_path": "id",
            "parent_path": "parent",
            "leaf_path": "current_node",
            "root_ids": [ROOT],
        },
        "join_replies": True,
    },
    "filters": {"skip_when": [{"field": "message", "exists": False}]},
    "lists": [_history("false"), _PROJECT_CHATS, _history("true")],
    "search": {
        "endpoint": {
            "url_template": _API + "/conversations/search",
            "query_params": {"query": "{query}", "cursor": "{cursor}"},
            "paging": _BY_CURSOR | {"first_cursor": ""},
        },
        "items_path": "items",
        "id_path": "conversation_id",
        "title_path": "title",
        "updated_path": "update_time",
        "snippet_path": "payload.snippet",
    },
    "files": {
        "file": {
            "endpoint": {
                "url_template": _API + "/files/download/{file_id}",
                "query_params": {"conversation_id": "{conversation_id}", "inline": "false"},
            },
            "link_path": "download_url",
        },
        "sandbox": {
            "endpoint": {
                "url_template": _API + "/conversation/{conversation_id}/interpreter/download",
                "query_params": {"message_id": "{message_id}", "sandbox_path": "{path}"},
            },
            "link_path": "download_url",
        },
    },
    "file_hosts": ["https://*.oaiusercontent.com/*"],
    "dom": DOM,
    "injection": {
        "copy_button": {
            "selectors": [
                '[data-testid="app-shell-header-context-menu-surface"] button[aria-haspopup="menu"]',
                '[data-app-shell-main-titlebar] button[aria-haspopup="menu"]',
                "#conversation-header-actions > :not(ctxport-ui)",
                '#page-header [data-testid="share-chat-button"]',
                '#page-header [data-testid="conversation-options-button"]',
            ],
            "position": "before",
        },
        "list_item": {
            "link_selector": '[data-sidebar-chatgpt-conversation-key], a[href*="/c/"]',
            "id_pattern": r"(?:/c/|^chatgpt:conversation:)([\w-]+)/?(?:[?#]|$)",
            "id_attributes": ["data-sidebar-chatgpt-conversation-key"],
            "container_selector": "[data-app-action-sidebar-scroll], nav, #history",
        },
        "hydration": {"react_root": "html"},
        "settle_ms": 400,  # a node added during hydration makes React throw the page away and draw it again
        "composer": {
            "new_chat_url": "https://chatgpt.com/",
            "selectors": [
                'form[data-chatgpt-composer] [data-composer-markdown][contenteditable="true"]',
                "#prompt-textarea",
            ],
        },
    },
    "theme": {
        "light": {
            "primary": "#0d0d0d",
            "primary_foreground": "#ffffff",
            "secondary": "#ececec",
            "secondary_foreground": "#0d0d0d",
        },
        "dark": {
            "primary": "#f3f3f3",
            "primary_foreground": "#0d0d0d",
            "secondary": "#424242",
            "secondary_foreground": "#f3f3f3",
        },
        "dark_selector": '.dark, [data-theme="dark"]',
        "light_selector": '.light, [data-theme="light"]',
    },
    "meta": {
        "reliability": "high",
        "coverage": "Plain, custom-GPT, project and shared-project chats, and shares",
        "tested_against": "Saved real chats of 2023 to 2026-02, and saved pages",
        "known_limitations": [
            "A signed-out visitor's chat is read from the page.",
            "Another member's chat in a shared project needs its link: its id alone does not find it.",
            "What an interactive reply computes in the page is copied as its markup, with a warning.",
        ],
    },
}


def _from_link(ctx: HookContext) -> Variables:
    found = {name: first_capture([pattern], ctx.link) for name, pattern in _IN_LINK.items()}
    return {name: value for name, value in found.items() if value}


HOOKS: AdapterHooks = {
    "extract_auth": _from_link,
    "transform_response": as_tree,
    "extract_message_text": read_message,
    "after_parse": finish,
}
