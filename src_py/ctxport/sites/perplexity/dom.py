"""Where Perplexity's page shows a conversation."""

from ctxport.core.manifest.dom import DomSource

DOM: DomSource = {
    "user": {"selector": '[class~="group/query"]', "body_selector": "span.select-text"},
    "assistant": {"selector": '.prose.inline, [data-renderer="lm"]'},
    "scroller_selector": ".scrollable-container",
    "code": {"block_selector": "pre.not-prose", "language_selector": '[data-testid="code-language-indicator"]'},
    "link_attribute": "data-pplx-citation-url",
}
