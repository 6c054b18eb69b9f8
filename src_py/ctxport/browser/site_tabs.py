"""Ask a site something from the worker or a page. Its requests must leave from a tab of that site.

`content/remote.py` has the questions.
"""

from typing import Any

from ctxport.browser.messaging import answer, ask_tab
from ctxport.browser.window import chrome, deferred, detach, win
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest

_LOAD_MS = 30_000
_MOST_LOST_TABS = 2
_jobs: dict[str, Job] = {}


class SiteTab:
    """An open tab of the site, else a background tab on its `/robots.txt`, which has its cookies but not its app."""

    def __init__(self, site: AdapterManifest, preferred: int | None = None) -> None:
        self._site = site
        self._preferred = preferred
        self._found: Any = None
        self._opened: int | None = None

    async def ask(self, kind: str, payload: dict[str, Any], job: Job) -> Any:
        """Goes on in another tab if this one closes or navigates."""
        lost = 0
        while True:
            self._found = self._found or self._find()
            found = self._found
            try:
                return await _ask_for_job(await found, kind, payload, job)
            except CtxPortError as error:
                if error.kind not in ("tab_gone", "offline"):
                    raise
                self._found = None if self._found is found else self._found
                lost += 1
                if lost > (_MOST_LOST_TABS if error.kind == "tab_gone" else 1):
                    raise

    async def close(self) -> None:
        """Close the tab, if it was opened for this."""
        opened = self._opened
        self._opened = None
        self._found = None
        if opened is not None:
            await chrome.tabs.remove(opened).catch(lambda: None)

    async def _find(self) -> int:
        hosts = self._site["urls"]["host_permissions"]
        tabs = await chrome.tabs.query({"url": hosts, "discarded": False, "frozen": False})
        for tab in sorted(tabs, key=lambda tab: tab.id != self._preferred):
            if not tab.incognito and await _answers(tab.id):
                found: int = tab.id
                return found
        return await self._open("/".join(hosts[0].split("/")[:3]) + "/robots.txt")

    async def _open(self, url: str) -> int:
        if self._opened is not None:
            await chrome.tabs.remove(self._opened).catch(lambda: None)
        tab = await chrome.tabs.create({"url": url, "active": False})
        opened: int = tab.id
        self._opened = opened
        await tab_loaded(opened)
        if not await _answers(opened):
            raise CtxPortError("offline", self._site["name"])
        return opened


async def tab_loaded(tab_id: int) -> None:
    """Wait until the tab has loaded or closed, or has had long enough."""
    loaded = deferred()

    def check() -> None:
        chrome.tabs.get(tab_id).then(lambda tab: tab.status == "complete" and loaded.resolve(), loaded.resolve)

    events = [chrome.tabs.onUpdated, chrome.tabs.onRemoved]
    for event in events:
        event.addListener(check)
    timer = win.setTimeout(loaded.resolve, _LOAD_MS)
    check()
    await loaded.promise
    win.clearTimeout(timer)
    for event in events:
        event.removeListener(check)


async def _answers(tab_id: int) -> bool:
    try:
        await ask_tab(tab_id, "site.status")
    except CtxPortError:
        return False
    return True


async def _ask_for_job(tab_id: int, kind: str, payload: dict[str, Any], job: Job) -> Any:
    if job.cancelled:
        raise CtxPortError("cancelled")
    ticket: dict[str, Any] = {"id": win.crypto.randomUUID(), "paced": job.paced, "patience_ms": job.patience_ms}

    def interrupt() -> None:
        detach(ask_tab(tab_id, "site.cancel", ticket["id"]))

    answer("site.waiting", _pass_on_wait)
    _jobs[ticket["id"]] = job
    job.interrupts.append(interrupt)
    try:
        return await ask_tab(tab_id, kind, payload | {"job": ticket})
    finally:
        job.interrupts.remove(interrupt)
        del _jobs[ticket["id"]]


def _pass_on_wait(notice: Any, sender: Any) -> None:
    job = _jobs.get(notice["id"])
    if job and job.on_wait:
        job.on_wait(notice["left_ms"])
