"""Tencent Yuanbao. A chat belongs to an agent, which its address names."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, HookContext, Variables, field, first_capture
from ctxport.core.manifest import AdapterManifest, Condition, Endpoint
from ctxport.core.manifest.rules import PartRule
from ctxport.core.notices import notice
from ctxport.core.themes import theme_of

_HOME = "https://yuanbao.tencent.com"
_PAGE = r"^https://yuanbao\.tencent\.com/chat/"
_MAIN_AGENT = "naQivTmsDa"
_USER: Endpoint = {"url_template": _HOME + "/api/getuserinfo"}
_ASKED = {"conversationId": "{conversation_id}", "agentId": "{agent}"}
_CHAT: Endpoint = {
    "url_template": _HOME + "/api/user/agent/conversation/v1/detail",
    "method": "POST",
    # Here `offset` is an index: the page has the messages below it, newest first.
    "body_template": _ASKED | {"offset": "{cursor:json}", "limit": 60},
    "paging": {
        "items_path": "convs",
        "id_path": "id",
        "first_cursor": "0",
        "cursor_path": "convs.-1.index",
        "more_path": "hasMore",
    },
}
_LIST: Endpoint = {
    "url_template": _HOME + "/api/user/agent/conversation/list",
    "method": "POST",
    "body_template": {"agentId": _MAIN_AGENT, "offset": "{cursor:json}", "limit": 40, "filterGoodQuestion": True},
    "paging": {"items_path": "conversations", "counts": "items"},
}

_CONTENT = "speechesV2.*.content.*"
_IS_FILE: Condition = {"field": "fileName", "matches_pattern": "."}  # each kind of file is a `type` of its own
_SOURCE: PartRule = {"type": "source", "name": "title|text", "url": "url|link", "key": "index"}
_SOURCES: PartRule = {"each": "docs", "parts": [_SOURCE | {"otherwise": [{"type": "unknown", "label": "a source"}]}]}
_TOOL_CALL: list[PartRule] = [
    {"type": "tool_call", "name": "title|tcname"},
    _SOURCE | {"each": "items.*.bubbles.*", "when": {"field": "link", "matches_pattern": r"^https?://\w"}},
]
_MAY_BE_EMPTY: list[PartRule] = [
    {"unless": {"field": "msg|text|docs", "exists": True}, "type": "unknown", "name": "type"}
]
# A step of the thinking. One that gives nothing gets a placeholder, unless it is an empty text or search.
_STEP: PartRule = {
    "parts": [
        {"type": "thinking", "text": "msg|text"},
        _SOURCES,
        {"when": {"field": "type", "equals": "toolCall"}, "parts": _TOOL_CALL},
    ],
    "otherwise": [{"kind_path": "type", "kinds": {"text": _MAY_BE_EMPTY, "searchGuid": _MAY_BE_EMPTY}}],
}
_THOUGHTS: list[PartRule] = [{"each": "contents", "parts": [_STEP]}]
_FILE: PartRule = {"type": "attachment", "name": "fileName", "image_when": {"field": "type", "equals": "image"}}
_BLOCKS: dict[str, list[PartRule]] = {
    "text": [{"type": "text", "text": "msg"}],
    "think": [{"type": "thinking", "text": "content"}],
    "deepSearch": _THOUGHTS,
    "deepSearchAgent": _THOUGHTS,
    "searchGuid": [_SOURCES],
    "image": [{"type": "image"}],
    "link_card": [{"type": "attachment", "name": "content|url", "url": "url"}],
    "drawWithSearchGuid": [{"type": "tool_call", "label": "Drawing", "text": "prompt|botPrompt", "shown": True}],
    "doc_percent": [{"type": "tool_result", "text": "content", "shown": True}],  # how much of an upload was read
    "step": [],  # a line of progress
}

MANIFEST: AdapterManifest = {
    "id": "yuanbao",
    "version": "1.1.0",
    "name": "Yuanbao",
    "conversation_url_template": f"{_HOME}/chat/{_MAIN_AGENT}/" + "{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*"],
        "conversation_url_patterns": [_PAGE + r"[\w-]+/([\w-]+)/?(?:[?#]|$)"],
    },
    "auth": {"method": "cookie-session", "check": {"endpoint": _USER}},
    "account": {"id_templates": ["{user_id}"], "variables": {"user_id": [{"request": _USER, "path": "userId"}]}},
    "endpoint": _CHAT,
    "routes": [{"url_pattern": f"{_PAGE}(?!{_MAIN_AGENT}/)", "endpoint": _CHAT}],  # so that the chat keeps its address
    "errors": [
        {"when": {"field": "anonUser.isAnon", "equals": True}, "kind": "signed_out"},
        {
            "when": {"field": "error.code|code", "equals": 21000, "matches_pattern": "^21000$"},
            "kind": "changed",  # and not `not_found`, which would mark the chat as deleted
            "detail": "it keeps this chat in an older form",
        },
    ],
    "pacing": {"interval_ms": 1000, "burst": 3},
    "filters": {"skip_when": [{"field": "hideConv", "equals": 1}, {"field": "hideConv", "equals": True}]},
    "parsing": {
        "role": {"field": "speaker", "mapping": {"human": "user", "ai": "assistant"}},
        "content": {
            "messages_path": "convs",
            "sort_field": "index|createTime",
            "title_path": "title|sessionTitle",
            "id_path": "id",
            "created_path": "firstRepliedAt",
            "updated_path": "lastRepliedAt",
            "message_id_path": "id",
            "message_time_path": "createTime",
            "message_model_path": "speechesV2.-1.chatModelId",
        },
        "parts": [
            _FILE | {"each": _CONTENT, "when": _IS_FILE},  # its URL may be signed, so it stays out
            {"each": _CONTENT, "unless": _IS_FILE, "kind_path": "type", "kinds": _BLOCKS},
            {
                "when": {"field": "speaker", "equals": "human"},
                "unless": {"field": _CONTENT + ".type", "contains": "text"},
                "type": "text",
                "text": "displayPrompt|speech",
            },
        ],
        "markup": {
            "spans": [
                # A mark with an id from 10001 up only links the name before it. Any other is an image or a card.
                {"pattern": r"\[([^\[\]\n]+)\]\(@\w+=[\w-]+\)", "parts": [{"type": "text", "text": "1"}]},
                {"pattern": r"\[\]\(@mark_underline=\d+\)|(?<=[^\s/:：(（])\[\]\(@replace=1\d{4}\)", "parts": []},
                {"pattern": r"\[\]\(@replace=[\w-]+\)", "parts": [{"type": "unknown", "label": "an image or a card"}]},
            ],
            "citation_pattern": r"\[(?:citation:|(?=[\d, ]+\]\(@ref\)))([\d, ]+)\](?:\(@ref\))?",
        },
    },
    "lists": [
        {
            "endpoint": _LIST,
            "items_path": "conversations",
            "id_path": "id",
            "title_path": "title",
            "updated_path": "lastRepliedAt",
        }
    ],
    "dom": {
        "user": {"selector": ".agent-chat__list__item--human", "body_selector": ".hyc-content-text"},
        "assistant": {"selector": ".agent-chat__list__item--ai", "body_selector": ".hyc-content-md"},
        "id_attributes": ["data-conv-id"],
        "thinking_selector": '[class*="deepsearch-cot__think"]',
        "remove_selector": ".ybc-li-component__dot-wp",
        "code": {
            "block_selector": ".hyc-common-markdown__code",
            "language_selector": ".hyc-common-markdown__code__hd__l",
        },
    },
    "injection": {
        "copy_button": {"selectors": [".agent-dialogue__tool"], "position": "prepend"},
        "list_item": {
            "link_selector": f'.yb-recent-conv-list__item[dt-agent-id="{_MAIN_AGENT}"]',
            "id_pattern": r"^([\w-]+)$",
            "id_attributes": ["dt-cid"],
        },
        "composer": {
            "new_chat_url": f"{_HOME}/chat/{_MAIN_AGENT}",
            "selectors": [".agent-dialogue__content--common__input .ql-editor"],
        },
    },
    "theme": theme_of("#067a48", "#4fd69c"),
    "meta": {
        "reliability": "medium",
        "other_names": ["腾讯元宝"],
        "coverage": "Chats",
        "tested_against": "Only other programs' descriptions of the site",
        "known_limitations": [
            "Chats with agents other than Yuanbao itself are copied when open, but have no icon and are not listed.",
            "Some old chats are kept in another form, and are read from the page.",
            "An image or a card within an answer gets a placeholder and a warning.",
            "Uploads are named, but cannot be downloaded.",
        ],
    },
}


def _agent_of(ctx: HookContext) -> Variables:
    return {"agent": first_capture([_PAGE + r"([\w-]+)/"], ctx.link) or _MAIN_AGENT}


def _check_flag(raw: Any, ctx: HookContext) -> None:
    if field(raw, "hideConv") not in (None, 0, False, "", "0"):
        ctx.warn(notice("flag_unknown", "hideConv"))


HOOKS: AdapterHooks = {"extract_auth": _agent_of, "prepare_message": _check_flag}
