"""What the command line and the popup may ask about adapters. Only the popup, at the user's click, calls a tool."""

from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.tabs import find_tab
from ctxport.browser.api.user_scripts import user_scripts_allowed
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import win
from ctxport.protocol.tools import (
    ADAPTERS_STATUS,
    RELOAD_ADAPTERS,
    TOOLS_CHANGED,
    TOOLS_OVERVIEW,
    TRY_TOOL,
    AdaptersStatus,
    TabOverview,
    Trial,
)
from ctxport.worker.native_link import notify, provide
from ctxport.worker.tools.calls import call_tool
from ctxport.worker.tools.catalog import adapters_for, forget_catalog, installed_adapters, needs_restart, offer_for
from ctxport.worker.tools.tabs import open_pages, scan

_REPLY_MS = 100


async def _status() -> AdaptersStatus:
    return {
        "needs_restart": await needs_restart(),
        "adapters": await installed_adapters(),
        "user_scripts": user_scripts_allowed(),
        "pages": await open_pages(),
    }


async def _reload() -> AdaptersStatus:
    if await needs_restart():
        win.setTimeout(lambda: runtime.reload(), _REPLY_MS)
        return {"needs_restart": True, "adapters": [], "user_scripts": user_scripts_allowed(), "pages": []}
    forget_catalog()
    status = await _status()
    notify(TOOLS_CHANGED.of(None))
    return status


async def _overview(tab_id: int, sender: Sender) -> TabOverview:
    tab = await find_tab(tab_id)
    url = tab.url if tab else None
    return {
        "adapters": await adapters_for(url),
        "offer": await offer_for(url),
        "user_scripts": user_scripts_allowed(),
        "needs_restart": await needs_restart(),
        "pages": await scan(tab) if tab else [],
    }


async def _try_tool(trial: Trial, sender: Sender) -> object:
    return await call_tool(trial["adapter"], trial["tool"], trial["arguments"], {"tab_id": trial["tab_id"]})


def install() -> None:
    provide(ADAPTERS_STATUS, lambda params, signal: _status())
    provide(RELOAD_ADAPTERS, lambda params, signal: _reload())
    answer(TOOLS_OVERVIEW, _overview)
    answer(TRY_TOOL, _try_tool)
