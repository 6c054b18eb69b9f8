"""Keep one control in the conversation's header, or floating when there is none."""

from collections.abc import Callable

from ctxport.browser.dom import AbortSignal, Element
from ctxport.browser.window import listen, new, now, win
from ctxport.content.controls.hydration import POLL_MS, is_hydrated
from ctxport.content.visibility import first_shown, is_shown
from ctxport.core.manifest import Injection

_GRACE_MS = 800  # for a header to appear before the control floats
_SEARCHING_GAP_MS = 40
_FLOATING_GAP_MS = 500
_BESIDE_PX = 6


def _lay_beside(host: Element, anchor: Element) -> None:
    """Beside a button that is pinned to a corner, a node in the flow would land elsewhere and push the page down."""
    pinned = win.getComputedStyle(anchor)
    host.removeAttribute("style")
    if pinned.position not in ("absolute", "fixed"):
        return
    side = "right" if win.parseFloat(pinned.right) < win.parseFloat(pinned.left) else "left"
    for name in ("position", "top", side, "z-index"):
        host.style.setProperty(name, pinned.getPropertyValue(name))
    own = host.getBoundingClientRect()
    box = anchor.getBoundingClientRect()
    across = box.left - _BESIDE_PX - own.right if side == "right" else box.right + _BESIDE_PX - own.left
    host.style.translate = f"{across}px {box.top + (box.height - own.height) / 2 - own.top}px"


class HeaderSlot:
    """Once placed it watches its own ancestors only, so a streaming reply costs nothing."""

    def __init__(
        self,
        injection: Injection,
        host: Element,
        is_wanted: Callable[[], bool],
        may_become_wanted: bool,
        on_float: Callable[[bool], None],
        signal: AbortSignal,
    ) -> None:
        self._injection = injection
        self._host = host
        self._is_wanted = is_wanted
        self._may_become_wanted = may_become_wanted
        self._on_float = on_float
        self._anchor: Element | None = None
        self._missing_since: float | None = None
        self._not_before: float = 0
        self._timer: int | None = None
        self._changes = new(win.MutationObserver, self._schedule)
        self._sizes = new(win.ResizeObserver, lambda: self._anchor and not is_shown(host) and self._schedule())
        self._sizes.observe(host)
        win.navigation.addEventListener("currententrychange", self._navigated, {"signal": signal})
        listen(win, "resize", lambda _: self._schedule(), signal)
        signal.addEventListener("abort", self._stop)
        self._place()

    def _stop(self) -> None:
        self._changes.disconnect()
        self._sizes.disconnect()
        win.clearTimeout(self._timer)

    def _navigated(self) -> None:
        self._not_before = 0
        self._schedule()

    def _schedule(self) -> None:
        self._changes.disconnect()
        self._place_in(self._not_before - now())

    def _place_in(self, milliseconds: float) -> None:
        win.clearTimeout(self._timer)
        self._timer = win.setTimeout(self._place, max(0, milliseconds))

    def _place(self) -> None:
        self._changes.disconnect()
        self._not_before = now() + _SEARCHING_GAP_MS
        if not self._is_wanted():
            self._anchor = None
            self._missing_since = None
            self._host.remove()
            if self._may_become_wanted:  # with no change of address
                self._not_before = now() + _FLOATING_GAP_MS
                self._changes.observe(win.document, {"childList": True, "subtree": True})
            return
        anchor = first_shown(self._injection["copy_button"]["selectors"], self._injection.get("main_content_selector"))
        if anchor and is_hydrated(self._injection, anchor):
            self._enter_header(anchor)
            self._anchor = anchor
            return
        self._anchor = None
        self._wait_or_float()
        if anchor:
            self._changes.disconnect()
            self._place_in(POLL_MS)

    def _enter_header(self, anchor: Element) -> None:
        position = self._injection["copy_button"].get("position", "prepend")
        parent = anchor if position in ("prepend", "append") else anchor.parentNode
        if anchor is not self._anchor or self._host.parentNode is not parent:
            self._set_floating(False)
            anchor[position](self._host)
        if parent is not anchor:
            _lay_beside(self._host, anchor)
        self._missing_since = None
        while parent:
            self._changes.observe(parent, {"childList": True, "attributeFilter": ["hidden", "inert"]})
            parent = parent.parentNode

    def _wait_or_float(self) -> None:
        self._missing_since = self._missing_since or now()
        left = self._missing_since + _GRACE_MS - now()
        if left > 0:
            self._place_in(left)
        else:
            self._not_before = now() + _FLOATING_GAP_MS
            if self._host.parentNode is not win.document.body:
                self._set_floating(True)
                win.document.body.append(self._host)
        watched = {"childList": True, "subtree": True, "attributeFilter": ["hidden", "inert", "class", "style"]}
        self._changes.observe(win.document, watched)

    def _set_floating(self, floating: bool) -> None:
        self._host.removeAttribute("style")
        self._host.dataset.place = "floating" if floating else "header"
        self._on_float(floating)
