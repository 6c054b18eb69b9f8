"""Waiting for what may never come."""

from collections.abc import Awaitable

from ctxport.browser.javascript import Deferred
from ctxport.browser.messaging import ask_tab
from ctxport.browser.window import deferred, win
from ctxport.core.errors import CtxPortError
from ctxport.protocol.method import Call, Result


async def within(milliseconds: float, work: Awaitable[Result]) -> Result | None:
    """What the work gives, or None if it takes longer."""
    late: Deferred[None] = deferred()
    timer = win.setTimeout(late.resolve, milliseconds)
    try:
        result: Result | None = await win.Promise.race([work, late.promise])
        return result
    finally:
        win.clearTimeout(timer)


async def answer_of_tab(tab_id: int, call: Call[Result]) -> Result | None:
    """None if no content script answers there, or if it fails."""
    try:
        return await ask_tab(tab_id, call)
    except CtxPortError:
        return None
