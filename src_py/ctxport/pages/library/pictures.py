"""The pictures that the library holds of the open chat. Each is read when it comes into view."""

from ctxport.browser.desktop import ask_desktop
from ctxport.browser.dom import Element, Intersection
from ctxport.browser.elements import element
from ctxport.browser.i18n import t
from ctxport.browser.window import detach, new, win
from ctxport.bundle.html.text import escaped
from ctxport.bundle.options import file_key
from ctxport.core.model import Part
from ctxport.protocol.library import READ_PICTURE


class Pictures:
    def __init__(self) -> None:
        self._chat = ""
        self._held: list[str] = []
        self._observer = new(win.IntersectionObserver, self._on_sight)

    def use(self, chat: str, held: list[str]) -> None:
        self._observer.disconnect()
        self._chat = chat
        self._held = held

    def frame_of(self, part: Part) -> str:
        if "file" not in part or file_key(part["file"]) not in self._held:
            return ""
        return f'<div class="picture" data-key="{escaped(file_key(part["file"]))}"></div>'

    def watch(self, turn: Element) -> None:
        for frame in turn.querySelectorAll(".picture"):
            self._observer.observe(frame)

    def _on_sight(self, sightings: list[Intersection]) -> None:
        for sighting in sightings:
            if sighting.isIntersecting:
                self._observer.unobserve(sighting.target)
                detach(self._fill(sighting.target))

    async def _fill(self, frame: Element) -> None:
        try:
            content = await ask_desktop(READ_PICTURE.of({"chat": self._chat, "key": frame.dataset.key}))
            # Chrome tells a bitmap's format from its bytes. The label below it says what it shows.
            picture = element("img", {"src": f"data:image/png;base64,{content}", "alt": ""})
            await picture.decode()
            frame.append(picture)
        except Exception:
            frame.textContent = t("library_no_picture")
