"""Doubao."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, CtxPortError, HookContext, Transformed, get_by_path, list_at, text_at
from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.notices import notice
from ctxport.core.themes import theme_of
from ctxport.sites.doubao.blocks import read_message
from ctxport.sites.doubao.commands import CHAIN, HOME, MESSAGES, RECENT

_PAGE = r"^https://www\.doubao\.com/chat/"
_ABOUT = "about.downlink_body.get_conv_info_downlink_body.conversation_info."
_INVISIBLE = 1
_HIDDEN = [_INVISIBLE, 3, 5, 7, 9]  # absent, deleted, replaced by an edit, and a version that is not selected
_USER: Endpoint = {"url_template": HOME + "/passport/account/info/v2/?aid=497858&account_sdk_source=web"}

MANIFEST: AdapterManifest = {
    "id": "doubao",
    "version": "1.0.0",
    "name": "Doubao",
    "conversation_url_template": HOME + "/chat/{conversation_id}",
    "urls": {
        "host_permissions": [HOME + "/*"],
        "conversation_url_patterns": [_PAGE + r"(\d+)/?(?:[?#]|$)"],
        "unsaved_url_patterns": [_PAGE + r"bot/chat/\d"],  # this id may be the bot's
    },
    "auth": {"method": "cookie-session"},
    "account": {
        "id_templates": ["{user_id}"],
        "variables": {"user_id": [{"request": _USER, "path": "data.user_id_str"}]},
    },
    "endpoint": MESSAGES,
    "errors": [
        {"when": {"field": "status_code", "equals": 710012001}, "kind": "signed_out"},
        {"when": {"field": "data.error_code", "equals": 13}, "kind": "signed_out"},
        {"when": {"field": "status_code", "equals": 710022004}, "kind": "rate_limited"},
        {
            "status": 200,
            "when": {"field": "status_code", "differs_from": 0},
            "kind": "changed",
            "detail_path": "status_code",
        },
    ],
    "pacing": {"interval_ms": 1000, "burst": 4},
    "filters": {"skip_when": [{"field": "status", "equals": status} for status in _HIDDEN]},
    "parsing": {
        "role": {"field": "user_type", "mapping": {"1": "user", "2": "assistant", "3": "skip"}},
        "content": {
            "messages_path": CHAIN + "messages",
            "sort_field": "index_in_conv|create_time",
            "title_path": _ABOUT + "name",
            "id_path": CHAIN + "messages.0.conversation_id",
            "created_path": _ABOUT + "create_time",
            "updated_path": _ABOUT + "update_time",
            "message_id_path": "message_id",
            "message_time_path": "create_time",
        },
    },
    "lists": [RECENT],
    "dom": {
        "user": {
            "selector": '[data-testid="send_message"], [class*="bg-g-send-msg-bubble"]',
            "body_selector": '[data-testid="message_text_content"]',
        },
        "assistant": {
            "selector": '[data-testid="receive_message"], .flow-markdown-body, .md-box-root',
            "body_selector": '[data-testid="message_text_content"]',
        },
        "thinking_selector": '[data-testid="think_block_collapse"]',
        "remove_selector": '[data-copy-ignore], [data-plugin-identifier*="search_query_result_block"]',
    },
    "injection": {
        "copy_button": {"selectors": ['main div[class*="header-height"] > .justify-end'], "position": "prepend"},
        "list_item": {
            "link_selector": 'a[data-testid="chat_list_thread_item"], nav a[href^="/chat/"]',
            "id_pattern": r"^(?:https://[^/]+)?/chat/(\d+)",
        },
        "composer": {"new_chat_url": HOME + "/chat/", "selectors": ['textarea[data-testid="chat_input_input"]']},
    },
    "theme": theme_of("#0057ff", "#7fb0ff"),
    "meta": {
        "reliability": "medium",
        "other_names": ["豆包"],
        "coverage": "Chats",
        "tested_against": "Only other programs' descriptions of the site",
        "known_limitations": [
            "An open chat with a bot is read from the page. Shares and Dola are not covered.",
            "Sources are listed, but not placed in the text.",
            "Uploads and generated images are named, but cannot be downloaded.",
        ],
    },
}


def _check_reply(reply: Any, ctx: HookContext) -> Transformed | None:
    messages = get_by_path(reply, CHAIN + "messages")
    if messages == [] and text_at(reply, _ABOUT + "status") == "2":
        raise CtxPortError("not_found", "Doubao")
    if messages == [] and text_at(reply, _ABOUT + "latest_index") not in ("", "0"):
        raise CtxPortError("changed", "Doubao", "it gives no messages for a chat that has some")
    # Only `status` tells a replaced answer from the one on screen.
    senders = "".join([text_at(message, "user_type") for message in list_at(messages, "")])
    if "22" in senders and not list_at(messages, "*.status"):
        ctx.warn(notice("unlinked"))
    # No chat hides every answer, so `status` must have changed its meaning.
    answers = [message for message in list_at(messages, "") if text_at(message, "user_type") == "2"]
    if len(answers) > 1 and all(get_by_path(answer, "status") == _INVISIBLE for answer in answers):
        raise CtxPortError("changed", "Doubao", "its `status` hides every answer")
    return None


HOOKS: AdapterHooks = {"transform_response": _check_reply, "extract_message_text": read_message}
