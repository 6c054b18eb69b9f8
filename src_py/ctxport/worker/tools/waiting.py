"""Waiting with an end: a script's reply never comes if its page has gone."""

from collections.abc import Awaitable
from typing import TypeVar

from ctxport.browser.javascript import Deferred
from ctxport.browser.window import deferred, win

Value = TypeVar("Value")


async def within(milliseconds: float, work: Awaitable[Value]) -> Value | None:
    """What the work gives, or None if it takes longer."""
    late: Deferred[None] = deferred()
    timer = win.setTimeout(late.resolve, milliseconds)
    try:
        first: Value | None = await win.Promise.race([work, late.promise])
        return first
    finally:
        win.clearTimeout(timer)
