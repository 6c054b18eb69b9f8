"""Ask a site something from the worker or a page. Its requests must leave from a tab of that site.

`protocol/tab.py` has the questions.
"""

from collections.abc import Awaitable
from typing import cast

from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import LOAD_MS, Tab, close_tab, find_tab, new_tab, tab_loaded, tabs
from ctxport.browser.catalog import hosts_at, site_by_id
from ctxport.browser.javascript import Deferred
from ctxport.browser.messaging import Sender, answer, ask_tab
from ctxport.browser.regions import user_regions
from ctxport.browser.waiting import answer_of_tab, within
from ctxport.browser.window import deferred, detach, win
from ctxport.core.errors import CtxPortError, Subject
from ctxport.core.host import Job, Reply
from ctxport.core.http.listing import ListPage
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted
from ctxport.core.model import Conversation, FileRef
from ctxport.core.runtime.boundary import spawn
from ctxport.protocol.method import Call, Result
from ctxport.protocol.tab import (
    CANCEL_JOB,
    FETCH_FILE,
    IDENTIFY,
    JOB_WAITS,
    LIST_CHATS,
    READ_CHAT,
    RELEASED_ACCOUNT,
    SEARCH_CHATS,
    STATUS,
    Ticket,
    Wait,
)

_ANSWER_MS = 3000
_MOST_LOST_TABS = 2
# A background tab carries its owner's mark, so that nobody else comes to rely on a tab that is about to close.
_MARK = "#ctxport-"
_OWN_MARK = _MARK + ("page" if win.document else "worker")
# An app may rewrite its address, so the tabs of `worker/app_run.py` are listed in session storage instead.
APP_TAB = "app-tab:"
_SUBJECTS: dict[str, Subject] = {
    LIST_CHATS.name: "list",
    SEARCH_CHATS.name: "list",
    IDENTIFY.name: "list",
    RELEASED_ACCOUNT.name: "list",
    FETCH_FILE.name: "file",
}
_jobs: dict[str, Job] = {}


class SiteTab:
    """An open tab of the site, else a background tab on its `/robots.txt`, which has its cookies but not its app."""

    def __init__(self, site: AdapterManifest, preferred: int | None = None) -> None:
        self.manifest = site
        self._preferred = preferred
        self._hosts = site["urls"]["host_permissions"]
        self._found: Awaitable[int] | None = None
        self._opened: int | None = None

    async def list_page(self, cursor: str | None, job: Job) -> ListPage:
        return await self.ask(LIST_CHATS.of({"cursor": cursor}), job)

    async def search_page(self, query: str, cursor: str | None, job: Job) -> ListPage:
        return await self.ask(SEARCH_CHATS.of({"query": query, "cursor": cursor}), job)

    async def fetch_by_id(self, conversation_id: str, job: Job, url: str) -> Conversation:
        return await self.ask(READ_CHAT.of({"id": conversation_id}), job)

    async def fetch_file(self, conversation_id: str, file: FileRef, job: Job) -> Reply:
        return await self.ask(FETCH_FILE.of({"id": conversation_id, "file": file}), job)

    async def ask(self, call: Call[Result], job: Job) -> Result:
        """Goes on in another tab if this one closes or navigates."""
        lost = 0
        while not job.cancelled:
            if job.account and job.account["origin"]:
                await self.stay_at(job.account["origin"])
            self._found = self._found or spawn(self._find())
            found = self._found
            try:
                return await _ask_for_job(found, call, job)
            except CtxPortError as error:
                is_lost = error.kind in ("tab_gone", "offline")
                if self._found is found and (is_lost or error.kind == "which_region"):
                    self._found = None
                if not is_lost:
                    raise error.about(error.site or self.manifest["name"], _SUBJECTS.get(call.name, "")) from None
                lost += 1
                if lost > (_MOST_LOST_TABS if error.kind == "tab_gone" else 1):
                    raise
        raise CtxPortError("cancelled")

    async def stay_at(self, origin: str) -> None:
        """Ask only this server or region from now on. Raises if the user has removed it."""
        site = await site_by_id(self.manifest["id"]) or self.manifest
        hosts = hosts_at(site, origin)
        if not hosts:
            raise CtxPortError("site_removed", site["name"], origin)
        self._hosts = hosts

    async def close(self) -> None:
        """Close the tab, if it was opened for this."""
        finding = self._found
        self._found = None
        await self._close_opened()
        if finding:  # a search that is under way may yet open one
            await win.Promise.allSettled([finding])
            if self._found is None:
                await self._close_opened()

    def abandon(self) -> None:
        """For a page that is closing, and cannot wait for an answer."""
        if self._opened is not None:
            detach(close_tab(self._opened))

    async def _close_opened(self) -> None:
        opened = self._opened
        self._opened = None
        tab = await find_tab(opened) if opened is not None else None
        if tab and (_is_background(tab) or not tab.active):  # else the user has taken it over
            await close_tab(tab.id)

    async def _stay_on_one_server(self) -> None:
        """Servers and regions share no chats, so a lost tab must not be replaced by another's."""
        site = self.manifest
        preferred = await find_tab(self._preferred or 0)
        url = preferred.url or "" if preferred else ""
        if "regions" in site["urls"] and not is_permitted(url, self._hosts):
            origins = await user_regions(site)
            if len(origins) > 1:
                raise CtxPortError("which_region", site["name"], ", ".join(origins).replace("https://", ""))
            url = origins[0] + "/"
        self._hosts = [host for host in self._hosts if is_permitted(url, [host])] or self._hosts[:1]

    async def _find(self) -> int:
        urls = self.manifest["urls"]
        if len(self._hosts) > 1 and (urls.get("self_hosted") or "regions" in urls):
            await self._stay_on_one_server()
        hosts = self._hosts
        if not hosts:
            raise CtxPortError("offline", self.manifest["name"])
        for tab in sorted(await user_tabs(hosts), key=lambda tab: tab.id != self._preferred):
            app_tab: Stored[object] = Stored("session", f"{APP_TAB}{tab.id}")
            if await app_tab.load() is None and await _answers(tab.id, _ANSWER_MS):
                return tab.id
        return await self._open(_quiet_page(hosts[0]) + _OWN_MARK)

    async def _open(self, url: str) -> int:
        await self._close_opened()
        opened = await new_tab(url, active=False)
        self._opened = opened
        await tab_loaded(opened)
        if await _answers(opened, LOAD_MS):
            return opened
        raise CtxPortError("offline" if await find_tab(opened) else "tab_gone", self.manifest["name"])


def _quiet_page(permission: str) -> str:
    """Where the content script is confined to a path, `/robots.txt` is taken to be under it."""
    return permission.replace("//*.", "//").rstrip("*/") + "/robots.txt"


async def user_tabs(hosts: list[str]) -> list[Tab]:
    """Those that are awake, and are neither incognito nor opened by us."""
    found = await tabs.query({"url": hosts, "discarded": False, "frozen": False})
    # Chrome's patterns ignore the port, by which two self-hosted servers can differ.
    return [tab for tab in found if is_permitted(tab.url, hosts) and not tab.incognito and not _is_background(tab)]


def _is_background(tab: Tab) -> bool:
    return _MARK in (tab.pendingUrl or tab.url or "")


async def close_abandoned_tabs() -> None:
    """Close the background tabs that an earlier worker left open or, from a page, that an earlier page left."""
    for tab in await tabs.query({}):
        if (tab.url or "").endswith(_OWN_MARK):
            await close_tab(tab.id)


async def _answers(tab_id: int, patience_ms: int) -> bool:
    """A page that is stuck in a script or shows a dialog never does."""
    return bool(await within(patience_ms, answer_of_tab(tab_id, STATUS.of(None))))


async def _ask_for_job(finding: Awaitable[int], call: Call[Result], job: Job) -> Result:
    ticket: Ticket = {
        "id": win.crypto.randomUUID(),
        "paced": job.paced,
        "patience_ms": job.patience_ms,
        "account": job.account,
        "yields": job.yields,
        "may_run_app": job.may_run_app,
    }
    params = cast(dict[str, object], call.params or {})
    stopped: Deferred[None] = deferred()
    tab_id = None

    def interrupt() -> None:
        stopped.reject(CtxPortError("cancelled"))
        if tab_id is not None:
            detach(answer_of_tab(tab_id, CANCEL_JOB.of(ticket["id"])))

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
