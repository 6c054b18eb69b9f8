"""Batch mode: a checkbox on each row, and a bar that copies the ticked chats as one bundle."""

from collections.abc import Awaitable, Callable

from ctxport.browser.dom import Element, KeyEvent, MouseEvent, ShadowRoot
from ctxport.browser.elements import element, icon, single_button
from ctxport.browser.i18n import t
from ctxport.browser.javascript import Promise
from ctxport.browser.messaging import failure_of, is_orphaned
from ctxport.browser.window import detach, listen, new, win
from ctxport.content.batch.checkbox_slots import CheckboxSlots
from ctxport.content.batch.selection import Row, Selection
from ctxport.content.controls.buttons import menu_button
from ctxport.content.controls.sidebar import Sidebar
from ctxport.content.copy_run import Choice
from ctxport.content.page import Page
from ctxport.core.errors import CtxPortError
from ctxport.protocol.worker import Chat

_ROWS_TO_TRY = 100


def start_batch(page: Page, first: Chat | None = None, link: Element | None = None) -> None:
    """`first` is ticked. It was read from `link`, which may have been recycled since."""
    sidebar = page.injector.sidebar
    if page.injector.signal.aborted:  # the site was turned off while this script loaded
        return
    if sidebar is None or not (first or any(sidebar.is_row(each) for each in sidebar.links()[:_ROWS_TO_TRY])):
        page.toast.show("warning", t("no_rows"))
        return
    page.batch = page.batch or Batch(page, sidebar)
    is_unchanged = first and link and link.isConnected and sidebar.id_of(link) == first["id"]
    page.batch.begin_at(first, link if is_unchanged else None)


def toggle_batch(page: Page) -> None:
    if page.is_previewing():
        return
    if page.batch:
        page.batch.close()
    else:
        start_batch(page)


class Batch:
    def __init__(self, page: Page, sidebar: Sidebar) -> None:
        self._page = page
        self._sidebar = sidebar
        self._selection = Selection(sidebar)
        self._anchor: Row | None = None
        self._first_link: Element | None = None
        self._wants_focus: str | None = None
        self._work: Promise[object] = win.Promise.resolve()
        self._steps = 0
        self._open = new(win.AbortController)
        self._count = element("span", {"class": "count", "data-ctxport": "batch-count", "role": "status"})
        self._all = single_button({"class": "plain", "data-ctxport": "batch-all"}, lambda: self._then(self._toggle_all))
        self._copy = single_button({"class": "main", "data-ctxport": "batch-copy"}, self._copy_ticked, t("copy"))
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
            single_button(closer, self.close, icon("close", 16)),
        )
        page.injector.shadow_roots.stack().prepend(self._bar)
        listen(win, "keydown", self._key, win.AbortSignal.any([self._open.signal, page.injector.signal]), True)
        self._set_selecting(True)

    def begin_at(self, first: Chat | None, link: Element | None) -> None:
        if first:
            self._selection.add(first)
        self._wants_focus = first["id"] if first else ""
        self._first_link = link
        self._refresh()
        injector = self._page.injector
        injector.inject_batch_checkboxes(lambda: CheckboxSlots(self._sidebar, injector.shadow_roots, self._paint))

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

    def _key(self, event: KeyEvent) -> None:
        in_row = event.target.dataset and event.target.dataset.place == "checkbox"
        if event.key == "Enter" and in_row:  # the bar is many rows away by Tab
            event.preventDefault()
            if not event.repeat:
                self._copy_ticked()

    def _paint(self, root: ShadowRoot, link: Element) -> None:
        if root.firstChild is None:
            made = element("input", {"type": "checkbox", "data-ctxport": "batch-checkbox"})
            listen(made, "click", self._clicked)
            root.append(made)
        chat = self._sidebar.chat_of(link)
        box = root.firstChild
        box.checked = chat["id"] in self._selection.ticked
        if box.value != chat["id"] + chat["title"]:
            box.value = chat["id"] + chat["title"]
            box.ariaLabel = t("select_chat", chat["title"])
        if self._wants_focus in (chat["id"], "") and (self._first_link or link) is link:
            anchored = self._wants_focus != ""
            self._wants_focus = None
            win.requestAnimationFrame(lambda: self._focus(box, link, anchored))  # not now: it would force a layout

    def _focus(self, box: Element, link: Element, anchored: bool) -> None:
        if anchored:
            self._anchor = self._selection.place(link)
        box.focus({"preventScroll": True})

    def _clicked(self, event: MouseEvent) -> None:
        if self._page.injector.checkboxes:
            self._selection.follow(self._page.injector.checkboxes.links())  # ticked rows may have moved since
        row = self._selection.place(event.target.getRootNode().host.parentElement)
        ticked = event.target.checked
        anchor = self._anchor
        self._anchor = row
        if ticked:
            self._selection.ticked.add(row["id"])
        else:
            self._selection.ticked.discard(row["id"])
        if event.shiftKey and anchor:
            self._then(lambda: self._selection.tick_between(anchor, row, ticked))
        self._refresh()  # the chat may have a second row

    def _then(self, step: Callable[[], Awaitable[None]]) -> None:
        """Steps run in order, so that Copy waits for a range that is still being read. The menu waits too."""

        def finish() -> None:
            self._steps -= 1
            self._refresh()

        self._steps += 1
        self._menu.disabled = True
        self._work = self._work.then(lambda: self._open.signal.aborted or self._page.reporting(step)).then(finish)

    async def _toggle_all(self) -> None:
        if self._selection.has_all():
            self._selection.ticked.clear()
        else:
            await self._selection.tick_all()

    def _choice(self) -> Choice:
        return {"chats": self._selection.chats(), "batch": True}

    def with_ticked(self, use: Callable[[Choice], None]) -> None:
        async def step() -> None:
            if self._selection.ticked:
                use(self._choice())
            else:
                self._page.toast.show("warning", t("nothing_ticked"))

        self._then(step)

    def _copy_ticked(self) -> None:
        self.with_ticked(lambda choice: detach(self._page.copy_chats(choice)))

    def _refresh(self) -> None:
        if self._open.signal.aborted:
            return
        if is_orphaned():  # the bar would lose its words
            self.close()
            self._page.toast.show_failure(failure_of(CtxPortError("reload_needed")))
            return
        if self._page.injector.checkboxes:
            self._page.injector.checkboxes.refresh()
        count = len(self._selection.ticked)
        self._count.textContent = t("selected", count)
        self._all.textContent = t("select_none" if self._selection.has_all() else "select_all")
        self._copy.disabled = count == 0
        self._menu.disabled = count == 0 or self._steps > 0
