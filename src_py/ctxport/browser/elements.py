"""Build DOM with DOM calls, so that text stays text."""

from collections.abc import Callable, Mapping
from typing import Literal, overload

from ctxport.browser.dom import Child, Dialog, Element, MouseEvent
from ctxport.browser.window import listen, win

Attributes = Mapping[str, object]

_SVG = "http://www.w3.org/2000/svg"
_ICONS = {
    "copy": "M9.5 7h5A2.5 2.5 0 0 1 17 9.5v5a2.5 2.5 0 0 1-2.5 2.5h-5A2.5 2.5 0 0 1 7 14.5v-5A2.5 2.5 0 0 1 9.5 7z"
    "M13 4.5A2 2 0 0 0 11 3H5.5A2.5 2.5 0 0 0 3 5.5V11a2 2 0 0 0 1.5 2",
    "check": "M4 10.5l4 4 8-9",
    "close": "M5 5l10 10M15 5L5 15",
    "down": "M6 8l4 4 4-4",
    "left": "M12 6l-4 4 4 4",
    "right": "M8 6l4 4-4 4",
    "alert": "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15zM10 6.2v4.4M10 13.6v.1",
    "busy": "M10 3a7 7 0 1 0 7 7",
}


@overload
def element(tag: Literal["dialog"], attributes: Attributes | None = None, *children: Child | None) -> Dialog: ...
@overload
def element(tag: str, attributes: Attributes | None = None, *children: Child | None) -> Element: ...
def element(tag: str, attributes: Attributes | None = None, *children: Child | None) -> Element:
    """An attribute of True is set empty; one of False or None is left out, and so is a child of None."""
    node = win.document.createElement(tag)
    for name, value in (attributes or {}).items():
        if value is not None and value is not False:
            node.setAttribute(name, "" if value is True else value)
    node.append(*[child for child in children if child is not None])
    return node


def button(attributes: Attributes, on_click: Callable[[MouseEvent], object], *children: Child | None) -> Element:
    node = element("button", {"type": "button"} | dict(attributes), *children)
    listen(node, "click", on_click)
    return node


def single_button(attributes: Attributes, action: Callable[[], object], *children: Child | None) -> Element:
    """It ignores the second click of a double click, which was aimed at what stood there before the first."""
    return button(attributes, lambda event: event.detail < 2 and action(), *children)


def icon(name: str, size: int = 18) -> Element:
    drawing = win.document.createElementNS(_SVG, "svg")
    frame = {"viewBox": "0 0 20 20", "width": size, "height": size, "aria-hidden": "true", "class": f"icon {name}"}
    pen = {"fill": "none", "stroke": "currentColor", "stroke-width": 1.5, "stroke-linecap": "round"}
    for attribute, value in (frame | pen | {"stroke-linejoin": "round"}).items():
        drawing.setAttribute(attribute, value)
    path = win.document.createElementNS(_SVG, "path")
    path.setAttribute("d", _ICONS[name])
    drawing.append(path)
    return drawing


def by_id(element_id: str) -> Element:
    return win.document.getElementById(element_id)
