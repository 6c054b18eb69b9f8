"""A chat as ChatGPT's page shows it, in the app shell and in the classic layout."""

from ctxport.core.dom_manifest import DomSource

DOM: DomSource = {
    "user": {
        "selector": '[data-chatgpt-search-unit-key$=":user"], [data-message-author-role="user"]',
        "body_selector": "[data-user-message-bubble], .whitespace-pre-wrap",
    },
    # A generated image is in the classic turn, but in no message.
    "assistant": {
        "selector": '[data-chatgpt-search-unit-key$=":assistant"], [data-message-author-role="assistant"],'
        ' [data-turn="assistant"]:not(:has([data-message-author-role]))',
    },
    "id_attributes": ["data-chatgpt-search-message-ids", "data-message-id", "data-turn-id"],
    "scroller_selector": "[data-app-action-timeline-scroll], [data-scroll-root]",
    "title_pattern": "^(?!ChatGPT$)(.+)$",
    "unfinished_selector": ".result-streaming",
}
