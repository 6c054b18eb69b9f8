"""How long an export will take, and the way round where that is hours."""

from ctxport.browser.clocks import clock_key, load_clock
from ctxport.browser.elements import by_id
from ctxport.browser.i18n import counted, t
from ctxport.browser.window import now
from ctxport.core.http.pace import Pace
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Account

_MINUTE_MS = 60_000
_HOURS_FROM_MS = 90 * _MINUTE_MS


async def pace_of(site: AdapterManifest, account: Account) -> Pace:
    """With what has been spent of the site's budget by now."""
    return Pace(site.get("pacing"), await load_clock(clock_key(site, account["origin"])), now())


def duration(milliseconds: float) -> str:
    minutes = round(milliseconds / _MINUTE_MS)
    if minutes < 1:
        return t("under_a_minute")
    if milliseconds < _HOURS_FROM_MS:
        return counted("about_minutes", minutes)
    return t("about_hours", round(minutes / 6) / 10 if minutes < 600 else round(minutes / 60))


def offer_official_export(site: AdapterManifest, milliseconds: float) -> None:
    by_id("official").hidden = milliseconds < _HOURS_FROM_MS or "data_export_url" not in site
    by_id("official-why").textContent = t("official_why", site["name"])
    by_id("official-link").textContent = t("official_ask", site["name"])
    by_id("official-link").href = site.get("data_export_url", "")
