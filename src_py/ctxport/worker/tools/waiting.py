"""Waiting with an end: a script's reply never comes if its page has gone."""

from typing import Any

from ctxport.browser.window import deferred, win


async def within(milliseconds: float, work: Any) -> Any:
    """What the work gives, or None if it takes longer."""
    late = deferred()
    timer = win.setTimeout(late.resolve, milliseconds)
    try:
        return await win.Promise.race([work, late.promise])
    finally:
        win.clearTimeout(timer)
