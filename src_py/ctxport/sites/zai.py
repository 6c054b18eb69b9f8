"""Z.ai, a fork of Open WebUI. It keeps that tree and its routes, but gives the messages' bodies apart, as blocks."""

from ctxport.core.hook_tools import AdapterHooks, HookContext, Message, Regex, Source, host_of, with_citations
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.rules import PartRule
from ctxport.core.themes import theme_of
from ctxport.sites.open_webui import EMBEDS, SOURCES, UPLOADS, chat_rows
from ctxport.sites.open_webui import MANIFEST as OPEN_WEBUI

_PAGE = r"^https://chat\.z\.ai"
_BLOCKS: dict[str, list[PartRule]] = {
    "text": [{"type": "text", "text": "content"}],
    "reasoning": [{"type": "thinking", "text": "content"}],
    "tool_calls": [
        {"each": "content", "type": "tool_call", "name": "function.name", "text": "function.arguments"},
        {"each": "results", "type": "tool_result", "text": "content"},
    ],
}

MANIFEST: AdapterManifest = {
    "id": "zai",
    "version": "1.0.0",
    "name": "Z.ai",
    "conversation_url_template": "https://chat.z.ai/c/{conversation_id}",
    "urls": {
        "host_permissions": ["https://chat.z.ai/*"],
        "conversation_url_patterns": [_PAGE + r"/[cs]/([\w-]+)/?(?:[?#]|$)"],
    },
    "auth": {
        "method": "bearer-from-storage",
        "token": {"local_storage": "token"},
        "check": {"endpoint": {"url_template": "{origin}/api/v1/auths/"}},  # a guest has a token too
    },
    "account": OPEN_WEBUI["account"],
    "endpoint": {
        "url_template": "{origin}/api/v1/chats/{conversation_id}",
        "details": {
            "outline_path": "chat.history.messages",
            "id_path": "id",
            "endpoint": {
                "url_template": "{origin}/api/v1/chats/{conversation_id}/messages/batch",
                "method": "POST",
                "body_template": {"ids": "{ids:json}"},
            },
            "items_path": "data",
            "batch_size": 100,
        },
    },
    "routes": OPEN_WEBUI["routes"],
    "errors": OPEN_WEBUI["errors"] + [{"when": {"field": "role", "equals": "guest"}, "kind": "signed_out"}],
    "pacing": {"interval_ms": 500, "burst": 4},
    "parsing": {
        "role": OPEN_WEBUI["parsing"]["role"],
        "content": OPEN_WEBUI["parsing"]["content"] | {"message_model_path": "model_name|model"},
        "tree": OPEN_WEBUI["parsing"]["tree"],
        "parts": [
            UPLOADS,
            EMBEDS,
            {"each": "content_blocks", "kind_path": "type", "kinds": _BLOCKS},
            {"unless": {"field": "content_blocks.*.type", "contains": "text"}, "type": "text", "text": "content"},
            {"type": "text", "text": "error.content"},
            {"each": "sources", "parts": [SOURCES]},
        ],
        "markup": {"spans": OPEN_WEBUI["parsing"]["markup"]["spans"]},
        "unfinished_when": OPEN_WEBUI["parsing"]["unfinished_when"],
    },
    "lists": [chat_rows("", {"type": "default", "include_pinned": "true", "include_folders": "true"})],
    "dom": {
        "user": {"selector": ".user-message", "body_selector": ".chat-user"},
        "assistant": {"selector": ".chat-assistant"},
        "id_attributes": ["id"],
        "thinking_selector": ".thinking-chain-container",
        "code": {"block_selector": 'div:has(> [class*="language-"] .cm-editor)'},
        "scroller_selector": "#messages-container",
    },
    "injection": {
        "copy_button": {"selectors": ["#chat-container nav .justify-between > .flex-none"], "position": "prepend"},
        "composer": {"new_chat_url": "https://chat.z.ai/", "selectors": ["textarea#chat-input"]},
    },
    "theme": theme_of("#0d0d0d", "#f2f2f2"),
    "meta": {
        "reliability": "medium",
        "other_names": ["智谱", "GLM"],
        "coverage": "Chats and shares",
        "tested_against": "Other programs' descriptions of the site, and one saved page of 2026-07",
        "known_limitations": [
            "Sidebar rows carry no id, so they have no icon and no batch.",
            "Uploads are named, but cannot be downloaded.",
            "Only ordinary chats are listed. Slides, and the files that an agent makes, are not covered.",
        ],
    },
}

_RESULT = Regex(r"\[ref_id=(\w+)†([^†\n]*)†([^\]†\s]*)\]")
_MARK = r"【(turn\d[^【】]{0,200})】"
_KEY = Regex(r"turn\d+[a-z]+\d+")


def _link_citations(messages: list[Message], ctx: HookContext) -> list[Message]:
    """A source is known only by its heading in the text of a tool's result, which may be an earlier reply's."""
    results: dict[str, Source] = {}
    for message in [one for one in messages if one["role"] == "assistant"]:
        cited: dict[str, Source] = {}
        for part in message["parts"]:
            if part["type"] == "tool_result":
                for found in [one for one in _RESULT.find_all(part["text"]) if host_of(one.groups[3])]:
                    results[found.groups[1]] = {"title": found.groups[2], "url": found.groups[3]}
            elif part["type"] == "text":
                cited |= {results[key]["url"]: results[key] for key in _KEY.texts(part["text"]) if key in results}
                part["text"] = with_citations(part["text"], _MARK, results)
        listed = [source["url"] for source in message["sources"]]
        message["sources"].extend([source for source in cited.values() if source["url"] not in listed])
    return messages


HOOKS: AdapterHooks = {"after_parse": _link_citations}
