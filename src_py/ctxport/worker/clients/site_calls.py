"""Asking a site on a client's behalf: paced, within a time limit, and through one tab however many calls there are."""

from collections.abc import Awaitable, Callable

from ctxport.browser.catalog import with_hosts
from ctxport.browser.dom import AbortSignal
from ctxport.browser.site_tabs import SiteTab
from ctxport.browser.window import detach, now, win
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest
from ctxport.core.runtime.boundary import floor
from ctxport.protocol.client_problems import HELD_BACK
from ctxport.protocol.method import Result

_PATIENCE_MS = 15_000  # a longer hold is reported at once, with its length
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


def installations(site: AdapterManifest) -> list[AdapterManifest]:
    """Each address of a self-hosted site has a history of its own."""
    urls = site["urls"]
    return [with_hosts(site, [each]) for each in urls["host_permissions"]] if urls.get("self_hosted") else [site]


def _shared_tab(site: AdapterManifest, preferred: int | None) -> _Shared:
    key = f"{' '.join(site['urls']['host_permissions'])} {preferred}"
    if key not in _shared:
        _shared[key] = _Shared(key, SiteTab(site, preferred))
    return _shared[key]


class SiteCall:
    """One call's questions to one site. Its job is cancelled when the client cancels, or at the time limit."""

    def __init__(self, site: AdapterManifest, signal: AbortSignal, limit_ms: int) -> None:
        self._site = site
        self._signal = signal
        self._limit_ms = limit_ms
        self._held_until = 0.0

    async def run(
        self, work: Callable[[SiteTab, Job], Awaitable[Result]], *, preferred_tab: int | None = None
    ) -> Result:
        if self._signal.aborted:
            raise CtxPortError("cancelled")
        job = Job(True, _PATIENCE_MS, self._note_hold)
        timer = win.setTimeout(job.cancel, self._limit_ms)
        self._signal.addEventListener("abort", job.cancel)
        shared = _shared_tab(self._site, preferred_tab)
        shared.take()
        try:
            return await work(shared.tab, job)
        except CtxPortError as error:
            raise (self.why_stopped() if error.kind == "cancelled" else error) from None
        finally:
            win.clearTimeout(timer)
            shared.release()

    def _note_hold(self, left_ms: float) -> None:
        self._held_until = now() + left_ms

    def why_stopped(self) -> CtxPortError:
        """Of a cancelled job. A site is not to blame for the time that its requests were held back."""
        if self._signal.aborted:
            return CtxPortError("cancelled")
        if self._held_until > now():
            return HELD_BACK.error(self._site["name"], floor((self._held_until - now()) / 1000) + 1)
        return CtxPortError("timeout", self._site["name"])
