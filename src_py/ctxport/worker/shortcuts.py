"""The keyboard shortcuts."""

from typing import Any

from ctxport.browser.messaging import ask_tab
from ctxport.browser.window import chrome, detach
from ctxport.core.errors import CtxPortError

_ORDERS = {"copy": {"part": "copy"}, "batch": {"part": "batch", "entry": "toggle_batch"}}


async def _obey(command: str, tab: Any) -> None:
    try:
        await ask_tab(tab.id, "site.act", _ORDERS[command])
    except CtxPortError:
        await chrome.action.openPopup()  # it says why this page cannot be copied


def install() -> None:
    chrome.commands.onCommand.addListener(lambda command, tab: detach(_obey(command, tab)))
