"""What the popup asks a tab that is on none of our sites."""

from ctxport.protocol.method import Method

COPY_ANY_CHAT: Method[None, None] = Method("any_page.copy")
TEACH: Method[None, None] = Method("any_page.teach")
LEARNT_PACK: Method[None, str] = Method("any_page.pack")
"""The text of a pack for what the user's two clicks have shown, or `""`."""
