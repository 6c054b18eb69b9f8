"""Keep the content script registered on the user's own servers, and on no others."""

from ctxport.browser.api.scripting import ContentScript, scripting
from ctxport.browser.api.tabs import Tab, tabs
from ctxport.browser.catalog import all_sites
from ctxport.browser.messaging import ask_tab
from ctxport.browser.servers import allowed_servers, match_pattern, on_servers
from ctxport.browser.window import detach, win
from ctxport.protocol.tab import ALLOW

_PREFIX = "server "


async def _wanted_scripts() -> dict[str, ContentScript]:
    sites = await all_sites()
    servers = await allowed_servers()
    self_hosted = [site["id"] for site in sites if site["urls"].get("self_hosted")]
    scripts: list[ContentScript] = [
        {
            "id": f"{_PREFIX}{server['origin']}",
            "matches": [match_pattern(server["origin"])],
            "js": ["engine.js"],
            "runAt": "document_end",
        }
        for server in servers
        if server["site"] in self_hosted
    ]
    return {script["id"]: script for script in scripts}


async def _open_tabs(script: ContentScript) -> list[Tab]:
    return await tabs.query({"url": script["matches"], "discarded": False})


async def _enter(tab_id: int, script: ContentScript) -> None:
    await scripting.executeScript({"target": {"tabId": tab_id}, "files": script["js"]})
    await ask_tab(tab_id, ALLOW.of(True))  # the tab may still have the script from before a removal


async def _reconcile() -> None:
    wanted = await _wanted_scripts()
    registered = await scripting.getRegisteredContentScripts()
    present = {script["id"]: script for script in registered}
    for name, script in present.items():
        if name.startswith(_PREFIX) and name not in wanted:
            await scripting.unregisterContentScripts({"ids": [name]})
            for tab in await _open_tabs(script):
                detach(ask_tab(tab.id, ALLOW.of(False)))
    for name, script in wanted.items():
        if name not in present:
            await scripting.registerContentScripts([script])
            for tab in await _open_tabs(script):
                detach(_enter(tab.id, script))


def _reconcile_in_turn() -> None:
    detach(win.navigator.locks.request("servers", lambda: _reconcile()))


def install() -> None:
    on_servers(_reconcile_in_turn)
    _reconcile_in_turn()  # Chrome keeps registrations over a restart, but drops them at an update
