"""What the command line and the popup may ask about adapters. Only the popup, at the user's click, calls a tool."""

from typing import Any

from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import chrome, win
from ctxport.core.errors import CtxPortError
from ctxport.protocol.tools import ADAPTERS_STATUS, RELOAD_ADAPTERS, TOOLS_CHANGED, TOOLS_OVERVIEW, TRY_TOOL
from ctxport.worker.native_link import notify, provide
from ctxport.worker.tools.calls import call_tool
from ctxport.worker.tools.catalog import adapters_for, forget_catalog, installed_adapters, needs_restart, offer_for
from ctxport.worker.tools.tabs import open_pages, scan
from ctxport.worker.tools.worlds import user_scripts_allowed

_REPLY_MS = 100


async def _status() -> Any:
    restart = await needs_restart()
    return {
        "adapters": await installed_adapters(),
        "user_scripts": user_scripts_allowed(),
        "needs_restart": restart,
        "pages": await open_pages(),
    }


async def _reload() -> Any:
    if await needs_restart():
        win.setTimeout(lambda: chrome.runtime.reload(), _REPLY_MS)
        return {"needs_restart": True}
    forget_catalog()
    status = await _status()
    notify(TOOLS_CHANGED.of(None))
    return status


async def _overview(asked: Any, sender: Sender) -> Any:
    tab = await chrome.tabs.get(asked["tab_id"])
    return {
        "adapters": await adapters_for(tab.url),
        "offer": await offer_for(tab.url),
        "user_scripts": user_scripts_allowed(),
        "needs_restart": await needs_restart(),
        "pages": await scan(tab),
    }


async def _try_tool(asked: Any, sender: Sender) -> Any:
    try:
        return {"value": await call_tool(asked["adapter"], asked["tool"], asked["args"], {"tab_id": asked["tab_id"]})}
    except CtxPortError as error:
        return {"failure": {"code": error.kind, "message": error.message}}


def install() -> None:
    provide(ADAPTERS_STATUS, lambda params, signal: _status())
    provide(RELOAD_ADAPTERS, lambda params, signal: _reload())
    answer(TOOLS_OVERVIEW, _overview)
    answer(TRY_TOOL, _try_tool)
