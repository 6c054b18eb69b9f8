"""Keep a control in each sidebar row in and near the view, as the sidebar scrolls, is redrawn or is replaced.

Any change to a long list has the browser lay all of it out again. So scrolling moves the controls only when the view
nears their end, and between two frames.
"""

from collections.abc import Callable

from ctxport.browser.dom import Element, Event, MutationRecord, ShadowRoot
from ctxport.browser.javascript import Map
from ctxport.browser.window import listen, new, win
from ctxport.content.controls.hydration import is_hydrated
from ctxport.content.controls.shadow_roots import HOST_TAG, ShadowRoots
from ctxport.content.controls.sidebar import Sidebar

Paint = Callable[[ShadowRoot, Element], None]
"""Fills or updates a shadow root for the link that it is in."""

_MOST = 100


class CheckboxSlots:
    def __init__(self, sidebar: Sidebar, shadow_roots: ShadowRoots, paint: Paint) -> None:
        self._sidebar = sidebar
        self._shadow_roots = shadow_roots
        self._paint = paint
        self._roots: Map[Element, ShadowRoot] = new(win.Map)
        self._links: list[Element] | None = sidebar.links()
        self._start = 0
        """The index of the first link that has a control."""
        self._frame: int | None = None
        self._first_timer = win.setTimeout(self.refresh)
        self._scroll_timer: int | None = None
        self._listening = new(win.AbortController)
        self._changes = new(win.MutationObserver, self._changed)
        attributes = sidebar.id_attributes + ["hidden", "inert"]
        self._changes.observe(win.document, {"childList": True, "subtree": True, "attributeFilter": attributes})
        listen(win.document, "scroll", self._scrolled, self._listening.signal, True)
        for kind in ("transitionend", "click"):
            listen(win.document, kind, self._toggled, self._listening.signal, True)

    def links(self) -> list[Element]:
        return [link for link in self._roots.keys() if link.isConnected]  # noqa: SIM118 - a Map

    def remove(self) -> None:
        self._changes.disconnect()
        self._listening.abort()
        win.cancelAnimationFrame(self._frame)
        win.clearTimeout(self._first_timer)
        win.clearTimeout(self._scroll_timer)
        for root in self._roots.values():
            root.host.remove()

    def refresh(self) -> None:
        win.cancelAnimationFrame(self._frame)
        self._frame = None
        if self._links is None or self._rows_changed(self._changes.takeRecords()):
            self._links = self._sidebar.links()
        if not _surround_view(self._links, self._start):
            self._start = _start_around_view(self._links)
        rows = [link for link in self._links[self._start : self._start + _MOST] if self._sidebar.is_row(link)]
        wanted = [link for link in rows if self._roots.has(link) or is_hydrated(self._sidebar.injection, link)]
        if len(wanted) < len(rows):
            self._schedule(False)
        kept = set(wanted)
        spare = []
        for link, root in self._roots.items():
            if link not in kept:
                self._roots.delete(link)
                root.host.remove()
                spare.append(root)
        for link in wanted:
            root = self._roots.get(link) or (spare.pop() if spare else self._shadow_roots.make("checkbox"))
            self._roots.set(link, root)
            if root.host.parentNode is not link:
                link.prepend(root.host)
            self._paint(root, link)
        self._changes.takeRecords()
        win.document.body.getBoundingClientRect()  # lay out now, or the next frame has that to do on top of its own

    def _scrolled(self, event: Event) -> None:
        if self._links and event.target.contains(self._links[0]):
            win.clearTimeout(self._scroll_timer)
            self._scroll_timer = win.setTimeout(self._catch_up)

    def _catch_up(self) -> None:
        if self._links and not _surround_view(self._links, self._start):
            self.refresh()

    def _changed(self, records: list[MutationRecord]) -> None:
        if self._rows_changed(records):
            self._schedule(True)

    def _toggled(self, event: Event) -> None:
        """A sidebar or a section can be opened by a class alone."""
        if event.target.localName != HOST_TAG and self._sidebar.link_at(event.target) is None:
            self._schedule(True)

    def _rows_changed(self, records: list[MutationRecord]) -> bool:
        replaced = not self._links or not self._links[0].isConnected
        return replaced or any(self._concerns_rows(record) for record in records)

    def _concerns_rows(self, record: MutationRecord) -> bool:
        if record.type == "attributes":
            return True
        moved = list(record.addedNodes) + list(record.removedNodes)
        if all(node.nodeType == 1 and node.dataset.place == "row" for node in moved):
            return False  # the hover control passing through
        return record.target.nodeType == 1 and record.target.closest(self._sidebar.container) is not None

    def _schedule(self, rows_changed: bool) -> None:
        self._links = None if rows_changed else self._links
        self._frame = self._frame or win.requestAnimationFrame(self.refresh)


def _top(link: Element) -> float:
    """In heights of the window."""
    return link.getBoundingClientRect().top / win.innerHeight


def _surround_view(links: list[Element], start: int) -> bool:
    """Whether the links that get a control reach half a window past the view, or the list's end, on both sides."""
    end = start + _MOST
    if end > len(links):
        return start == 0
    return (start == 0 or _top(links[start]) < -0.5) and (end == len(links) or _top(links[end]) > 1.5)


def _start_around_view(links: list[Element]) -> int:
    low = 0
    high = len(links) if len(links) > _MOST else 0
    while low < high:
        middle = (low + high) // 2
        if _top(links[middle]) < 0.5:
            low = middle + 1
        else:
            high = middle
    return max(0, min(low - _MOST // 2, len(links) - _MOST))
