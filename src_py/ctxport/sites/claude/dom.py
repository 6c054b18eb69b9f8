"""A chat as Claude's page shows it, on merged accounts, in the `dframe` shell and in the layout before it."""

from ctxport.core.manifest.dom import DomSource

_PROMPT = '[data-testid="user-message"]'
_REPLY = '[data-testid="assistant-message"], [data-is-streaming], .font-claude-response'
_OPEN_FILE = "#wiggle-file-content, #markdown-artifact"
_ROW = '[data-test-render-count], [data-testid$="-message"], [data-testid="chat-input"]'
_UPLOAD = '[class~="group/thumbnail"]'

DOM: DomSource = {
    # Uploads are beside the prompt, in the element around both.
    "user": {
        "selector": f"[data-test-render-count]:has({_PROMPT}, {_UPLOAD}):not(:has({_REPLY})), {_PROMPT}",
        "body_selector": _PROMPT,
    },
    "assistant": {"selector": _REPLY, "body_selector": ".font-claude-response"},
    "scroller_selector": "[data-autoscroll-container]",
    "id_attributes": ["data-turn-key"],
    "title_selector": '[data-testid="chat-title-button"]',
    "title_pattern": "^(.+) - Claude$",
    "attachment_selector": _UPLOAD,
    "thinking_selector": '[class~="group/status"] ~ [style*="grid-template-rows"]',
    "documents": {
        "card_selector": ".artifact-block-cell",
        "panel_selector": f"div:has({_OPEN_FILE}):has(h2[title]):not(:has({_ROW})), {_OPEN_FILE}",
        "title_selector": "h2[title]",
        "text_selector": _OPEN_FILE,
    },
    "remove_selector": '[data-testid="message-actions"], [role="group"]:has([data-testid="action-bar-copy"])',
    "unfinished_selector": '[data-is-streaming="true"]',
}
