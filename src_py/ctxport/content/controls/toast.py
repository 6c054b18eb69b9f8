"""The one message at the top of the page."""

from collections.abc import Callable
from typing import Literal

from ctxport.browser.dom import AbortSignal, Element
from ctxport.browser.elements import element, icon, single_button
from ctxport.browser.i18n import explain, t
from ctxport.browser.window import new, win
from ctxport.content.controls.shadow_roots import ShadowRoots
from ctxport.core.errors import Failure

State = Literal["busy", "success", "warning", "error"]
Actions = dict[str, Callable[[], object]]
"""By name: `cancel`, `retry`, `resume`, `reload` or `preview`."""

_ICONS = {"busy": "busy", "success": "check", "warning": "alert", "error": "alert"}
_QUICK_MS = 400
_SUCCESS_MS = 5000
_MOST_NOTES = 6
_KEPT_TEXTS = ["cancel", "retry", "resume", "reload", "preview", "close", "error_reload_needed"]
"""A script that has lost its extension still needs these, and can no longer read them."""

_newest: list["Toast"] = []


def warn_afterwards(title: str, detail: str) -> None:
    """Of something that is found out when its copy has already been reported."""
    for toast in _newest:
        toast.show("warning", title, detail)


class Toast:
    def __init__(self, shadow_roots: ShadowRoots) -> None:
        self._shadow_roots = shadow_roots
        self._region = element("div", {"role": "status", "class": "region"})
        self._detail: Element | None = None
        self._progress = ""
        self._timer: int | None = None
        self._shown = new(win.AbortController)
        _newest[:] = [self]
        self._kept = {name: t(name) for name in _KEPT_TEXTS}
        shadow_roots.stack().append(self._region)  # a live region is announced only if it was there before its text

    def show(
        self,
        state: State,
        title: str,
        detail: str = "",
        notes: list[str] | None = None,
        actions: Actions | None = None,
        choices: Element | None = None,
    ) -> AbortSignal:
        """Only a plain success goes away by itself. The signal tells when this message has gone."""
        notes = notes or []
        if len(notes) > _MOST_NOTES:
            notes = notes[: _MOST_NOTES - 1] + [
                t("and_more" if state == "error" else "and_more_in_copy", len(notes) - _MOST_NOTES + 1)
            ]
        line = element("div", {"class": "detail", "aria-live": "off" if state == "busy" else None}, detail)
        self._detail = line if state == "busy" else None
        listed = element("ul", {}, *[element("li", {}, note) for note in notes]) if notes else None
        toast = element(
            "div",
            {"class": "panel toast", "data-ctxport": "toast", "data-state": state},
            icon(_ICONS[state]),
            element("div", {"class": "words"}, element("div", {"class": "title"}, title), line, listed, choices),
            *[self._action(name, action) for name, action in (actions or {}).items()],
        )
        if state != "busy":
            closer = {"class": "tool", "data-ctxport": "toast-close", "aria-label": self._kept["close"]}
            toast.append(single_button(closer, self.hide, icon("close", 16)))
        self._shadow_roots.stack()
        had_focus = self._region.matches(":focus-within")
        self.hide()
        self._shown = new(win.AbortController)
        self._region.append(toast)
        first = had_focus and toast.querySelector("button")
        if first:
            first.focus()
        if state == "success" and not (choices or win.document.hidden):
            self._timer = win.setTimeout(self.hide, _SUCCESS_MS)
        return self._shown.signal

    def show_failure(self, failure: Failure, actions: Actions | None = None, notes: list[str] | None = None) -> None:
        if failure["kind"] == "reload_needed":
            self.show("error", self._kept["error_reload_needed"], "", [], {"reload": lambda: win.location.reload()})
        elif failure["kind"] == "cancelled":
            self.show("warning", explain(failure), t("clipboard_unchanged"), notes, actions)
        else:
            self.show("error", explain(failure), "", notes, actions)
        self._region.firstChild.dataset.kind = failure["kind"]

    def asks_for_reload(self) -> bool:
        return self._region.querySelector("[data-kind=reload_needed]") is not None

    def show_busy(self, title: str, cancel: Callable[[], None], at_once: bool) -> None:
        """Most copies are over before their progress is worth drawing or announcing."""

        def appear() -> None:
            self.show("busy", title, self._progress, [], {"cancel": cancel})

        self._progress = ""
        if at_once:
            appear()
        else:
            self.hide()
            self._timer = win.setTimeout(appear, _QUICK_MS)

    def set_progress(self, progress: str) -> None:
        self._progress = progress
        if self._detail:
            self._detail.textContent = progress

    def hide(self) -> None:
        win.clearTimeout(self._timer)
        self._shown.abort()
        self._region.replaceChildren()

    def _action(self, name: str, action: Callable[[], object]) -> Element:
        return single_button({"class": "plain", "data-ctxport": f"toast-{name}"}, action, self._kept[name])
