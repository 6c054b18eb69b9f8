"""HuggingChat."""

from ctxport.core.boundary import Regex
from ctxport.core.hooks import AdapterHooks, HookContext
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Message
from ctxport.core.parts_manifest import Condition, PartRule
from ctxport.core.text.documents import Documents, replace_literally
from ctxport.core.themes import theme_of

_HOME = "https://huggingface.co/chat"
_PAGE = r"^https://huggingface\.co/chat"
_ATTRIBUTE = Regex(r'\b(\w+)="([^"]*)"')
_EDIT = Regex(r"<old_str>([\s\S]*?)(?:</old_str>\s*<new_str>([\s\S]*?)(</new_str>|$)|$)")

_IS_IMAGE: Condition = {"field": "mime", "matches_pattern": "^image/"}
_FILE: PartRule = {"type": "attachment", "name": "name", "image_when": _IS_IMAGE}
_UPLOAD: dict[str, list[PartRule]] = {
    "hash": [_FILE | {"file": {"route": "output", "variables": {"sha": "value"}}}],
    "base64": [_FILE],
}
_TOOL: dict[str, list[PartRule]] = {
    "call": [{"type": "tool_call", "name": "call.name", "text": "call.parameters"}],
    "result": [{"type": "tool_result", "text": "result.outputs|result.message"}],
    "error": [{"type": "tool_result", "label": "Error", "text": "message"}],
}

MANIFEST: AdapterManifest = {
    "id": "huggingchat",
    "version": "1.0.0",
    "name": "HuggingChat",
    "provider": "huggingchat",
    "conversation_url_template": _HOME + "/conversation/{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*"],
        "host_patterns": [_PAGE + "(?:[/?#]|$)"],
        "conversation_url_patterns": [_PAGE + r"/(?:conversation|r)/([\w-]+)/?(?:[?#]|$)"],
    },
    "auth": {"method": "cookie-session"},
    "endpoint": {"url_template": _HOME + "/api/v2/conversations/{conversation_id}"},
    "errors": [{"status": 400, "kind": "not_found"}],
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
        "parts": [
            {"each": "files", "kind_path": "type", "kinds": _UPLOAD},
            {"unless": {"field": "content", "matches_pattern": "<think>"}, "type": "thinking", "text": "reasoning"},
            {
                "each": "updates",
                "when": {"field": "subtype", "matches_pattern": "^(call|result|error)$"},
                "kind_path": "subtype",
                "kinds": _TOOL,
            },
            {"type": "text", "text": "content"},
            _FILE
            | {
                "each": "updates",
                "when": {"field": "type", "equals": "file"},
                "file": {"route": "output", "variables": {"sha": "sha"}},
            },
            {"each": "updates", "when": {"field": "status", "equals": "error"}, "type": "text", "text": "message"},
        ],
        "markup": {
            "spans": [
                {"pattern": r"<think>([\s\S]*?)(?:</think>|$)", "parts": [{"type": "thinking", "text": "1"}]},
                {
                    "pattern": r'<artifact((?:\s+\w+="[^"]*")+)\s*>\n?([\s\S]*?)(?:</artifact>|$)',
                    "parts": [{"type": "document", "name": "1", "text": "2"}],
                },
            ],
        },
        "unfinished_when": [
            {"field": "interrupted", "equals": True},
            {"field": "updates.*.status", "contains": "error"},
        ],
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
    "files": {"output": {"endpoint": {"url_template": _HOME + "/conversation/{conversation_id}/output/{sha}"}}},
    "dom": {
        "user": {"selector": '[data-message-type="user"][data-message-id]'},
        "assistant": {"selector": '[data-message-role="assistant"][data-message-id]'},
        "id_attributes": ["data-message-id"],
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
        "tested_against": "fact sheet from its source, 2026-08",
    },
}


def _replay_artifacts(messages: list[Message], ctx: HookContext) -> None:
    """The span leaves a tag's attributes in the part's name, and an update's edits in its text."""
    documents = Documents()
    for part in [part for message in messages for part in message["parts"] if part["type"] == "document"]:
        tag = {found.groups[1]: found.groups[2] for found in _ATTRIBUTE.find_all(part["name"])}
        key = tag.get("identifier", "")
        if tag.get("type") != "update":
            documents.write(part, key, tag.get("title", ""), tag.get("language") or tag.get("type", ""), part["text"])
            continue
        edits = _EDIT.find_all(part["text"])
        earlier = documents.current(key)
        text = earlier["text"] if earlier and edits and edits[-1].groups[3] else None
        for edit in edits:
            text = None if text is None else replace_literally(text, edit.groups[1], edit.groups[2], False)
        documents.edit(part, key, text, part["text"])


HOOKS: AdapterHooks = {"after_parse": _replay_artifacts}
