"""Where Gemini's page shows a conversation."""

from ctxport.core.dom_manifest import DomSource

DOM: DomSource = {
    "user": {"selector": "user-query", "body_selector": ".query-text-line"},
    "assistant": {"selector": "model-response, response-container", "body_selector": "message-content .markdown"},
    "id_attributes": ["id"],
    "scroller_selector": "infinite-scroller.chat-history",
    "thinking_selector": "model-thoughts",
    "remove_selector": ".cdk-visually-hidden",
    "code": {"block_selector": "code-block", "language_selector": ".code-block-decoration"},
    "math_attribute": "data-math",
}
