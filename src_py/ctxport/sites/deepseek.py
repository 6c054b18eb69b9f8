"""DeepSeek."""

from typing import Any

from ctxport.core.hooks import AdapterHooks, HookContext
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.paths import list_at, text_at
from ctxport.core.manifest.rules import PartRule
from ctxport.core.runtime.boundary import Match, Regex
from ctxport.core.text.fences import outside_code
from ctxport.core.themes import theme_of

_HOME = "https://chat.deepseek.com"
_PAGE = r"^https://chat\.deepseek\.com"
_DATA = "data.biz_data."
_SESSION = _DATA + "chat_session."
_ROWS = _DATA + "chat_sessions"
_FILES = "https://files.deepseeksvc.com/api{path:raw}"
_REFERENCE = Regex(r"\[reference:(\d+)\]")

_TEXT: PartRule = {"type": "text", "text": "content"}
_RESULT: PartRule = {"type": "source", "name": "title", "url": "url", "key": "cite_index"}
_UPLOAD: PartRule = {
    "name": "file_name",
    "type": "attachment",
    "file": {"route": "document", "variables": {"path": "signed_path"}},
}
_IMAGE: PartRule = {
    "name": "file_name",
    "type": "image",
    "file": {"route": "image", "variables": {"path": "signed_path"}},
}
_UPLOADS: PartRule = {
    "each": "files",
    "parts": [_IMAGE | {"when": {"field": "is_image", "equals": True}, "otherwise": [_UPLOAD]}],
}
_FRAGMENTS: dict[str, list[PartRule]] = {
    "REQUEST": [_TEXT],
    "RESPONSE": [_TEXT],
    "TEMPLATE_RESPONSE": [_TEXT],
    "THINK": [{"type": "thinking", "text": "content"}],
    "FILE": [_UPLOADS],
    "SEARCH": [_RESULT | {"each": "results"}],
    "TOOL_SEARCH": [
        {"type": "tool_call", "label": "Search", "text": "queries.*.query", "separator": "\n"},
        _RESULT | {"each": "results"},
    ],
    "TOOL_OPEN": [{"type": "source", "name": "result.title", "url": "result.url", "key": "cited_as"}],
    "TOOL_FIND": [{"type": "tool_call", "label": "Find in page", "text": "content"}],
    "READ_LINK": [{"type": "tool_call", "label": "Read link", "text": "content"}],
    "TIP": [],
}
_FLAT: list[PartRule] = [
    _UPLOADS,
    {"type": "thinking", "text": "thinking_content"},
    _TEXT,
    _RESULT | {"each": "search_results"},
]

MANIFEST: AdapterManifest = {
    "id": "deepseek",
    "version": "1.0.0",
    "name": "DeepSeek",
    "conversation_url_template": _HOME + "/a/chat/s/{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*"],
        "conversation_url_patterns": [_PAGE + r"/(?:a/chat/s|share)/([\w-]+)/?(?:[?#]|$)"],
    },
    "auth": {"method": "bearer-from-storage", "token": {"local_storage": "userToken", "path": "value"}},
    # Without the page's own headers, replies can lose their sources and files.
    "headers": {
        "x-client-platform": "web",
        "x-client-version": "2.4.0",
        "x-client-locale": "en_US",
        "x-app-version": "20241129.1",
    },
    "account": {
        "id_templates": ["{user_id}"],
        "variables": {
            "user_id": [{"request": {"url_template": _HOME + "/api/v0/users/current"}, "path": _DATA + "id"}]
        },
    },
    "endpoint": {"url_template": _HOME + "/api/v0/chat/history_messages?chat_session_id={conversation_id}"},
    "routes": [
        {
            "url_pattern": _PAGE + "/share/",
            "endpoint": {"url_template": _HOME + "/api/v0/share/content?share_id={conversation_id}", "public": True},
        },
    ],
    "errors": [
        {"when": {"field": "code", "equals": 40002}, "kind": "signed_out"},
        {"when": {"field": "code", "equals": 40003}, "kind": "signed_out"},
        {"when": {"field": "code", "equals": 40029}, "kind": "rate_limited"},
        {"status": 200, "when": {"field": "code", "differs_from": 0}, "kind": "changed", "detail_path": "msg|code"},
        {
            "when": {"field": "data.biz_msg", "matches_pattern": "not (found|exist)|invalid chat session"},
            "kind": "not_found",
        },
        {"when": {"field": "data.biz_code", "differs_from": 0}, "kind": "changed", "detail_path": "data.biz_msg"},
        # This has been seen for a chat that has messages.
        {"when": {"field": _DATA + "chat_messages", "equals": []}, "kind": "changed", "detail": "it sent no messages"},
    ],
    "pacing": {"interval_ms": 1000, "burst": 3},
    "parsing": {
        "role": {"field": "role", "mapping": {"USER": "user", "ASSISTANT": "assistant"}},
        "content": {
            "messages_path": f"{_DATA}chat_messages|{_DATA}messages",
            "title_path": f"{_SESSION}title|{_DATA}title",
            "id_path": _SESSION + "id",
            "created_path": _SESSION + "inserted_at",
            "updated_path": _SESSION + "updated_at",
            "message_time_path": "inserted_at",
            "message_model_path": "model",
        },
        "tree": {"id_path": "message_id", "parent_path": "parent_id", "leaf_path": _SESSION + "current_message_id"},
        "parts": [{"each": "fragments", "kind_path": "type", "kinds": _FRAGMENTS, "otherwise": _FLAT}],
        "markup": {"citation_pattern": r"\[citation:([\w-]+)\]"},
        "unfinished_when": [{"field": "status", "differs_from": "FINISHED"}],
    },
    "lists": [
        {
            "endpoint": {
                "url_template": _HOME + "/api/v0/chat_session/fetch_page",
                "query_params": {"lte_cursor.pinned": "false", "count": "100"},
                "paging": {
                    "items_path": _ROWS,
                    "more_path": _DATA + "has_more",
                    "cursor_params": {
                        "lte_cursor.pinned": _ROWS + ".-1.pinned",
                        "lte_cursor.updated_at": _ROWS + ".-1.updated_at",
                    },
                },
            },
            "items_path": _ROWS,
            "id_path": "id",
            "title_path": "title",
            "updated_path": "updated_at",
        },
    ],
    "files": {
        "document": {"endpoint": {"url_template": _FILES + "&ty=r"}},
        "image": {"endpoint": {"url_template": _FILES + "&ty=p"}},
    },
    "file_hosts": ["https://files.deepseeksvc.com/*"],
    "dom": {
        "user": {"selector": ".ds-message:not(:has(.ds-markdown))"},
        "assistant": {
            "selector": ".ds-message:has(.ds-markdown)",
            "body_selector": ".ds-markdown:not(.ds-think-content *)",
        },
        "id_attributes": ["data-virtual-list-item-key"],
        "title_pattern": "^(.+) - DeepSeek$",
        "thinking_selector": ".ds-think-content",
        "code": {"block_selector": ".md-code-block", "language_selector": ".md-code-block-banner span"},
    },
    "injection": {
        "copy_button": {
            "selectors": [":is(.the-header, ._2be88ba) > :last-child:not(ctxport-ui)"],
            "position": "before",
        },
        "list_item": {"link_selector": 'a[href*="/a/chat/s/"]', "id_pattern": r"/a/chat/s/([\w-]+)"},
        "composer": {
            "new_chat_url": _HOME + "/",
            "selectors": ["textarea.ds-scroll-area", 'textarea[placeholder*="DeepSeek"]', "textarea#chat-input"],
        },
    },
    "theme": theme_of("#3955d9", "#8fa3ff") | {"dark_selector": ".dark", "light_selector": ".light"},
    "meta": {
        "reliability": "high",
        "coverage": "Chats and shares",
        "tested_against": "real captures, 2026-11",
        "known_limitations": ["Old uploads cannot be downloaded."],
    },
}


def _references_as_citations(raw: Any, ctx: HookContext) -> Any:
    """`[reference:N]` counts into the answer's list of fragments. Only a page that was opened has one address."""
    fragments = list_at(raw, "fragments")
    if not list_at(fragments, "*.references.*"):
        return None

    def prepared(fragment: Any) -> Any:
        def cite(mark: Match) -> str:
            target = text_at(fragment, f"references.{mark.groups[1]}.id")
            opened = [one for one in fragments if text_at(one, "id") == target and text_at(one, "result.url")]
            return f"[citation:page-{target}]" if opened else "" if target else mark.groups[0]

        content = outside_code(text_at(fragment, "content"), lambda prose: _REFERENCE.sub(prose, cite))
        return fragment | {"content": content, "cited_as": "page-" + text_at(fragment, "id")}

    return raw | {"fragments": [prepared(fragment) for fragment in fragments]}


HOOKS: AdapterHooks = {"prepare_message": _references_as_citations}
