"""The popup on a page that is none of our sites: try to read its chat, and keep what two clicks have taught."""

from ctxport.browser.api.permissions import permissions
from ctxport.browser.api.scripting import scripting
from ctxport.browser.api.tabs import Tab
from ctxport.browser.i18n import t
from ctxport.browser.messaging import ask, ask_tab
from ctxport.browser.packs.wording import fault_texts
from ctxport.browser.servers import access_to
from ctxport.browser.window import delay, new, win
from ctxport.core.errors import CtxPortError
from ctxport.pages.popup.status import offer, say, withdraw_offers
from ctxport.protocol.any_page import COPY_ANY_CHAT, LEARNT_PACK, TEACH
from ctxport.protocol.method import Call
from ctxport.protocol.packs import INSTALL_PACK

_PATIENCE_MS = 300


async def show_other_page(tab: Tab) -> None:
    if not (tab.url or "").startswith(("http:", "https:", "file:")):
        say("other", t("status_other"), t("any_barred"))
        return
    pack = await win.Promise.race([_learnt_in(tab), delay(_PATIENCE_MS)])  # a page with an alert open does not answer
    say("other", t("any_status"), t("any_status_detail"))
    offer("copy-any", t("any_copy"), lambda: _order(tab, COPY_ANY_CHAT.of(None)), True)
    offer("teach", t("any_teach"), lambda: _order(tab, TEACH.of(None)))
    if pack:
        offer("keep", t("any_keep"), lambda: _keep(tab, pack))


async def _learnt_in(tab: Tab) -> str:
    try:
        return await ask_tab(tab.id, LEARNT_PACK.of(None))
    except CtxPortError:  # the script is not there yet
        return ""


async def _order(tab: Tab, order: Call[None]) -> None:
    try:
        await scripting.executeScript(
            {"target": {"tabId": tab.id}, "files": ["any_page.js"], "injectImmediately": True}
        )
        await ask_tab(tab.id, order)
    except Exception:
        withdraw_offers()
        say("other", t("status_other"), t("any_no_access"))
        return
    win.close()


async def _keep(tab: Tab, pack: str) -> None:
    """The pack goes first: Chrome's question may close the popup, and a pack that is refused needs no access."""
    faults = fault_texts(await ask(INSTALL_PACK.of(pack)))
    try:
        granted = not faults and await permissions.request(access_to(tab.url))
    except Exception:  # Chrome asks only within five seconds of the click
        granted = False
    withdraw_offers()
    if faults or not granted:
        say("other", t("any_status"), " ".join(faults) or t("any_not_granted"))
    else:
        say("ready", new(win.URL, tab.url).host, t("any_kept"))
