"""Remember what a chat looked like when the address left it, since apps change the address before the messages."""

from ctxport.browser.dom import Element, Event, NavigationEvent
from ctxport.browser.javascript import WeakRef
from ctxport.browser.window import listen, new, now, win
from ctxport.content.visibility import first_shown, is_shown
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import id_in, shows_conversation
from ctxport.core.manifest.dom import DomSource

SETTLING_MS = 5000
MATCHES_NOTHING = ":not(*)"
_ENOUGH_TEXT = 200
_NO_SELECTORS: DomSource = {"user": {"selector": MATCHES_NOTHING}}


def message_selector(dom: DomSource) -> str:
    return ", ".join([role["selector"] for role in [dom["user"], dom.get("assistant")] if role])


def _start_of(element: Element) -> str:
    return element.textContent.strip()[:_ENOUGH_TEXT]


class Departure:
    """The messages that were shown at an address."""

    def __init__(self, site: AdapterManifest, url: str) -> None:
        dom = site.get("dom", _NO_SELECTORS)
        self._selector = message_selector(dom)
        self.url = url
        self.time = now()
        shown = self._shown()
        # The app must be able to free them.
        self._elements: list[WeakRef[Element]] = [new(win.WeakRef, element) for element in shown]
        self._texts = [_start_of(element) for element in shown]
        prompt = dom["user"]["selector"]
        self.prompts = len([node for node in shown if node.matches(prompt) and not node.parentElement.closest(prompt)])
        self.is_answered = any(not node.closest(prompt) for node in shown)

    def _shown(self) -> list[Element]:
        return [node for node in win.document.querySelectorAll(self._selector) if is_shown(node) and _start_of(node)]

    def lingers(self) -> bool:
        """Whether they are still shown: in the same elements, or drawn anew. The last reply may have grown."""
        elements = [element.deref() for element in self._elements]
        kept = [(node, self._texts[index]) for index, node in enumerate(elements) if node and is_shown(node)]
        changed = [node for node, text in kept if not _start_of(node).startswith(text)]
        if len(changed) < len(kept) and all(node.contains(elements[-1]) for node in changed):
            return True
        texts = [_start_of(element) for element in self._shown()]
        return bool(self._texts) and all(any(text.startswith(old) for text in texts) for old in self._texts)


class Departures:
    def __init__(self, site: AdapterManifest) -> None:
        self.site = site
        self._last: Departure | None = None
        self._before_click: Departure | None = None
        self.moved_at: float = 0
        """When the address last went to another chat."""
        win.navigation.addEventListener("currententrychange", self._moved)
        listen(win, "click", self._clicked, None, True)

    def shows_previous_chat(self) -> bool:
        last = self._last
        if last is None or self._chat_at(last.url) == self._chat_at(win.location.href):
            return False
        is_settled = self._may_be_one_chat(last.url, win.location.href) and now() >= self.moved_at + SETTLING_MS
        return not is_settled and last.lingers()

    def _may_be_one_chat(self, one: str, other: str) -> bool:
        """Between two addresses without an id, the app may only have noted a setting."""
        has_id = id_in(self.site, one) or id_in(self.site, other)
        return not has_id and one.partition("?")[0] == other.partition("?")[0]

    def _chat_at(self, url: str) -> str:
        return id_in(self.site, url) or url.partition("#")[0]

    def _clicked(self, event: Event) -> None:
        """Some routers draw first, and by the time that the address changes the new chat is on the screen."""
        if event.target.closest("a[href]"):
            self._before_click = Departure(self.site, win.location.href)

    def _moved(self, event: NavigationEvent) -> None:
        url = event["from"].url
        if self._chat_at(url) == self._chat_at(win.location.href):
            return
        self.moved_at = now()
        clicked, self._before_click = self._before_click, None
        last = self._last
        is_others = last and self._chat_at(last.url) != self._chat_at(url) and not self._may_be_one_chat(last.url, url)
        if last and is_others and last.lingers():
            return  # the chat at the address that is being left was never drawn
        is_traversal = event.navigationType == "traverse"
        by_click = clicked and not is_traversal and clicked.url == url and now() < clicked.time + SETTLING_MS
        self._last = clicked if by_click else Departure(self.site, url)
        if self._last and self._was_given_an_id(self._last, event.navigationType, bool(by_click)):
            self._last = None

    def _was_given_an_id(self, left: Departure, kind: str, by_click: bool) -> bool:
        """A new chat gets its address after the first prompt, and keeps its messages."""
        chat_id = id_in(self.site, win.location.href)
        if not chat_id or id_in(self.site, left.url) or kind == "traverse" or left.prompts > 1:
            return False
        if kind == "replace" and not by_click:  # going to another chat would add to the history
            return True
        is_listed = any(chat_id in link.href for link in win.document.links)
        return not (left.is_answered and is_listed)


def shows_chat(site: AdapterManifest) -> bool:
    """By the address or, since a temporary chat may have none of its own, by a prompt in the page."""
    if shows_conversation(site, win.location.href):
        return True
    has_prompt = may_draw_chat(site) and first_shown([site["dom"]["user"]["selector"]])
    return bool(has_prompt) and not departures_of(site).shows_previous_chat()


def may_draw_chat(site: AdapterManifest) -> bool:
    return "dom" in site and "thread" not in site["dom"]


_watched: dict[str, Departures] = {}


def departures_of(site: AdapterManifest) -> Departures:
    """The first call starts to watch."""
    if site["id"] not in _watched:
        _watched[site["id"]] = Departures(site)
    _watched[site["id"]].site = site  # a pack may have changed it
    return _watched[site["id"]]
