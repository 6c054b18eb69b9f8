"""Gemini."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, HookContext, Transformed, first_capture, list_at, text_at
from ctxport.core.manifest import AdapterManifest, Endpoint, Rows
from ctxport.core.notices import notice
from ctxport.core.themes import theme_of
from ctxport.sites.gemini.content import FILE_ROUTES, read_message
from ctxport.sites.gemini.dom import DOM
from ctxport.sites.gemini.google import FAILURES, SESSION_KEYS, page_variables
from ctxport.sites.gemini.wire import CHAT, LIST, SHARE, decode

_HOME = "https://gemini.google.com"
_PAGE = r"^https://gemini\.google\.com(?:/u/\d+)?"
_IMAGES_PASS_THROUGH = ["lh3.google.com", "*.fife.usercontent.google.com"]  # a redirect needs a permission too
_ROW = '[data-test-id="conversation"]'
_NOTEBOOK = "([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"  # the same field names a Gem
_PREFIXES = [""] + [f"/u/{number}" for number in range(1, 10)]


def _rpc(name: str, arguments: list[Any]) -> Endpoint:
    return {
        "url_template": "{origin}/_/BardChatUi/data/batchexecute",
        "method": "POST",
        "headers": {"X-Same-Domain": "1"},
        "query_params": {
            "rpcids": name,
            "source-path": "{account}/app",
            "bl": "{build}",
            "f.sid": "{session_id}",
            "hl": "en",
            "_reqid": "100000",
            "rt": "c",
        },
        "form": {"f.req": [[[name, {"$json": arguments}, None, "generic"]]], "at": "{token}"},
        "requires": [] if name == SHARE else ["token"],
    }


def _history(pinned: int) -> Rows:
    return {
        "endpoint": _rpc(LIST, [100, "{cursor}", [pinned, None, 1]])
        | {"paging": {"items_path": "rows", "cursor_path": "cursor"}},
        "items_path": "rows",
        "id_path": "id",
        "title_path": "title",
        "updated_path": "updated",
        "project": {"id_path": "container", "id_pattern": _NOTEBOOK},
    }


MANIFEST: AdapterManifest = {
    "id": "gemini",
    "version": "1.1.0",
    "name": "Gemini",
    "conversation_url_template": "{origin}/app/{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*"],
        "conversation_url_patterns": [
            _PAGE + r"/(?:app|gem/[^/?#]+|spark/chat)/([0-9a-z]{8,})/?(?:[?#]|$)",
            _PAGE + r"/share/([\w-]+)/?(?:[?#]|$)",
        ],
    },
    "auth": {"method": "cookie-session"},
    "variables": page_variables("{origin}/app", SESSION_KEYS),
    "account": {
        "id_templates": ["{user_id}", "{origin}"],  # the number in `/u/1` changes with the order of signing in
        "slots": [{"origin": _HOME + prefix, "account": prefix} for prefix in _PREFIXES],
    },
    "account_template": "{account}",
    "endpoint": _rpc(CHAT, ["c_{conversation_id}", 100, "{cursor}", 1, [1], [4], None, 1])
    | {
        "paging": {"items_path": "turns", "id_path": "id", "cursor_path": "cursor", "prepend": True},
        "companions": {
            "listed": {
                "endpoint": _rpc(LIST, [1, None, [None, None, 1, None, 1, "c_{conversation_id}"]]),
                "lacking": "title",
                "holds_path": "rows.0",
            }
        },
    },
    "routes": [{"url_pattern": _PAGE + "/share/", "endpoint": _rpc(SHARE, [None, "{conversation_id}", [4]])}],
    "errors": FAILURES,
    "pacing": {"interval_ms": 1000, "burst": 2},
    "parsing": {
        "paired": True,
        "role": {"field": "role", "mapping": {"user": "user", "assistant": "assistant"}},
        "content": {
            "messages_path": "turns",
            "title_path": "row.title",
            "id_path": "turns.0.chat",
            "created_path": "turns.0.time",
            "updated_path": "row.updated|turns.-1.time",
            "project": {"id_path": "row.container", "id_pattern": _NOTEBOOK},
            "message_id_path": "id",
            "message_time_path": "time",
            "message_model_path": "model",
            "partial_when": [{"field": "turns.0.parent", "exists": True}],
        },
    },
    "lists": [_history(1), _history(0)],
    "files": {
        route: {
            "endpoint": {"url_template": f"https://{host}/" + ("{path:raw}" if route == "upload" else "{path:raw}=s0")}
        }
        for host, route in FILE_ROUTES.items()
    },
    "file_hosts": [f"https://{host}/*" for host in list(FILE_ROUTES) + _IMAGES_PASS_THROUGH],
    "dom": DOM,
    "injection": {
        "copy_button": {"selectors": ["top-bar-actions .right-section"], "position": "prepend"},
        "list_item": {
            "link_selector": f"{_ROW} a[href], {_ROW}[jslog]:not(:has(a[href]))",
            "id_pattern": r'(?:/app/|/gem/[^/?#]+/|/spark/chat/|"c_)([0-9a-z]{8,})',
            "id_attributes": ["jslog"],
            "container_selector": "conversations-list",
        },
        "composer": {"new_chat_url": _HOME + "/app", "selectors": ["rich-textarea .ql-editor[contenteditable]"]},
    },
    "theme": theme_of("#0b57d0", "#a8c7fa") | {"dark_selector": ".dark-theme", "light_selector": ".light-theme"},
    "meta": {
        "reliability": "medium",
        "coverage": "Chats and Gem chats of any signed-in account, and shares",
        "tested_against": "Saved real replies of 2026-01 and 2026-10, and pages of 2026-07",
        "known_limitations": [
            "Gemini stops listing after roughly 500 to 1,000 chats.",
            "Map, flight and mail cards can hold text that the reply lacks.",
            "A share has no title.",
            "Spark chats are asked for as ordinary chats, which is not known to work.",
        ],
    },
}


def _account(ctx: HookContext) -> dict[str, str]:
    """A second Google account puts `/u/1` before every path. The tab's account serves only where no link tells."""
    prefix = first_capture([r"^https://[^/]+(/u/\d+)(?:[/?#]|$)"], ctx.link or ctx.location()) or ""
    return {"origin": _HOME + prefix, "account": prefix}


def _own_row(reply: Any, ctx: HookContext) -> Transformed:
    """Should the list ignore its filter, another chat's title must not be taken."""
    chat_id = ctx.conversation_id or text_at(reply, "turns.0.chat")
    rows = [row for row in list_at(reply, "listed.rows") if row["id"] == chat_id]
    if any(not row["id"] or (row in rows and row["title"] is None) for row in list_at(reply, "listed.rows")):
        ctx.warn(notice("lacks_title"))
    return {"data": reply | {"row": rows[0] if rows else None}}


HOOKS: AdapterHooks = {
    "extract_auth": _account,
    "decode_reply": decode,
    "transform_response": _own_row,
    "extract_message_text": read_message,
}
