"""What the export page shows: one screen at a time."""

from collections.abc import Awaitable, Callable

from ctxport.browser.api.database import is_disk_full
from ctxport.browser.api.downloads import Download
from ctxport.browser.elements import by_id, element
from ctxport.browser.i18n import counted, explain, t
from ctxport.browser.messaging import failure_of
from ctxport.browser.window import detach, listen, win
from ctxport.core.errors import Failure
from ctxport.pages.export.estimate import duration
from ctxport.pages.export.tally import Tally

_BUTTONS = ["pause", "resume", "save", "discard", "retry", "show-zip", "again"]
_REFUSALS = {
    "USER_CANCELED": "download_cancelled",
    "FILE_NO_SPACE": "disk_full",
    "FILE_ACCESS_DENIED": "download_denied",
}
_COUNTED_DOWN_MS = 120_000


def show(screen: str, title: str, detail: str = "", buttons: list[str] | None = None) -> None:
    had_focus = win.document.activeElement.localName == "button"
    win.document.body.dataset.screen = screen
    by_id("title").textContent = title
    by_id("detail").textContent = detail
    by_id("waiting").textContent = ""
    by_id("choose").hidden = screen != "choose"
    by_id("meter").hidden = screen not in ("listing", "running", "paused", "saving")
    by_id("gaps").hidden = screen != "partial"
    if screen not in ("choose", "running", "paused"):
        by_id("official").hidden = True
    for name in _BUTTONS:
        by_id(name).hidden = name not in (buttons or [])
    if had_focus:
        by_id(buttons[0] if buttons else "title").focus()


def why(error: Exception) -> str:
    return t("disk_full") if is_disk_full(error) else explain(failure_of(error))


def guard(work: Callable[[], Awaitable[object]]) -> None:
    async def guarded() -> None:
        try:
            await work()
        except Exception as error:
            show("failed", t("export_failed"), why(error), ["again"])

    detach(guarded())


def on_click(name: str, work: Callable[[], Awaitable[object]]) -> None:
    """The second click of a double click was aimed at the screen before."""
    listen(by_id(name), "click", lambda event: guard(work) if event.detail < 2 else None)


def show_listing(count: int) -> None:
    by_id("detail").textContent = counted("conversations", count) if count else ""
    by_id("bar").removeAttribute("value")
    by_id("count").textContent = ""
    by_id("time-left").textContent = ""


def show_count(done: int, total: int, left_ms: float) -> None:
    by_id("bar").max = total
    by_id("bar").value = done
    by_id("count").textContent = t("progress", done, total)
    by_id("time-left").textContent = t("time_left", duration(left_ms)) if done < total else ""


def show_wait(site_name: str, left_ms: float) -> None:
    if left_ms > _COUNTED_DOWN_MS:
        text = t("waiting_long", site_name, duration(left_ms))
    else:
        text = t("waiting_out_limit", site_name, win.Math.ceil(left_ms / 1000))
    by_id("waiting").textContent = text if left_ms > 0 else ""


def why_not_saved(attempt: Download | None) -> str:
    return t("export_not_saved_detail", t(_REFUSALS.get(attempt.error or "" if attempt else "", "download_failed")))


def show_saved(saved: Download, tally: Tally, list_failure: Failure | None) -> None:
    name = saved.filename.replace("\\", "/").split("/")[-1]
    sentences = [t("export_saved", name, counted("conversations", len(tally.saved)))]
    if tally.empty:
        sentences.append(counted("export_empty", len(tally.empty)))
    if tally.only_changes:
        sentences.append(t("export_only_changes"))
    lines = [t("export_list_broke", explain(list_failure))] if list_failure else []
    for gap in tally.gaps:
        title = (gap["chat"]["title"] or t("untitled")) + (f" / {gap['file']}" if gap["file"] else "")
        lines.append(t("missing_chat", title, explain(gap["failure"]) if gap["failure"] else t("not_reached")))
    by_id("gaps").replaceChildren()
    for line in lines:
        by_id("gaps").append(element("li", {}, line))
    if tally.is_partial:
        show("partial", t("export_partial"), " ".join(sentences), ["retry", "show-zip"])
    else:
        show("done", t("export_done"), " ".join(sentences), ["show-zip"])
