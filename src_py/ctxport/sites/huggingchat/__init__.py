"""HuggingChat."""

from ctxport.core.hook_tools import AdapterHooks
from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.themes import theme_of
from ctxport.sites.huggingchat.content import read_message

_HOME = "https://huggingface.co/chat"
_PAGE = r"^https://huggingface\.co/chat"
_FILE: Endpoint = {"url_template": _HOME + "/conversation/{conversation_id}/output/{sha}"}

MANIFEST: AdapterManifest = {
    "id": "huggingchat",
    "version": "1.1.0",
    "name": "HuggingChat",
    "conversation_url_template": _HOME + "/conversation/{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*"],
        "conversation_url_patterns": [_PAGE + r"/(?:conversation|r)/([\w-]+)/?(?:[?#]|$)"],
    },
    "auth": {"method": "cookie-session"},
    "account": {
        "id_templates": ["{user_id}"],
        "variables": {"user_id": [{"request": {"url_template": _HOME + "/api/v2/user"}, "path": "json.id"}]},
    },
    "endpoint": {"url_template": _HOME + "/api/v2/conversations/{conversation_id}"},
    "errors": [{"status": 400, "when": {"field": "message", "matches_pattern": r"\b(ID|id)\b"}, "kind": "not_found"}],
    "pacing": {"interval_ms": 500, "burst": 5},
    "parsing": {
        "role": {"field": "from", "mapping": {"user": "user", "assistant": "assistant", "system": "skip"}},
        "content": {
            "messages_path": "json.messages",
            "title_path": "json.title",
            "id_path": "json.id",
            "updated_path": "json.updatedAt",
            "model_path": "json.model",
            "message_time_path": "createdAt",
            "message_model_path": "routerMetadata.model",
        },
        "tree": {
            "id_path": "id",
            "parent_path": "ancestors.-1",
            "children_path": "children",
            "leaf_param": "leafId",
            "leaf_storage_key": "leafId",
            "leaf_path": "json.messages.-1.id",
        },
    },
    "lists": [
        {
            "endpoint": {
                "url_template": _HOME + "/api/v2/conversations?p={cursor}",
                "paging": {"items_path": "json.conversations", "counts": "pages", "more_path": "json.hasMore"},
            },
            "items_path": "json.conversations",
            "id_path": "id|_id",
            "title_path": "title",
            "updated_path": "updatedAt",
        },
    ],
    "files": {"output": {"endpoint": _FILE}, "paste": {"endpoint": _FILE, "as_text": True}},
    "dom": {
        "user": {"selector": '[data-message-type="user"][data-message-id]'},
        "assistant": {"selector": '[data-message-role="assistant"][data-message-id]'},
        "id_attributes": ["data-message-id"],
        "thinking_selector": "[data-exclude-from-copy] .prose",
        "attachment_selector": '[role="button"]:has(dl)',
        "documents": {"card_selector": "button[data-exclude-from-copy]"},
        "remove_selector": '[class~="group/navbranch"], [data-message-role] > .absolute',
        "title_pattern": "^(.+)$",
    },
    "injection": {
        "copy_button": {"selectors": ['button[aria-label="Share conversation"]'], "position": "before"},
        "list_item": {
            "link_selector": 'a[href*="/conversation/"]',
            "id_pattern": r"/conversation/([\w-]+)",
            "container_selector": "nav",
        },
        "hydration": {"done_selector": "#svelte-announcer"},
        "composer": {"new_chat_url": _HOME + "/", "selectors": ["form textarea"]},
    },
    "theme": theme_of("#1f2937", "#ffd21e") | {"dark_selector": ".dark"},
    "meta": {
        "reliability": "high",
        "coverage": "Chats and shares",
        "tested_against": "A real server: its open-source app of 2026-08, with a mock model",
    },
}

HOOKS: AdapterHooks = {"extract_message_text": read_message}
