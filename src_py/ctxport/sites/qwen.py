"""Qwen."""

from ctxport.core.manifest import AdapterManifest, Endpoint, Rows
from ctxport.core.manifest.rules import PartRule
from ctxport.core.themes import theme_of

_CHATS = "https://chat.qwen.ai/api/v2/chats/"
_PAGE = r"^https://chat\.qwen\.ai"
_UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"  # `/c/guest` is the signed-out page
_KEYED_URL = r"https://[\w.-]*qwen(?:lm)?\.ai/[^\s()?:]*\?(?:[^\s()?:&]*&){0,9}key=[^\s()]*"

# A tool has one phase for its call and one for its result. An image's address carries an access key.
_IMAGES: list[PartRule] = [
    {
        "each": "extra.image_list|extra.tool_result",
        "type": "image",
        "label": "Generated image",
        "otherwise": [{"unless": {"field": "function_call", "exists": True}, "type": "unknown", "name": "phase"}],
    }
]
_ASIDE: list[PartRule] = [
    {
        "when": {"field": "function_call", "exists": True},
        "type": "tool_call",
        "name": "phase",
        "text": "function_call.arguments",
    }
]
# Only a report's sources state the number that cites them. Counting the others could link a mark to the wrong page.
_SOURCE: PartRule = {"type": "source", "name": "title", "url": "url", "key": "index_number"}
_ANSWER: list[PartRule] = [{"type": "text", "text": "content"}, _SOURCE | {"each": "extra.deep_research.references"}]
_THINKING: list[PartRule] = [{"type": "thinking", "text": "content"}]
# The same report as files, whose links carry an access key.
_REPORT_FILES: PartRule = {
    "parts": [
        {"when": {"field": "extra.deep_research." + key, "exists": True}, "type": "attachment", "label": label}
        for key, label in [("pdf", "The report as PDF"), ("md", "The report as Markdown")]
    ],
    "otherwise": [{"type": "unknown", "name": "phase"}],
}
_PHASES: dict[str, list[PartRule]] = {
    "answer": _ANSWER,
    "ReportGeneration": _ANSWER,
    "deep_research_answer": _ANSWER,
    "ResearchNotice": _ANSWER,
    "PdfMdGen": [{"type": "text", "text": "content"}, _REPORT_FILES],
    "think": _THINKING,
    "DeepThinking": _THINKING,
    "ResearchPlanning": _THINKING,
    "WebResearch": [{"each": "extra.deep_research.*", "type": "tool_call", "label": "Research", "text": "query"}],
    "thinking_summary": [
        {
            "type": "thinking",
            "name": "extra.summary_title.content.-1",
            "text": "extra.summary_thought.content|content",
            "separator": "\n\n",
        }
    ],
    "web_search": [
        _SOURCE | {"each": "extra.web_search_info+extra.tool_result.docs+content"},
        {
            "when": {"field": "extra.tool_result", "exists": True},
            "unless": {"field": "extra.tool_result.docs|extra.web_search_info", "exists": True},
            "type": "unknown",
            "label": "the search results",
        },
    ],
    "web_extractor": _ASIDE,
    "image_zoom_in_tool": _ASIDE,
    "image_gen_tool": _IMAGES,
    "image_edit_tool": _IMAGES,
    "image_gen": [{"type": "image", "label": "Generated image"}],
    # Signals of the stream.
    "KeepAlive": [],
    "InterruptReceived": [],
    "finished": [],
    # The user's memory, which the site does not show.
    "bio": [],
    "history_retriever": [],
}


def _rows(endpoint: Endpoint) -> Rows:
    return {
        "endpoint": endpoint,
        "items_path": "data",
        "id_path": "id",
        "title_path": "title",
        "updated_path": "updated_at",
    }


MANIFEST: AdapterManifest = {
    "id": "qwen",
    "version": "1.2.0",
    "name": "Qwen",
    "conversation_url_template": "https://chat.qwen.ai/c/{conversation_id}",
    "urls": {
        "host_permissions": ["https://chat.qwen.ai/*"],
        "conversation_url_patterns": [_PAGE + f"/c/({_UUID})/?(?:[?#]|$)"],
    },
    "auth": {
        "method": "bearer-from-storage",
        "token": {"local_storage": "qwen_access_token_state", "path": "token"},
        "token_fallbacks": [{"local_storage": "token"}],  # no longer written, so it may be long dead
        "token_optional": True,
        "app_url": "https://chat.qwen.ai/",
        "signed_out_marks": [{"local_storage": "qwen_token_logged_out_marker"}],
    },
    "headers": {"source": "web"},
    "account": {"id_templates": ["{user_id}"], "variables": {"user_id": [{"claims": True, "path": "id|sub"}]}},
    "endpoint": {"url_template": _CHATS + "{conversation_id}"},
    "errors": [
        {"when": {"field": "data.code", "matches_pattern": "^[Uu]nauthorized$"}, "kind": "signed_out"},
        {"when": {"field": "data.code", "matches_pattern": "[Nn]ot[ _]?[Ff]ound"}, "kind": "not_found"},
        {"status": 200, "when": {"field": "success", "equals": False}, "kind": "changed", "detail_path": "data.code"},
    ],
    "pacing": {"interval_ms": 1000, "burst": 3},
    "parsing": {
        "role": {"field": "role", "mapping": {"user": "user", "assistant": "assistant", "system": "skip"}},
        "content": {
            "messages_path": "data.chat.messages+data.chat.history.messages",
            "title_path": "data.title",
            "id_path": "data.id",
            "created_path": "data.created_at",
            "updated_path": "data.updated_at",
            "message_time_path": "timestamp",
            "message_model_path": "modelName|model",
            "partial_when": [{"field": "data.chat.history.pagination.has_more_older", "equals": True}],
        },
        "tree": {
            "id_path": "id",
            "parent_path": "parentId",
            "leaf_path": "data.currentId|data.chat.history.currentId|data.chat.messages.-1.id",
        },
        "parts": [
            # A file's URL carries an access key, so it stays out.
            {
                "each": "files",
                "type": "attachment",
                "name": "name",
                "image_when": {"field": "file_type|type", "matches_pattern": "^image"},
            },
            {"type": "thinking", "text": "reasoning_content"},
            {"each": "content_list", "kind_path": "phase", "kinds": _PHASES},
            {"unless": {"field": "content_list.*.phase", "contains": "answer"}, "type": "text", "text": "content"},
        ],
        "markup": {
            "spans": [
                {"pattern": rf"!\[([^\[\]]*)\]\({_KEYED_URL}\)", "parts": [{"type": "image", "name": "1"}]},
                {"pattern": rf"\[([^\[\]]*)\]\({_KEYED_URL}\)", "parts": [{"type": "text", "text": "1"}]},
                {"pattern": _KEYED_URL, "parts": [{"type": "attachment", "label": "Generated file"}]},
            ],
            "citation_pattern": r"\[\[([\d, ]+)\]\]",
        },
        "unfinished_when": [
            {"field": "done", "equals": False},
            {"field": "is_stop", "equals": True},
            {"field": "error", "exists": True},
        ],
    },
    "lists": [
        _rows(
            {
                "url_template": _CHATS + "?page={cursor}",
                "paging": {"items_path": "data", "counts": "pages", "first_cursor": "1"},
            }
        ),
        _rows({"url_template": _CHATS + "pinned"}),
    ],
    "dom": {
        "user": {"selector": ".qwen-chat-message-user", "body_selector": ".user-message-content"},
        "assistant": {"selector": ".qwen-chat-message-assistant", "body_selector": ".qwen-markdown"},
        "id_attributes": ["id"],
        "code": {"block_selector": ".qwen-markdown-code", "line_selector": ".view-line"},
    },
    "injection": {
        "copy_button": {"selectors": ["#qwen-chat-header-right"], "position": "prepend"},
        "composer": {"new_chat_url": "https://chat.qwen.ai/", "selectors": ["textarea.message-input-textarea"]},
    },
    "theme": theme_of("#5a54e0", "#aaa6ff"),
    "meta": {
        "reliability": "medium",
        "other_names": ["通义千问", "Tongyi Qianwen"],
        "coverage": "Chats",
        "tested_against": "Other programs' descriptions of the site, one short real chat of 2026-06 and one saved page",
        "known_limitations": [
            "Sidebar rows carry no id, so they have no icon and no batch.",
            "Uploads and generated images are named, but cannot be downloaded.",
            "The sources of a web search are listed, but its marks, such as `[[1]]`, are not linked to them.",
            "A research report lists the pages that it cites, not all that were read.",
            "Once Qwen's 15-minute token has expired, a background tab opens for a moment to renew it.",
        ],
    },
}
