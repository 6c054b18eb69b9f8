"""Mistral's Le Chat, also called Vibe."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, HookContext, Transformed, get_by_path, list_at, text_at
from ctxport.core.manifest import AdapterManifest, Endpoint, Rows
from ctxport.core.notices import notice
from ctxport.core.themes import theme_of
from ctxport.sites.mistral.content import read_message
from ctxport.sites.mistral.versions import on_screen

_HOME = "https://chat.mistral.ai"
_PAGE = r"^https://chat\.mistral\.ai"
_CHAT = r"/(?:work|chat)/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/?(?:[?#]|$)"
_PAYLOAD = "0.result.data.json|result.data.json"
_ITEMS = "0.result.data.json.items"
_TITLE = "userTitle|generatedTitle|title"
_CODE = "0.error.json.data.code|1.error.json.data.code"  # the third call's failure costs only the canvases
_ID = "{conversation_id}"
_IS_A_DATE = {"meta": {"values": {"cursor": ["Date"]}, "v": 1}}
_SESSION: Endpoint = {
    "url_template": _HOME + "/api/trpc/user.session",
    "query_params": {"batch": "1", "input": {"0": {"json": {}}}},
}


def _trpc(calls: dict[str, dict[str, Any]], about_cursor: dict[str, Any]) -> Endpoint:
    """A batch of calls. The first is paged, and is alone on the later pages."""
    inputs = {str(index): {"json": one} for index, one in enumerate(calls.values())}
    later = {"json": inputs["0"]["json"] | {"cursor": "{cursor}"}} | about_cursor
    return {
        "url_template": f"{_HOME}/api/trpc/" + ",".join(list(calls)),
        "query_params": {"batch": "1", "input": inputs},
        "paging": {
            "items_path": _ITEMS,
            "cursor_path": "0.result.data.json.nextCursor|result.data.json.nextCursor",
            "next_url_template": f"{_HOME}/api/trpc/" + list(calls)[0],
            "next_query_params": {"input": {"0": later}},
        },
    }


def _chat(about_cursor: dict[str, Any]) -> Endpoint:
    return _trpc({"message.all": {"chatId": _ID}, "chat.byId": {"id": _ID}, "canva.all": {"chatId": _ID}}, about_cursor)


def _list(product: str) -> Rows:
    """Whether one list can have both kinds of chat is not known."""
    return {
        "endpoint": _trpc(
            {"chat.last": {"limit": 50, "includeProjectChats": True, "productType": product}}, _IS_A_DATE
        ),
        "items_path": _ITEMS,
        "id_path": "id",
        "title_path": _TITLE,
        "updated_path": "updatedAt",
        "project": {"id_path": "projectId"},
    }


MANIFEST: AdapterManifest = {
    "id": "mistral",
    "version": "1.1.0",
    "name": "Mistral",
    "conversation_url_template": _HOME + "/work/{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*"],
        "conversation_url_patterns": [_PAGE + _CHAT],
    },
    "auth": {"method": "cookie-session"},
    "account": {
        "id_templates": ["{user_id}"],
        "variables": {"user_id": [{"request": _SESSION, "path": "0.result.data.json.user.id"}]},
    },
    "endpoint": _chat({}) | {"fallback": _chat(_IS_A_DATE)},  # the type of the messages' cursor is not known
    "errors": [
        {"when": {"field": _CODE, "equals": "UNAUTHORIZED"}, "kind": "signed_out"},
        {"when": {"field": _CODE, "equals": "FORBIDDEN"}, "kind": "forbidden"},
        {"when": {"field": _CODE, "equals": "NOT_FOUND"}, "kind": "not_found"},
        {"when": {"field": _CODE, "equals": "TOO_MANY_REQUESTS"}, "kind": "rate_limited"},
        {"when": {"field": _CODE, "equals": "INTERNAL_SERVER_ERROR"}, "kind": "server_error"},
        {
            "when": {"field": "0.error|1.error", "exists": True},
            "kind": "changed",
            "detail_path": _CODE,
        },
    ],
    "pacing": {"interval_ms": 1000, "burst": 3},
    "parsing": {
        "role": {"field": "role", "mapping": {"user": "user", "assistant": "assistant", "system": "skip"}},
        "content": {
            "messages_path": "on_screen",
            "title_path": _TITLE,
            "id_path": "id",
            "updated_path": "updatedAt",
            "model_path": "modelConfig.model_alias",
            "project": {"id_path": "projectId"},
            "message_id_path": "id",
            "message_time_path": "createdAt",
            "message_model_path": "model",
        },
    },
    "lists": [_list("work"), _list("chat")],
    "dom": {
        "user": {
            "selector": '[data-message-author-role="user"]',
            "body_selector": ".select-text, .whitespace-pre-wrap",
        },
        "assistant": {
            "selector": '[data-message-author-role="assistant"]',
            "body_selector": '[data-message-part-type="answer"]',
        },
        "id_attributes": ["data-message-id"],
        "code": {"block_selector": '[data-testid="code-block"]'},
        "html_attribute": "data-rich-table-inner-html",
    },
    "injection": {
        "copy_button": {"selectors": []},
        "hydration": {"react_root": "html"},
        "list_item": {"link_selector": 'a[href^="/work/"], a[href^="/chat/"]', "id_pattern": _CHAT},
        "composer": {"new_chat_url": _HOME + "/work", "selectors": [".ProseMirror[contenteditable]"]},
    },
    "theme": theme_of("#c2410c", "#ff8205") | {"dark_selector": ".dark", "light_selector": ".light"},
    "meta": {
        "reliability": "low",
        "coverage": "Chats, with thinking and canvases",
        "tested_against": "Other programs' descriptions of the site, and one saved page of 2026-05",
        "known_limitations": [
            "Sources are listed, but not placed in the text. Files are named, but not downloaded.",
            "A copy that is read from the page has no thinking.",
            "The button floats: no place in the header is known.",
        ],
    },
}


def _as_one(reply: Any, ctx: HookContext) -> Transformed | None:
    """The batch's three answers, as one chat."""
    page = get_by_path(reply, _PAYLOAD)
    if not isinstance(get_by_path(page, "items"), list):
        return None
    if "nextCursor" not in page:
        ctx.warn(notice("maybe_partial"))
    shown = on_screen(page["items"], ctx)
    edits = [chunk for chunk in list_at(shown, "*.contentChunks.*") if text_at(chunk, "type") == "canva"]
    read = {
        "on_screen": shown,
        "canvases": list_at(reply, "2.result.data.json.items"),
        "last_edits": {text_at(chunk, "id"): chunk for chunk in edits},
    }
    about = get_by_path(reply, "1.result.data.json")
    if get_by_path(reply, "1") is not None and not isinstance(about, dict):
        ctx.warn(notice("lacks_title"))
    return {"data": about | read if isinstance(about, dict) else read}


HOOKS: AdapterHooks = {"transform_response": _as_one, "extract_message_text": read_message}
