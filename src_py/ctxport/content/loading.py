"""Load the scripts that most visits never need.

The build turns an import inside an async function of the content script into a call of `load_module`.
"""

from typing import Any

from ctxport.browser.messaging import ask
from ctxport.browser.window import win
from ctxport.protocol.worker import LOAD_SCRIPT


async def load_module(key: str) -> Any:
    """The module's public names. A site's hooks are `hooks.<id>`."""
    if key not in win.ctxport:
        await ask(LOAD_SCRIPT.of(key))
    return win.ctxport[key]
