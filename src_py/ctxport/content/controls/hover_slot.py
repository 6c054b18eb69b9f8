"""Move one control to the sidebar row that has the pointer or the focus."""

from ctxport.browser.dom import AbortSignal, Element, Event
from ctxport.browser.window import new, win
from ctxport.content.controls.attention import Attention, under_pointer
from ctxport.content.controls.hydration import POLL_MS, is_hydrated
from ctxport.content.controls.sidebar import Sidebar
from ctxport.core.manifest import Injection

_MENU_ROOM_PX = 32  # most sites put a menu button at the row's end, and some only once it is hovered
_GAP_PX = 2
_SCROLL_PAUSE_MS = 200


class HoverSlot:
    def __init__(
        self, injection: Injection, sidebar: Sidebar, host: Element, attention: Attention, signal: AbortSignal
    ) -> None:
        self._injection = injection
        self._sidebar = sidebar
        self.host = host
        self._shift = [0.0, 0.0]
        self._retry: int | None = None
        self._pointer = ""
        """Where it was when it last entered an element."""
        self.link: Element
        """Of the row that the control is in, or was in last."""
        signal.addEventListener("abort", lambda: win.clearTimeout(self._retry))
        attention.followers.append(self._follow)
        # This observer is called just after the browser's own layout, when measuring is free.
        self._sizes = new(win.ResizeObserver, self._align)
        self._move_to(under_pointer())

    def _follow(self, event: Event) -> None:
        before = self._pointer
        if event.type == "pointerover":
            self._pointer = f"{event.clientX} {event.clientY}"
        win.clearTimeout(self._retry)
        if self.host.isConnected:
            in_use = self.host.shadowRoot.querySelector('[aria-expanded="true"]')
            off_the_rows = event.type != "focusin" and self._sidebar.link_at(event.target) is None
            typing = off_the_rows and self.host.shadowRoot.querySelector(":focus-visible")
            if in_use or typing or event.target is self.host:
                return
        if event.type == "pointerover":
            # The browser has just laid out the whole list for this frame, and a move now would have it do so again.
            is_scrolling = self._pointer == before
            self._move_later(event.target, _SCROLL_PAUSE_MS if is_scrolling else 0)
        else:
            self._move_to(event.target)

    def _move_later(self, node: Element, milliseconds: float) -> None:
        self._retry = win.setTimeout(lambda: self._move_to(node), milliseconds)

    def _move_to(self, node: Element) -> None:
        link = self._sidebar.link_at(node)
        if link and not is_hydrated(self._injection, link):
            self._move_later(node, POLL_MS)
            link = None
        if link is None:
            self.host.remove()
        elif link is not self.link or not self.host.isConnected:
            self.link = link
            self.host.style.pointerEvents = "none"  # until the next frame, it is not where it will be drawn
            self._sidebar.row_of(link).append(self.host)
            self._sizes.disconnect()
            self._sizes.observe(self.host)

    def _align(self) -> None:
        """Measured, not styled: the row's own layout is left alone, and its own buttons stay uncovered."""
        if not self.host.isConnected:
            return
        holder = self.host.parentElement
        row = holder.getBoundingClientRect()
        line = self.link.getBoundingClientRect()
        own = self.host.getBoundingClientRect()
        buttons = [node.getBoundingClientRect() for node in holder.querySelectorAll("button, [role=button]")]
        buttons = [box for box in buttons if 0 < box.width < row.width / 2]
        middle = row.left + row.width / 2
        if win.getComputedStyle(holder).direction == "rtl":
            left = max([row.left + _MENU_ROOM_PX] + [box.right for box in buttons if box.left < middle]) + _GAP_PX
        else:
            end = min([row.right - _MENU_ROOM_PX] + [box.left for box in buttons if box.right > middle])
            left = end - _GAP_PX - own.width
        self._shift[0] += left - own.left
        self._shift[1] += line.top + (line.height - own.height) / 2 - own.top
        self.host.style.translate = f"{self._shift[0]}px {self._shift[1]}px"
        self.host.style.pointerEvents = ""
