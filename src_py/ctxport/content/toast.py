"""The one message at the top of the page."""

from collections.abc import Callable
from typing import Any, Literal

from ctxport.browser.elements import button, element, icon
from ctxport.browser.i18n import explain, t
from ctxport.browser.window import win
from ctxport.content.surfaces import Surfaces
from ctxport.core.errors import Failure

State = Literal["busy", "success", "warning", "error"]
Actions = dict[str, Callable[[], object]]
"""By name: `cancel`, `retry` or `reload`."""

_ICONS = {"busy": "busy", "success": "check", "warning": "alert", "error": "alert"}
_QUICK_MS = 400
_SUCCESS_MS = 5000
_MOST_NOTES = 6


class Toast:
    def __init__(self, surfaces: Surfaces) -> None:
        self._surfaces = surfaces
        self._region = element("div", {"role": "status", "class": "region"})
        self._detail: Any = None
        self._progress = ""
        self._timer: Any = None
        self._labels = {name: t(name) for name in ("cancel", "retry", "reload", "close")}  # unreadable after an update
        surfaces.stack().append(self._region)  # a live region is announced only if it was there before its text

    def show(
        self, state: State, title: str, detail: str = "", notes: list[str] | None = None, actions: Actions | None = None
    ) -> None:
        """Only a plain success goes away by itself."""
        notes = notes or []
        if len(notes) > _MOST_NOTES:
            notes = notes[: _MOST_NOTES - 1] + [t("and_more", len(notes) - _MOST_NOTES + 1)]
        self._detail = element("div", {"class": "detail", "aria-live": "off" if state == "busy" else None}, detail)
        listed = element("ul", {}, *[element("li", {}, note) for note in notes]) if notes else None
        toast = element(
            "div",
            {"class": "panel toast", "data-ctxport": "toast", "data-state": state},
            icon(_ICONS[state]),
            element("div", {"class": "words"}, element("div", {"class": "title"}, title), self._detail, listed),
            *[self._action(name, action) for name, action in (actions or {}).items()],
        )
        if state != "busy":
            closer = {"class": "tool", "data-ctxport": "toast-close", "aria-label": self._labels["close"]}
            toast.append(button(closer, lambda _: self.hide(), icon("close", 16)))
        self._surfaces.stack()
        self._region.replaceChildren(toast)
        win.clearTimeout(self._timer)
        if state == "success" and not win.document.hidden:
            self._timer = win.setTimeout(self.hide, _SUCCESS_MS)

    def show_failure(self, failure: Failure, actions: Actions | None = None) -> None:
        if failure["kind"] == "reload_needed":
            actions = {"reload": lambda: win.location.reload()}
        self.show("warning" if failure["kind"] == "cancelled" else "error", explain(failure), "", [], actions)
        self._region.firstChild.dataset.kind = failure["kind"]

    def show_busy(self, title: str, cancel: Callable[[], None], at_once: bool) -> None:
        """Most copies are over before their progress is worth drawing or announcing."""

        def appear() -> None:
            self.show("busy", title, self._progress, [], {"cancel": cancel})

        self.hide()
        self._progress = ""
        if at_once:
            appear()
        else:
            self._timer = win.setTimeout(appear, _QUICK_MS)

    def set_progress(self, progress: str) -> None:
        self._progress = progress
        if self._detail:
            self._detail.textContent = progress

    def hide(self) -> None:
        win.clearTimeout(self._timer)
        self._region.replaceChildren()

    def _action(self, name: str, action: Callable[[], object]) -> Any:
        return button({"class": "plain", "data-ctxport": f"toast-{name}"}, lambda _: action(), self._labels[name])
