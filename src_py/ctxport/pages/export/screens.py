"""The export page's start: find the account, then take up its unfinished export or offer a new one.

The address has `site`, and may have `tab` (where the user came from), `picked`, and then `origin` and `export`.
"""

from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import keep_this_tab_loaded
from ctxport.browser.catalog import name_at, site_by_id
from ctxport.browser.elements import by_id
from ctxport.browser.i18n import explain, t, translate_page
from ctxport.browser.javascript import Deferred
from ctxport.browser.settings import bundle_options, load_settings
from ctxport.browser.site_tabs import SiteTab, close_abandoned_tabs
from ctxport.browser.window import deferred, listen, new, win
from ctxport.bundle.file_names import DEFAULT_PATTERN
from ctxport.core.errors import Failure
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Account
from ctxport.history.fetching import unlisted
from ctxport.history.listing import Listing
from ctxport.pages.export.chooser import Chooser
from ctxport.pages.export.estimate import pace_of
from ctxport.pages.export.ledger import Ledger, empty_ledger, load_ledger, save_ledger
from ctxport.pages.export.plan import VERSION, Plan
from ctxport.pages.export.released import released_ledger
from ctxport.pages.export.running import RunningExport, list_account, new_job
from ctxport.pages.export.store import Store, export_pages, exports_under_way, store_key
from ctxport.pages.export.view import guard, on_click, show
from ctxport.protocol.tab import IDENTIFY, RELEASED_ACCOUNT
from ctxport.protocol.worker import Chat

_query = new(win.URLSearchParams, win.location.search)


async def install() -> None:
    translate_page()
    listen(by_id("again"), "click", lambda _: win.location.reload())
    site = await site_by_id(_query.get("site", ""))
    if site is None:
        show("failed", t("export_failed"), t("export_no_site"))
        return
    _show_heading(site["name"])
    await keep_this_tab_loaded()
    if len(await export_pages()) == 1:
        await close_abandoned_tabs()
    guard(_Start(site).run)


def _show_heading(name: str) -> None:
    win.document.title = t("export_from", name)
    by_id("heading").textContent = win.document.title


def _remember(name: str, value: str) -> None:
    """For a reload, and for the popup."""
    _query.set(name, value)
    win.history.replaceState(None, "", "?" + _query.toString())


async def _is_only_page(key: str) -> bool:
    """The lock is held for as long as the page lives, which also keeps Chrome from freezing it."""
    granted: Deferred[bool] = deferred()

    def hold(lock: object) -> object:
        granted.resolve(lock is not None)
        return deferred().promise

    win.navigator.locks.request(f"export:{key}", {"ifAvailable": True}, hold)
    return await granted.promise


class _Start:
    def __init__(self, site: AdapterManifest) -> None:
        self._site = site
        self._tab = SiteTab(site, int(_query.get("tab", "0")))
        self._picked: Stored[list[Chat]] = Stored("session", f"picked:{site['id']}")
        listen(win, "pagehide", lambda _: self._tab.abandon())

    async def run(self) -> None:
        try:
            store = await self._store_asked_for()
            plan = await store.plan() if store else None
            account = plan["account"] if plan else await self._identify()
            if store is None or plan is None:
                store = Store(self._site, store_key(self._site, account))
            await self._open(store, account)
        finally:
            await self._tab.close()

    async def _store_asked_for(self) -> Store | None:
        """Coming from a tab, it is that tab's account that counts. A version-1 export does not know its own."""
        under_way = await exports_under_way()
        keys = [each["key"] for each in under_way if each["site"] == self._site["id"]]
        if _query.has("export"):
            keys = [key for key in keys if key == _query.get("export", "")]
        elif _query.has("tab"):
            keys = [key for key in keys if key == self._site["id"]]
        return Store(self._site, keys[0]) if keys else None

    async def _identify(self) -> Account:
        show("listing", t("export_listing"))
        place: Account = {"site": self._site["provider"], "origin": _query.get("origin", ""), "id": ""}
        return await self._tab.ask(IDENTIFY.of(None), new_job(self._tab, place))

    async def _open(self, store: Store, account: Account) -> None:
        if not await _is_only_page(store.key):
            show("failed", t("export_elsewhere"), t("export_elsewhere_detail"), ["again"])
            return
        _remember("export", store.key)
        if account["origin"]:
            _remember("origin", account["origin"])
            _show_heading(name_at(self._site, account["origin"]))
        plan = await store.plan()
        if plan:
            detail = t("export_unfinished_first" if _query.has("picked") else "export_unfinished_detail")
            await RunningExport(self._tab, store, plan).show_paused(t("export_unfinished"), detail)
        else:
            await self._offer(store, account)

    async def _offer(self, store: Store, account: Account) -> None:
        is_picked = _query.has("picked")
        listing = await self._picked_chats() if is_picked else await list_account(self._tab, account)
        ledger = await load_ledger(account) or await self._released_ledger(account, listing, is_picked)
        await self._tab.close()
        pace = await pace_of(self._site, account)
        chooser = Chooser(self._site, account, listing["chats"], ledger, pace, is_picked)
        failure = listing["failure"]
        show("choose", t("export_choose"), t("export_list_broke", explain(failure)) if failure else "")
        on_click("start", lambda: self._start(store, account, chooser, failure))

    async def _picked_chats(self) -> Listing:
        chats = await self._picked.load() or []
        return {"chats": [unlisted(chat["id"], chat["url"], chat["title"]) for chat in chats], "failure": None}

    async def _released_ledger(self, account: Account, listing: Listing, is_picked: bool) -> Ledger:
        """One that shares no chat with the list was another account's, or another server's."""
        unpinned: Account = account | {"id": ""}  # a pin would name a workspace where version 1 named none
        name = await self._tab.ask(RELEASED_ACCOUNT.of(None), new_job(self._tab, unpinned))
        ledger = await released_ledger(self._site["id"], name)
        is_ours = is_picked or any(chat["id"] in ledger["held"] for chat in listing["chats"])
        return ledger if is_ours else empty_ledger()

    async def _start(self, store: Store, account: Account, chooser: Chooser, list_failure: Failure | None) -> None:
        show("running", t("export_running"))
        settings = await load_settings()
        plan: Plan = {
            "version": VERSION,
            "account": account,
            "scope": chooser.scope(),
            "chats": chooser.chosen(),
            "options": bundle_options(settings) | {"format": "full"},
            "pattern": settings["file_name"] or DEFAULT_PATTERN,
            "with_files": chooser.with_files(),
            "twins": chooser.twins(),
            "list_failure": None if chooser.scope() == "picked" else list_failure,
            "beside": [],
        }
        await save_ledger(account, chooser.ledger)
        await store.keep_plan(plan)
        await self._picked.forget()
        await RunningExport(self._tab, store, plan).resume()
