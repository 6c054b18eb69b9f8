"""Pieces that several pages show."""

from collections.abc import Awaitable, Callable

from ctxport.browser.api.toolbar import commands
from ctxport.browser.dom import Element
from ctxport.browser.elements import element
from ctxport.browser.i18n import t
from ctxport.browser.window import delay, detach, is_mac, win


class Redrawing:
    """Draws one at a time, and once more for all that was asked meanwhile. A pause keeps fast changes readable."""

    def __init__(self, draw: Callable[[], Awaitable[None]], pause_ms: int = 0) -> None:
        self._draw = draw
        self._pause_ms = pause_ms
        self._is_due = False
        self._is_drawing = False

    def request(self) -> None:
        self._is_due = True
        if not self._is_drawing:
            detach(self._catch_up())

    async def _catch_up(self) -> None:
        self._is_drawing = True
        try:
            while self._is_due:
                self._is_due = False
                await self._draw()
                if self._pause_ms:
                    await delay(self._pause_ms)
        finally:
            self._is_drawing = False


def muted(text: str) -> Element:
    return element("p", {"class": "muted"}, text)


async def show_shortcuts() -> None:
    """Fill each `data-shortcut` element with the keys that are really bound: the user or Chrome may have others."""
    for command in await commands.getAll():
        for node in win.document.querySelectorAll(f'[data-shortcut="{command.name}"]'):
            heard_by_page = command.name == "copy" and not is_mac()  # see `add_copy_key`
            node.textContent = command.shortcut or ("Alt+Shift+C" if heard_by_page else t("shortcut_unset"))
