"""The options' "AI clients" section: what clients may run, and what they have called."""

from collections.abc import Callable
from typing import TypeVar, cast

from ctxport.browser.desktop import ask_desktop
from ctxport.browser.dom import Element
from ctxport.browser.elements import by_id, element
from ctxport.browser.i18n import explain, t
from ctxport.browser.messaging import ask, failure_of
from ctxport.browser.window import detach, listen, new, win
from ctxport.core.runtime.boundary import to_json
from ctxport.pages.options.ai_clients_calls import call_list
from ctxport.pages.widgets import Redrawing, muted
from ctxport.protocol.clients import (
    CHOICES,
    CLEAR_CALLS,
    LEVELS,
    NEWS,
    SET_TOOL,
    AdapterAccess,
    Level,
    ToolAccess,
    ToolChoice,
)
from ctxport.protocol.link import ABOUT_DESKTOP
from ctxport.protocol.method import Call, Result

Shown = TypeVar("Shown")

_REDRAW_MS = 100
_drawn: dict[str, str] = {}
_news = new(win.BroadcastChannel, NEWS)


async def _save(call: Call[Result]) -> None:
    """A control that shows a permission which was not stored would be a lie, so a failure redraws it."""
    by_id("clients-problem").textContent = ""
    try:
        await ask(call)
    except Exception as error:
        by_id("clients-problem").textContent = t("clients_not_saved", explain(failure_of(error)))
    _drawn.clear()
    await _refresh()


def _tool(adapter: AdapterAccess, tool: ToolAccess) -> Element:
    control_id = f"clients-tool-{win.encodeURIComponent(to_json([adapter['adapter'], tool['tool']]))}"
    levels = [element("option", {"value": level}, t(f"clients_{level}")) for level in LEVELS]
    chooser = element("select", {"id": control_id, "data-tool": tool["tool"]}, *levels)
    chooser.value = tool["level"]

    def choice() -> ToolChoice:
        level = cast(Level, chooser.value)
        return {"adapter": adapter["adapter"], "edition": adapter["edition"], "tool": tool["tool"], "level": level}

    listen(chooser, "change", lambda _: detach(_save(SET_TOOL.of(choice()))))
    short = tool["tool"].removeprefix(f"{adapter['adapter']}.")
    name = element("label", {"for": control_id}, element("code", {}, short))
    about = element("div", {}, name, element("small", {"class": "muted"}, tool["description"]))
    return element("div", {"class": "clients-tool"}, about, chooser)


def _adapter(adapter: AdapterAccess) -> Element:
    hosts = ", ".join(adapter["hosts"])
    where = element("span", {"class": "muted"}, f" · {hosts}") if hosts != adapter["name"] else None
    tools = [_tool(adapter, tool) for tool in adapter["tools"]] or [muted(t("clients_tools_unknown", hosts))]
    legend = element("legend", {}, adapter["name"], where)
    return element("fieldset", {"data-adapter": adapter["adapter"]}, legend, *tools)


def _adapters(adapters: list[AdapterAccess]) -> list[Element]:
    return [_adapter(adapter) for adapter in adapters] or [muted(t("clients_no_adapters"))]


def _draw(name: str, data: Shown, build: Callable[[Shown], list[Element]]) -> None:
    """Only what has changed, and with the focus and the scrolling kept: calls arrive while the user is here."""
    if _drawn.get(name) == to_json(data):
        return
    _drawn[name] = to_json(data)
    part = by_id(f"clients-{name}")
    focused = win.document.activeElement.id if part.contains(win.document.activeElement) else ""
    scrolled = {node.id: node.scrollTop for node in part.querySelectorAll("[tabindex]")}
    part.replaceChildren(*build(data))
    for node in part.querySelectorAll("[tabindex]"):
        node.scrollTop = scrolled.get(node.id, 0)
    if focused:
        target = by_id(focused) or part
        target.focus({"preventScroll": True})


async def _refresh() -> None:
    choices = await ask(CHOICES.of(None))
    _draw("adapters", choices["adapters"], _adapters)
    _draw("calls", choices["calls"], lambda calls: call_list(calls, lambda: _save(CLEAR_CALLS.of(None))))


def _part(name: str) -> Element:
    heading = element("h3", {"id": f"clients-{name}-heading"}, t(f"clients_{name}_heading"))
    body = element("div", {"id": f"clients-{name}", "class": "stack", "tabindex": "-1"})
    group = {"class": "stack", "role": "group", "aria-labelledby": heading.id}
    return element("div", group, element("div", {}, heading, muted(t(f"clients_{name}_hint"))), body)


async def _link_note() -> str:
    try:
        desktop = await ask_desktop(ABOUT_DESKTOP.of(None))
    except Exception as error:
        failure = failure_of(error)
        return t("clients_unlinked") if failure["kind"] == "no_desktop" else explain(failure)
    return t("clients_linked", desktop["version"], desktop["data_folder"])


async def _show() -> None:
    section = by_id("ai-clients")
    link = element("p", {"class": "muted", "id": "clients-link"}, t("clients_intro"))
    problem = element("p", {"class": "bad", "id": "clients-problem", "role": "alert"})
    heading = element("div", {}, element("h2", {}, t("clients_heading")), link, problem)
    to_sites = element("p", {}, element("a", {"href": "#sites"}, t("clients_sites_link")))
    history = element("div", {}, element("h3", {}, t("clients_sites_heading")), to_sites)
    section.append(element("div", {"class": "clients"}, heading, history, _part("adapters"), _part("calls")))
    await _refresh()
    section.hidden = False
    if win.location.hash == "#ai-clients":
        section.scrollIntoView()
    redrawing = Redrawing(_refresh, _REDRAW_MS)
    _news.onmessage = lambda: redrawing.request()
    win.addEventListener("focus", lambda: redrawing.request())
    link.append(" " + await _link_note())


def install() -> None:
    detach(_show())
