"""Asking a site on a client's behalf: paced, within a time limit, and through one tab however many calls there are."""

from ctxport.browser.dom import AbortSignal
from ctxport.browser.site_tabs import SiteTab
from ctxport.browser.window import detach, win
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest, Urls
from ctxport.protocol.method import Call, Result

_LINGER_MS = 2000  # calls come in runs, and a tab that opens and closes for each would flicker


class _Shared:
    def __init__(self, key: str, tab: SiteTab) -> None:
        self.tab = tab
        self._key = key
        self._users = 0
        self._timer: int | None = None

    def take(self) -> None:
        self._users += 1
        win.clearTimeout(self._timer)

    def release(self) -> None:
        self._users -= 1
        if self._users == 0:
            self._timer = win.setTimeout(self._close, _LINGER_MS)

    def _close(self) -> None:
        del _shared[self._key]
        detach(self.tab.close())


_shared: dict[str, _Shared] = {}


def on_host(site: AdapterManifest, permission: str) -> AdapterManifest:
    """The site, narrowed to one of its hosts. Each host has its own cookies, and may have its own account."""
    urls: Urls = site["urls"] | {"host_permissions": [permission]}
    narrowed: AdapterManifest = site | {"urls": urls}
    return narrowed


def installations(site: AdapterManifest) -> list[AdapterManifest]:
    """Each address of a self-hosted site has a history of its own."""
    urls = site["urls"]
    return [on_host(site, each) for each in urls["host_permissions"]] if urls.get("self_hosted") else [site]


class SiteCall:
    """One call's questions to one site. Call `end` afterwards."""

    def __init__(
        self, site: AdapterManifest, signal: AbortSignal, limit_ms: int, preferred_tab: int | None = None
    ) -> None:
        self._site = site
        self._signal = signal
        self._job = Job(True)
        self._timer = win.setTimeout(self._job.cancel, limit_ms)
        signal.addEventListener("abort", self._job.cancel)
        key = f"{' '.join(site['urls']['host_permissions'])} {preferred_tab}"
        if key not in _shared:
            _shared[key] = _Shared(key, SiteTab(site, preferred_tab))
        self._shared = _shared[key]
        self._shared.take()

    async def ask(self, call: Call[Result]) -> Result:
        if self._signal.aborted:
            raise CtxPortError("cancelled")
        try:
            return await self._shared.tab.ask(call, self._job)
        except CtxPortError as error:
            if error.kind == "cancelled" and not self._signal.aborted:
                raise CtxPortError("timeout", self._site["name"]) from None
            raise

    def end(self) -> None:
        win.clearTimeout(self._timer)
        self._shared.release()
