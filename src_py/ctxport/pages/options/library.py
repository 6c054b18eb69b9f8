"""The options' "Library" section: which accounts are synced, and how each stands."""

from collections.abc import Awaitable

from ctxport.browser.catalog import name_at, own_servers, sites_by_name
from ctxport.browser.desktop import ask_desktop
from ctxport.browser.dom import Event
from ctxport.browser.elements import button, by_id, element
from ctxport.browser.i18n import counted, explain, t
from ctxport.browser.messaging import ask, failure_of
from ctxport.browser.packs.store import on_packs
from ctxport.browser.servers import on_servers
from ctxport.browser.settings import load_settings, on_settings
from ctxport.browser.window import detach, listen, new, win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.runtime.boundary import parse_json, to_json
from ctxport.pages.widgets import Redrawing
from ctxport.protocol.link import ABOUT_DESKTOP
from ctxport.protocol.sync import ADD_ACCOUNT, NEWS, REMOVE_ACCOUNT, SET_ACCOUNT, STANDINGS, SYNC_NOW, Standing

_REDRAW_MS = 300
_SHOWN_OF_AN_ID = 8
_rows: dict[str, "_Row"] = {}
_news = new(win.BroadcastChannel, NEWS)


class _Row:
    """It is changed in place, since a round redraws it while the user's focus is here."""

    def __init__(self, standing: Standing) -> None:
        key, account_id = standing["key"], standing["account_id"]
        self._key = key
        self._is_on = False
        self._box = element("input", {"type": "checkbox"})
        self._state = element("small")
        self._problem = element("small", {"class": "bad"})
        self._action = button({}, lambda _: detach(self._act()))
        short = ("…" if len(account_id) > _SHOWN_OF_AN_ID else "") + account_id[-_SHOWN_OF_AN_ID:]
        self._name = f"{standing['name']} {short}".strip()
        words = element(
            "span", {}, standing["name"], " ", element("code", {"title": key}, short), self._state, self._problem
        )
        label = element("label", {"class": "choice"}, self._box, words)
        self.node = element("li", {"class": "row spread", "data-account": key}, label, self._action)
        listen(self._box, "change", lambda _: detach(_do(ask(SET_ACCOUNT.of({"key": key, "on": self._box.checked})))))

    def show(self, standing: Standing) -> None:
        self._is_on = standing["on"]
        self._box.checked = standing["on"]
        self._state.textContent = " · ".join(_state_of(standing))
        self._problem.textContent = _problem_of(standing)
        self._action.textContent = t("sync_now" if standing["on"] else "sync_remove")
        self._action.setAttribute("aria-label", f"{self._action.textContent}: {self._name}")
        self._action.hidden = standing["on"] and not standing["has_list"]

    async def _act(self) -> None:
        if not self._is_on:
            by_id("sync-place").focus()
        await _do(
            ask(SYNC_NOW.of({"key": self._key, "retries": True}) if self._is_on else REMOVE_ACCOUNT.of(self._key))
        )


def _moment(time: str | float) -> str:
    text: str = new(win.Date, time).toLocaleString(t("language"), {"dateStyle": "medium", "timeStyle": "short"})
    return text


def _is_waiting(standing: Standing) -> bool:
    return standing["failure"] is not None and standing["failure"]["kind"] == "rate_limited"


def _state_of(standing: Standing) -> list[str]:
    tally, progress = standing["tally"], standing["progress"]
    if tally is None:
        return [t("sync_paused" if standing["on"] else "sync_off")]
    words = [counted("conversations", tally["chats"])]
    if not standing["has_list"]:
        return words + [t("sync_copies_only")]
    if progress:
        return words + [
            t("sync_reading", progress["done"], progress["total"]) if progress["total"] else t("sync_listing")
        ]
    if tally["synced"]:
        words.append(t("sync_as_of", _moment(tally["synced"])))
    counts = {"left": standing["left"], "undated": tally["undated"], "expired": tally["expired"]}
    words += [t(f"sync_{what}", count) for what, count in counts.items() if count]
    return words + [t("sync_waiting", _moment(standing["due"]))] if _is_waiting(standing) else words


def _problem_of(standing: Standing) -> str:
    failure, tally = standing["failure"], standing["tally"]
    if failure and not (standing["progress"] or _is_waiting(standing) or failure["kind"] == "no_desktop"):
        return explain(failure)
    return (
        t("sync_incomplete", tally["incomplete"], explain(tally["gaps"][0]["failure"]))
        if tally and tally["gaps"]
        else ""
    )


def _say(tone: str, text: str) -> None:
    by_id("sync-notice").className = tone
    by_id("sync-notice").textContent = text


async def _do(work: Awaitable[None]) -> None:
    """A tick that was not stored would be a lie, so the rows are drawn again either way."""
    _say("", "")
    try:
        await work
    except Exception as error:
        _say("bad", explain(failure_of(error)))
    _redraw()


async def _add() -> None:
    _say("muted", t("sync_asking"))
    known = list(_rows)
    key = await ask(ADD_ACCOUNT.of(parse_json(by_id("sync-place").value)))
    _say("good", t("sync_added_again" if key in known else "sync_added"))


def _submitted(event: Event) -> None:
    event.preventDefault()
    detach(_do(_add()))


async def _draw() -> None:
    standings = await ask(STANDINGS.of(None))
    for key in set(_rows) - {standing["key"] for standing in standings}:
        _rows.pop(key).node.remove()
    for standing in standings:
        if standing["key"] not in _rows:
            _rows[standing["key"]] = _Row(standing)
            by_id("sync-accounts").append(_rows[standing["key"]].node)
        _rows[standing["key"]].show(standing)
    by_id("sync-accounts").hidden = not standings


_redraw = Redrawing(_draw, _REDRAW_MS).request


def _origins(site: AdapterManifest) -> list[str]:
    return own_servers(site) if site["urls"].get("self_hosted") else site["urls"].get("regions", [""])


async def _list_places() -> None:
    disabled = (await load_settings())["disabled_sites"]
    options = []
    for site in await sites_by_name():
        for origin in [] if site["id"] in disabled else _origins(site):
            name = name_at(site, origin)
            label = name if site.get("lists") else f"{name} · {t('sync_copies_only')}"
            options.append(element("option", {"value": to_json({"site": site["id"], "origin": origin})}, label))
    chooser = by_id("sync-place")
    chosen = chooser.value
    chooser.replaceChildren(*options)
    if chosen in [option.value for option in options]:
        chooser.value = chosen


async def _show_link() -> None:
    problem = ""
    try:
        await ask_desktop(ABOUT_DESKTOP.of(None))
    except Exception as error:
        failure = failure_of(error)
        problem = t("sync_unlinked") if failure["kind"] == "no_desktop" else explain(failure)
    by_id("sync-link").textContent = problem
    by_id("sync-link").hidden = not problem
    by_id("sync-form").hidden = bool(problem)
    _redraw()


async def install() -> None:
    listen(by_id("sync-form"), "submit", _submitted)
    _news.onmessage = lambda: _redraw()
    win.addEventListener("focus", lambda: detach(_show_link()))
    on_settings(lambda _: detach(_list_places()))
    on_servers(lambda: detach(_list_places()))
    on_packs(lambda: detach(_list_places()))
    await _list_places()
    await _show_link()
