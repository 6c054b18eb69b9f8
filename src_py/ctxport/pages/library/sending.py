"""Copy chats from the library, or put them into the chat beside it, and say truthfully how it went."""

from collections.abc import Awaitable, Callable
from typing import Literal

from typing_extensions import TypedDict

from ctxport.browser.api.clipboard import write_clipboard
from ctxport.browser.api.tabs import find_tab, show_tab
from ctxport.browser.desktop import ask_desktop
from ctxport.browser.elements import button, by_id, element
from ctxport.browser.i18n import counted, t, warnings_of
from ctxport.browser.javascript import Deferred
from ctxport.browser.settings import bundle_options, load_settings
from ctxport.browser.waiting import answer_of_tab
from ctxport.browser.window import deferred, detach, listen, now, win
from ctxport.bundle.budget.splitting import split
from ctxport.bundle.html.text import dotted
from ctxport.bundle.markdown import render
from ctxport.bundle.merged import render_many
from ctxport.bundle.options import Bundle, Missing
from ctxport.bundle.tokens import estimate_tokens
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import iso_time
from ctxport.pages.library.beside import Beside, Target
from ctxport.pages.library.wording import title_of, trouble, with_code
from ctxport.protocol.handover import CANCEL_FILLING, FILL_COMPOSER, Delivered, Handover
from ctxport.protocol.library import READ_KEPT, Row

State = Literal["busy", "success", "warning", "error"]


class _Gathered(TypedDict):
    bundle: Bundle
    read: int
    notes: list[str]
    """What is missing, and the warnings, in the user's language."""


class Sending:
    """A new job takes the place of the one that is running, which then says and writes nothing more."""

    def __init__(self, beside: Beside) -> None:
        self._beside = beside
        self._job = Job()
        self._running = ""
        listen(win, "change", lambda _: self.forget_outcome())
        listen(by_id("end-outcome"), "click", lambda _: self._end())

    def copy(self, rows: list[Row], merged: bool) -> None:
        self._start("copy", rows, lambda job: _copy(rows, merged, job))

    def put(self, rows: list[Row], merged: bool) -> None:
        target = self._beside.target
        self._start("put", rows, lambda job: _put(rows, merged, target, job))

    def forget_outcome(self) -> None:
        """Once the user has chosen something else, a "Copied" would seem to speak of that."""
        if not self._running:
            by_id("outcome").replaceChildren()
            by_id("end-outcome").hidden = True

    def _start(self, action: str, rows: list[Row], work: Callable[[Job], Awaitable[None]]) -> None:
        what = " ".join([action] + [f"{row['chat']} {row['version']}" for row in rows])
        if what != self._running:  # a second click does not start it over
            self._stop()
            self._running = what
            self._job = Job()
            detach(self._run(work, self._job))

    async def _run(self, work: Callable[[Job], Awaitable[None]], job: Job) -> None:
        try:
            await work(job)
        except Exception as error:
            if not job.cancelled:
                _say("error", trouble(error))
        if job is self._job:
            self._running = ""

    def _stop(self) -> None:
        if self._running:
            self._job.cancel()
            self._running = ""

    def _end(self) -> None:
        self._stop()
        self.forget_outcome()
        by_id("read-title" if win.document.body.hasAttribute("data-reading") else "query").focus()


def _say(state: State, title: str, detail: str = "", notes: list[str] | None = None) -> None:
    outcome = by_id("outcome")
    outcome.dataset.state = "warning" if notes and state == "success" else state
    outcome.replaceChildren(element("strong", {}, *with_code(title)), element("p", {"class": "muted"}, detail))
    if notes:
        outcome.append(element("ul", {"tabindex": 0}, *[element("li", {}, note) for note in notes]))
    by_id("end-outcome").hidden = False
    by_id("end-outcome").textContent = t("cancel" if state == "busy" else "close")


def _check(job: Job) -> None:
    if job.cancelled:
        raise CtxPortError("cancelled")


async def _gather(rows: list[Row], merged: bool, job: Job) -> _Gathered:
    options = bundle_options(await load_settings())
    conversations: list[Conversation] = []
    missing: list[Missing] = []
    notes: list[str] = []
    for index, row in enumerate(rows):
        _check(job)
        _say("busy", t("reading_many" if merged else "reading"))
        try:
            kept = await ask_desktop(READ_KEPT.of({"chat": row["chat"], "version": row["version"]}))
            conversations.append(kept["conversation"])
        except CtxPortError as error:
            if index == len(rows) - 1 and not conversations:
                raise
            missing.append({"title": row["title"], "url": row["url"], "reason": error.message})
            notes.append(t("missing_chat", title_of(row["title"]), trouble(error)))
    _check(job)
    for each in conversations:
        notes += [t("about", title_of(each["title"]), text) if merged else text for text in warnings_of(each)]
    date = iso_time(now())
    bundle = render_many(conversations, missing, options, date) if merged else render(conversations[0], options, date)
    return {"bundle": bundle, "read": len(conversations), "notes": notes}


def _size(bundle: Bundle) -> str:
    return dotted([counted("messages", bundle["messages"]), t("tokens", bundle["tokens"])])


async def _copy(rows: list[Row], merged: bool, job: Job) -> None:
    gathered = await _gather(rows, merged, job)
    await write_clipboard(gathered["bundle"]["text"])
    _check(job)
    read = gathered["read"]
    whole = counted("copied_many", read) if merged else t("copied")
    title = t("copied_some", read, len(rows)) if read < len(rows) else whole
    _say("success", title, _size(gathered["bundle"]), gathered["notes"])


async def _put(rows: list[Row], merged: bool, target: Target | None, job: Job) -> None:
    if target is None:
        _say("error", t("library_nothing_beside"))
        return
    gathered = await _gather(rows, merged, job)
    text = t("lead_in_many" if gathered["read"] > 1 else "lead_in") + "\n\n" + gathered["bundle"]["text"]
    whole: Bundle = gathered["bundle"] | {"text": text, "tokens": estimate_tokens(text)}
    parts = await _as_wished(whole, target, job)
    _say("busy", t("handover_busy"), t("handover_busy_detail"))
    handover: Handover = {
        "id": win.crypto.randomUUID(),
        "text": parts[0],
        "notes": gathered["notes"],
        "later_parts": parts[1:],
    }
    result = await _fill(target, handover, job)
    _check(job)
    if result == "cancelled":
        raise CtxPortError("cancelled")
    if result in ("filled", "attached"):
        title = t("parts_handed_over", len(parts), target["name"]) if parts[1:] else t("handover_done", target["name"])
        _say("success", title, _size(gathered["bundle"]), gathered["notes"])
        return
    if result is None:  # otherwise the tab has done this, and offers any later parts
        await write_clipboard(text)
    why = t("handover_" + result) if result else t("library_unreached")
    title = t("parts_copied", 1, len(parts)) if result and parts[1:] else t("handover_copied")
    _say("warning", title, t("about", target["name"], why), gathered["notes"])


async def _as_wished(whole: Bundle, target: Target, job: Job) -> list[str]:
    """The text or, if it is more than the site takes in one message and the user so chooses, its parts."""
    parts = [whole] if whole["tokens"] <= target["max_tokens"] else split(whole, target["max_tokens"])
    if len(parts) == 1:
        return [whole["text"]]
    chosen: Deferred[list[Bundle]] = deferred()
    in_parts = button({"id": "put-parts"}, lambda _: chosen.resolve(parts), t("too_long_parts", len(parts)))
    as_it_is = button({"id": "put-whole"}, lambda _: chosen.resolve([whole]), t("too_long_whole"))
    _say("warning", t("too_long", target["name"]), _size(whole))
    by_id("outcome").append(element("div", {"class": "row"}, in_parts, as_it_is))
    in_parts.focus()
    job.interrupts.append(lambda: chosen.resolve([]))
    wished = await chosen.promise
    _check(job)
    by_id("end-outcome").focus()
    return [part["text"] for part in wished]


async def _fill(target: Target, handover: Handover, job: Job) -> Delivered | None:
    """None if the tab cannot say, or no longer shows the page that the user meant."""
    tab = await find_tab(target["tab"].id)
    if tab is None or tab.url != target["tab"].url:
        return None
    await show_tab(tab)
    _check(job)
    job.interrupts.append(lambda: detach(answer_of_tab(tab.id, CANCEL_FILLING.of(handover["id"]))))
    return await answer_of_tab(tab.id, FILL_COMPOSER.of(handover))
