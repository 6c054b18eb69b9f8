"""Where Gemini's page shows a conversation."""

from ctxport.core.manifest.dom import DomSource

DOM: DomSource = {
    "user": {"selector": "user-query", "body_selector": ".query-text-line"},
    "assistant": {"selector": "model-response, response-container", "body_selector": "message-content .markdown"},
    "id_attributes": ["id"],
    "scroller_selector": "infinite-scroller.chat-history",
    "title_selector": '[data-test-id="conversation"] [aria-current="page"] .title-text',
    "thinking_selector": "model-thoughts",
    "attachment_selector": "generated-file, user-query-file-preview:not(:has(img[data-test-id='uploaded-img']))",
    "documents": {
        "card_selector": "immersive-entry-chip",
        "panel_selector": "immersive-panel",
        "title_selector": '.card-title, [data-test-id="artifact-text"], toolbar .title-text',
        "text_selector": "message-content .markdown, .ProseMirror, .monaco-editor",
    },
    "sources": {
        "link_selector": ".used-sources a[href]",
        "title_selector": '[data-test-id="sub-title"]',
        "number_attribute": "data-turn-source-index",
    },
    "remove_selector": ".cdk-visually-hidden, sources-carousel, source-inline-chip,"
    ' [data-test-id="time-estimation-message"]',
    "code": {"block_selector": "code-block", "language_selector": ".code-block-decoration"},
    "math_attribute": "data-math",
}
