"""A toast that leads from one part of a split copy to the next."""

from collections.abc import Callable

from ctxport.browser.api.clipboard import write_clipboard
from ctxport.browser.dom import Element
from ctxport.browser.elements import element, single_button
from ctxport.browser.i18n import explain, t
from ctxport.browser.messaging import failure_of, is_orphaned
from ctxport.browser.window import detach, listen, win
from ctxport.bundle.budget.splitting import split
from ctxport.bundle.options import Bundle, Options
from ctxport.bundle.tokens import estimate_tokens
from ctxport.content.controls.toast import Actions, State, Toast
from ctxport.content.copy_run import FetchedChats, Outcome
from ctxport.content.copying import bundle_of, headline
from ctxport.core.errors import CtxPortError


async def copy_in_parts(fetched: FetchedChats, options: Options, budget: int, toast: Toast) -> Outcome:
    fetched["job"].raise_if_cancelled()
    return await copy_parts(split(bundle_of(fetched, options), budget), headline("copied", fetched), toast)


async def copy_parts(parts: list[Bundle], title: str, toast: Toast) -> Outcome:
    """Copies the first, and leads on to the others. `title` is for a copy that needed no splitting."""
    await write_clipboard(parts[0]["text"])
    outcome: Outcome = {"title": title, "bundle": parts[0]}
    if len(parts) > 1:
        guide = PartsGuide(toast, [part["text"] for part in parts])
        outcome["show"] = lambda notes, offers: guide.start("", notes, offers, True)
    return outcome


def choices(options: list[tuple[str, str, Callable[[], object]]]) -> Element:
    """A toast's row of buttons, each a name, a text and an action. The first is the usual one."""
    row = element("div", {"class": "bar"})
    row.style.padding = "8px 2px 0"
    for name, text, action in options:
        look = "plain" if row.firstChild else "main"
        row.append(single_button({"class": look, "data-ctxport": f"toast-{name}"}, action, text))
    return row


class PartsGuide:
    """It stays until it is closed, or another message takes its place."""

    def __init__(self, toast: Toast, texts: list[str]) -> None:
        self._toast = toast
        self._texts = texts
        self._at = 1
        """The number of the last part that went anywhere."""
        self._notes: list[str] = []
        self._offers: Actions = {}
        self._is_writing = False

    def start(self, placed: str, notes: list[str], offers: Actions, takes_focus: bool) -> None:
        """The first part is on the clipboard, unless `placed` says where else."""
        self._notes = notes
        self._offers = offers
        row = self._show_part(placed)
        if takes_focus:
            row.firstChild.focus({"preventScroll": True})

    def _show_part(self, placed: str) -> Element:
        count = len(self._texts)
        step = "parts_last" if self._at == count else "parts_send_first" if placed else "parts_paste"
        detail = f"{t('tokens', estimate_tokens(self._texts[self._at - 1]))} · {t(step)}"
        title = placed or t("parts_copied", self._at, count)
        return self._show("warning" if self._notes else "success", title, detail, not placed)

    def _show(self, state: State, title: str, detail: str, is_on_clipboard: bool) -> Element:
        steps = {"next": self._at + 1, "again": self._at, "previous": self._at - 1}
        row = choices([self._step(name, number) for name, number in steps.items() if 0 < number <= len(self._texts)])
        shown = self._toast.show(state, title, detail, self._notes, self._offers, row)
        for kind in ["copy", "cut"] if is_on_clipboard else []:
            listen(win, kind, lambda _: self._notice_other_copy(), shown, True)
        return row

    def _step(self, name: str, number: int) -> tuple[str, str, Callable[[], object]]:
        return f"{name}-part", t(f"parts_{name}", number), lambda: detach(self._copy(number))

    async def _copy(self, number: int) -> None:
        if is_orphaned():
            self._toast.show_failure(failure_of(CtxPortError("reload_needed")))
            return
        self._is_writing = True
        try:
            await write_clipboard(self._texts[number - 1])
            self._at = number
            self._show_part("")
        except CtxPortError as error:
            self._show("error", t("parts_not_copied", number, len(self._texts)), explain(failure_of(error)), False)
        finally:
            self._is_writing = False

    def _notice_other_copy(self) -> None:
        if not (self._is_writing or is_orphaned()):
            title = t("parts_replaced", self._at, len(self._texts))
            self._show("warning", title, "", False)
