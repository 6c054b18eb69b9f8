"""Scroll through the open conversation, so that the page loads and mounts all of it, and then scroll back."""

from collections.abc import Callable

from ctxport.browser.dom import Element, Rect
from ctxport.browser.window import deferred, detach, now, win
from ctxport.content.page_reader.editors import unroll_editors
from ctxport.content.page_reader.messages import MessageReader
from ctxport.content.page_reader.nodes import find_all
from ctxport.content.page_reader.scrolling.earlier import (
    LOADING_MS,
    Requests,
    be_as_patient_as,
    patience_ms,
    watch_start,
)
from ctxport.content.page_reader.scrolling.transcript import Transcript
from ctxport.content.scrolling import overflows, scroller_of, scrolls
from ctxport.content.visibility import is_shown
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job

_LONGEST_MS = 120_000
_MOUNT_MS = 400
_FRAME_MS = 100  # a hidden tab draws no frames
_BETWEEN_PX = 200  # more room than this between two messages may hide a third
_LOADING = '[aria-busy="true"], [role="progressbar"], .animate-spin'


def is_at(url: str) -> bool:
    return win.location.href.partition("#")[0] == url.partition("#")[0]


def _list_of(message: Element, selector: str | None) -> Element:
    named = message.closest(selector) if selector else None
    return named if named and scrolls(named) else scroller_of(message) or win.document.scrollingElement


class ScrollThrough:
    """Needs a page with a message in it. Raises `cancelled` if the user cancels, or goes to another page."""

    def __init__(self, reader: MessageReader, url: str, job: Job) -> None:
        self._reader = reader
        self._url = url
        self._job = job
        self._scroller = _list_of(reader.elements()[0], reader.dom.get("scroller_selector"))
        self._deadline = now() + _LONGEST_MS
        self._between: float = _BETWEEN_PX
        self._at_top_since = now()
        self.transcript = Transcript(reader, self._scroller)
        self.finished = True
        """False if it did not see both ends."""

    def was_redrawn(self) -> bool:
        """The page replaced the list, so what was collected may be another chat's."""
        return not (self._scroller.isConnected and is_shown(self._scroller))

    async def run(self) -> None:
        is_drawn_whole = "thread" in self._reader.dom  # but for the gaps that it names
        if is_drawn_whole or not overflows(self._scroller):
            await self._look()
            return
        go_back = self._bookmark()
        try:
            await self._load_earlier()
            await self._walk_down()
        finally:
            if is_at(self._url):
                go_back()
        if self.transcript.grew_at_start:  # there may be more where those came from
            self.finished = False
            be_as_patient_as(now() - self._at_top_since)

    def watch_for_earlier(self, on_late: Callable[[], None]) -> None:
        def late() -> None:
            if is_at(self._url):
                be_as_patient_as(now() - self._at_top_since)
                on_late()

        watch_start(self._reader, self.transcript.texts(), late)

    def _bookmark(self) -> Callable[[], None]:
        """Earlier messages arrive above, so the place is kept by a message on the screen, or else from the end."""
        scroller = self._scroller
        from_end = scroller.scrollHeight - self._distance_from_start()
        mark = ([node for node in self._reader.elements() if _box(node).bottom > self._top()] + [scroller])[0]
        text = mark.textContent
        place = _box(mark).top

        def go_back() -> None:
            reuses_rows = len(self.transcript.messages()) > len(self._reader.elements())
            if mark is not scroller and mark.isConnected and mark.textContent == text and not reuses_rows:
                self._scroll_by(_box(mark).top - place)
            else:
                self._scroll_by(scroller.scrollHeight - from_end - self._distance_from_start())

        return go_back

    async def _load_earlier(self) -> None:
        grew = True
        of_each_scroll: list[Requests] = []
        while grew and self._may_go_on():
            requests = Requests()
            of_each_scroll.append(requests)
            await requests.watch()
            self._scroll_by(1)  # a list that is at its top already waits for a scroll event
            self._scroll_by(-self._scroller.scrollHeight)
            self._at_top_since = now()
            grew = await self._earlier_arrived(requests)
        if not all(each.went_well for each in of_each_scroll):  # a list that only redrew also passes for one that grew
            self.finished = False

    async def _earlier_arrived(self, requests: Requests) -> bool:
        before = self._start_of_list()

        def changed() -> bool:
            return self._start_of_list() != before

        def is_loading() -> bool:
            return requests.are_pending or self._shows_loading()

        if await self._until(changed, patience_ms()):
            return True
        detach(requests.follow())
        await self._until(lambda: changed() or not is_loading(), LOADING_MS)
        if not changed() and is_loading():
            self.finished = False
        return changed()

    def _start_of_list(self) -> str:
        """Blind to a reply that grows at the other end."""
        elements = self._reader.elements()
        first = self._reader.text_of(elements[0])[:200] if elements else ""
        return f"{len(elements)} {round(self._distance_from_start() / _BETWEEN_PX)} {first}"

    def _distance_from_start(self) -> float:
        scroller = self._scroller
        distance = scroller.scrollTop
        return distance + scroller.scrollHeight - scroller.clientHeight if self._is_reversed() else distance

    def _is_reversed(self) -> bool:
        """Such a list counts `scrollTop` from its end, below zero."""
        return win.getComputedStyle(self._scroller).flexDirection == "column-reverse"

    def _shows_loading(self) -> bool:
        elements = self._reader.elements()
        edge = _box(elements[0]).top if elements else self._bottom()
        return any(is_shown(node) and _box(node).top <= edge for node in find_all(self._scroller, _LOADING))

    async def _walk_down(self) -> None:
        await self._look()
        scroller = self._scroller
        while self._may_go_on():
            before = scroller.scrollTop
            # To the end of what is mounted, which stays on the screen to link this look to the next.
            self._scroll_by(max(self._mounted_until() - self._top() - _BETWEEN_PX / 4, scroller.clientHeight / 2))
            at_end = abs(scroller.scrollTop - before) < 1
            await self._until_mounted(0 if at_end else self._between)  # no later look makes up for the last
            await self._look()
            if at_end:
                return

    async def _until_mounted(self, slack: float) -> None:
        if not await self._until(lambda: self._mounted_until() >= self._bottom() - slack, _MOUNT_MS):
            # Room that stays empty in plain view is how this page spaces its messages, and not worth another wait.
            end = self._mounted_until()
            later = [_box(node).top for node in self._reader.elements() if end < _box(node).top < self._bottom()]
            if later and end > self._top():
                self._between = max(self._between, later[0] - end + 1)
        if self._skips_a_turn():
            await self._until(lambda: not self._skips_a_turn(), _MOUNT_MS)

    def _skips_a_turn(self) -> bool:
        """A short message that is not mounted yet looks like spacing, but leaves one role twice in a row in view."""
        elements = self._reader.elements()
        for index in range(1, len(elements)):
            above, below = elements[index - 1], elements[index]
            in_view = self._top() < _box(below).top and _box(above).bottom < self._bottom()
            if in_view and self._reader.role_of(above) == self._reader.role_of(below):
                return True
        return False

    def _mounted_until(self) -> float:
        """Where on the screen the unbroken run of messages ends that starts at the top of the view."""
        end = self._top()
        role = None
        for element in self._reader.elements():
            box = _box(element)
            unseen_skip = role == self._reader.role_of(element) and box.top > self._bottom()  # see `_skips_a_turn`
            if unseen_skip or box.top > end + self._between:
                break
            end = max(end, box.bottom)
            role = self._reader.role_of(element)
        return end

    async def _look(self) -> None:
        for root in self._reader.elements() + self._reader.panels():
            await unroll_editors(root, self._reader.unrolled, self._until)
        self.transcript.look(self._top() - self._distance_from_start())

    def _top(self) -> float:
        return 0 if self._scroller is win.document.scrollingElement else _box(self._scroller).top

    def _bottom(self) -> float:
        return self._top() + self._scroller.clientHeight

    def _scroll_by(self, pixels: float) -> None:
        self._scroller.scrollBy({"top": pixels, "behavior": "instant"})

    def _may_go_on(self) -> bool:
        if win.document.hidden or now() > self._deadline or self.was_redrawn():
            self.finished = False
            return False
        return True

    async def _until(self, condition: Callable[[], bool], milliseconds: float) -> bool:
        """Let the page draw, for at least two frames."""
        deadline = now() + milliseconds
        await self._frame()
        while True:
            await self._frame()
            if condition():
                return True
            if now() > deadline or not self._may_go_on():
                return False

    async def _frame(self) -> None:
        drawn = deferred()
        win.requestAnimationFrame(drawn.resolve)
        win.setTimeout(drawn.resolve, _FRAME_MS)
        await drawn.promise
        if self._job.cancelled or not is_at(self._url):
            raise CtxPortError("cancelled")


def _box(node: Element) -> Rect:
    return node.getBoundingClientRect()
