"""Start each account's rounds when they are due or asked for, and stop them when the user says so."""

from ctxport.browser.api.alarms import alarms, stop_alarm
from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.tabs import tabs
from ctxport.browser.messaging import failure_of
from ctxport.browser.packs.store import on_packs
from ctxport.browser.servers import on_servers
from ctxport.browser.settings import on_settings
from ctxport.browser.site_tabs import SiteTab, user_tabs
from ctxport.browser.window import detach, new, now, win
from ctxport.core.errors import CtxPortError, Failure
from ctxport.core.host import Job
from ctxport.core.runtime.boundary import iso_time, sha256_hex, to_json
from ctxport.protocol.sync import NEWS, TALLY, Progress
from ctxport.worker.native_link import ask_desktop, when_linked
from ctxport.worker.sync.accounts import account_with, accounts, change, key_of, note_failure, site_of, switch_of
from ctxport.worker.sync.round import Round
from ctxport.worker.sync.schedule import Synced, begun, ended, is_due, is_worth_a_tab, needs_the_user

_ALARM = "sync"
_PATIENCE_MS = 150_000  # after a longer pause, the next round goes on
_news = new(win.BroadcastChannel, NEWS)
_runs: dict[str, "_Run"] = {}


class _Run:
    """An account's rounds. One that is asked for during another follows it, since that one's list may be stale."""

    def __init__(self, key: str) -> None:
        self.is_wanted = False
        self.is_asked_for = False
        self.retries = False
        self.job = Job()
        self.round: Round | None = None
        self._key = key

    async def run(self) -> None:
        try:
            while self.is_wanted:
                self.is_wanted = False
                self.job = Job(True, _PATIENCE_MS)
                self.round = None
                synced = await account_with(self._key)
                if synced and synced["on"]:
                    await self._attempt(synced)
        finally:
            del _runs[self._key]
            _tell_pages()

    async def _attempt(self, synced: Synced) -> None:
        await change(self._key, lambda each: begun(each, now()))
        failure: Failure | None = None
        try:
            await self._round(synced)
        except Exception as error:
            failure = failure_of(error)
        if self.job.cancelled:  # whoever stopped it says why
            return
        done = self.round
        left = done.progress["total"] - done.progress["done"] if done and done.pages else synced["left"]
        await change(self._key, lambda each: ended(each, now(), failure, left, done.pages if done else 0))
        if failure:
            await note_failure(self._key, failure)

    async def _round(self, synced: Synced) -> None:
        site, switch = await site_of(synced), await switch_of(synced)
        await ask_desktop(TALLY.of({"switch": switch}))  # the site is left alone unless the library can take its chats
        if not site.get("lists"):
            return
        self.job.yields = True
        self.job.may_run_app = self.is_asked_for or not needs_the_user(synced)
        edition = f"{runtime.getManifest()['version']} {await sha256_hex(to_json(site))}"  # a pack keeps the version
        retries = self.retries or edition != synced["edition"]
        self.retries = False
        tab = SiteTab(site)
        self.round = Round(tab, switch, ask_desktop, _tell_pages)
        try:
            await self.round.run(self.job, retries, iso_time(now()))
        finally:
            await tab.close()
            if self.round.pages:
                await change(self._key, lambda each: each | {"edition": edition})


def _tell_pages() -> None:
    _news.postMessage("progress")


def start(key: str, *, is_asked_for: bool, retries: bool = False) -> None:
    is_new = key not in _runs
    run = _runs.setdefault(key, _Run(key))
    run.is_wanted = is_new or is_asked_for or run.is_wanted
    run.is_asked_for = run.is_asked_for or is_asked_for
    run.retries = run.retries or retries
    if is_new:
        detach(run.run())


def stop(key: str) -> None:
    if key in _runs:
        _runs[key].job.cancel()


def under_way() -> dict[str, Progress]:
    return {key: run.round.progress if run.round else {"done": 0, "total": 0} for key, run in _runs.items()}


async def _may_begin(synced: Synced) -> bool:
    """With no window open, a tab would need a window of its own."""
    try:
        site = await site_of(synced)
    except CtxPortError:
        return False
    has_tab = bool(await user_tabs(site["urls"]["host_permissions"]))
    return has_tab or (is_worth_a_tab(synced, now()) and win.navigator.onLine and bool(await tabs.query({})))


async def _start_one() -> None:
    """One a minute, so that the browser's start does not open a tab for every account."""
    for synced in sorted(await accounts.read(), key=lambda each: each["due"]):
        if key_of(synced) not in _runs and is_due(synced, now()) and await _may_begin(synced):
            start(key_of(synced), is_asked_for=False)
            return


async def set_alarm() -> None:
    """Only while some account is on."""
    every = await accounts.read()
    if any(each["on"] for each in every):
        await alarms.create(_ALARM, {"periodInMinutes": 1})
    else:
        stop_alarm(_ALARM)


async def _resume_after(kind: str, synced: Synced) -> None:
    if synced["failure"] and synced["failure"]["kind"] == kind:
        await change(key_of(synced), lambda each: each | {"due": 0, "strikes": 1, "failure": None})


async def _on_link() -> None:
    for synced in await accounts.read():
        await _resume_after("no_desktop", synced)
    await set_alarm()
    await _start_one()


async def _on_sites() -> None:
    """A site or a server may have been turned off or removed, or restored."""
    every = await accounts.read()
    for synced in [each for each in every if each["on"]]:
        try:
            await site_of(synced)
            await _resume_after("site_removed", synced)
        except CtxPortError as error:
            stop(key_of(synced))
            await note_failure(key_of(synced), failure_of(error))


def install() -> None:
    alarms.onAlarm.addListener(lambda alarm: detach(_start_one()) if alarm.name == _ALARM else None)
    when_linked(lambda: detach(_on_link()))
    on_settings(lambda settings: detach(_on_sites()))
    on_servers(lambda: detach(_on_sites()))
    on_packs(lambda: detach(_on_sites()))
