"""Learn from a site's own app how it signs its requests: its renewed token, or the headers that it sends.

Where the asking tab shows nothing of use, the app runs in a background tab. Renewing a token ourselves would replace
the app's refresh token, and reloading the user's tab would lose their draft.
"""

from collections.abc import Awaitable, Callable

from ctxport.browser.api.storage import Stored, keys_under
from ctxport.browser.api.tabs import close_tab, find_tab, find_window, new_tab, tab_loaded
from ctxport.browser.catalog import site_at
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.site_tabs import APP_TAB
from ctxport.browser.waiting import answer_of_tab, within
from ctxport.browser.window import delay, detach, now, win
from ctxport.core.errors import CtxPortError
from ctxport.core.host import AppCall, RefusedCall
from ctxport.core.http.app_calls import bearer_in, expiry_of, is_of_use
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.paths import text_at
from ctxport.core.manifest.templates import resolve_template
from ctxport.core.runtime.boundary import spawn
from ctxport.protocol.tab import TOKEN_STATE, TokenState
from ctxport.protocol.worker import CALLS_OF_APP, CALLS_OF_TAB, NOTE_VISITOR, TOKEN_FROM_APP, AppRun, CallsWanted
from ctxport.worker.app_watch import AppWatch

_POLL_MS = 150
_ANSWER_MS = 1000
_IDLE_MS = 1000  # after which the asking tab's app is taken to be idle
_LOAD_MS = 20_000
_RENEWAL_MS = 20_000  # after loading, for a user whose token has expired
_GLANCE_MS = 5000  # where nothing suggests a sign-in
_QUIET_MS = 1500  # an app that has loaded, and has asked nothing for so long, has started
_SETTLE_MS = 400  # the same, once it has made a call of use
_EXPIRY_MARGIN_MS = 60_000
_LINGER_MS = 500  # for the app to store whatever came with the token
_VISITOR_MS = 300_000
_running: dict[str, Awaitable[AppRun]] = {}

Wait = Callable[[int, AppWatch], Awaitable[str]]
"""Lets the app run in that tab for as long as is needed, and gives its stored token."""


def _is_live(token: str) -> bool:
    """False where the token does not say."""
    return (expiry_of(token) or 0) - _EXPIRY_MARGIN_MS > now()


def _is_renewal(token: str, refused: str) -> bool:
    """While it starts, the app may show no token, or one that is older still."""
    ends = expiry_of(token)
    return token not in ("", refused) and (ends is None or ends > now())


def _app_url(site: AdapterManifest, origin: str) -> str:
    """Never the asking tab's own address, which may tell the app to do something."""
    template = text_at(site, "auth.app_url|injection.composer.new_chat_url")
    url = resolve_template(template, {"origin": origin})
    return url if url.startswith(origin + "/") or "app_url" in site["auth"] else origin + "/"


async def _site_of(sender: Sender) -> AdapterManifest:
    site = await site_at(sender.url)
    if site is None:
        raise CtxPortError("forbidden")
    return site


def _visitor_at(sender: Sender) -> Stored[float]:
    """When the app last showed that nobody is signed in."""
    return Stored("session", f"visitor:{sender.origin}")


def _token_from_app(refused: str, sender: Sender) -> Awaitable[AppRun]:
    return _shared_run("token", sender, lambda tab_id, watch: _renewal(tab_id, watch, sender.origin, refused))


async def _calls_of_tab(_: None, sender: Sender) -> list[AppCall]:
    await _site_of(sender)
    watch = AppWatch(sender.origin, sender.tab.id)
    await delay(_IDLE_MS)
    watch.stop()
    return watch.calls


async def _calls_of_app(wanted: CallsWanted, sender: Sender) -> list[AppCall]:
    """A tab that is opened for each job cannot itself remember that the user is signed out."""
    refused = wanted["refused"]
    if (
        refused["signed_out"]
        and not wanted["has_app"]
        and now() < (await _visitor_at(sender).load() or 0) + _VISITOR_MS
    ):
        return []
    return (await _shared_run("calls", sender, lambda tab_id, watch: _start(tab_id, watch, refused)))["calls"]


async def _shared_run(purpose: str, sender: Sender, wait: Wait) -> AppRun:
    """One run serves all the tabs of an origin that ask meanwhile."""
    url = _app_url(await _site_of(sender), sender.origin)
    key = f"{purpose} {sender.origin} {sender.tab.incognito}"
    if key not in _running:
        _running[key] = spawn(_run_app(url, sender, wait))
        win.Promise.allSettled([_running[key]]).then(lambda: _running.pop(key))
    return await _running[key]


def _note_of(tab_id: int) -> Stored[int]:
    """It keeps other work out of the tab, and lets the next worker close it."""
    return Stored("session", f"{APP_TAB}{tab_id}")


async def _run_app(url: str, sender: Sender, wait: Wait) -> AppRun:
    tab_id = await new_tab(url, active=False, window_id=sender.tab.windowId if sender.tab.incognito else None)
    watch = AppWatch(sender.origin, tab_id)
    try:
        await _note_of(tab_id).save(tab_id)
        token = await wait(tab_id, watch)
        return {"token": token, "calls": watch.calls}
    finally:
        watch.stop()
        detach(_close(tab_id))


async def _start(tab_id: int, watch: AppWatch, refused: RefusedCall) -> str:
    """Until the app has made its first calls."""
    await tab_loaded(tab_id)
    loaded_at = now()
    while now() < loaded_at + _GLANCE_MS:
        if watch.quiet_ms(loaded_at) > (_SETTLE_MS if is_of_use(watch.calls, refused, now()) else _QUIET_MS):
            break
        await delay(_POLL_MS)
    return ""


async def _renewal(tab_id: int, watch: AppWatch, origin: str, refused: str) -> str:
    """The app's token once it is new, or whatever it has when time is up."""
    patience = _GLANCE_MS if not refused or _is_live(refused) else _RENEWAL_MS
    deadline = now() + _LOAD_MS
    loaded = False
    while True:
        tab = await find_tab(tab_id)
        if tab is None:
            raise CtxPortError("tab_gone")
        # A new token that the app sends, and that we do not find in its storage, has moved.
        has_moved = watch.quiet_ms(0) > _SETTLE_MS and any(
            _is_renewal(bearer_in(call["headers"]), refused) for call in watch.calls
        )
        state = await within(_ANSWER_MS, answer_of_tab(tab_id, TOKEN_STATE.of(None)))
        ours = state if state and state["origin"] == origin else None
        if ours and (_is_renewal(ours["token"], refused) or (loaded and (ours["signed_out"] or has_moved))):
            return ours["token"]
        if tab.status == "complete" and not loaded:
            loaded = True
            deadline = now() + patience
        if now() > deadline:
            return _last_word(ours, loaded=loaded, stayed=tab.url.startswith(origin + "/"))
        await delay(_POLL_MS)


def _last_word(state: TokenState | None, *, loaded: bool, stayed: bool) -> str:
    """Only an app that ran, or that sent the user off to sign in, shows that they are signed out."""
    if not loaded:
        raise CtxPortError("timeout")
    if not stayed:
        return ""
    if state is None:
        raise CtxPortError("offline")
    status = state["status"]
    if status >= 400:
        raise CtxPortError(
            "server_error" if status >= 500 else "changed" if status == 404 else "challenge", "", f"HTTP {status}"
        )
    return state["token"]


async def _close(tab_id: int) -> None:
    await delay(_LINGER_MS)
    tab = await find_tab(tab_id)
    window = await find_window(tab.windowId) if tab else None
    if tab and window and (not tab.active or window.state == "minimized"):
        await close_tab(tab_id)  # else the user has taken it over
    await _note_of(tab_id).forget()


async def _close_abandoned() -> None:
    """Those that the worker had open when it was stopped."""
    for tab_id in await keys_under("session", APP_TAB):
        detach(_close(int(tab_id)))


def install() -> None:
    answer(TOKEN_FROM_APP, _token_from_app)
    answer(CALLS_OF_TAB, _calls_of_tab)
    answer(CALLS_OF_APP, _calls_of_app)
    answer(NOTE_VISITOR, lambda _, sender: _visitor_at(sender).save(now()))
    detach(_close_abandoned())
