"""DeepSeek."""

from typing import Any

from ctxport.core.hook_tools import (
    NO_TEXT,
    AdapterHooks,
    Content,
    HookContext,
    Match,
    Part,
    Regex,
    Source,
    as_text,
    dollar_maths,
    field,
    list_at,
    outside_code,
    pass_over,
    prose_in,
    text_at,
    text_part,
    unknown_block,
    unknown_part,
    unread_text,
    with_citations,
)
from ctxport.core.manifest import AdapterManifest, Lookup
from ctxport.core.themes import theme_of
from ctxport.sites import file_part, is_named, source_of

_HOME = "https://chat.deepseek.com"
_PAGE = r"^https://chat\.deepseek\.com"
_DATA = "data.biz_data."
_SESSION = _DATA + "chat_session."
_ROWS = _DATA + "chat_sessions"
_FILES = "https://files.deepseeksvc.com/api{path:raw}"
# Optional, since a route that has moved answers with a page, which looks like a bot check.
_USER: Lookup = {"request": {"url_template": _HOME + "/api/v0/users/current"}, "path": _DATA + "id", "optional": True}
_CITATION = r"\[citation:([\w-]+)\]"
_REFERENCE = r"\[reference:(\d+)\]"
_ANY_REFERENCE = Regex(_REFERENCE)
_TEXTS = ("REQUEST", "RESPONSE", "TEMPLATE_RESPONSE")
_TOOLS = {"TOOL_SEARCH": "Search", "TOOL_FIND": "Find in page", "READ_LINK": "Read link"}
_ONLY_SOURCES = ("SEARCH", "TOOL_OPEN")
_BANNERS = ("TIP", "CONTENT_RISK", "PARTIAL_FILE_READ")  # the site's own remarks, such as that an AI made the answer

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
    "account": {"id_templates": ["{user_id}"], "variables": {"user_id": [_USER]}},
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
        # The site sometimes answers so for a chat that has messages.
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
        "other_names": ["深度求索"],
        "coverage": "Chats and shares",
        "tested_against": "Saved real replies of 2026-11, with their text replaced",
        "known_limitations": ["Old uploads cannot be downloaded."],
    },
}


def _read_message(raw: Any, ctx: HookContext) -> Content:
    is_reply = text_at(raw, "role") == "ASSISTANT"
    fragments = list_at(raw, "fragments")
    parts, sources = _read(fragments, is_reply)
    parts += _unless_a_list(raw, "fragments")
    if len(fragments) != 1 or not parts or parts[0]["type"] != "text":
        blank = [one for one in fragments if field(one, "type") in _TEXTS and not _content(one)]
        parts += [part for one in blank for part in unread_text(one, ctx)]
        pass_over(fragments, ctx)
        pass_over(field(raw, "tips"), ctx)
    if not parts and not sources:
        parts, sources = _read(_flat(raw), is_reply)
    is_unfinished = is_reply and field(raw, "status") not in (None, "FINISHED")
    if not is_unfinished and all(part["type"] in ("thinking", "tool_call") for part in parts):
        parts.append(unknown_part(NO_TEXT))
    return {"parts": parts, "sources": sources, "unfinished": is_unfinished}


def _read(fragments: list[Any], is_reply: bool) -> tuple[list[Part], list[Source]]:
    results = [result for fragment in fragments for result in _results(fragment)]
    cited = {text_at(result, "cite_index"): _source(result) for result in reversed(results)}
    parts: list[Part] = []
    for fragment in fragments:
        if text_at(fragment, "type") in _TEXTS and is_reply:
            text = _with_references(_content(fragment), fragment, fragments)
            parts.append(text_part(dollar_maths(with_citations(text, _CITATION, cited))))
        else:
            parts += _parts(fragment) + _unless_a_list(fragment, "files") + _unless_a_list(fragment, "results")
    kept = [part for part in parts if part["text"].strip() or part["type"] not in ("text", "thinking")]
    return kept, [_source(result) for result in results]


def _flat(raw: Any) -> list[Any]:
    """The older layout has the same things in fields of the message."""
    return [
        {"type": "FILE", "files": field(raw, "files")},
        {"type": "THINK", "content": field(raw, "thinking_content")},
        {"type": "RESPONSE", "content": field(raw, "content")},
        {"type": "SEARCH", "results": field(raw, "search_results")},
    ]


def _parts(fragment: Any) -> list[Part]:
    kind = text_at(fragment, "type")
    text = _content(fragment)
    if kind in _TEXTS or kind == "THINK":
        return [{"type": "thinking" if kind == "THINK" else "text", "text": text}]
    if kind == "FILE":
        return [_upload(file) for file in list_at(fragment, "files")]
    if kind in _TOOLS:
        queries = [text_at(query, "query") for query in list_at(fragment, "queries")]
        return [
            {"type": "tool_call", "text": "\n".join(queries) if kind == "TOOL_SEARCH" else text, "name": _TOOLS[kind]}
        ]
    if kind in _ONLY_SOURCES or kind in _BANNERS:
        return []
    return [unknown_block(kind or "a part of no known kind", fragment)]


def _content(fragment: Any) -> str:
    """Should it become more than a string, its words are kept."""
    content = field(fragment, "content")
    return as_text(content) or prose_in(content)


def _upload(file: Any) -> Part:
    is_image = field(file, "is_image") is True
    part = file_part(text_at(file, "file_name"), is_image)
    if text_at(file, "signed_path"):
        part["file"] = {
            "route": "image" if is_image else "document",
            "variables": {"path": text_at(file, "signed_path")},
        }
    return part


def _results(fragment: Any) -> list[Any]:
    found = [field(fragment, "result")] if field(fragment, "type") == "TOOL_OPEN" else list_at(fragment, "results")
    return [result for result in found if is_named(_source(result))]


def _source(result: Any) -> Source:
    return source_of(text_at(result, "title"), text_at(result, "url"))


def _with_references(text: str, answer: Any, fragments: list[Any]) -> str:
    """`[reference:N]` counts into the answer's list of fragments. Only a page that was opened has one address."""
    targets = {str(at): text_at(one, "id") for at, one in enumerate(list_at(answer, "references"))}
    opened = {text_at(one, "id"): _source(one["result"]) for one in fragments if text_at(one, "result.url")}
    pages = {number: opened[target] for number, target in targets.items() if target in opened}

    def unless_a_search(mark: Match) -> str:
        return "" if targets.get(mark.groups[1]) and mark.groups[1] not in pages else mark.groups[0]

    if not targets:
        return text
    return with_citations(
        outside_code(text, lambda prose: _ANY_REFERENCE.sub(prose, unless_a_search)), _REFERENCE, pages
    )


def _unless_a_list(owner: Any, key: str) -> list[Part]:
    found = field(owner, key)
    return [] if found is None or isinstance(found, list) else [unknown_block(f"`{key}`, which is not a list", found)]


HOOKS: AdapterHooks = {"extract_message_text": _read_message}
