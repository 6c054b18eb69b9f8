"""Learn from a site's own app how it signs its requests: its renewed token, or the headers that it sends.

Where the asking tab shows nothing of use, the app runs in a background tab. Renewing a token ourselves would replace
the app's refresh token, and reloading the user's tab would lose their draft.
"""

from collections.abc import Awaitable, Callable, Coroutine
from typing import TypeVar

from typing_extensions import TypedDict

from ctxport.browser.api.storage import Stored
from ctxport.browser.api.tabs import new_tab
from ctxport.browser.catalog import site_at
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import delay, detach, now, win
from ctxport.core.errors import CtxPortError
from ctxport.core.host import AppCall, RefusedCall
from ctxport.core.identity import origin_at
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.paths import text_at
from ctxport.core.manifest.templates import resolve_template
from ctxport.core.runtime.boundary import spawn
from ctxport.protocol.worker import CALLS_OF_APP, CALLS_OF_TAB, NOTE_VISITOR, TOKEN_FROM_APP, CallsWanted
from ctxport.worker.app_run import AppRun, close_abandoned
from ctxport.worker.app_watch import AppWatch

T = TypeVar("T")


class Renewal(TypedDict):
    token: str
    calls: Awaitable[list[AppCall]]


_IDLE_MS = 1000  # after which the asking tab's app is taken to be idle
_JUST_RUN_MS = 10_000
_VISITOR_MS = 300_000
_renewing: dict[str, Awaitable[Renewal]] = {}
_starting: dict[str, Awaitable[list[AppCall]]] = {}
_just_run: dict[str, Awaitable[list[AppCall]]] = {}
"""By the page that asked for a token: if that is refused too, the app need not run again."""


class _App:
    """The app of the tab that asks."""

    def __init__(self, site: AdapterManifest, sender: Sender) -> None:
        self.origin = origin_at(site, sender.origin, sender.url)
        self._site = site
        self._tab = sender.tab
        self._session = f"{self.origin} {sender.tab.incognito}"  # an incognito window is signed in apart
        self.signed_out_at: Stored[float] = Stored("session", f"visitor:{self._session}")
        """When it last showed that nobody is signed in."""

    async def shared(self, running: dict[str, Awaitable[T]], run: Callable[[], Coroutine[object, object, T]]) -> T:
        """One run serves all the tabs of an origin that ask meanwhile."""
        if self._session not in running:
            running[self._session] = spawn(run())
            win.Promise.allSettled([running[self._session]]).then(lambda: running.pop(self._session))
        return await running[self._session]

    async def renew(self, refused: str) -> Renewal:
        run = await self._run()
        try:
            token = await run.token(refused)
        finally:
            calls = spawn(run.finish(None))
        return {"token": token, "calls": calls}

    async def start(self, refused: RefusedCall) -> list[AppCall]:
        return await (await self._run()).finish(refused)

    async def _run(self) -> AppRun:
        window_id = self._tab.windowId if self._tab.incognito else None
        return AppRun(self.origin, await new_tab(self._url(), active=False, window_id=window_id))

    def _url(self) -> str:
        """Never the asking tab's own address, which may tell the app to do something."""
        template = text_at(self._site, "auth.app_url|injection.composer.new_chat_url")
        url = resolve_template(template, {"origin": self.origin})
        return url if url.startswith(self.origin + "/") or "app_url" in self._site["auth"] else self.origin + "/"


async def _app_of(sender: Sender) -> _App:
    site = await site_at(sender.url)
    if site is None:
        raise CtxPortError("forbidden")
    return _App(site, sender)


async def _note_visitor(_: None, sender: Sender) -> None:
    app = await _app_of(sender)
    await app.signed_out_at.save(now())


async def _token_from_app(refused: str, sender: Sender) -> str:
    app = await _app_of(sender)
    renewal = await app.shared(_renewing, lambda: app.renew(refused))
    _just_run[sender.documentId] = renewal["calls"]
    win.setTimeout(lambda: _just_run.pop(sender.documentId, None), _JUST_RUN_MS)
    return renewal["token"]


async def _calls_of_tab(_: None, sender: Sender) -> list[AppCall]:
    app = await _app_of(sender)
    watch = AppWatch(app.origin, sender.tab.id)
    await delay(_IDLE_MS)
    watch.stop()
    return watch.calls


async def _calls_of_app(wanted: CallsWanted, sender: Sender) -> list[AppCall]:
    if sender.documentId in _just_run:
        return await _just_run.pop(sender.documentId)
    app = await _app_of(sender)
    refused = wanted["refused"]
    # A tab that is opened for each job cannot itself remember that the user is signed out.
    is_known = refused["signed_out"] and now() < (await app.signed_out_at.load() or 0) + _VISITOR_MS
    if is_known and not wanted["has_app"]:
        return []
    return await app.shared(_starting, lambda: app.start(refused))


def install() -> None:
    answer(TOKEN_FROM_APP, _token_from_app)
    answer(CALLS_OF_TAB, _calls_of_tab)
    answer(CALLS_OF_APP, _calls_of_app)
    answer(NOTE_VISITOR, _note_visitor)
    detach(close_abandoned())
