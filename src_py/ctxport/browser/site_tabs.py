"""Ask a site something from the worker or a page. Its requests must leave from a tab of that site.

`protocol/tab.py` has the questions.
"""

from collections.abc import Awaitable
from typing import Any

from ctxport.browser.messaging import Sender, answer, ask_tab
from ctxport.browser.regions import user_regions
from ctxport.browser.window import chrome, deferred, delay, detach, win
from ctxport.core.errors import CtxPortError, Subject
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted
from ctxport.protocol.method import Call, Result
from ctxport.protocol.tab import (
    ACCOUNT,
    CANCEL_JOB,
    FETCH_FILE,
    JOB_WAITS,
    LIST_CHATS,
    SEARCH_CHATS,
    STATUS,
    Ticket,
    Wait,
)

_LOAD_MS = 30_000
_ANSWER_MS = 3000
_MOST_LOST_TABS = 2
# A background tab carries its owner's mark, so that nobody else comes to rely on a tab that is about to close.
_MARK = "#ctxport-"
_OWN_MARK = _MARK + ("page" if win.document else "worker")
# An app may rewrite its address, so the tabs of `worker/app_tabs.py` are listed in session storage instead.
APP_TAB = "app-tab:"
_SUBJECTS: dict[str, Subject] = {
    LIST_CHATS.name: "list",
    SEARCH_CHATS.name: "list",
    ACCOUNT.name: "list",
    FETCH_FILE.name: "file",
}
_jobs: dict[str, Job] = {}


class SiteTab:
    """An open tab of the site, else a background tab on its `/robots.txt`, which has its cookies but not its app."""

    def __init__(self, site: AdapterManifest, preferred: int | None = None) -> None:
        self._site = site
        self._preferred = preferred
        self._hosts = site["urls"]["host_permissions"]
        self._found: Any = None
        self._opened: int | None = None

    async def ask(self, call: Call[Result], job: Job) -> Result:
        """Goes on in another tab if this one closes or navigates."""
        lost = 0
        while not job.cancelled:
            self._found = self._found or self._find()
            found = self._found
            try:
                return await _ask_for_job(found, call, job)
            except CtxPortError as error:
                is_lost = error.kind in ("tab_gone", "offline")
                if self._found is found and (is_lost or error.kind == "which_region"):
                    self._found = None
                if not is_lost:
                    raise error.about(error.site or self._site["name"], _SUBJECTS.get(call.name, "")) from None
                lost += 1
                if lost > (_MOST_LOST_TABS if error.kind == "tab_gone" else 1):
                    raise
        raise CtxPortError("cancelled")

    async def close(self) -> None:
        """Close the tab, if it was opened for this."""
        finding = self._found
        self._found = None
        await self._close_opened()
        if finding:  # a search that is under way may yet open one
            await finding.catch(lambda: None)
            if self._found is None:
                await self._close_opened()

    async def _close_opened(self) -> None:
        opened = self._opened
        self._opened = None
        tab = await chrome.tabs.get(opened).catch(lambda: None) if opened is not None else None
        if tab and (_is_background(tab) or not tab.active):  # else the user has taken it over
            await chrome.tabs.remove(opened).catch(lambda: None)

    async def _stay_on_one_server(self) -> None:
        """Servers and regions share no chats, so a lost tab must not be replaced by another's."""
        url = await chrome.tabs.get(self._preferred or 0).then(lambda tab: tab.url or "", lambda: "")
        if "regions" in self._site["urls"] and not is_permitted(url, self._hosts):
            origins = await user_regions(self._site)
            if len(origins) > 1:
                raise CtxPortError("which_region", self._site["name"], ", ".join(origins).replace("https://", ""))
            url = origins[0] + "/"
        self._hosts = [host for host in self._hosts if is_permitted(url, [host])] or self._hosts[:1]

    async def _find(self) -> int:
        if len(self._hosts) > 1 and (self._site["urls"].get("self_hosted") or "regions" in self._site["urls"]):
            await self._stay_on_one_server()
        hosts = self._hosts
        if not hosts:
            raise CtxPortError("offline", self._site["name"])
        tabs = await chrome.tabs.query({"url": hosts, "discarded": False, "frozen": False})
        for tab in sorted(tabs, key=lambda tab: tab.id != self._preferred):
            # Chrome's patterns ignore the port, by which two self-hosted servers can differ.
            usable = is_permitted(tab.url, hosts) and not tab.incognito and not _is_background(tab)
            if (
                usable
                and not await chrome.storage.session.get(f"{APP_TAB}{tab.id}")
                and await _answers(tab.id, _ANSWER_MS)
            ):
                found: int = tab.id
                return found
        return await self._open(_quiet_page(hosts[0]) + _OWN_MARK)

    async def _open(self, url: str) -> int:
        await self._close_opened()
        opened = await open_tab(url, False)
        self._opened = opened
        await tab_loaded(opened)
        if await _answers(opened, _LOAD_MS):
            return opened
        still_open = await chrome.tabs.get(opened).catch(lambda: None)
        raise CtxPortError("offline" if still_open else "tab_gone", self._site["name"])


def _quiet_page(permission: str) -> str:
    """Where the content script is confined to a path, `/robots.txt` is taken to be under it."""
    return permission.replace("//*.", "//").rstrip("*/") + "/robots.txt"


def _is_background(tab: Any) -> bool:
    return _MARK in (tab.pendingUrl or tab.url or "")


async def close_abandoned_tabs() -> None:
    """For the worker's start: close the background tabs that it had open when it was stopped."""
    for tab in await chrome.tabs.query({}):
        if (tab.url or "").endswith(_OWN_MARK):
            await chrome.tabs.remove(tab.id).catch(lambda: None)


async def open_tab(url: str, active: bool, window_id: int | None = None) -> int:
    """The browser can be running with no window, as it often is on macOS."""
    windows = await chrome.windows.getAll({"windowTypes": ["normal"]})
    if windows:
        tab = await chrome.tabs.create({"url": url, "active": active} | ({"windowId": window_id} if window_id else {}))
    else:
        window = await chrome.windows.create({"url": url, "state": "normal" if active else "minimized"})
        tab = window.tabs[0]
    opened: int = tab.id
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


async def _answers(tab_id: int, patience_ms: int) -> bool:
    """A page that is stuck in a script or shows a dialog never does."""
    asking: Any = ask_tab(tab_id, STATUS.of(None))
    return bool(await win.Promise.race([asking.then(lambda: True, lambda: False), delay(patience_ms)]))


async def _ask_for_job(finding: Awaitable[int], call: Call[Result], job: Job) -> Result:
    ticket: Ticket = {"id": win.crypto.randomUUID(), "paced": job.paced, "patience_ms": job.patience_ms}
    params: Any = call.params or {}
    stopped = deferred()
    tab_id = None

    def interrupt() -> None:
        stopped.reject(CtxPortError("cancelled"))
        if tab_id is not None:
            detach(ask_tab(tab_id, CANCEL_JOB.of(ticket["id"])))

    answer(JOB_WAITS, _pass_on_wait)
    _jobs[ticket["id"]] = job
    job.interrupts.append(interrupt)
    try:
        tab_id = await win.Promise.race([finding, stopped.promise])
        ticketed: Call[Result] = Call(call.name, params | {"job": ticket}, False)
        result: Result = await win.Promise.race([ask_tab(tab_id, ticketed), stopped.promise])
        return result
    finally:
        job.interrupts.remove(interrupt)
        del _jobs[ticket["id"]]


def _pass_on_wait(notice: Wait, sender: Sender) -> None:
    job = _jobs.get(notice["id"])
    if job and job.on_wait:
        job.on_wait(notice["left_ms"])
