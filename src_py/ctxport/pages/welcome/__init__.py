"""The page that opens on install."""

from ctxport.browser.api.runtime import runtime
from ctxport.browser.elements import by_id
from ctxport.browser.i18n import translate_page
from ctxport.browser.window import listen
from ctxport.pages.widgets import show_shortcuts, show_site_links


async def install() -> None:
    translate_page()
    listen(by_id("open-options"), "click", lambda _: runtime.openOptionsPage())
    await show_site_links(by_id("sites"))
    await show_shortcuts()
