"""The popup's top: what CtxPort can do on this page, and the buttons that do it."""

from collections.abc import Awaitable, Callable

from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.tabs import Tab, tabs
from ctxport.browser.catalog import site_at
from ctxport.browser.elements import button, by_id
from ctxport.browser.i18n import t, translate_page
from ctxport.browser.messaging import ask_tab
from ctxport.browser.settings import load_settings, save_settings
from ctxport.browser.window import deferred, detach, listen, win
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import AdapterManifest
from ctxport.pages.export.store import unfinished_exports
from ctxport.pages.popup.active_tab import active_tab
from ctxport.pages.widgets import show_shortcuts, show_site_links, sites_by_name
from ctxport.protocol.method import Call
from ctxport.protocol.tab import COPY_OPEN_CHAT, STATUS, TOGGLE_BATCH

filled = deferred()
"""A button below this part waits for it, or it would move from under the pointer."""


async def install() -> None:
    translate_page()
    listen(by_id("open-options"), "click", lambda _: runtime.openOptionsPage())
    await show_site_links(by_id("sites"))
    await show_shortcuts()
    try:
        await _show(await active_tab())
    finally:
        filled.resolve()


def _say(state: str, title: str, detail: str) -> None:
    by_id("status").dataset.state = state
    by_id("status-title").textContent = title
    by_id("status-detail").textContent = detail


def _offer(name: str, label: str, action: Callable[[], Awaitable[object]], primary: bool = False) -> None:
    by_id("actions").append(
        button({"id": name, "class": "primary" if primary else None}, lambda _: detach(action()), label)
    )


async def _show(tab: Tab) -> None:
    by_id("actions").replaceChildren()
    site = await site_at(tab.url)
    unfinished = await unfinished_exports()
    if site is None:
        _say("other", t("status_other"), t("status_other_detail"))
    else:
        await _show_site(tab, site, site["id"] in unfinished)
    for stopped in await sites_by_name():
        if stopped["id"] in unfinished:
            _offer_export(f"resume-{stopped['id']}", t("resume_export_of", stopped["name"]), f"site={stopped['id']}")


def _offer_export(name: str, label: str, query: str) -> None:
    _offer(name, label, lambda: tabs.create({"url": f"export.html?{query}"}))


async def _show_site(tab: Tab, site: AdapterManifest, exporting: bool) -> None:
    disabled = (await load_settings())["disabled_sites"]

    async def turn_on() -> None:
        await save_settings({"disabled_sites": [other for other in disabled if other != site["id"]]})
        await _show(tab)

    async def reload() -> None:
        await tabs.reload(tab.id)
        win.close()

    async def act(order: Call[None]) -> None:
        try:
            await ask_tab(tab.id, order)
        except CtxPortError:
            await _show(tab)
            return
        win.close()

    if site["id"] in disabled:
        _say("off", site["name"], t("status_off"))
        _offer("turn-on", t("turn_on"), turn_on, True)
        return
    try:
        status = await ask_tab(tab.id, STATUS.of(None))
    except CtxPortError:
        _say("reload", site["name"], t("status_reload"))
        _offer("reload", t("reload"), reload, True)
        return
    _say("ready", site["name"], t("status_ready" if status["conversation"] else "status_no_chat"))
    if status["conversation"]:
        _offer("copy", t("copy_this"), lambda: act(COPY_OPEN_CHAT.of(None)), True)
    if "list_item" in site["injection"]:
        _offer("select", t("menu_select"), lambda: act(TOGGLE_BATCH.of(None)))
    if "lists" in site and not exporting:
        _offer_export("export", t("menu_export"), f"site={site['id']}&tab={tab.id}")
