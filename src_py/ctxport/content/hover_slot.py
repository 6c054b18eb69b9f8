"""Move one control to the sidebar row that has the pointer or the focus."""

from typing import Any

from ctxport.browser.window import listen, win
from ctxport.content.sidebar import Sidebar

_MENU_ROOM_PX = 32  # most sites put a menu button at the row's end, and some only once it is hovered
_GAP_PX = 2


class HoverSlot:
    def __init__(self, sidebar: Sidebar, host: Any, signal: Any) -> None:
        self._sidebar = sidebar
        self._host = host
        self._row: Any = None
        self.link: Any = None
        for kind in ("pointerover", "focusin"):
            listen(win.document, kind, self._follow, signal, True)
        listen(win.document.documentElement, "pointerleave", self._follow, signal)
        hovered = list(win.document.querySelectorAll(":hover"))
        if hovered:
            self._move_to(hovered[-1])

    def _follow(self, event: Any) -> None:
        if self._host.isConnected:
            in_use = self._host.shadowRoot.querySelector('[aria-expanded="true"]')
            off_the_rows = event.type != "focusin" and self._sidebar.link_at(event.target) is None
            typing = off_the_rows and self._host.shadowRoot.querySelector(":focus-visible")
            if in_use or typing or event.target is self._host:
                return
        self._move_to(event.target)

    def _move_to(self, node: Any) -> None:
        link = self._sidebar.link_at(node)
        if link is None:
            self._host.remove()
        elif link is not self.link or not self._host.isConnected:
            self._row = self._sidebar.row_of(link)
            self._row.append(self._host)
            self._align()
        self.link = link

    def set_flag(self, name: str, on: bool) -> None:
        """Set an attribute for the style sheet, which may change the control's width."""
        self._host.toggleAttribute(name, on)
        if self._host.isConnected:
            self._align()

    def _align(self) -> None:
        """Measured, not styled: the row's own layout is left alone, and its own buttons stay uncovered."""
        self._host.style.translate = "0 0"
        row = self._row.getBoundingClientRect()
        own = self._host.getBoundingClientRect()
        buttons = [node.getBoundingClientRect() for node in self._row.querySelectorAll("button, [role=button]")]
        buttons = [box for box in buttons if 0 < box.width < row.width / 2]
        middle = row.left + row.width / 2
        if win.getComputedStyle(self._row).direction == "rtl":
            left = max([row.left + _MENU_ROOM_PX] + [box.right for box in buttons if box.left < middle]) + _GAP_PX
        else:
            end = min([row.right - _MENU_ROOM_PX] + [box.left for box in buttons if box.right > middle])
            left = end - _GAP_PX - own.width
        self._host.style.translate = f"{left - own.left}px {row.top + (row.height - own.height) / 2 - own.top}px"
