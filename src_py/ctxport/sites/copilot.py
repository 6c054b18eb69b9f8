"""Microsoft Copilot, the consumer product."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, CtxPortError, HookContext, Transformed, get_by_path, list_at, text_at
from ctxport.core.manifest import AdapterManifest, Endpoint, Lookup, Paging
from ctxport.core.manifest.paths import time_at
from ctxport.core.manifest.rules import PartRule
from ctxport.core.notices import notice
from ctxport.core.themes import theme_of

_PAGE = r"^https://(?:copilot\.microsoft|(?:www\.)?copilot)\.com"
_CHATS = "{origin}/c/api/conversations"
_LIST: Endpoint = {"url_template": _CHATS + "?types=chat,character,xbox,group"}
_PAGES: Paging = {"items_path": "results", "cursor_path": "next"}
SUGGESTION = r"\[([^\[\]]*)\]\(ca://[^\s()\[\]]*(?:\([^\s()]*\)[^\s()\[\]]*){0,9}\)"  # a link only in the app
_CODE = "div:has(> :first-child span.capitalize):has(> :nth-child(2):last-child pre):not(:has(> :first-child pre, p))"
_GRANT: Lookup = {  # in MSAL's cache, among the tokens for other services
    "key_pattern": "accesstoken",
    "path": "",
    "where": {"field": "target", "matches_pattern": r"[Cc]hat[Aa][Ii]\.[Rr]ead[Ww]rite|CHATAI\.READWRITE"},
    "greatest": "expiresOn",
}
_UNREAD_SOURCE: PartRule = {"type": "unknown", "label": "a source"}
_BLOCKS: dict[str, list[PartRule]] = {
    "text": [{"type": "text", "text": "text"}],
    "chainOfThought": [
        {"type": "thinking", "text": "text"},
        {"when": {"field": "text", "exists": False}, "type": "unknown", "label": "thinking"},
    ],
    "citation": [{"type": "source", "name": "title", "url": "url", "otherwise": [_UNREAD_SOURCE]}],
    "image": [{"type": "image", "text": "prompt"}],  # its address may be signed, so it stays out
}

MANIFEST: AdapterManifest = {
    "id": "copilot",
    "version": "1.0.0",
    "name": "Copilot",
    "conversation_url_template": "{origin}/chats/{conversation_id}",
    "urls": {
        "host_permissions": ["https://copilot.microsoft.com/*", "https://copilot.com/*", "https://www.copilot.com/*"],
        "conversation_url_patterns": [_PAGE + r"/chats/([\w-]+)/?(?:[?#]|$)"],
    },
    "auth": {
        "method": "bearer-from-storage",
        "token": _GRANT | {"take": "secret"},
        "token_fallbacks": [{"key_pattern": r"^@@auth0spajs@@.*copilot\.microsoft\.com", "path": "body.access_token"}],
        "app_url": "{origin}/",
        "check": {"endpoint": {"url_template": "{origin}/c/api/user"}, "user_path": "firstName"},
    },
    "account": {
        "id_templates": ["{user_id}"],
        "variables": {"user_id": [_GRANT | {"take": "homeAccountId"}, {"claims": True, "path": "sub"}]},
    },
    "endpoint": {
        "url_template": _CHATS + "/{conversation_id}/history?api-version=2",
        # Only the list has titles. Its later pages would cost an export dozens of requests for each chat.
        "companions": {"list": {"endpoint": _LIST, "lacking": "title", "holds_path": "results"}},
    },
    "pacing": {"interval_ms": 1000, "burst": 4},
    "parsing": {
        "role": {"field": "author.type", "mapping": {"human": "user", "ai": "assistant"}},
        "content": {
            "messages_path": "results",
            "sort_field": "createdAt",
            "message_id_path": "id",
            "message_time_path": "createdAt",
            "partial_when": [{"field": "next", "matches_pattern": "."}],
        },
        "parts": [{"each": "content", "kind_path": "type", "kinds": _BLOCKS}],
        "markup": {"spans": [{"pattern": SUGGESTION, "parts": [{"type": "text", "text": "1"}]}]},
    },
    "lists": [
        {
            "endpoint": _LIST | {"query_params": {"cursor": "{cursor}"}, "paging": _PAGES},
            "items_path": "results",
            "id_path": "id",
            "title_path": "title",
            "updated_path": "updatedAt",
        }
    ],
    "dom": {
        "user": {"selector": '[data-content="user-message"]'},
        "assistant": {"selector": '[data-content="ai-message"]', "body_selector": '[data-testid="ai-message-body"]'},
        "remove_selector": '[data-copy="false"], [data-testid="message-item-reactions"]',
        "code": {"block_selector": _CODE, "language_selector": "span.capitalize"},
        "link_attribute": "data-url",
    },
    "injection": {
        "copy_button": {"selectors": []},
        "list_item": {"link_selector": 'a[href*="/chats/"]', "id_pattern": r"/chats/([\w-]+)"},
        "composer": {
            "new_chat_url": "https://copilot.microsoft.com/",
            "selectors": ["textarea#userInput", 'textarea[data-testid="composer-input"]'],
            "max_tokens": 2000,
        },
    },
    "theme": theme_of("#8a4b1f", "#f2c299"),
    "meta": {
        "reliability": "low",
        "coverage": "Chats of the consumer product",
        "tested_against": "Only other programs' descriptions of the site",
        "known_limitations": [
            "Microsoft 365 Copilot is not covered, and a share is read from the page.",
            "If Copilot pages a long chat, only the open one is copied whole. Any other gives a warning.",
            "Uploads and generated images have a placeholder, and cannot be downloaded.",
            "How its list is paged is a guess. If that is wrong, an export stops with an error after the first page.",
            "The button floats: no place in the header is known.",
        ],
    },
}


def _titled_and_in_order(reply: Any, ctx: HookContext) -> Transformed | None:
    raws = get_by_path(reply, "results")
    if not isinstance(raws, list):
        return None
    if not raws and get_by_path(reply, "list.results") == []:  # how it answers a request without a good token
        raise CtxPortError("signed_out", "Copilot")
    if "next" not in reply or not isinstance(reply["next"] or "", str):
        ctx.warn(notice("maybe_partial"))
    rows = [row for row in list_at(reply, "list.results") if text_at(row, "id") == ctx.conversation_id]
    title = get_by_path(rows, "0.title")
    if not isinstance(title, str) and "list" in reply:
        ctx.warn(notice("lacks_title"))
    is_newest_first = bool(raws) and _place(raws[0]) >= _place(raws[-1])
    return {"data": reply | {"results": list(reversed(raws)) if is_newest_first else raws}, "title": text_at(title, "")}


def _place(raw: Any) -> str:
    """Sorts by time, with an answer after a prompt that has the same time."""
    return time_at(raw, "createdAt") + ("1" if text_at(raw, "author.type") == "ai" else "0")


HOOKS: AdapterHooks = {"transform_response": _titled_and_in_order}
