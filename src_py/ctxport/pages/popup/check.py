"""The popup's "Check this site": which stage of copying broke, and a bug report about it."""

from ctxport.browser.api.clipboard import write_clipboard
from ctxport.browser.api.tabs import Tab
from ctxport.browser.catalog import site_at
from ctxport.browser.dom import Element
from ctxport.browser.elements import button, by_id, element, icon
from ctxport.browser.i18n import counted, explain, t
from ctxport.browser.messaging import ask_tab
from ctxport.browser.settings import load_settings, on_settings
from ctxport.browser.waiting import answer_of_tab
from ctxport.browser.window import detach
from ctxport.core.errors import CtxPortError, as_failure
from ctxport.pages.popup.active_tab import active_tab
from ctxport.pages.popup.this_page import filled
from ctxport.protocol.tab import CHECK_SITE, STATUS, SiteCheck, Stage

_ICONS = {"ok": "check", "warning": "alert", "failed": "close"}


def _note_of(stage: Stage) -> str:
    key = f"check_note_{stage['note']}"
    if stage["note"]:
        return counted(key, stage["count"]) if stage.get("count") else t(key)
    return explain(stage["failure"]) if "failure" in stage else ""


def _row(stage: Stage) -> Element:
    state = stage["state"]
    note = _note_of(stage)
    return element(
        "li",
        {"data-stage": stage["name"], "data-state": state},
        icon(_ICONS[state], 16) if state in _ICONS else element("span"),
        element("span", {}, t(f"check_stage_{stage['name']}")),
        element("span", {"class": "state"}, t(f"check_state_{state}")),
        element("p", {"class": "muted"}, note) if note else None,
    )


def _verdict(stages: list[Stage]) -> str:
    broken = [t(f"check_stage_{stage['name']}") for stage in stages if stage["state"] == "failed"]
    if broken:
        return t("check_broken", t("check_separator").join(broken))
    return t("check_unsure" if any(stage["state"] == "warning" for stage in stages) else "check_fine")


class _Check:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._running = False
        self._start = button({"id": "check-start"}, lambda _: detach(self._run()), t("check_start"))
        self._status = element("p", {"id": "check-status", "role": "status"})
        self._results = element("div", {"class": "stack"})
        by_id("check").append(self._start, self._status, self._results)
        by_id("check").hidden = False
        on_settings(lambda _: self._status.replaceChildren())  # "turned off" may be true no longer

    async def _run(self) -> None:
        if self._running:  # not `disabled`, which would take the keyboard's focus away
            return
        self._running = True
        self._results.replaceChildren()
        self._status.textContent = t("check_running")
        try:
            self._show(await ask_tab(self._tab.id, CHECK_SITE.of(None)))
        except CtxPortError as error:
            self._status.textContent = (
                await self._why_absent() if error.kind == "tab_gone" else explain(as_failure(error))
            )
        finally:
            self._running = False

    async def _why_absent(self) -> str:
        site = await site_at(self._tab.url)
        disabled = (await load_settings())["disabled_sites"]
        return t("check_off", site["name"]) if site and site["id"] in disabled else t("check_absent")

    def _show(self, result: SiteCheck | None) -> None:
        if result is None:
            self._status.textContent = t("check_stopped")
            return
        self._status.textContent = _verdict(result["stages"])
        self._results.append(
            element("ol", {}, *[_row(stage) for stage in result["stages"]]),
            button({"id": "check-report"}, lambda _: detach(self._copy(result["report"])), t("check_copy_report")),
            element("p", {"id": "check-copied", "class": "muted", "role": "status"}, t("check_report_holds")),
        )
        self._results.scrollIntoView({"block": "nearest"})

    async def _copy(self, report: str) -> None:
        try:
            await write_clipboard(report)
            by_id("check-copied").textContent = f"{t('check_report_copied')} {t('check_report_holds')}"
        except CtxPortError as error:
            by_id("check-copied").textContent = explain(as_failure(error))


async def _offer() -> None:
    """Only where a site's content script answers."""
    tab = await active_tab()
    if await answer_of_tab(tab.id, STATUS.of(None)):
        await filled.promise
        _Check(tab)


def install() -> None:
    detach(_offer())
