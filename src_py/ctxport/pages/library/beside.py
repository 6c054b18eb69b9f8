"""The chat whose message box the library page fills."""

from typing_extensions import TypedDict

from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.tabs import Tab, tabs
from ctxport.browser.catalog import max_tokens_of, site_at
from ctxport.browser.i18n import t
from ctxport.browser.settings import load_settings
from ctxport.browser.window import detach, win


class Target(TypedDict):
    tab: Tab
    name: str
    """The site's."""
    max_tokens: int


async def _target() -> Target | None:
    """Beside the side panel, the tab in front. From the library's own tab, this window's last used chat."""
    in_window = sorted(await tabs.query({"currentWindow": True}), key=lambda tab: -(tab.lastAccessed or 0))
    in_front = [tab for tab in in_window if tab.active and not tab.url.startswith(runtime.getURL("library.html"))]
    disabled = (await load_settings())["disabled_sites"]
    for tab in in_front or in_window:
        site = await site_at(tab.url)
        if site and "composer" in site["injection"] and site["id"] not in disabled:
            return {"tab": tab, "name": site["name"], "max_tokens": max_tokens_of(site)}
    return None


class Beside:
    """The buttons name the `target`, so that no site is given a text that the user meant for another."""

    def __init__(self) -> None:
        self.target: Target | None = None
        self._looks = 0
        tabs.onActivated.addListener(lambda _: detach(self._look()))
        tabs.onRemoved.addListener(lambda _: detach(self._look()))
        tabs.onUpdated.addListener(lambda tab_id, change, tab: detach(self._look()) if change.url else None)
        detach(self._look())

    async def _look(self) -> None:
        self._looks += 1
        look = self._looks
        target = await _target()
        if look == self._looks:
            self.target = target
            for node in win.document.querySelectorAll(".put"):
                node.textContent = t("library_put_into", target["name"]) if target else t("library_put")
