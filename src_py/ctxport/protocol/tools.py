"""What is asked of the worker about tool adapters."""

from typing import Any

from ctxport.protocol.method import Method

TOOLS_OVERVIEW: Method[Any, Any] = Method("tools.overview", repeatable=True, pages_only=True)
TRY_TOOL: Method[Any, Any] = Method("tools.try", pages_only=True)
