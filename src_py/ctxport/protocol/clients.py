"""What the options and the approval prompt ask the worker about AI clients."""

from typing import Any

from ctxport.protocol.method import Method

CHOICES: Method[None, Any] = Method("clients.choices", repeatable=True, pages_only=True)
SET_SITE: Method[Any, Any] = Method("clients.set_site", pages_only=True)
SET_TOOL: Method[Any, Any] = Method("clients.set_tool", pages_only=True)
CLEAR_CALLS: Method[None, Any] = Method("clients.clear_calls", pages_only=True)
QUESTION: Method[str, Any] = Method("clients.question", pages_only=True)
ANSWER: Method[Any, Any] = Method("clients.answer", pages_only=True)
LINK_STATE: Method[None, Any] = Method("link.state", repeatable=True, pages_only=True)
