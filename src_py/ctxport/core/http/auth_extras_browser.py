"""The browser's twin of `auth_extras.py`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    globalThis: Any = None


def stored_token(manifest: Any, host: Any) -> Any:
    return globalThis.ctxport["core.http.stored_token"].stored_token(manifest, host)
