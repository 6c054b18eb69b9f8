"""Keep the content script registered on the user's own servers, and on no others."""

from typing import Any

from ctxport.browser.catalog import all_sites
from ctxport.browser.servers import allowed_servers, match_pattern, on_servers
from ctxport.browser.window import chrome, detach, win

_PREFIX = "server "


async def _wanted_scripts() -> dict[str, Any]:
    sites = await all_sites()
    servers = await allowed_servers()
    self_hosted = [site["id"] for site in sites if site["urls"].get("self_hosted")]
    scripts = [
        {
            "id": f"{_PREFIX}{server['site']} {server['origin']}",
            "matches": [match_pattern(server["origin"])],
            "js": ["engine.js", f"sites/{server['site']}.js"],
            "runAt": "document_end",
        }
        for server in servers
        if server["site"] in self_hosted
    ]
    return {str(script["id"]): script for script in scripts}


async def _reconcile() -> None:
    wanted = await _wanted_scripts()
    registered = await chrome.scripting.getRegisteredContentScripts()
    present = [script["id"] for script in registered]
    for name in present:
        if name.startswith(_PREFIX) and name not in wanted:
            await chrome.scripting.unregisterContentScripts({"ids": [name]})
    for name, script in wanted.items():
        if name not in present:
            await chrome.scripting.registerContentScripts([script])
            for tab in await chrome.tabs.query({"url": script["matches"], "discarded": False}):
                detach(chrome.scripting.executeScript({"target": {"tabId": tab.id}, "files": script["js"]}))


def _reconcile_in_turn() -> None:
    detach(win.navigator.locks.request("servers", lambda: _reconcile()))


def install() -> None:
    on_servers(_reconcile_in_turn)
    _reconcile_in_turn()  # Chrome keeps registrations over a restart, but drops them at an update
