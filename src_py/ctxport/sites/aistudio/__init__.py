"""Google AI Studio."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, CtxPortError, HookContext, first_capture, sha1_hex
from ctxport.core.manifest import AdapterManifest, Endpoint, Paging
from ctxport.core.themes import theme_of
from ctxport.sites.aistudio.chunks import in_turns, read_turn
from ctxport.sites.gemini.google import page_values, page_variables

_HOME = "https://aistudio.google.com"
_API = "https://alkalimakersuite-pa.clients6.google.com"
_SERVICE = _API + "/$rpc/google.internal.alkali.applications.makersuite.v1.MakerSuiteService/"
_CHAT = r"/prompts/(?!new_)([\w-]+)"
_PAGING: Paging = {
    "items_path": "prompts|0",
    "cursor_path": "nextPageToken|1",
    "next_body_template": [None, "{cursor}"],
}


def _rpc(method: str, body: list[Any]) -> Endpoint:
    """`alt=json` asks for named fields. Each path also has the position that a reply without them uses."""
    return {
        "url_template": _SERVICE + method + "?alt=json",
        "method": "POST",
        "headers": {
            "Content-Type": "application/json+protobuf",
            "Authorization": "SAPISIDHASH {signature}",
            "x-goog-api-key": "{api_key}",
            "x-goog-authuser": "{authuser}",
            "x-user-agent": "grpc-web-javascript/0.1",
        },
        "body_template": body,
        "requires": ["api_key"],
    }


def _slot(number: str) -> dict[str, str]:
    return {"origin": _HOME + ("" if number == "0" else f"/u/{number}"), "authuser": number}


MANIFEST: AdapterManifest = {
    "id": "aistudio",
    "version": "1.0.0",
    "name": "Google AI Studio",
    "conversation_url_template": "{origin}/prompts/{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*", _API + "/*"],
        "host_patterns": [r"^https://aistudio\.google\.com/"],
        "conversation_url_patterns": [r"^https://aistudio\.google\.com(?:/u/\d+)?(?:/app)?" + _CHAT],
    },
    "auth": {"method": "cookie-session"},
    "variables": page_variables("{origin}/prompts/new_chat", {"api_key": "WIu0Nc", "user_id": "S06Grb"}),
    "account": {"id_templates": ["{user_id}", "{origin}"], "slots": [_slot(str(number)) for number in range(10)]},
    "endpoint": _rpc("ResolveDriveResource", ["{conversation_id}"]),
    "omits_empty": True,
    "pacing": {"interval_ms": 1000, "burst": 2},
    "parsing": {
        "role": {"field": "role", "mapping": {"user": "user", "model": "assistant"}},
        "content": {
            "messages_path": "turns",
            "title_path": "prompt.metadata.displayName|prompt.4.0",
            "id_path": "id",
            "created_path": "turns.0.time",
            "updated_path": "prompt.metadata.lastModified.revisionTime|prompt.4.4.0.0|turns.-1.time",
            "model_path": "model",
            "message_id_path": "id",
            "message_time_path": "time",
        },
    },
    "lists": [
        {
            "endpoint": _rpc("ListPrompts", [100]) | {"paging": _PAGING},
            "items_path": "prompts|0",
            "id_path": "name|0",
            "title_path": "metadata.displayName|4.0",
            "updated_path": "metadata.lastModified.revisionTime|4.4.0.0",
        }
    ],
    "dom": {
        "user": {"selector": '[data-turn-role="User"]', "body_selector": ".turn-content", "rendered": True},
        "assistant": {"selector": '[data-turn-role="Model"]', "body_selector": ".turn-content"},
        "thinking_selector": "ms-thought-chunk",
        "remove_selector": ".author-label",
        "scroller_selector": "ms-autoscroll-container",
        "title_pattern": r"^(.+) \| Google AI Studio$",
    },
    "injection": {
        "copy_button": {"selectors": []},
        "list_item": {"link_selector": 'a[href*="/prompts/"]:not([href*="/prompts/new_"])', "id_pattern": _CHAT},
        "composer": {"new_chat_url": _HOME + "/prompts/new_chat", "selectors": ["ms-prompt-box textarea"]},
    },
    "theme": theme_of("#0b57d0", "#a8c7fa") | {"dark_selector": ".dark-theme"},
    "meta": {
        "reliability": "medium",
        "coverage": "Saved chats of any signed-in account",
        "tested_against": "Saved real replies of 2026-06 and 2026-07, which have no uploads",
        "known_limitations": [
            "Uploads and images are named, by their Drive id or their type, and not downloaded.",
            "Sources are Google's redirects. System instructions and Build apps are left out.",
            "The button floats: no place in the header is known.",
        ],
    },
}


async def _sign(ctx: HookContext) -> dict[str, str]:
    """The app's own signature cannot be borrowed, since it goes to another host than the page's."""
    secret = ctx.cookie("SAPISID") or ctx.cookie("__Secure-1PAPISID") or ctx.cookie("__Secure-3PAPISID")
    if not secret:
        raise CtxPortError("signed_out", "Google AI Studio")
    seconds = ctx.seconds()
    digest = await sha1_hex(f"{seconds} {secret} {_HOME}")
    number = first_capture([r"^https://[^/]+/u/(\d+)(?:[/?#]|$)"], ctx.link or ctx.location()) or "0"
    return _slot(number) | {"signature": f"{seconds}_{digest}"}


def _decode(text: str) -> Any:
    values = page_values(text)
    return values if "WIu0Nc" in (values or {}) else None


HOOKS: AdapterHooks = {
    "extract_auth": _sign,
    "decode_reply": _decode,
    "transform_response": in_turns,
    "extract_message_text": read_turn,
}
