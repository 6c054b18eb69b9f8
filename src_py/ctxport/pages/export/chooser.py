"""The form that asks which chats to export, and says how long they will take."""

from typing import Any

from ctxport.browser.elements import by_id, element
from ctxport.browser.i18n import counted, t
from ctxport.browser.window import listen, win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.model import Summary
from ctxport.pages.export.ledger import Ledger, is_new_or_changed

_USUAL_REQUEST_MS = 500
_USUAL_INTERVAL_MS = 1000


def duration(milliseconds: float) -> str:
    minutes = round(milliseconds / 60_000)
    if minutes < 1:
        return t("under_a_minute")
    return counted("about_minutes", minutes) if minutes < 90 else t("about_hours", round(minutes / 6) / 10)


def per_chat_ms(site: AdapterManifest) -> float:
    return max(_USUAL_REQUEST_MS, site["pacing"]["interval_ms"] if "pacing" in site else _USUAL_INTERVAL_MS)


class Chooser:
    def __init__(self, site: AdapterManifest, chats: list[Summary], ledger: Ledger, picked: bool) -> None:
        """`picked` chats were ticked in the site's sidebar, and are all that is on offer."""
        self._site = site
        self._chats = chats
        self._ledger = ledger
        self._form = by_id("choose").elements
        self._rows = [self._row(chat, picked) for chat in chats]
        by_id("chats").replaceChildren()
        for row in self._rows:
            by_id("chats").append(row)
        by_id("all-count").textContent = counted("conversations", len(chats))
        by_id("scope-fresh").disabled = not (ledger["chats"] or ledger["without_files"])
        by_id("scopes").hidden = picked
        by_id("files-choice").hidden = "files" not in site
        self._form["scope"].value = "picked" if picked else "all"
        listen(by_id("choose"), "input", self._changed)
        listen(by_id("tick-shown"), "click", lambda _: self._tick_shown(True))
        listen(by_id("untick-shown"), "click", lambda _: self._tick_shown(False))
        self._update()

    def chosen(self) -> list[Summary]:
        scope = self._form["scope"].value
        if scope == "picked":
            return [chat for chat, row in zip(self._chats, self._rows, strict=True) if row.firstChild.checked]
        return self._fresh() if scope == "fresh" else self._chats

    def with_files(self) -> bool:
        return "files" in self._site and bool(self._form["files"].checked)

    def _fresh(self) -> list[Summary]:
        with_files = self.with_files()
        return [chat for chat in self._chats if is_new_or_changed(chat, self._ledger, with_files)]

    def _row(self, chat: Summary, ticked: bool) -> Any:
        box = element("input", {"type": "checkbox", "checked": ticked})
        title = element("span", {"dir": "auto"}, chat["title"] or t("untitled"))
        return element("label", {}, box, title, element("small", {}, chat["updated"][:10]))

    def _changed(self, event: Any) -> None:
        if event.target is by_id("search"):
            words = event.target.value.lower().split()
            for chat, row in zip(self._chats, self._rows, strict=True):
                row.hidden = not all(word in chat["title"].lower() for word in words)
            by_id("no-match").hidden = win.document.querySelector("#chats > :not([hidden])") is not None
        self._update()

    def _tick_shown(self, ticked: bool) -> None:
        for row in self._rows:
            if not row.hidden:
                row.firstChild.checked = ticked
        self._update()

    def _update(self) -> None:
        count = len(self.chosen())
        first_time = by_id("scope-fresh").disabled
        by_id("fresh-count").textContent = (
            t("never_exported") if first_time else counted("conversations", len(self._fresh()))
        )
        by_id("picker").hidden = self._form["scope"].value != "picked"
        by_id("start").disabled = count == 0
        estimate = t(
            "estimate_with_files" if self.with_files() else "estimate", duration(count * per_chat_ms(self._site))
        )
        by_id("estimate").textContent = counted("conversations", count) + (f" · {estimate}" if count else "")
