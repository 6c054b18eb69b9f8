"""Meta AI, read from its page.

Its API has one address for reading and for deleting, and only a query's id tells them apart. Those ids change with
each release, so no request is sent.
"""

from ctxport.core.manifest import AdapterManifest
from ctxport.core.themes import theme_of

_HEADER = '[class~="group/scroller"] > .sticky'

MANIFEST: AdapterManifest = {
    "id": "meta-ai",
    "version": "1.0.0",
    "name": "Meta AI",
    "conversation_url_template": "https://www.meta.ai/prompt/{conversation_id}",
    "urls": {
        "host_permissions": ["https://www.meta.ai/*"],
        "conversation_url_patterns": [r"^https://www\.meta\.ai/prompt/([\w-]+)/?(?:[?#]|$)"],
    },
    "dom": {
        # Whole messages, less their controls: an answer has some forty kinds of block, and few are known.
        "user": {"selector": '[data-message-type="user"]'},
        "assistant": {"selector": '[data-testid="assistant-message"]'},
        "remove_selector": '[class*="group-hover/user-message"], [class~="group/assistant-message-actions"]',
        "id_attributes": ["data-message-id"],
        "title_selector": _HEADER + " button > .truncate",
        "thinking_selector": '[data-testid="thinking-status"]',
        "unfinished_selector": '[data-streaming-complete="false"]',
        "code": {"block_selector": '.ur-code-block, [data-streamdown="code-block"]', "line_selector": "code > .block"},
    },
    "injection": {
        "copy_button": {"selectors": [_HEADER + " > :last-child"], "position": "prepend"},
        "hydration": {"react_root": "html"},
        "composer": {
            "new_chat_url": "https://www.meta.ai/",
            "selectors": ['[data-testid="composer-input"]', 'div[role="textbox"]', "textarea"],
        },
    },
    "theme": theme_of("#0064e0", "#8ab8ff"),
    "meta": {
        "reliability": "medium",
        "coverage": "The open chat, from its page",
        "tested_against": "Other programs' descriptions of the site, and one saved page of 2026-05",
        "known_limitations": [
            "Only the open chat can be copied: there is no icon, batch, export or sync.",
            "A citation gives its host alone, and the list behind Sources is left out: the page has no addresses.",
            "Earlier messages that come late, with no spinner or request to wait for, are reported only afterwards.",
            "How the page shows an uploaded document is not known, so its name may be missing.",
        ],
    },
}
