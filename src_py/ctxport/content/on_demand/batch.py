"""Batch mode: a checkbox on each row, and a bar that copies the ticked chats as one bundle."""

from typing import Any

from ctxport.browser.elements import button, element, icon
from ctxport.browser.i18n import t
from ctxport.browser.window import detach, listen, new, win
from ctxport.content.buttons import menu_button
from ctxport.content.errand import Choice
from ctxport.content.page import Page
from ctxport.content.selection import Selection
from ctxport.content.sidebar import Chat, Sidebar
from ctxport.core.errors import as_failure

_ROWS_TO_TRY = 100
_HAS_OWN_ESCAPE = "ctxport-ui[data-place=over], dialog, [role=dialog], [role=menu], input[type=text]"


def start_batch(page: Page, first: Chat | None = None) -> None:
    sidebar = page.injector.sidebar
    if sidebar is None or not (first or any(sidebar.is_row(link) for link in sidebar.links()[:_ROWS_TO_TRY])):
        page.toast.show("warning", t("no_rows"))
        return
    page.batch = page.batch or Batch(page, sidebar)
    page.batch.begin_at(first)


def toggle_batch(page: Page) -> None:
    if page.batch:
        page.batch.close()
    else:
        start_batch(page)


class Batch:
    def __init__(self, page: Page, sidebar: Sidebar) -> None:
        self._page = page
        self._sidebar = sidebar
        self._selection = Selection(sidebar)
        self._last = ""
        self._wants_focus: str | None = None
        self._work: Any = win.Promise.resolve()
        self._steps = 0
        self._open = new(win.AbortController)
        self._count = element("span", {"class": "count", "data-ctxport": "batch-count", "role": "status"})
        self._all = button({"class": "plain", "data-ctxport": "batch-all"}, lambda _: self._then(self._toggle_all))
        self._copy = button(
            {"class": "main", "data-ctxport": "batch-copy"}, lambda _: self._then(self._copy_ticked), t("copy")
        )
        self._menu = menu_button(page, self._choice)
        closer = {
            "class": "tool",
            "data-ctxport": "batch-close",
            "aria-label": t("leave_batch"),
            "title": t("leave_batch"),
        }
        self._bar = element(
            "div",
            {"class": "panel bar", "data-ctxport": "batch-bar", "role": "group", "aria-label": t("select_several")},
            self._count,
            self._all,
            self._copy,
            self._menu,
            button(closer, lambda _: self.close(), icon("close", 16)),
        )
        page.injector.surfaces.stack().prepend(self._bar)
        listen(win, "keydown", self._key, win.AbortSignal.any([self._open.signal, page.injector.signal]), True)
        self._set_selecting(True)

    def begin_at(self, first: Chat | None) -> None:
        if first:
            self._selection.add(first)
            self._last = first["id"]
        self._wants_focus = self._last
        self._refresh()
        self._page.injector.inject_batch_checkboxes(self._paint)

    def close(self) -> None:
        focused = win.document.activeElement
        row = focused.parentElement if focused and focused.dataset.place == "checkbox" else None
        self._open.abort()
        self._bar.remove()
        self._page.injector.remove_batch_checkboxes()
        self._set_selecting(False)
        self._page.batch = None
        if row:
            row.focus({"preventScroll": True})

    def _set_selecting(self, selecting: bool) -> None:
        if self._page.injector.hover:
            self._page.injector.hover.host.toggleAttribute("data-selecting", selecting)

    def _key(self, event: Any) -> None:
        errand = self._page.errand
        in_row = event.target.dataset and event.target.dataset.place == "checkbox"
        if event.key == "Enter" and in_row:  # the bar is many rows away by Tab
            event.preventDefault()
            self._then(self._copy_ticked)
        elif event.key != "Escape" or event.isComposing or event.target.closest(_HAS_OWN_ESCAPE):
            return
        elif errand and errand.is_running():
            errand.cancel()
        else:
            self.close()

    def _paint(self, root: Any, link: Any) -> None:
        if root.firstChild is None:
            root.append(element("input", {"type": "checkbox", "data-ctxport": "batch-checkbox"}))
            listen(root.firstChild, "click", self._clicked)
        chat = self._sidebar.chat_of(link)
        box = root.firstChild
        box.checked = chat["id"] in self._selection.ticked
        if box.value != chat["id"] + chat["title"]:
            box.value = chat["id"] + chat["title"]
            box.ariaLabel = t("select_chat", chat["title"])
        if self._wants_focus in (chat["id"], ""):
            self._wants_focus = None
            win.requestAnimationFrame(lambda: self._focus(box, link))  # not now: it would force a layout

    def _focus(self, box: Any, link: Any) -> None:
        self._selection.note(link)
        box.focus({"preventScroll": True})

    def _clicked(self, event: Any) -> None:
        for link in self._page.injector.checkboxes.links() if self._page.injector.checkboxes else []:
            self._selection.note(link)  # rows that were ticked earlier may have moved since
        key = self._selection.note(event.target.getRootNode().host.parentElement)
        ticked = event.target.checked
        first = self._last
        self._last = key
        if ticked:
            self._selection.ticked.add(key)
        else:
            self._selection.ticked.discard(key)
        if event.shiftKey and first:
            self._then(lambda: self._selection.tick_between(first, key, ticked))
        self._show_count()

    def _then(self, step: Any) -> None:
        """Steps run in order, so that Copy waits for a range that is still being read. The menu waits too."""

        def finish() -> None:
            self._steps -= 1
            self._refresh()

        self._steps += 1
        self._menu.disabled = True
        self._work = self._work.then(step).catch(lambda error: self._page.toast.show_failure(as_failure(error)))
        self._work = self._work.then(finish)

    async def _toggle_all(self) -> None:
        if self._selection.has_all():
            self._selection.ticked.clear()
        else:
            await self._selection.tick_all()

    def _choice(self) -> Choice:
        return {"chats": self._selection.chats(), "batch": True}

    def _copy_ticked(self) -> None:
        if self._selection.ticked:
            detach(self._page.copy_chats(self._choice()))

    def _refresh(self) -> None:
        if self._page.injector.checkboxes:
            self._page.injector.checkboxes.refresh()
        self._show_count()

    def _show_count(self) -> None:
        count = len(self._selection.ticked)
        self._count.textContent = t("selected", count)
        self._all.textContent = t("select_none" if self._selection.has_all() else "select_all")
        self._copy.disabled = count == 0
        self._menu.disabled = count == 0 or self._steps > 0
