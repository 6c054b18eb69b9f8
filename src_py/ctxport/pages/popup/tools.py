"""The popup's tools section: this page's tools, or what it would take to have some."""

from collections.abc import Awaitable

from ctxport.browser.api.clipboard import write_clipboard
from ctxport.browser.api.runtime import runtime
from ctxport.browser.api.tabs import NewTab, tabs
from ctxport.browser.dom import Element
from ctxport.browser.elements import button, by_id, element
from ctxport.browser.i18n import explain, t
from ctxport.browser.messaging import ask
from ctxport.browser.window import detach
from ctxport.pages.popup.active_tab import active_tab
from ctxport.pages.popup.tools_form import try_it_form
from ctxport.pages.widgets import muted
from ctxport.protocol.link import LINK_STATE, LinkState
from ctxport.protocol.tools import TOOLS_OVERVIEW, TRY_TOOL, AdapterPage, Offer, TabOverview, Tool, ToolAdapter


def _command(text: str) -> Element:
    async def copy_it() -> None:
        await write_clipboard(text)
        copier.textContent = t("tools_copied")

    copier = button({"aria-live": "polite"}, lambda _: detach(copy_it()), t("tools_copy"))
    return element("div", {"class": "row command"}, element("code", {}, text), copier)


def _offer(listing: Offer) -> list[Element]:
    translation = listing["i18n"].get(t("language").partition("-")[0]) or listing
    checked = t("tools_verified", listing["verified_on"]) if listing["verified_on"] else t("tools_unverified")
    author = t("tools_author", listing["author"]) if listing["author"] else ""
    return [
        element("p", {}, t("tools_offer", translation["name"] or listing["name"])),
        _command(f"ctxport adapter install {listing['id']} --reload"),
        muted(translation["description"] or listing["description"]),
        muted(f"{author} {checked}".strip()),
    ]


def _how_to_allow() -> list[Element]:
    details_page: NewTab = {"url": f"chrome://extensions/?id={runtime.id}"}
    opener = button({}, lambda _: tabs.create(details_page), t("tools_open_details"))
    return [element("p", {}, t("tools_allow_user_scripts")), opener]


def _tool(page: AdapterPage, tool: Tool) -> Element:
    def run(arguments: object) -> Awaitable[object]:
        return ask(
            TRY_TOOL.of(
                {"adapter": page["adapter"], "tool": tool["name"], "arguments": arguments, "tab_id": page["tab_id"]}
            )
        )

    name = element("summary", {}, element("code", {}, tool["name"].removeprefix(f"{page['adapter']}.")))
    form = try_it_form(tool["parameters"], run)
    return element("details", {"name": "tool", "data-tool": tool["name"]}, name, muted(tool["description"]), form)


def _adapter(adapter: ToolAdapter, pages: list[AdapterPage]) -> list[Element]:
    nodes = [element("h3", {}, adapter["name"])]
    for page in [each for each in pages if each["adapter"] == adapter["id"]]:
        nodes += [element("p", {"class": "bad"}, explain(problem)) for problem in page["problems"]]
        if page["tools"]:
            nodes.append(element("div", {}, *[_tool(page, tool) for tool in page["tools"]]))
    return nodes if len(nodes) > 1 else nodes + [muted(t("tools_none"))]


def _contents(overview: TabOverview) -> list[Element]:
    if not overview["adapters"]:
        return _offer(overview["offer"]) if overview["offer"] else []
    if not overview["user_scripts"]:
        return _how_to_allow()
    if overview["needs_restart"]:
        restart = button({}, lambda _: runtime.reload(), t("tools_restart"))
        return [element("p", {}, t("tools_needs_restart")), restart]
    return [node for adapter in overview["adapters"] for node in _adapter(adapter, overview["pages"])]


def _link_note(state: LinkState) -> Element:
    text = t("tools_linked") if state["linked"] else f"{t('tools_unlinked')} {state['reason']}"
    return element("p", {"class": "muted", "data-linked": "yes" if state["linked"] else "no"}, text)


async def _show() -> None:
    section = by_id("tools")
    tab = await active_tab()
    contents = _contents(await ask(TOOLS_OVERVIEW.of(tab.id)))
    if contents:
        section.append(element("h2", {}, t("tools_heading")), *contents)
        section.hidden = False
    state = await ask(LINK_STATE.of(None))
    # Someone who only copies has no host, and need not hear of it. A host that is there but fails is news.
    if contents or (not state["linked"] and state["registered"]):
        section.append(_link_note(state))
        section.hidden = False


def install() -> None:
    detach(_show())
