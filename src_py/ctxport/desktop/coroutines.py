"""Portable code is `async` for the browser's sake. On a saved reply it never waits, and needs no event loop."""

from collections.abc import Coroutine
from typing import Any, TypeVar, cast

T = TypeVar("T")


def result_of(work: Coroutine[Any, Any, T]) -> T:
    try:
        while True:
            work.send(None)
    except StopIteration as finished:
        return cast(T, finished.value)
