"""Ways for a site to misbehave. Pass one to `StandIn.inject`."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from standins.wire import Response, json_response, text_response

Answer = Callable[[], Response]
Fault = Callable[[Answer], Response]  # is handed the site's own answer, to call, change or ignore


def status(code: int, headers: dict[str, str] | None = None, body: Any = None) -> Fault:
    def fault(_: Answer) -> Response:
        response = json_response({"detail": f"Error {code}"} if body is None else body, code)
        response.headers.update(headers or {})
        return response

    return fault


def rate_limit(retry_after: int | str | None = None) -> Fault:
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return status(429, headers, {"detail": "Too many requests"})


def challenge(code: int = 403) -> Fault:
    """A bot check's HTML page in place of the reply."""
    page = "<!doctype html><html><title>Just a moment...</title><body>Enable JavaScript and cookies to continue</html>"
    return lambda _: text_response(page, status=code)


def delay(seconds: float) -> Fault:
    def fault(answer: Answer) -> Response:
        time.sleep(seconds)
        return answer()

    return fault


def dropped() -> Fault:
    """The connection closes before the headers are complete."""
    return lambda _: Response(delivery="dropped")


def truncated() -> Fault:
    """The connection closes half way through the promised body."""
    return lambda answer: replace(answer(), delivery="truncated")


def cut_short() -> Fault:
    """A complete HTTP reply that holds only half of the body."""

    def fault(answer: Answer) -> Response:
        response = answer()
        return replace(response, body=response.body[: len(response.body) // 2])

    return fault


def stalled() -> Fault:
    """Half of the body, then silence until the client gives up."""
    return lambda answer: replace(answer(), delivery="stalled")


def edited(change: Callable[[Any], Any]) -> Fault:
    """`change` returns the JSON to send in place of the site's own."""

    def fault(answer: Answer) -> Response:
        response = answer()
        return json_response(change(response.json()), response.status)

    return fault


class Gate:
    """Holds requests until `release()`. Resetting the site releases it too."""

    def __init__(self) -> None:
        self.reached = threading.Event()
        self._open = threading.Event()

    def __call__(self, answer: Answer) -> Response:
        self.reached.set()
        self._open.wait()
        return answer()

    def release(self) -> None:
        self._open.set()
