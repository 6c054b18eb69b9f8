"""Get one text into a chat's message box, and find out truthfully what became of it."""

from collections.abc import Callable

from ctxport.browser.dom import Element, Event
from ctxport.browser.window import delay, listen, new, now, win
from ctxport.content.composing.attachments import Surroundings
from ctxport.content.composing.box import empty, is_editable, is_prosemirror, paste, text_of, write
from ctxport.content.composing.likeness import is_remnant, opens_alike, trimmed
from ctxport.content.controls.hydration import is_hydrated
from ctxport.content.controls.shadow_roots import HOST_TAG
from ctxport.content.visibility import first_shown
from ctxport.core.host import Job
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import shows_conversation
from ctxport.protocol.handover import Delivered

_APPEAR_MS = 10_000
# A site may restore a draft 3 s late. Pasting sooner would make it save our text over the draft.
_DRAFT_MS = 3300
_REACT_MS = 3000
_STEADY_MS = 400
_POLL_MS = 100
_WATCH_MS = 30_000
_WATCH_POLL_MS = 250
_PRESSES = ["pointerdown", "click"]


def has_arrived(result: str) -> bool:
    return result in ("filled", "attached")


class Delivery:
    def __init__(self, site: AdapterManifest, text: str, job: Job) -> None:
        self._site = site
        self._text = text.replace("\r\n", "\n").replace("\r", "\n")  # no text box holds a carriage return
        self._wanted = trimmed(self._text)
        self._job = job
        self._address = win.location.href
        self._surroundings: Surroundings | None = None
        self._user_acted = False
        self._listening = new(win.AbortController)

    async def run(self) -> Delivered:
        result = await self._deliver()
        if not has_arrived(result):
            self._listening.abort()
        return result

    async def _deliver(self) -> Delivered:
        box = await self._box_at_rest()
        if self._job.cancelled:
            return "cancelled"
        if box is None:
            return "no_composer"
        if self._shown():
            return "filled" if self._shown() == self._wanted else "draft"  # a reload can bring our own text back
        self._notice_user()
        self._surroundings = Surroundings(box, self._text, shows_conversation(self._site, self._address))
        await paste(box, self._text)
        result = await self._steady_result(_REACT_MS)
        box = self._box()
        if result == "damaged" and box and is_prosemirror(box) and not self._job.cancelled:
            write(box, self._text)
            result = await self._steady_result(0)
        if result == "damaged" or (result == "filled" and self._job.cancelled and not self._user_acted):
            return await self._take_back()
        return result

    async def watch(self) -> bool:
        """Whether the text stays until the user takes over. Call it once, when the text has arrived."""
        await _until(lambda: self._user_acted or not has_arrived(self._result()), _WATCH_MS, _WATCH_POLL_MS)
        stayed = has_arrived(await self._steady_result(_STEADY_MS)) or self._user_acted
        self._listening.abort()
        return stayed

    def _box(self) -> Element | None:
        """Looked up each time, because sites swap their editors. The box of another chat is not ours to fill."""
        address = win.location.href
        if address != self._address and shows_conversation(self._site, address):
            return None
        return first_shown(self._site["injection"]["composer"]["selectors"])

    def _shown(self) -> str:
        box = self._box()
        return trimmed(text_of(box)) if box else ""

    async def _box_at_rest(self) -> Element | None:
        """The box, once it holds a draft or has had the time to get one. A swapped box starts that time again."""
        injection = self._site["injection"]
        deadline = now() + _APPEAR_MS
        box = None
        since = now()
        while not self._job.cancelled:
            found = self._box()
            # An editor makes its own element, so the app's marks are on the parent. This wait ends by itself.
            if found and not is_hydrated(injection, found.parentElement):
                deadline = now() + _APPEAR_MS
                found = None
            found = found if found and is_editable(found) else None
            if found is not box:
                box = found
                since = now()
            if box and (self._shown() or now() - since >= _DRAFT_MS):
                break
            if now() > deadline + (_DRAFT_MS if box else 0):
                break
            await delay(_POLL_MS)
        return box

    def _notice_user(self) -> None:
        """From the first key, or click outside the box, any change may be the user's own."""

        def notice(event: Event) -> None:
            box = self._box()
            only_focuses = event.type in _PRESSES and box and box.contains(event.target)
            if event.target.localName != HOST_TAG and not only_focuses:
                self._user_acted = True

        signal = self._listening.signal
        for kind in _PRESSES + ["beforeinput"]:
            listen(win, kind, notice, signal, True)
        listen(win, "keydown", lambda event: None if event.key == "Escape" else notice(event), signal, True)

    def _result(self) -> Delivered:
        box = self._box()
        shown = self._shown()
        if shown == self._wanted or (self._user_acted and self._wanted in shown):
            return "filled"
        if opens_alike(shown, self._text):
            return "damaged" if not self._user_acted and is_remnant(shown, self._text) else "replaced"
        if box and self._surroundings and self._surroundings.has_attachment(box):
            return "attached"
        return "replaced" if shown else "unconfirmed"

    async def _steady_result(self, patience_ms: int) -> Delivered:
        await _until(lambda: self._job.cancelled or self._result() != "unconfirmed", patience_ms)
        await delay(_STEADY_MS)
        return self._result()

    async def _take_back(self) -> Delivered:
        box = self._box()
        if box:
            await empty(box)
        await delay(_STEADY_MS)
        return "replaced" if self._shown() else "cancelled" if self._job.cancelled else "damaged"


async def _until(condition: Callable[[], bool], patience_ms: int, poll_ms: int = _POLL_MS) -> None:
    deadline = now() + patience_ms
    while not condition() and now() < deadline:
        await delay(poll_ms)
