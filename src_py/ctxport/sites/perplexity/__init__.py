"""Perplexity."""

from typing import Any

from ctxport.core.hook_tools import AdapterHooks, HookContext, first_capture, text_at
from ctxport.core.manifest import AdapterManifest, Lookup, Rows
from ctxport.core.themes import theme_of
from ctxport.sites.perplexity.dom import DOM
from ctxport.sites.perplexity.entries import read_entry

_HOME = "https://www.perplexity.ai"
_PAGE = r"^https://www\.perplexity\.ai"
_VERSION = {"version": "2.18", "source": "default"}
_UUID = r'^"?([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})"?$'  # bare, or as JSON
_LINKED: Lookup = {
    "request": {"url_template": _HOME + "/api/auth/linked-accounts"},
    "path": "accounts.*.user_id",
    "value_pattern": _UUID,
    "optional": True,
}
_SLUG = "entries.0.thread_url_slug"
_SPACE = "entries.0.collection_info."


def _threads(search_term: str) -> Rows:
    # `total_threads` is wrong, and a limit above 20 may not work.
    return {
        "endpoint": {
            "url_template": _HOME + "/rest/thread/list_ask_threads",
            "method": "POST",
            "query_params": _VERSION,
            "body_template": {"limit": 20, "offset": "{cursor:json}", "ascending": False, "search_term": search_term},
            "paging": {"items_path": "", "counts": "items", "more_path": "-1.has_next_page"},
        },
        "items_path": "",
        "id_path": "slug|uuid",
        "title_path": "title",
        "updated_path": "last_query_datetime",
        "project": {"id_path": "collection.uuid", "name_path": "collection.title"},
    }


MANIFEST: AdapterManifest = {
    "id": "perplexity",
    "version": "1.2.0",
    "name": "Perplexity",
    "conversation_url_template": _HOME + "/search/{conversation_id}",
    "urls": {
        "host_permissions": [_HOME + "/*"],
        "conversation_url_patterns": [_PAGE + r"/(?:search|computer/tasks)/(?!new(?:[/?#]|$))([\w.-]+)/?(?:[?#]|$)"],
    },
    "auth": {
        "method": "cookie-session",
        "check": {"endpoint": {"url_template": _HOME + "/api/auth/session"}, "user_path": "user"},
    },
    # An account from before 2026-08 has none of these, and goes without the header.
    "variables": {
        "account": [
            {"session_storage": "pplx-active-account", "value_pattern": _UUID},
            {"local_storage": "pplx-last-active-account", "value_pattern": _UUID},
            {"cookie": "__Host-pplx-last-active-account", "value_pattern": _UUID},
            _LINKED,
        ]
    },
    "account": {"id_templates": ["{account}"], "workspaces": {"account": _LINKED}},
    "account_template": "{account}",
    "headers": {"x-app-apiclient": "default", "x-app-apiversion": "2.18", "x-pplx-account": "{account}"},
    "endpoint": {
        "url_template": _HOME + "/rest/thread/{conversation_id}"
        "?supported_block_use_cases=answer_modes&supported_block_use_cases=preserve_latex",
        "query_params": _VERSION
        | {
            "with_schematized_response": "true",
            "limit": "100",
            "offset": "0",
            "from_first": "true",
            "cursor": "{cursor}",
        },
        "paging": {
            "items_path": "entries",
            "id_path": "uuid",
            "cursor_path": "next_cursor",
            "more_path": "has_next_page",
        },
    },
    "errors": [
        {"when": {"field": "error_code|detail.error_code", "equals": "VIEW_THREAD_NOT_ALLOWED"}, "kind": "forbidden"},
        {
            "when": {"field": "error_code|detail.error_code", "matches_pattern": "^ENTRY_(DELETED|EXPIRED)$"},
            "kind": "not_found",
        },
        {"status": 403, "kind": "signed_out"},
        {
            "status": 200,
            "when": {"field": "status", "equals": "failed"},
            "kind": "changed",
            "detail_path": "_response_type",
        },
    ],
    "pacing": {"interval_ms": 3000, "burst": 3},
    "parsing": {
        "paired": True,
        "role": {"field": "role", "mapping": {"user": "user", "assistant": "assistant"}},
        "content": {
            "messages_path": "entries",
            "sort_field": "entry_created_datetime",
            "title_path": "thread_metadata.title|entries.0.thread_title",
            "id_path": _SLUG,
            "created_path": "entries.0.entry_created_datetime",
            "updated_path": "entries.-1.entry_updated_datetime",
            "project": {"id_path": _SPACE + "uuid", "name_path": _SPACE + "title"},
            "message_id_path": "uuid",
            "message_time_path": "entry_created_datetime",
            "message_model_path": "display_model",
        },
    },
    "lists": [_threads("")],
    "search": _threads("{query}"),
    "dom": DOM,
    "injection": {
        "copy_button": {"selectors": [".h-headerHeight > :last-child:not(ctxport-ui)"], "position": "prepend"},
        "list_item": {
            "link_selector": 'a[href^="/search/"]',
            "id_pattern": r"/search/([\w.-]+)/?(?:[?#]|$)",
            "container_selector": 'nav[class*="group/sidebar"]',
        },
        "hydration": {"react_root": "html"},
        "composer": {
            "new_chat_url": _HOME + "/",
            "selectors": ['#ask-input[contenteditable="true"]'],
            "max_tokens": 8000,  # it makes a file of more, and may read only passages of that
        },
    },
    "theme": theme_of("#1b6f7a", "#3fbfcf")
    | {"dark_selector": '[data-color-scheme="dark"]', "light_selector": '[data-color-scheme="light"]'},
    "meta": {
        "reliability": "medium",
        "coverage": "Threads, in and out of Spaces, and agent tasks",
        "tested_against": "Other programs' descriptions of the site, and one real answer of 2026-05",
        "known_limitations": [
            "Map and shopping widgets are copied as their words only, with a warning.",
            "Any other block of an unknown kind is left out with no warning, unless it has more text than the answer.",
            "Uploads are named, but cannot be downloaded.",
            "With several accounts signed in, a list has the threads of the one in use.",
        ],
    },
}


def _by_its_slug(reply: Any, ctx: HookContext) -> None:
    """A thread also opens under its uuid. The list and a saved reply know it by its slug."""
    if first_capture([_UUID], ctx.conversation_id):
        ctx.conversation_id = text_at(reply, _SLUG) or ctx.conversation_id


HOOKS: AdapterHooks = {"transform_response": _by_its_slug, "extract_message_text": read_entry}
