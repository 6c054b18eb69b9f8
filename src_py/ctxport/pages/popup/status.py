"""The popup's line about this page, and the buttons under it."""

from collections.abc import Awaitable, Callable

from ctxport.browser.elements import button, by_id
from ctxport.browser.window import detach


def say(state: str, title: str, detail: str) -> None:
    by_id("status").dataset.state = state
    by_id("status-title").textContent = title
    by_id("status-detail").textContent = detail


def offer(name: str, label: str, action: Callable[[], Awaitable[object]], primary: bool = False) -> None:
    by_id("actions").append(
        button({"id": name, "class": "primary" if primary else None}, lambda _: detach(action()), label)
    )


def withdraw_offers() -> None:
    by_id("actions").replaceChildren()
