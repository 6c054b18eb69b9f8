"""A chat as ChatGPT's page shows it, in the app shell and in the classic layout."""

from ctxport.core.manifest.dom import DomSource

_REPLY = '[data-message-author-role="assistant"]'
_UPLOAD = '[class~="group/file-tile"], [data-message-author-role="user"] a:has(.truncate.font-semibold)'
_CODE = '[data-markdown-copy="code-block"]'
_GALLERY_COUNT = '[class~="group/search-image"] > button ~ :not(:has(img))'
_PREVIEW_LAYERS = '[class~="group/imagegen-image"] :has(> img) ~ :has(> img)'

DOM: DomSource = {
    "user": {
        "selector": '[data-chatgpt-search-unit-key$=":user"], [data-message-author-role="user"]',
        "body_selector": "[data-user-message-bubble], .whitespace-pre-wrap",
    },
    # A canvas or a generated image is in the classic turn, but in no message.
    "assistant": {
        "selector": f'[data-chatgpt-search-unit-key$=":assistant"], [data-turn="assistant"], {_REPLY}',
        "body_selector": _REPLY,
    },
    "id_attributes": ["data-chatgpt-search-message-ids", "data-message-id", "data-turn-id"],
    "scroller_selector": "[data-app-action-timeline-scroll], [data-scroll-root]",
    "title_pattern": "^(?!ChatGPT$)(.+)$",
    "attachment_selector": _UPLOAD,
    "documents": {
        "card_selector": '[id^="textdoc-message-"]',
        "title_selector": "span.truncate",
        "text_selector": ".ProseMirror, .cm-editor",
    },
    "remove_selector": f'{_GALLERY_COUNT}, {_PREVIEW_LAYERS}, {_CODE} [data-markdown-copy="exclude"]',
    "code": {"block_selector": _CODE, "inline_selector": '[data-markdown-copy="inline-code"]'},
    "math_attribute": "data-math-source",
    "unfinished_selector": ".result-streaming",
}
