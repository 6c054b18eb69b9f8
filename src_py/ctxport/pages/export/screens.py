"""The export page: list the chats, let the user choose, fetch them, save the ZIP."""

from collections.abc import Callable
from typing import Any

from ctxport.browser.catalog import site_by_id
from ctxport.browser.elements import by_id, element
from ctxport.browser.i18n import counted, explain, t, translate_page
from ctxport.browser.messaging import failure_of
from ctxport.browser.settings import bundle_options, load_settings
from ctxport.browser.site_tabs import SiteTab
from ctxport.browser.window import chrome, deferred, detach, listen, new, now, win
from ctxport.bundle.file_names import DEFAULT_PATTERN
from ctxport.core.errors import Failure
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Summary
from ctxport.pages.export.archive import Tally, save_archive
from ctxport.pages.export.chooser import Chooser, duration, per_chat_ms
from ctxport.pages.export.ledger import read_ledger
from ctxport.pages.export.run import Run
from ctxport.pages.export.store import Store
from ctxport.protocol.tab import LIST_CHATS, RELEASED_ACCOUNT

_PATIENCE_MS = 3_600_000
_CHATS_TO_MEASURE = 10
_BUTTONS = ["pause", "resume", "save", "discard", "again"]
_REFUSALS = {
    "USER_CANCELED": "download_cancelled",
    "FILE_NO_SPACE": "disk_full",
    "FILE_ACCESS_DENIED": "download_denied",
}


def _why(error: Any) -> str:
    return t("disk_full") if error.name == "QuotaExceededError" else explain(failure_of(error))


def _show(screen: str, title: str, detail: str = "", buttons: list[str] | None = None) -> None:
    had_focus = win.document.activeElement.localName == "button"
    win.document.body.dataset.screen = screen
    by_id("title").textContent = title
    by_id("detail").textContent = detail
    by_id("waiting").textContent = ""
    by_id("choose").hidden = screen != "choose"
    by_id("meter").hidden = screen not in ("listing", "running", "paused", "saving")
    for name in _BUTTONS:
        by_id(name).hidden = name not in (buttons or [])
    if had_focus:
        by_id(buttons[0] if buttons else "title").focus()


def _on_click(name: str, work: Callable[[], Any]) -> None:
    listen(by_id(name), "click", lambda _: detach(_guarded(work)))


async def _guarded(work: Callable[[], Any]) -> None:
    try:
        await work()
    except Exception as error:
        _show("failed", t("export_failed"), _why(error), ["again"])


async def _is_only_page(site_id: str) -> Any:
    """The lock is held for as long as the page lives, which also keeps Chrome from freezing it."""
    granted = deferred()

    def hold(lock: Any) -> Any:
        granted.resolve(lock is not None)
        return deferred().promise

    win.navigator.locks.request(f"export:{site_id}", {"ifAvailable": True}, hold)
    return await granted.promise


async def install() -> None:
    translate_page()
    _on_click("again", lambda: win.location.reload())
    query = new(win.URLSearchParams, win.location.search)
    site = await site_by_id(query.get("site", ""))
    if site is None:
        _show("failed", t("export_failed"), t("export_no_site"))
        return
    win.document.title = t("export_from", site["name"])
    by_id("heading").textContent = win.document.title
    if not await _is_only_page(site["id"]):
        _show("failed", t("export_elsewhere"), t("export_elsewhere_detail"), ["again"])
        return
    await chrome.tabs.update((await chrome.tabs.getCurrent()).id, {"autoDiscardable": False})
    await _guarded(lambda: _Export(site, SiteTab(site, int(query.get("tab", "0")))).begin(query.has("picked")))


class _Export:
    def __init__(self, site: AdapterManifest, tab: SiteTab) -> None:
        self._site = site
        self._tab = tab
        self._store = Store(site["id"])
        self._picked_key = f"picked:{site['id']}"
        self._job = Job()
        self._run: Any = None
        _on_click("pause", lambda: self._job.cancel())
        _on_click("resume", self._resume)
        _on_click("save", self._save)
        _on_click("discard", self._discard)

    async def begin(self, picked: bool) -> None:
        plan = await self._store.plan()
        if plan:
            self._run = Run(plan, self._store, self._tab, await self._store.progress())
            self._show_paused(
                t("export_unfinished"), t("export_unfinished_first" if picked else "export_unfinished_detail")
            )
            return
        _show("listing", t("export_listing"))
        self._new_job()
        try:
            account = await self._tab.ask(RELEASED_ACCOUNT.of(None), self._job)
            chats, failure = await self._picked() if picked else await self._list()
        finally:
            await self._tab.close()
        chooser = Chooser(self._site, chats, await read_ledger(self._site["id"], account), picked)
        _show("choose", t("export_choose"), t("export_list_broke", explain(failure)) if failure else "")
        listen(by_id("choose"), "submit", lambda event: event.preventDefault())
        _on_click("start", lambda: self._start(account, chooser, failure))

    def _new_job(self) -> None:
        def count_down(left_ms: float) -> None:
            seconds = win.Math.ceil(left_ms / 1000)
            by_id("waiting").textContent = t("waiting_out_limit", self._site["name"], seconds) if seconds else ""

        self._job = Job(True, _PATIENCE_MS, count_down)

    async def _picked(self) -> tuple[list[Summary], Failure | None]:
        chats = (await chrome.storage.session.get(self._picked_key)).get(self._picked_key, [])
        return [chat | {"updated": "", "snippet": ""} for chat in chats], None

    async def _list(self) -> tuple[list[Summary], Failure | None]:
        chats: dict[str, Summary] = {}
        failure = None

        async def read(cursor: str | None) -> Any:
            page = await self._tab.ask(LIST_CHATS.of({"cursor": cursor}), self._job)
            chats.update({chat["id"]: chat for chat in page["rows"]})
            by_id("detail").textContent = counted("conversations", len(chats))
            return page["cursor"]

        try:
            cursor = await read(None) if "lists" in self._site else None
            while cursor is not None:
                cursor = await read(cursor)
                if cursor is None:  # a chat that changed meanwhile has moved to the top, past the pages already read
                    await read(None)
        except Exception as error:
            if not chats:
                raise
            failure = failure_of(error)
        return sorted(chats.values(), key=lambda chat: chat["updated"], reverse=True), failure

    async def _start(self, account: str, chooser: Chooser, list_failure: Failure | None) -> None:
        _show("running", t("export_running"))
        settings = await load_settings()
        self._run = Run(
            {
                "account": account,
                "chats": chooser.chosen(),
                "options": bundle_options(settings) | {"format": "full"},
                "pattern": settings["file_name"] or DEFAULT_PATTERN,
                "with_files": chooser.with_files(),
                "list_failure": list_failure,
            },
            self._store,
            self._tab,
            [],
        )
        await self._store.begin(self._run.plan)
        await chrome.storage.session.remove(self._picked_key)
        await self._resume()

    async def _resume(self) -> None:
        self._new_job()
        _show("running", t("export_running"), t("export_running_detail"), ["pause"])
        left = len(self._run.remaining())
        started = now()
        done = 0

        def advance() -> None:
            nonlocal done
            done += 1
            each = (now() - started) / done if done >= _CHATS_TO_MEASURE else per_chat_ms(self._site)
            self._show_count(left - done, each)

        self._show_count(left, per_chat_ms(self._site))
        try:
            account = self._run.plan["account"]  # empty if the site's accounts could not be told apart then
            if left and account and await self._tab.ask(RELEASED_ACCOUNT.of(None), self._job) != account:
                self._show_paused(t("export_paused"), t("export_other_account"))
                return
            await self._run.go_on(self._job, advance)
        except Exception as error:
            self._show_paused(t("export_paused"), "" if self._job.cancelled else _why(error))
            return
        finally:
            await self._tab.close()
        await self._save()

    def _show_count(self, left: int, each_ms: float) -> None:
        total = len(self._run.plan["chats"])
        by_id("bar").max = total
        by_id("bar").value = total - left
        by_id("count").textContent = t("progress", total - left, total)
        by_id("time-left").textContent = t("time_left", duration(left * each_ms)) if left else ""

    def _show_paused(self, title: str, detail: str) -> None:
        left = len(self._run.remaining())
        _show("paused", title, detail, ["resume", "discard"] + (["save"] if Tally(self._run).saved else []))
        self._show_count(left, per_chat_ms(self._site))

    async def _save(self) -> None:
        _show("saving", t("export_saving"))
        tally = Tally(self._run)
        refusal = await save_archive(self._site, self._run, tally)
        if refusal:
            self._show_paused(
                t("export_not_saved"), t("export_not_saved_detail", t(_REFUSALS.get(refusal, "download_failed")))
            )
            return
        await self._store.discard()
        detail = counted("export_saved", len(tally.saved))
        if tally.empty:
            detail += " " + counted("export_empty", len(tally.empty))
        _show(
            "partial" if tally.is_partial else "done",
            t("export_partial" if tally.is_partial else "export_done"),
            detail,
        )
        if self._run.plan["list_failure"]:
            by_id("gaps").append(element("li", {}, t("export_list_broke", explain(self._run.plan["list_failure"]))))
        for chat, file, failure in tally.gaps:
            title = (chat["title"] or t("untitled")) + (f" / {file}" if file else "")
            by_id("gaps").append(
                element("li", {}, t("missing_chat", title, explain(failure) if failure else t("not_reached")))
            )
        by_id("gaps").hidden = not tally.is_partial

    async def _discard(self) -> None:
        await self._store.discard()
        _show("discarded", t("export_discarded"), t("export_discarded_detail"), ["again"])
