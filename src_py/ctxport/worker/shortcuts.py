"""The keyboard shortcuts."""

from ctxport.browser.api.tabs import Tab
from ctxport.browser.api.toolbar import action, commands
from ctxport.browser.messaging import ask_tab
from ctxport.browser.window import detach
from ctxport.core.errors import CtxPortError
from ctxport.protocol.tab import COPY_OPEN_CHAT, TOGGLE_BATCH

_ORDERS = {"copy": COPY_OPEN_CHAT, "batch": TOGGLE_BATCH}


async def _obey(command: str, tab: Tab | None) -> None:
    if tab is None:  # no window of the browser is open
        return
    try:
        await ask_tab(tab.id, _ORDERS[command].of(None))
    except CtxPortError:
        await action.openPopup()  # it says why this page cannot be copied


def install() -> None:
    commands.onCommand.addListener(lambda command, tab: detach(_obey(command, tab)))
