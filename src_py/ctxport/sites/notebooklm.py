"""NotebookLM, now called Gemini Notebook. A conversation is a notebook's latest chat, and has the notebook's id."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    AdapterHooks,
    Content,
    HookContext,
    Source,
    Transformed,
    dollar_maths,
    first_capture,
    get_by_path,
    list_at,
    parse_json,
    text_at,
    text_part,
    unknown_part,
    with_citations,
)
from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.notices import notice
from ctxport.core.themes import theme_of
from ctxport.sites import source_of
from ctxport.sites.gemini.google import FAILURES, SESSION_KEYS, failure, page_values, page_variables

_CHAT_ID, _TURNS, _NOTEBOOKS = "hPTbtc", "khqZz", "wXbhsf"
_MOST_TURNS = 1000
_HEADER = "section.chat-panel .panel-header"
_MARK = r"\[(\d+(?:-\d+)?(?:, ?\d+(?:-\d+)?)*)\](?!\()"


def _rpc(name: str, arguments: list[Any]) -> Endpoint:
    return {
        "url_template": "{origin}/_/LabsTailwindUi/data/batchexecute?{account:raw}",
        "method": "POST",
        "query_params": {"rpcids": name, "source-path": "/", "bl": "{build}", "f.sid": "{session_id}", "rt": "c"},
        "form": {"f.req": [[[name, {"$json": arguments}, None, "generic"]]], "at": "{token}"},
        "requires": ["token"],
    }


# The call for one notebook (`rLM1Ne`) marks it as viewed, and so would reorder the user's list. The list has the same.
_LIST = _rpc(_NOTEBOOKS, [None, 1, None, [2]])

MANIFEST: AdapterManifest = {
    "id": "notebooklm",
    "version": "1.1.0",
    "name": "NotebookLM",
    "conversation_url_template": "https://notebook.google.com/notebook/{conversation_id}",
    "urls": {
        "host_permissions": ["https://notebook.google.com/*", "https://notebooklm.google.com/*"],
        "conversation_url_patterns": [r"^https://notebook(?:lm)?\.google\.com/notebook/([0-9a-f-]{36})/?(?:[?#]|$)"],
    },
    "auth": {"method": "cookie-session"},
    "variables": page_variables("{origin}/?{account:raw}", SESSION_KEYS),
    "account": {"id_templates": ["{user_id}", "{account}"], "slots": [{"account": f"authuser={n}"} for n in range(10)]},
    "endpoint": _rpc(_CHAT_ID, [[], None, "{conversation_id}", 20])
    | {
        "companions": {
            "chat": {"endpoint": _rpc(_TURNS, [[], None, None, "{chat_id}", _MOST_TURNS])},
            "listed": {"endpoint": _LIST, "lacking": "title", "holds_path": "notebooks"},
        }
    },
    "errors": FAILURES + [{"when": {"field": "has_no_chat", "equals": True}, "kind": "empty"}],
    "pacing": {"interval_ms": 1000, "burst": 3},
    "parsing": {
        "role": {"field": "2", "mapping": {"1": "user", "2": "assistant"}},
        "content": {
            "messages_path": "chat.turns",
            "title_path": "listed.notebooks.0.0",
            "id_path": "listed.notebooks.0.2",
            "created_path": "chat.turns.0.1.0",
            "updated_path": "chat.turns.-1.1.0",
            "message_id_path": "0",
            "message_time_path": "1.0",
            "partial_when": [{"field": "chat.has_more", "equals": True}, {"field": "chat.turns.0.2", "equals": 2}],
        },
    },
    "lists": [
        {"endpoint": _LIST, "items_path": "notebooks", "id_path": "2", "title_path": "0", "updated_path": "5.5.0"}
    ],
    "dom": {
        "user": {"selector": ".from-user-container", "body_selector": ".message-text-content"},
        "assistant": {"selector": ".to-user-container", "body_selector": ".message-text-content"},
        "remove_selector": "mat-card-actions, mat-icon",
        "title_selector": ".cover-title",
    },
    "injection": {
        "copy_button": {
            "selectors": [_HEADER + " > :last-child:not(button, :only-child)", _HEADER],
            "position": "append",
        }
    },
    "theme": theme_of("#0b57d0", "#a8c7fa"),
    "meta": {
        "reliability": "medium",
        "coverage": "The latest chat of each notebook, with the sources that it cites",
        "tested_against": "Saved real replies of 2026-01 and 2026-07, with the chat's text replaced",
        "known_limitations": [
            "Notes, Studio's output, the sources' text and the enterprise edition are not read.",
            "Of a longer chat, the last 1,000 messages are copied, with a warning.",
            "The list tells when a notebook was last opened, so an export or sync may miss a later turn until then.",
        ],
    },
}


def _account(ctx: HookContext) -> dict[str, str]:
    addresses = [ctx.link, ctx.location()]
    numbers = [first_capture([r"[?&]authuser=(\d+)(?:[&#]|$)"], address) for address in addresses]
    return {"account": f"authuser={numbers[0] or numbers[1] or 0}"}


def _decode(text: str) -> Any:
    """A call's result, or the values that the app's page holds for signing calls."""
    if not text.lstrip().startswith(")]}'"):
        return page_values(text)
    entries = [entry for line in text.split("\n") for entry in list_at(parse_json(line), "")]
    results = [entry for entry in entries if text_at(entry, "0") in ("wrb.fr", "er")]
    result = parse_json(text_at(results, "0.2"))
    status = text_at(results, "0.5.0|0.5")
    if text_at(results, "0.1") == _CHAT_ID and not status and get_by_path(results, "0.2") in (None, "[]", "[[]]"):
        return {"has_no_chat": True}
    if not isinstance(result, list):
        return failure(status) if status else None
    rows = [] if result == [] else get_by_path(result, "0")
    if results[0][1] == _NOTEBOOKS:
        return {"notebooks": rows}
    if results[0][1] == _TURNS and isinstance(rows, list):
        return {"turns": list(reversed(rows)), "has_more": len(rows) >= _MOST_TURNS or bool(get_by_path(result, "1"))}
    return {"chat_id": text_at(rows, "0.0")} if results[0][1] == _CHAT_ID and text_at(rows, "0.0") else None


def _own_notebook(reply: Any, ctx: HookContext) -> Transformed:
    """In place, since the library keeps the reply, and has no use for the other notebooks."""
    if ctx.conversation_id and get_by_path(reply, "listed.notebooks") is not None:
        own = [row for row in list_at(reply, "listed.notebooks") if text_at(row, "2") == ctx.conversation_id]
        reply["listed"]["notebooks"] = own
        if not isinstance(get_by_path(own, "0.0"), str):
            ctx.warn(notice("lacks_title"))
    return {"data": reply}


def _read(turn: Any, ctx: HookContext) -> Content:
    is_prompt = turn[2] == 1
    text = get_by_path(turn, "3" if is_prompt else "4.0.0")
    if not isinstance(text, str):
        return {"parts": [unknown_part(NO_TEXT)]}
    if is_prompt:
        return {"parts": [text_part(text)]}
    rows = {text_at(row, "0.0|0.2.0|0"): row for row in list_at(ctx.reply, "listed.notebooks.0.1")}
    cited: dict[str, Source] = {}
    for index, passage in enumerate(list_at(turn, "4.1")):
        if not text_at(passage, "5.0.0.0"):
            ctx.warn(notice("lacks", "citations"))
            continue
        if not list_at(ctx.reply, "listed.notebooks"):  # the page can make up for the title, but not for these
            ctx.warn(notice("lacks", "sources"))
        row = rows.get(text_at(passage, "5.0.0.0"))
        title = text_at(row, "1") or "a source that the notebook does not list"
        cited[str(index + 1)] = source_of(title, text_at(row, "2.7.0|2.5.0"))  # a web page, or a video
    text = dollar_maths(with_citations(text, _MARK, cited))
    return {"parts": [text_part(text)], "sources": list(cited.values()), "unfinished": not text.strip()}


HOOKS: AdapterHooks = {
    "extract_auth": _account,
    "decode_reply": _decode,
    "transform_response": _own_notebook,
    "extract_message_text": _read,
}
