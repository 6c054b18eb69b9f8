"""The content script's start: a site's script hands its manifest to `start`."""

from typing import Any

from ctxport.browser.messaging import answer, is_orphaned
from ctxport.browser.settings import Settings, load_settings, on_settings
from ctxport.browser.window import detach, new, win
from ctxport.content.controls.buttons import add_copy_button, add_copy_key, add_row_controls
from ctxport.content.controls.hydration import settled
from ctxport.content.copy_run import open_page
from ctxport.content.page import Page
from ctxport.content.page_host import PageHost
from ctxport.content.reading import allow_html
from ctxport.content.remote import answer_for
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.registry import get_adapter, register_manifest_adapter

_SUCCESSOR = "ctxport-started"


def start(site: Any) -> None:
    manifest = site["MANIFEST"]
    if get_adapter(manifest["id"]) is None:  # a tab that loads during an install gets the script twice
        adapter = register_manifest_adapter({"manifest": manifest, "hooks": site.get("HOOKS")}, PageHost(manifest))
        allow_html(adapter)
        answer_for(adapter)
        _Presence(adapter)


class _Presence:
    """Puts CtxPort into the page and takes it out again, as the settings say."""

    def __init__(self, adapter: ManifestAdapter) -> None:
        self._adapter = adapter
        self._page: Page | None = None
        self._allowed = True
        # After an update the old script lives on, cut off. It makes way for the new one.
        win.document.dispatchEvent(new(win.Event, _SUCCESSOR))
        win.document.addEventListener(_SUCCESSOR, lambda: self._leave() if is_orphaned() else None)
        self._ready: Any = self._enter()
        answer("site.status", self._status)
        answer("site.act", self._act)
        answer("site.allow", self._allow)

    async def _enter(self) -> None:
        if win.document.contentType == "text/html":
            await settled(self._adapter.manifest["injection"].get("settle_ms", 0))
            on_settings(self._apply)
            self._apply(await load_settings())

    def _apply(self, settings: Settings) -> None:
        if not self._allowed or self._adapter.id in settings["disabled_sites"]:
            self._leave()
        elif self._page:
            self._page.settings = settings
        else:
            self._page = Page(self._adapter, settings)
            add_copy_button(self._page)
            add_copy_key(self._page)
            if self._page.injector.sidebar:
                add_row_controls(self._page, self._page.injector.sidebar)

    async def _allow(self, allowed: bool, sender: Any) -> None:
        """The user has removed this server of a self-hosted site, or added it again."""
        self._allowed = allowed
        await self._ready
        if win.document.contentType == "text/html":
            self._apply(await load_settings())

    def _leave(self) -> None:
        if self._page:
            self._page.close()
            self._page = None

    def _status(self, question: Any, sender: Any) -> dict[str, bool]:
        return {"conversation": self._adapter.can_handle({"type": "ext", "url": win.location.href})}

    async def _act(self, order: Any, sender: Any) -> Any:
        """An order from the popup, a shortcut or another tab: to copy, or to call an on-demand part."""
        await self._ready
        if self._page is None:
            raise CtxPortError("tab_gone")
        if order["part"] == "copy":
            detach(self._page.copy_chats(open_page()))
            return None
        return await self._page.use(order["part"], order["entry"], order.get("argument"))
