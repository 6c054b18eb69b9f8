"""The table of recent calls."""

from collections.abc import Awaitable, Callable

from ctxport.browser.dom import Element
from ctxport.browser.elements import button, element
from ctxport.browser.i18n import t
from ctxport.browser.window import detach, new, win
from ctxport.pages.widgets import muted
from ctxport.protocol.clients import LoggedCall

_TONES = {"done": "good", "failed": "bad", "interrupted": "bad", "running": "muted", "cancelled": "muted"}
_WHEN = {"month": "short", "day": "numeric", "hour": "2-digit", "minute": "2-digit", "hourCycle": "h23"}


def _row(call: LoggedCall) -> Element:
    moment = new(win.Date, call["time"])
    repeats = element("span", {"class": "muted"}, f" ×{call['count']}") if call["count"] > 1 else None
    target = element("small", {"class": "muted"}, call["target"])
    return element(
        "tr",
        {"data-outcome": call["outcome"]},
        element("td", {}, moment.toLocaleString(t("language"), _WHEN)),
        element("td", {}, call["client"] or t("clients_unnamed")),
        element("td", {}, element("code", {}, call["tool"]), repeats, target),
        element("td", {"class": _TONES.get(call["outcome"], "warn")}, t(f"clients_outcome_{call['outcome']}")),
    )


def call_list(calls: list[LoggedCall], forget: Callable[[], Awaitable[None]]) -> list[Element]:
    if not calls:
        return [muted(t("clients_no_calls"))]
    columns = [element("th", {"scope": "col"}, t(f"clients_column_{c}")) for c in ["time", "client", "call", "outcome"]]
    rows = element("tbody", {}, *[_row(call) for call in calls])
    table = element("table", {}, element("thead", {}, element("tr", {}, *columns)), rows)
    frame = {"id": "clients-log", "tabindex": "0", "role": "region", "aria-labelledby": "clients-calls-heading"}
    clearer = button({"id": "clients-clear"}, lambda _: detach(forget()), t("clients_clear"))
    return [element("div", frame, table), element("div", {}, clearer)]
