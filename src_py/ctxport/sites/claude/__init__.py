"""Claude."""

from ctxport.core.hook_tools import AdapterHooks
from ctxport.core.manifest import AdapterManifest, Lookup, ProjectPaths, Rows
from ctxport.sites.claude.content import finish, read_message
from ctxport.sites.claude.dom import DOM

_ORGANISATION = "https://claude.ai/api/organizations/{org_id}"
_WITH_BLOCKS = {"rendering_mode": "messages", "render_all_tools": "true"}
_ORGANISATIONS: Lookup = {
    "request": {"url_template": "https://claude.ai/api/organizations"},
    "where": {"field": "capabilities", "contains": "chat"},
    "take": "uuid",
}
_PROJECT: ProjectPaths = {"id_path": "project_uuid|project.uuid", "name_path": "project.name"}


def _history(archived: str) -> Rows:
    return {
        "endpoint": {
            "url_template": _ORGANISATION + "/chat_conversations_v2",
            "query_params": {"limit": "30", "offset": "{cursor}", "archived": archived, "consistency": "eventual"},
            "paging": {"items_path": "data", "counts": "items", "more_path": "has_more"},
        },
        "items_path": "data",
        "id_path": "uuid",
        "title_path": "name",
        "updated_path": "updated_at",
        "project": _PROJECT,
    }


MANIFEST: AdapterManifest = {
    "id": "claude",
    "version": "1.2.0",
    "name": "Claude",
    "conversation_url_template": "https://claude.ai/chat/{conversation_id}",
    "data_export_url": "https://claude.ai/settings/data-privacy-controls",
    "urls": {
        "host_permissions": ["https://claude.ai/*"],
        "conversation_url_patterns": [r"^https://claude\.ai/(?:chat|share)/([\w-]+)/?(?:[?#]|$)"],
        "unsaved_url_patterns": [r"^https://claude\.ai/[^?#]*\?(?:[^#]*&)?incognito(?:[=&#]|$)"],
        "unsaved_id": {"session_storage": "incognito_temporary_conversation_uuid", "path": "uuid"},
    },
    "auth": {"method": "cookie-session"},
    "variables": {"org_id": [{"cookie": "lastActiveOrg"}, _ORGANISATIONS]},
    "account": {"id_templates": ["{org_id}"], "workspaces": {"org_id": _ORGANISATIONS}},
    "account_template": "{org_id}",
    "endpoint": {
        "url_template": _ORGANISATION + "/chat_conversations/{conversation_id}",
        "query_params": {"tree": "True"} | _WITH_BLOCKS,
        "referrer_template": "https://claude.ai/chat/{conversation_id}",
    },
    "routes": [
        {
            "url_pattern": r"^https://claude\.ai/share/",
            "endpoint": {
                "url_template": "https://claude.ai/api/chat_snapshots/{conversation_id}",
                "query_params": _WITH_BLOCKS,
                "fallback": {
                    "url_template": _ORGANISATION + "/chat_snapshots/{conversation_id}",
                    "query_params": _WITH_BLOCKS,
                },
            },
        },
    ],
    "pacing": {"interval_ms": 300, "burst": 3},
    "parsing": {
        "role": {"field": "sender", "mapping": {"human": "user", "assistant": "assistant"}},
        "content": {
            "messages_path": "chat_messages",
            "sort_field": "index|created_at",
            "title_path": "name|snapshot_name",
            "id_path": "uuid",
            "created_path": "created_at",
            "updated_path": "updated_at",
            "model_path": "model",
            "project": _PROJECT,
            "temporary_when": [{"field": "is_temporary", "equals": True}],
            "message_time_path": "created_at",
        },
        "tree": {
            "id_path": "uuid",
            "parent_path": "parent_message_uuid",
            "leaf_path": "current_leaf_message_uuid",
            "root_ids": ["00000000-0000-4000-8000-000000000000"],
        },
    },
    "lists": [_history("false"), _history("true")],
    "search": {
        "endpoint": {
            "url_template": _ORGANISATION + "/conversation/search/v2",
            "query_params": {"query": "{query}", "n": "25", "target_snippet_size": "100", "page_token": "{cursor}"},
            "paging": {"items_path": "data", "cursor_path": "next_page_token"},
        },
        "items_path": "data",
        "id_path": "conversation.uuid",
        "title_path": "conversation.name",
        "updated_path": "conversation.updated_at",
        "project": {"id_path": "conversation.project_uuid"},
        "snippet_path": "matched_snippet.text|matched_snippet",
    },
    "files": {
        "original": {"endpoint": {"url_template": _ORGANISATION + "/files/{file_id}/contents"}},
        "preview": {"endpoint": {"url_template": "https://claude.ai/api/{org_id}/files/{file_id}/preview"}},
        "sandbox": {
            "endpoint": {
                "url_template": _ORGANISATION + "/conversations/{conversation_id}/wiggle/download-file",
                "query_params": {"path": "{path}"},
            },
        },
    },
    "dom": DOM,
    "injection": {
        "hydration": {"react_root": "html"},
        "copy_button": {
            "selectors": [
                '[data-testid="wiggle-controls-actions-group"]',
                '[data-testid="wiggle-controls-actions"]',
                "#dframe-header-actions-slot",
                '[data-testid="chat-header"] > :last-child:not(ctxport-ui)',
                '[data-testid="page-header"] > :last-child:not(ctxport-ui)',
            ],
        },
        "list_item": {
            "link_selector": 'a[href^="/chat/"]',
            "id_pattern": r"/chat/([\w-]+)",
            "container_selector": 'aside.dframe-sidebar, .dframe-sidebar-body, [data-testid="sidebar"], nav',
        },
        "composer": {
            "new_chat_url": "https://claude.ai/new",
            "selectors": ['[data-testid="chat-input"][contenteditable="true"]'],
            "max_tokens": 150_000,  # of a window of 200,000
        },
    },
    "theme": {
        "light": {
            "primary": "#ae5330",
            "primary_foreground": "#ffffff",
            "secondary": "#eceae1",
            "secondary_foreground": "#1f1e1d",
        },
        "dark": {
            "primary": "#e08a69",
            "primary_foreground": "#1f1e1d",
            "secondary": "#45443f",
            "secondary_foreground": "#f5f4ee",
        },
        "dark_selector": '[data-mode="dark"]',
        "light_selector": '[data-mode="light"]',
    },
    "meta": {
        "reliability": "high",
        "coverage": "Chats in and out of projects, incognito chats and shares",
        "tested_against": "Saved real chats of 2024, and saved pages",
        "known_limitations": [
            "A Cowork task is read from the page, and only if it opens under /chat/. Code tasks are not covered.",
            "Tool calls, cards and merged accounts are tested against constructed replies only.",
        ],
    },
}

HOOKS: AdapterHooks = {"extract_message_text": read_message, "after_parse": finish}
