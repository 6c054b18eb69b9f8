"""The shadow roots that the controls live in, styled by the manifest's theme as the site goes light or dark."""

from ctxport.browser.dom import AbortSignal, Element, Event, MediaQuery, ShadowRoot, StyleSheet
from ctxport.browser.elements import element
from ctxport.browser.window import listen, new, win
from ctxport.core.manifest import Theme
from ctxport.core.runtime.boundary import Regex

HOST_TAG = "ctxport-ui"
_PRESSES = ["click", "auxclick", "dblclick", "contextmenu", "pointerdown", "pointerup", "mousedown", "mouseup"]
_RGB = Regex(r"^rgba?\((\d+), (\d+), (\d+)")


def _sheet(css: str) -> StyleSheet:
    sheet = new(win.CSSStyleSheet)
    sheet.replaceSync(css)
    return sheet


def _page_is(selector: str | None) -> bool:
    roots = [win.document.documentElement, win.document.body]
    return selector is not None and any(root and root.matches(selector) for root in roots)


def _is_dark(theme: Theme, system: MediaQuery) -> bool:
    if _page_is(theme.get("dark_selector")):
        return True
    if _page_is(theme.get("light_selector")):
        return False
    text = _RGB.search(win.getComputedStyle(win.document.body).color)
    return sum(int(value) for value in text.groups[1:]) > 384 if text else system.matches


def _keep_from_site(event: Event) -> None:
    """A control can sit inside the site's own link, which must not be followed."""
    event.stopPropagation()
    if event.type in ("click", "auxclick") and event.composedPath()[0].localName != "input":
        event.preventDefault()


class ShadowRoots:
    def __init__(self, theme: Theme, signal: AbortSignal) -> None:
        self._theme = theme
        self._signal = signal
        self._system = win.matchMedia("(prefers-color-scheme: dark)")
        self._colours = _sheet("")
        self._dark: bool | None = None
        self._sheets = [_sheet(win.ctxport.styles["controls"]), self._colours]
        self._layer: ShadowRoot | None = None
        self._stack = element("div", {"class": "stack"})
        observer = new(win.MutationObserver, self._paint)
        for root in (win.document.documentElement, win.document.body):
            observer.observe(root, {"attributes": True})
        listen(self._system, "change", lambda _: self._paint(), signal)
        signal.addEventListener("abort", lambda: observer.disconnect())
        self._paint()

    def make(self, place: str, style: str | None = None) -> ShadowRoot:
        """A new shadow root. `style` names the sheet of an on-demand part."""
        root = element(HOST_TAG, {"data-place": place}).attachShadow({"mode": "open"})
        root.adoptedStyleSheets = self._sheets + ([_sheet(win.ctxport.styles[style])] if style else [])
        if place in ("header", "row", "checkbox"):
            for kind in _PRESSES:
                root.host.addEventListener(kind, _keep_from_site)
        root.host.addEventListener("keydown", lambda event: event.key in ("Enter", " ") and event.stopPropagation())
        return root

    def stack(self) -> Element:
        """The column above the page that holds the batch bar and the toast."""
        if self._layer is None:
            self._layer = self.make("layer")
            self._layer.append(self._stack)
        if not (self._layer.host.isConnected or self._signal.aborted):
            win.document.body.append(self._layer.host)
        return self._stack

    def _paint(self) -> None:
        dark = _is_dark(self._theme, self._system)
        if dark != self._dark:
            self._dark = dark
            tokens = self._theme.get("dark", self._theme["light"]) if dark else self._theme["light"]
            colours = "".join(f"--{name}:{value};" for name, value in tokens.items())
            self._colours.replaceSync(f":host{{{colours}color-scheme:{'dark' if dark else 'light'}!important}}")
