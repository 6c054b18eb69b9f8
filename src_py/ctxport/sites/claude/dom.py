"""A chat as Claude's page shows it, in the `dframe` shell and in the layout before it."""

from ctxport.core.dom_manifest import DomSource

_PROMPT = '[data-testid="user-message"]'
_UPLOAD = '[class~="group/thumbnail"]'

DOM: DomSource = {
    # Uploads are beside the prompt, in the element around both.
    "user": {
        "selector": f"[data-test-render-count]:has({_PROMPT}, {_UPLOAD}):not(:has(.font-claude-response)), {_PROMPT}",
        "body_selector": _PROMPT,
    },
    "assistant": {
        "selector": '[data-testid="assistant-message"], [data-is-streaming], .font-claude-response',
        "body_selector": ".font-claude-response",
    },
    "when_not_found": True,
    "scroller_selector": "[data-autoscroll-container]",
    "title_pattern": "^(.+) - Claude$",
    "attachment_selector": _UPLOAD,
    "unfinished_selector": '[data-is-streaming="true"]',
}
