"""Poe. Its API needs a key that only its own scripts can reach, so this reads the data that a page is served with."""

from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.themes import theme_of

_PAGE = r"^https://poe\.com"
_CHAT = "props.pageProps.data.mainQuery.chatOfCode"
_SHARE = "props.pageProps.data.mainQuery.chatShare"
_HAS_MORE = f"{_CHAT}.messagesConnection.pageInfo.hasPreviousPage|{_SHARE}.messagesConnection.pageInfo.hasNextPage"


def _page(path: str) -> Endpoint:
    return {
        "url_template": "https://poe.com" + path,
        "headers": {"Accept": "text/html"},
        "json_pattern": r'<script\b[^<>]*\bid="__NEXT_DATA__"[^<>]*>([\s\S]*?)(?:</script>|$)',
    }


MANIFEST: AdapterManifest = {
    "id": "poe",
    "version": "1.0.0",
    "name": "Poe",
    "conversation_url_template": "https://poe.com/chat/{conversation_id}",
    "urls": {
        "host_permissions": ["https://poe.com/*"],
        "conversation_url_patterns": [_PAGE + r"/(?:chat|s)/(\w+)/?(?:[?#]|$)"],
    },
    "auth": {"method": "cookie-session"},
    "endpoint": _page("/chat/{conversation_id}"),
    "routes": [{"url_pattern": _PAGE + "/s/", "endpoint": _page("/s/{conversation_id}")}],
    "errors": [
        {"when": {"field": "page", "matches_pattern": "^/login"}, "kind": "signed_out"},
        {"when": {"field": _CHAT, "is_null": True}, "kind": "not_found"},
        {"when": {"field": _SHARE, "is_null": True}, "kind": "not_found"},
    ],
    "pacing": {"interval_ms": 2000, "burst": 2},
    "parsing": {
        "role": {"field": "node.author", "mapping": {"human": "user", "chat_break": "skip"}, "others": "assistant"},
        "name_models": True,
        "content": {
            "messages_path": f"{_CHAT}.messagesConnection.edges|{_SHARE}.messagesConnection.edges",
            "title_path": f"{_CHAT}.title|{_SHARE}.title",
            "id_path": _CHAT + ".chatCode",
            "message_id_path": "node.messageId",
            "message_time_path": "node.creationTime",
            "message_model_path": "node.bot.displayName|node.authorBot.displayName|node.author",
            "partial_when": [{"field": _HAS_MORE, "exists": False, "differs_from": False}],
        },
        "parts": [
            {"type": "text", "text": "node.text"},
            {
                "each": "node.attachments",
                "unless": {"field": "isInline", "equals": True},  # already linked in the text
                "type": "attachment",
                "name": "name",
                "url": "file.url|url",
                "image_when": {"field": "file.mimeType", "matches_pattern": "^image/"},
            },
        ],
        "markup": {
            "spans": [
                {
                    "pattern": r"^\*Thinking\.\.\.\*\s*\n((?:>[^\n]*(?:\n|$))+)",
                    "parts": [{"type": "thinking", "text": "1", "decode": ["quote"]}],
                },
            ],
        },
        "unfinished_when": [{"field": "node.state", "differs_from": "complete"}],
    },
    "filters": {
        "skip_when": [{"field": "node.isDeleted", "equals": True}, {"field": "node.isChatAnnouncement", "equals": True}]
    },
    "dom": {
        "user": {
            "selector": '[class*="ChatMessage_chatMessage"]:has([class*="_rightSideMessage"])',
            "body_selector": '[class*="Markdown_markdownContainer"]',
            "rendered": True,
        },
        "assistant": {
            "selector": '[class*="ChatMessage_chatMessage"]:has([class*="Message_leftSideMessageBubble"])',
            "body_selector": '[class*="Markdown_markdownContainer"]',
        },
        "id_attributes": ["id"],
        "title_selector": '[class*="ChatHeader_titleText"]',
        "thinking_selector": '[class*="MarkdownThinkingBlock_root"]',
        "remove_selector": '[class*="ChatMessageActionBar_actionBar"]',
        "unfinished_selector": '[data-complete="false"]',
        "cut_selector": '[class*="MarkdownCodeBlock_expandButton"]',
        "code": {"block_selector": '[class*="MarkdownCodeBlock_container"]'},
    },
    "injection": {
        "copy_button": {"selectors": ['[class*="BaseNavbar_chatTitleItem"]'], "position": "after"},
        "hydration": {"react_root": "html"},
        "list_item": {"link_selector": 'a[href^="/chat/"]', "id_pattern": r"/chat/(\w+)"},
        "composer": {"new_chat_url": "https://poe.com/", "selectors": ['textarea[class*="GrowingTextArea_textArea"]']},
    },
    "theme": theme_of("#5d5cde", "#a9a8f5"),
    "meta": {
        "reliability": "low",
        "coverage": "Chats and shares",
        "tested_against": "Other programs' descriptions of the site, and one real share of 2024-03",
        "known_limitations": [
            "Only an open chat is copied whole. From the sidebar, a long one gives its newest messages and a warning.",
            "Chats cannot be listed.",
            "If Poe renames its flag for deleted messages, they may be copied with no warning.",
        ],
    },
}
