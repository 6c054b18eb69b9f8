"""Names, dates and sentences as the library page shows them."""

from ctxport.browser.catalog import all_sites
from ctxport.browser.dom import Child
from ctxport.browser.elements import element
from ctxport.browser.i18n import explain, t
from ctxport.browser.messaging import failure_of
from ctxport.browser.window import new, win
from ctxport.core.runtime.boundary import parse_time

_site_names: dict[str, str] = {}
_DAY = new(win.Intl.DateTimeFormat, t("language"), {"dateStyle": "medium"})


async def learn_site_names() -> None:
    for site in await all_sites():
        _site_names[site["provider"]] = site["name"]


def learn_names(names: dict[str, str]) -> None:
    """Of the sites that only the library knows."""
    for site in list(names):
        _site_names[site] = _site_names.get(site, names[site])


def site_name(site: str) -> str:
    """The library may hold chats of a site that this browser does not know."""
    return _site_names.get(site, site)


def title_of(title: str) -> str:
    return title.strip() or t("untitled")


def day(iso: str) -> str:
    time = parse_time(iso)
    return "" if time is None else str(_DAY["format"](time))


def with_code(text: str) -> list[Child]:
    """A sentence of ours, with its commands set off."""
    return [element("code", {}, piece) if index % 2 else piece for index, piece in enumerate(text.split("`"))]


def trouble(error: object) -> str:
    failure = failure_of(error)
    if failure["kind"] == "internal" and "phrases" not in failure:  # the usual advice is to check a site
        return t("library_failed", failure.get("cause") or failure["detail"])
    return t("library_unlinked") if failure["kind"] == "no_desktop" else explain(failure)
