"""Grok, at grok.com."""

from ctxport.core.hook_tools import AdapterHooks
from ctxport.core.manifest import AdapterManifest
from ctxport.core.themes import theme_of
from ctxport.sites.grok.content import read_message
from ctxport.sites.grok.dom import DOM

_API = "https://grok.com/rest/app-chat"
_PAGE = r"^https://grok\.com"
_SPACE = "meta.conversation.workspaces.0"  # it may be an object or an id

MANIFEST: AdapterManifest = {
    "id": "grok",
    "version": "1.1.0",
    "name": "Grok",
    "conversation_url_template": "https://grok.com/c/{conversation_id}",
    "urls": {
        "host_permissions": ["https://grok.com/*"],
        "conversation_url_patterns": [
            _PAGE + r"/(?:c|share)/([\w%=-]+)/?(?:[?#]|$)",
            _PAGE + r"/project/[\w-]+/?\?(?:[^#]*&)?chat=([\w-]+)",
        ],
    },
    "auth": {"method": "cookie-session"},
    "account": {
        "id_templates": ["{user_id}"],
        "variables": {
            "user_id": [{"request": {"url_template": "https://grok.com/api/auth/session"}, "path": "session.userId"}]
        },
    },
    "endpoint": {
        "url_template": _API + "/conversations/{conversation_id}/response-node",
        "details": {
            "outline_path": "responseNodes",
            "id_path": "responseId",
            "endpoint": {
                "url_template": _API + "/conversations/{conversation_id}/load-responses",
                "method": "POST",
                "body_template": {"responseIds": "{ids:json}"},
            },
            "items_path": "responses",
            "batch_size": 20,
        },
        "companions": {
            "meta": {
                "endpoint": {
                    "url_template": _API + "/conversations_v2/{conversation_id}",
                    "query_params": {"includeWorkspaces": "true", "includeTaskResult": "true"},
                },
                "lacking": "title",
                "holds_path": "conversation",
            },
        },
    },
    # A share's id comes from the URL, where it is already encoded.
    "routes": [
        {"url_pattern": _PAGE + "/share/", "endpoint": {"url_template": _API + "/share_links/{conversation_id:raw}"}}
    ],
    "errors": [
        {
            "status": 403,
            "when": {"field": "error.message|message", "matches_pattern": "[Aa]nti-?bot"},
            "kind": "challenge",
        },
        {"status": 403, "kind": "signed_out"},
    ],
    "pacing": {"interval_ms": 400, "burst": 6},
    "parsing": {
        "role": {
            "field": "sender|status",  # an answer that is still being written has only a status
            "mapping": {
                "human": "user",
                "Human": "user",
                "HUMAN": "user",
                "assistant": "assistant",
                "Assistant": "assistant",
                "ASSISTANT": "assistant",
                "RESPONSE_STATUS_ACTIVE": "assistant",
            },
        },
        "content": {
            "messages_path": "responses|responseNodes+inflightResponses",
            "title_path": "meta.conversation.title|conversation.title",
            "id_path": "meta.conversation.conversationId|conversation.conversationId",
            "created_path": "meta.conversation.createTime|conversation.createTime",
            "updated_path": "meta.conversation.modifyTime|conversation.modifyTime",
            "project": {"id_path": _SPACE + ".workspaceId|" + _SPACE, "name_path": _SPACE + ".name"},
            "message_time_path": "createTime",
            "message_model_path": "model",
            "temporary_when": [{"field": "meta.conversation.temporary", "equals": True}],
        },
        "tree": {
            "id_path": "responseId",
            "parent_path": "parentResponseId",
            "leaf_param": "rid",
            "leaf_path": "inflightResponses.-1.responseId|responseNodes.-1.responseId|responses.-1.responseId",
            "unlisted_root": True,
        },
    },
    "lists": [
        {
            "endpoint": {
                "url_template": _API + "/conversations",
                "query_params": {"pageSize": "60", "pageToken": "{cursor}"},
                "paging": {"items_path": "conversations", "cursor_path": "nextPageToken"},
            },
            "items_path": "conversations",
            "id_path": "conversationId",
            "title_path": "title",
            "updated_path": "modifyTime",
        },
    ],
    "files": {"asset": {"endpoint": {"url_template": "https://assets.grok.com/{key:raw}"}}},
    "file_hosts": ["https://assets.grok.com/*"],
    "dom": DOM,
    "injection": {
        "hydration": {"react_root": "html"},
        "copy_button": {"selectors": ["div.absolute.ms-auto.end-3"], "position": "prepend"},
        "list_item": {
            "link_selector": 'a[href^="/c/"], a[href^="/project/"][href*="chat="]',
            "id_pattern": r"(?:/c/|[?&]chat=)([\w-]+)",
            "container_selector": '[data-sidebar="content"]',
        },
        "composer": {"new_chat_url": "https://grok.com/", "selectors": ['.tiptap.ProseMirror[contenteditable="true"]']},
    },
    "theme": theme_of("#050505", "#fcfcfc") | {"dark_selector": ".dark", "light_selector": ".light"},
    "meta": {
        "reliability": "high",
        "coverage": "Chats in and out of projects, and shares",
        "tested_against": "Saved real replies of 2026-02 to 2026-10, and a page of 2026-03",
        "known_limitations": ["Grok inside x.com is not covered."],
    },
}

HOOKS: AdapterHooks = {"extract_message_text": read_message}
