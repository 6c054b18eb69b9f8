"""Where Grok's page shows a conversation."""

from ctxport.core.manifest.dom import DomSource

DOM: DomSource = {
    "user": {
        "selector": '[id^="response-"]:is(.items-end, :has([data-testid="user-message"]))',
        "body_selector": ".response-content-markdown",
        "rendered": True,
    },
    "assistant": {
        "selector": '[id^="response-"]:is(.items-start, :has([data-testid="assistant-message"]))',
        "body_selector": ".response-content-markdown",
    },
    "id_attributes": ["id"],
    "title_pattern": "^(.+) - Grok$",
    "code": {
        "block_selector": '[data-testid="code-block"]',
        "language_selector": "span.font-mono",
        "inline_selector": 'span[class~="!font-mono"]',
    },
}
