"""Paste, show and remove site packs."""

from ctxport.browser.api.permissions import permissions
from ctxport.browser.catalog import access_of, built_in_sites, needs_access, pack_standings
from ctxport.browser.dom import Element, Event
from ctxport.browser.elements import button, by_id, element
from ctxport.browser.i18n import explain, t
from ctxport.browser.messaging import ask, failure_of
from ctxport.browser.packs.store import all_changes, on_packs
from ctxport.browser.packs.wording import fault_texts
from ctxport.browser.servers import on_servers
from ctxport.browser.window import detach, listen, win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.packs import Standing, latest, pack_of
from ctxport.pages.widgets import Redrawing
from ctxport.protocol.packs import INSTALL_PACK, REMOVE_PACK

_offered: list[str] = []
"""What the field was last filled with, which may be replaced without asking."""


def _say(tone: str, text: str, details: list[str] | None = None) -> None:
    notice = by_id("pack-notice")
    notice.className = tone
    notice.replaceChildren(element("p", {}, text), _listing(details or []))
    notice.hidden = False


def _listing(lines: list[str]) -> Element:
    return element("ul", {"hidden": not lines}, *[element("li", {}, line) for line in lines])


def _hosts(site: AdapterManifest) -> str:
    """As Chrome is asked for them: whole, whatever path the pack names."""
    hosts = access_of(site)["origins"]
    return ", ".join([host.removeprefix("https://").removesuffix("/*").removesuffix(":443") for host in hosts])


async def _state(standing: Standing) -> tuple[str, str]:
    """A tone, and a sentence."""
    site = standing["manifest"]
    if standing["state"] == "outdated":
        return "warn", t("packs_outdated", standing["built_in"])
    if site is None:
        return "bad", t("packs_faulty_built_in" if standing["built_in"] else "packs_faulty")
    if standing["built_in"]:
        return "good", t("packs_overrides", standing["built_in"])
    if await needs_access(standing):
        return "warn", t("packs_needs_access", _hosts(site))
    return "good", t("packs_adds", _hosts(site)) if _hosts(site) else t("packs_adds_self_hosted")


def _submitted(event: Event) -> None:
    event.preventDefault()
    text = by_id("pack-text").value
    if text.strip():
        detach(_install(text))
    else:
        _say("bad", t("packs_empty"))


async def _install(text: str) -> None:
    """A pack that is refused stays in the field, to be corrected."""
    try:
        standing = await ask(INSTALL_PACK.of(text))
    except Exception as error:
        _say("bad", explain(failure_of(error)))
        return
    if standing["faults"]:
        site = standing["name"]
        _say("bad", t("packs_refused_named", site) if site else t("packs_refused"), fault_texts(standing))
        return
    tone, state = await _state(standing)
    _say(tone, t("packs_installed", standing["name"], state))
    if by_id("pack-text").value == text:
        by_id("pack-text").value = ""


async def _remove(standing: Standing) -> None:
    try:
        await ask(REMOVE_PACK.of(standing["id"]))
        _say("muted", t("packs_removed", standing["name"]))
    except Exception as error:
        _say("bad", explain(failure_of(error)))
    by_id("pack-text").focus()


async def _allow(site: AdapterManifest) -> None:
    if await permissions.request(access_of(site)):  # first: it needs the user's click
        _say("good", t("packs_adds", _hosts(site)))
    else:
        _say("bad", t("servers_refused", _hosts(site)))


def _edit(text: str) -> None:
    field = by_id("pack-text")
    if field.value.strip() in ["", text.strip()] + _offered or win.confirm(t("packs_replace")):
        _offered[:] = [text.strip()]
        field.value = text
        field.scrollTop = 0
    by_id("pack-notice").hidden = True


async def _show_installed(site_id: str) -> None:
    for change in latest(await all_changes()):
        if change["id"] == site_id:
            _edit(change["text"] or "")


async def _row(standing: Standing) -> Element:
    site, called = standing["manifest"], standing["name"]
    tone, state = await _state(standing)
    controls = []
    if site and await needs_access(standing):
        named = {"name": "allow", "class": "primary", "aria-label": t("packs_allow_named", called)}
        controls.append(button(named, lambda _: detach(_allow(site)), t("packs_allow")))
    named = {"name": "show", "aria-label": t("packs_show_named", called)}
    controls.append(button(named, lambda _: detach(_show_installed(standing["id"])), t("packs_show")))
    named = {"name": "remove", "class": "quiet", "aria-label": t("packs_remove_named", called)}
    controls.append(button(named, lambda _: detach(_remove(standing)), t("servers_remove")))
    version = element("span", {"class": "muted"}, standing["version"])
    title = element("p", {}, element("strong", {}, called), " ", version)
    faults = fault_texts(standing) if standing["state"] == "faulty" else []
    words = element("div", {}, title, element("p", {"class": tone}, state), _listing(faults))
    return element("div", {"class": "row", "data-pack": standing["id"]}, words, *controls)


async def _draw() -> None:
    rows = []
    for standing in await pack_standings():
        rows.append(await _row(standing))
    shown = by_id("pack-rows")
    if shown.textContent != "".join([row.textContent for row in rows]):  # or a click that is under way would be lost
        shown.replaceChildren(*rows)
    shown.hidden = not rows


async def install() -> None:
    listen(by_id("pack-form"), "submit", _submitted)
    redraw = Redrawing(_draw).request
    on_packs(redraw)
    on_servers(redraw)
    listen(win, "focus", lambda _: redraw())  # the command line may have been used meanwhile
    redraw()
    sites = sorted(await built_in_sites(), key=lambda site: site["name"].lower())
    by_value = {site["id"]: site for site in sites}
    choice = by_id("pack-site")
    choice.append(*[element("option", {"value": site["id"]}, site["name"]) for site in sites])
    listen(by_id("pack-start"), "click", lambda _: _edit(pack_of(by_value[choice.value])))
