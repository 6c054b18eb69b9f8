"""What the options page may see and change. A content script or a client can do neither."""

from typing import Any

from ctxport.browser.messaging import answer_pages
from ctxport.browser.site_tabs import close_abandoned_tabs
from ctxport.browser.window import detach
from ctxport.worker.clients.call_log import clear_calls, recent_calls
from ctxport.worker.clients.site_access import describe_sites, set_site
from ctxport.worker.clients.tool_access import describe_adapters, set_level


async def _choices(asked: Any, sender: Any) -> Any:
    return {"sites": await describe_sites(), "adapters": await describe_adapters(), "calls": await recent_calls()}


def _set_tool(choice: Any, sender: Any) -> Any:
    return set_level(choice["adapter"], choice["edition"], choice["tool"], choice["level"])


def install() -> None:
    answer_pages("clients.choices", _choices)
    answer_pages("clients.set_site", lambda choice, sender: set_site(choice["site"], choice["open"] is True))
    answer_pages("clients.set_tool", _set_tool)
    answer_pages("clients.clear_calls", lambda asked, sender: clear_calls())
    detach(close_abandoned_tabs())
