"""A thread as GitHub's pages show it. Everyone in it is a user, with a name."""

from ctxport.core.manifest.dom import DomSource

_COMMENTS = (
    '[id^="issue-"], [id^="issuecomment-"]:not([data-testid="comment-header"]), [id^="pullrequestreview-"],'
    ' [id^="discussion_r"], [id^="discussion-"], [id^="discussioncomment-"]'
)
_REVIEW_THREAD = ".js-resolvable-timeline-thread-container"
_VERDICT = '[id^="pullrequestreview-"] > .TimelineItem:first-child > .TimelineItem-body > :has(> strong > a.author)'
_ANSWER_PREVIEW = '[id^="discussion-"] .color-bg-success .comment-body'  # repeats the answer inside the question
_UNOPENED = '[data-deferred-details-content-url]:not(:has([id^="discussion_r"]))'

DOM: DomSource = {
    "user": {
        "selector": f'[data-testid="issue-body"], .react-issue-comment,'
        f' :is({_COMMENTS}):not([data-testid="issue-body"] *)',
        "body_selector": '[data-testid="issue-body-viewer"] .markdown-body, [data-testid="markdown-body"],'
        f" .comment-body, {_VERDICT}",
        "rendered": True,
    },
    "thread": {
        "id_pattern": r"^[a-z]+(?:-|_r)\d+$",
        "lead_selector": f"{_REVIEW_THREAD} :is(a.text-mono, .blob-wrapper):not(.comment-body *)",
        "labels": {
            f"{_REVIEW_THREAD} *": "Review thread",
            f'{_REVIEW_THREAD}[data-resolved="true"] *': "resolved",
            '[id^="child-comments-"] *': "Reply",
            '[id^="discussioncomment-"]:has(.timeline-chosen-answer:not([id^="child-comments-"] *))': "Answer",
        },
    },
    "gaps": [
        {"selector": "form.ajax-pagination-form", "url_attribute": "action"},
        {"selector": _REVIEW_THREAD + _UNOPENED, "url_attribute": "data-deferred-details-content-url", "wraps": True},
        {"selector": '[data-testid^="issue-timeline-load-more"]'},
    ],
    "title_selector": '[data-testid="issue-title"], h1[data-component="PH_Title"] .markdown-title, h1 .js-issue-title',
    "author_selector": '[data-testid="issue-body-header-author"], [data-testid="avatar-link"], a.author,'
    ' a[data-hovercard-type="user"]',
    "time_selector": "relative-time[datetime]",
    "remove_selector": f".js-preview-body, .zeroclipboard-container, .email-hidden-toggle, a.anchor, {_ANSWER_PREVIEW},"
    f" {_VERDICT} > :is(strong, span)",
    "verbatim_selector": "math-renderer",
    "code": {
        "block_selector": ".blob-wrapper",
        "line_selector": ".blob-code-inner",
        "language_pattern": r"highlight-(?:source|text)-([\w+#]+)",
        "added_selector": ".blob-code-addition, .blob-code-marker-addition",
        "removed_selector": ".blob-code-deletion, .blob-code-marker-deletion",
    },
}
