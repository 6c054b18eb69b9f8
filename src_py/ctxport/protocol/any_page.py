"""Reading any chat page: what the popup asks the tab, and what the tab asks the worker."""

from ctxport.protocol.method import Method

COPY_ANY_CHAT: Method[None, None] = Method("any_page.copy")
TEACH: Method[None, None] = Method("any_page.teach")
LEARNT_PACK: Method[None, str] = Method("any_page.pack")
"""The text of a pack for what the user's two clicks have shown, or `""`."""

WATCH_REQUESTS: Method[None, None] = Method("any_page.watch_requests", repeatable=True)
"""Note the requests that the page makes to its own origin within the next second."""
AWAIT_REQUESTS: Method[None, bool] = Method("any_page.await_requests")
"""Answered once they have ended, and the page has had a moment to draw. False if the server failed one."""
