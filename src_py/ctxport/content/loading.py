"""Load the parts of the content script that most visits never use."""

from typing import Any

from ctxport.browser.messaging import ask
from ctxport.browser.window import win


async def load_part(name: str) -> Any:
    """The public names of `content/on_demand/<name>.py`."""
    key = f"content.on_demand.{name}"
    if key not in win.ctxport:
        await ask("scripts.load", name)
    return win.ctxport[key]
