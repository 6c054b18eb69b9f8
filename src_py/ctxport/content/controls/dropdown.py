"""A menu under its button, in the top layer so that nothing clips it."""

from collections.abc import Callable

from ctxport.browser.dom import Child, Element, Event, KeyEvent
from ctxport.browser.elements import element, single_button
from ctxport.browser.window import listen, new, win
from ctxport.content.controls.injector import ManifestInjector

_MARGIN_PX = 8


class Dropdown:
    def __init__(self, injector: ManifestInjector, opener: Element) -> None:
        self._opener = opener
        self._open = new(win.AbortController)
        self._root = injector.shadow_roots.make("over", "menu")
        attributes = {"class": "panel menu", "data-ctxport": "menu", "role": "menu", "popover": "manual"}
        self._menu = element("div", attributes | {"aria-label": opener.ariaLabel})
        self._root.append(self._menu)
        win.document.body.append(self._root.host)
        self._menu.showPopover()
        opener.ariaExpanded = "true"
        signal = win.AbortSignal.any([self._open.signal, injector.signal])
        listen(win, "keydown", self._key, signal, True)
        for kind in ("pointerdown", "wheel"):
            listen(win, kind, self._outside, signal, True)
        listen(win, "resize", lambda _: self.close(), signal)
        listen(opener, "click", lambda event: self.close() if event.detail < 2 else None, signal)
        win.navigation.addEventListener("currententrychange", self.close, {"signal": signal})

    def item(self, name: str, action: Callable[[], object], *content: Child) -> Element:
        return single_button({"role": "menuitem", "data-item": name, "tabindex": -1}, action, *content)

    def show(self, groups: list[list[Element]], focus: int = 0) -> None:
        self._menu.replaceChildren(*[element("div", {"role": "group"}, *group) for group in groups if group])
        opener = self._opener.getBoundingClientRect()
        own = self._menu.getBoundingClientRect()
        left = opener.right - own.width if opener.left > win.innerWidth / 2 else opener.left
        top = opener.bottom + 4
        self._menu.style.left = f"{max(_MARGIN_PX, min(left, win.innerWidth - own.width - _MARGIN_PX))}px"
        self._menu.style.top = f"{max(_MARGIN_PX, min(top, win.innerHeight - own.height - _MARGIN_PX))}px"
        self._items()[focus].focus()

    def close(self) -> None:
        had_focus = self._root.activeElement is not None
        self._open.abort()
        self._root.host.remove()
        self._opener.ariaExpanded = "false"
        if had_focus:
            self._opener.focus({"preventScroll": True})

    def _items(self) -> list[Element]:
        return list(self._menu.querySelectorAll("button"))

    def _outside(self, event: Event) -> None:
        path = event.composedPath()
        if not (self._menu in path or self._opener in path):
            self.close()

    def _key(self, event: KeyEvent) -> None:
        items = self._items()
        focused = self._root.activeElement
        at = items.index(focused) if focused in items else -1
        moves = {"ArrowDown": at + 1, "ArrowUp": max(at, 0) - 1, "Home": 0, "End": -1}
        if event.key == "Tab":
            self.close()
            return
        if event.key == "Escape":
            self.close()
        elif event.key in moves:
            items[moves[event.key] % len(items)].focus()
        else:
            return
        event.preventDefault()
        event.stopImmediatePropagation()
