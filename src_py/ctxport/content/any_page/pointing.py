"""Let the user point at a message, by mouse or keyboard, while the page hears none of it."""

from ctxport.browser.dom import AbortSignal, Element, Event, KeyEvent, MouseEvent
from ctxport.browser.elements import element
from ctxport.browser.javascript import Deferred
from ctxport.browser.window import deferred, listen, win
from ctxport.content.any_page.survey import Block, Survey
from ctxport.content.controls.shadow_roots import HOST_TAG
from ctxport.content.page_reader.nodes import own_text

_PRESSES = ["pointerdown", "pointerup", "mousedown", "mouseup", "dblclick", "auxclick", "keyup", "keypress"]
_STEPS = {"ArrowDown": 1, "ArrowRight": 1, "ArrowUp": -1, "ArrowLeft": -1}


def _silence(event: Event) -> None:
    event.preventDefault()
    event.stopImmediatePropagation()


def _is_ours(event: Event) -> bool:
    return event.target.localName == HOST_TAG


def _keep_from_page(event: Event) -> None:
    if not _is_ours(event):
        _silence(event)


class Pointer:
    """Until `signal` aborts."""

    def __init__(self, layer: Element, signal: AbortSignal) -> None:
        self._frame = element("div", {"class": "frame", "data-ctxport": "pointed", "hidden": True})
        self._target: Element | None = None
        self._choice: Deferred[Element | None] = deferred()
        layer.prepend(self._frame)
        for kind in _PRESSES:
            listen(win, kind, _keep_from_page, signal, True)
        listen(win, "click", self._clicked, signal, True)
        listen(win, "keydown", self._pressed, signal, True)
        listen(win, "pointermove", self._moved, signal, True)
        listen(win, "scroll", lambda _: self._show(self._target), signal, True)
        signal.addEventListener("abort", self._end)

    async def choose(self) -> Element | None:
        """None if the user gives up."""
        self._choice = deferred()
        return await self._choice.promise

    def _end(self) -> None:
        self._frame.remove()
        self._choice.resolve(None)

    def _moved(self, event: Event) -> None:
        if not _is_ours(event):
            self._show(event.composedPath()[0])

    def _clicked(self, event: MouseEvent) -> None:
        if not _is_ours(event):
            _silence(event)
            if event.detail < 2:
                self._show(event.composedPath()[0])
                self._choice.resolve(self._target)

    def _pressed(self, event: KeyEvent) -> None:
        """Tab, and the keys that scroll by pages, keep their meaning."""
        if event.key in _STEPS:
            self._step(_STEPS[event.key])
        elif event.key == "Enter" and not _is_ours(event):
            if self._target:
                self._choice.resolve(self._target)
        else:
            return
        _silence(event)

    def _step(self, by: int) -> None:
        texts = [block.element for block in Survey(win.document.body).blocks if _is_a_stop(block)]
        places = [index for index, node in enumerate(texts) if node.contains(self._target)]
        in_view = [index for index, node in enumerate(texts) if node.getBoundingClientRect().top >= 0]
        place = places[-1] + by if places else (in_view + [0])[0]
        if place >= 0 and place < len(texts):
            texts[place].scrollIntoView({"block": "nearest"})
            self._show(texts[place])

    def _show(self, target: Element | None) -> None:
        self._target = target
        self._frame.hidden = target is None
        if target:
            box = target.getBoundingClientRect()
            for name, pixels in {"left": box.left, "top": box.top, "width": box.width, "height": box.height}.items():
                self._frame.style.setProperty(name, f"{pixels}px")


def _is_a_stop(block: Block) -> bool:
    """A paragraph, not each word in it that is bold, nor a link or a button."""
    is_text = bool(block.marks and own_text(block.element).strip())
    return is_text and block.element.closest("a, button, [role=button]") is None
