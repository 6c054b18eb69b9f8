"""Earlier messages that a page loads slowly, with no sign of loading.

The worker sees the page's requests to its own origin, so those are waited for. Messages that come another way are
noticed when they arrive, which may be after the copy.
"""

from collections.abc import Callable

from ctxport.browser.dom import Element, Observer
from ctxport.browser.messaging import ask
from ctxport.browser.window import new, win
from ctxport.content.page_reader.messages import MessageReader
from ctxport.content.page_reader.nodes import drawn_parent
from ctxport.core.errors import CtxPortError
from ctxport.protocol.any_page import AWAIT_REQUESTS, WATCH_REQUESTS

LOADING_MS = 10_000
_WATCH_MS = 60_000

_patience: dict[str, float] = {"ms": 1000}
_watches: list[tuple[Observer, int]] = []
"""One at most, with the timer that ends it."""


def patience_ms() -> float:
    """How long to wait where nothing says that messages are coming. It grows once this page has been slower."""
    return _patience["ms"]


def be_as_patient_as(took_ms: float) -> None:
    _patience["ms"] = max(_patience["ms"], min(1.5 * took_ms, LOADING_MS))


class Requests:
    """Those that one scroll to the top sets off. Without the worker's help, none are known."""

    def __init__(self) -> None:
        self.are_pending = True
        self.went_well = True

    async def watch(self) -> None:
        try:
            await ask(WATCH_REQUESTS.of(None))
        except CtxPortError:
            self.are_pending = False

    async def follow(self) -> None:
        try:
            self.went_well = await ask(AWAIT_REQUESTS.of(None))
        except CtxPortError:
            self.went_well = True
        self.are_pending = False


def watch_start(reader: MessageReader, copied: list[str], on_late: Callable[[], None]) -> None:
    """Tell if messages appear above the first that was copied. A reply that streams does not wake this."""

    def changed() -> None:
        # By text, since a page may redraw every row. By number too, since one that mounts few may repeat a text.
        elements = reader.elements()
        texts = [reader.text_of(element) for element in elements] if len(elements) > len(copied) else []
        if copied[0] in texts and texts[0] != copied[0]:
            stop_watching()
            on_late()

    changes = new(win.MutationObserver, changed)
    _watches.append((changes, win.setTimeout(stop_watching, _WATCH_MS)))
    node: Element | None = (reader.elements() + [win.document.body])[0]
    while node:
        changes.observe(node.parentNode, {"childList": True})
        node = drawn_parent(node)


def stop_watching() -> None:
    """A new reading calls this first, since it takes the place of the last."""
    while _watches:
        changes, timer = _watches.pop()
        changes.disconnect()
        win.clearTimeout(timer)
