"""Run a site's app in a background tab until it has renewed its token.

Renewing it ourselves would replace the app's refresh token, and reloading the user's tab would lose their draft.
"""

from collections.abc import Awaitable

from ctxport.browser.api.storage import Stored, keys_under
from ctxport.browser.api.tabs import close_tab, find_tab, find_window, new_tab
from ctxport.browser.catalog import site_at
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.site_tabs import APP_TAB
from ctxport.browser.waiting import answer_of_tab, within
from ctxport.browser.window import delay, detach, now, win
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest.paths import as_milliseconds, get_by_path
from ctxport.core.manifest.templates import resolve_template
from ctxport.core.runtime.boundary import parse_json, spawn
from ctxport.protocol.tab import TOKEN_STATE, TokenState
from ctxport.protocol.worker import TOKEN_FROM_APP

_POLL_MS = 150
_ANSWER_MS = 1000
_LOAD_MS = 20_000
_RENEWAL_MS = 20_000  # after loading, for a user whose token has expired
_GLANCE_MS = 5000  # where nothing suggests a sign-in
_EXPIRY_MARGIN_MS = 60_000
_LINGER_MS = 500  # for the app to store whatever came with the token
_running: dict[str, Awaitable[str]] = {}


def _expiry(token: str) -> float | None:
    """Of a JWT."""
    try:
        claims = win.atob(token.split(".")[1].replace("-", "+").replace("_", "/"))
    except Exception:
        return None
    return as_milliseconds(get_by_path(parse_json(claims), "exp"))


def _is_live(token: str) -> bool:
    """False where the token does not say."""
    return (_expiry(token) or 0) - _EXPIRY_MARGIN_MS > now()


def _is_renewal(token: str, refused: str) -> bool:
    """While it starts, the app may show no token, or one that is older still."""
    ends = _expiry(token)
    return token not in ("", refused) and (ends is None or ends > now())


async def _token(refused: str, sender: Sender) -> str:
    """One run serves all the tabs of an origin that ask meanwhile."""
    site = await site_at(sender.url)
    if site is None or "app_url" not in site["auth"]:
        raise CtxPortError("forbidden")
    url = resolve_template(site["auth"]["app_url"], {"origin": sender.origin})
    key = f"{sender.origin} {sender.tab.incognito}"
    if key not in _running:
        _running[key] = spawn(_run_app(url, refused, sender))
        win.Promise.allSettled([_running[key]]).then(lambda: _running.pop(key))
    return await _running[key]


def _note_of(tab_id: int) -> Stored[int]:
    """It keeps other work out of the tab, and lets the next worker close it."""
    return Stored("session", f"{APP_TAB}{tab_id}")


async def _run_app(url: str, refused: str, sender: Sender) -> str:
    tab_id = await new_tab(url, active=False, window_id=sender.tab.windowId if sender.tab.incognito else None)
    await _note_of(tab_id).save(tab_id)
    try:
        return await _watch(tab_id, sender.origin, refused)
    finally:
        detach(_close(tab_id))


async def _watch(tab_id: int, origin: str, refused: str) -> str:
    """The app's token once it is new, or whatever it has when time is up."""
    patience = _GLANCE_MS if not refused or _is_live(refused) else _RENEWAL_MS
    deadline = now() + _LOAD_MS
    loaded = False
    while True:
        tab = await find_tab(tab_id)
        if tab is None:
            raise CtxPortError("tab_gone")
        state = await within(_ANSWER_MS, answer_of_tab(tab_id, TOKEN_STATE.of(None)))
        ours = state if state and state["origin"] == origin else None
        if ours and (_is_renewal(ours["token"], refused) or (loaded and ours["signed_out"])):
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
    answer(TOKEN_FROM_APP, _token)
    detach(_close_abandoned())
