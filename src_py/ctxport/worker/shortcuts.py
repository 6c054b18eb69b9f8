"""The keyboard shortcuts."""

from typing import Any

from ctxport.browser.messaging import ask_tab
from ctxport.browser.window import chrome, detach
from ctxport.core.errors import CtxPortError
from ctxport.protocol.tab import COPY_OPEN_CHAT, TOGGLE_BATCH

_ORDERS = {"copy": COPY_OPEN_CHAT, "batch": TOGGLE_BATCH}


async def _obey(command: str, tab: Any) -> None:
    try:
        await ask_tab(tab.id, _ORDERS[command].of(None))
    except CtxPortError:
        await chrome.action.openPopup()  # it says why this page cannot be copied


def install() -> None:
    chrome.commands.onCommand.addListener(lambda command, tab: detach(_obey(command, tab)))
