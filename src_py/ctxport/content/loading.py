"""Load the scripts that most visits never need.

The build turns an import inside an async function of the content script into a call of `load_module`.
"""

from collections.abc import Awaitable
from typing import Any

from ctxport.browser.messaging import ask
from ctxport.browser.window import win
from ctxport.core.runtime.boundary import spawn
from ctxport.protocol.worker import LOAD_SCRIPT

_loading: dict[str, Awaitable[None]] = {}


async def load_module(key: str) -> Any:
    """The module's public names. A site's hooks are `hooks.<id>`."""
    if key not in win.ctxport:
        if key not in _loading:  # else a click that follows the pointer closely would load it again
            _loading[key] = spawn(ask(LOAD_SCRIPT.of(key)))
        try:
            await _loading[key]
        finally:
            _loading.pop(key, None)
    return win.ctxport[key]
