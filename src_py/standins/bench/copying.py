"""Click to clipboard, against a bare page button that fetches and parses the same JSON and writes as much text."""

import time
from collections.abc import Iterator

from standins.bench.rig import Result, Rig, frames, medians, profile
from standins.chats import filler
from standins.faults import delay
from standins.shell import WINDOW
from standins.user import Target, User
from standins.wire import Response, json_response

SIZES = (1000, 10_000)
_LATENCY_MS = 150
_HAND_MS = 300

_START_CLOCK = """
window.took = Promise.withResolvers();
addEventListener("click", () => (window.clicked = performance.now()), { capture: true, once: true });
"""
_STOP_AT_TOAST = """
const { shadowRoot } = document.querySelector("ctxport-ui[data-place=layer]");
new MutationObserver((_, observer) => {
  const { state } = shadowRoot.querySelector("[data-ctxport=toast]").dataset;
  if (state === "busy") return;
  observer.disconnect();
  state === "success" ? took.resolve(performance.now() - clicked) : took.reject(Error(shadowRoot.textContent));
}).observe(shadowRoot, { childList: true, subtree: true });
"""
_BARE_BUTTON = """
const [url, text] = arguments;
const button = document.body.appendChild(document.createElement("button"));
button.style.cssText = "position: fixed; top: 8px; right: 200px; width: 40px; height: 32px; z-index: 9";
button.onclick = async () => {
  window.reply = await (await fetch(url, { cache: "no-store" })).json();
  await navigator.clipboard.writeText(text);
  took.resolve(performance.now() - clicked);
  window.reply = null;
};
return button;
"""
_SET_TURNS_ASIDE = """
const thread = document.querySelector(".s-pane:not([hidden]) .s-thread");
window.turns ??= [...thread.childNodes];
thread.replaceChildren(...(arguments[0] ? [] : turns));
"""


def _timed_click(user: User, target: Target, stop: str) -> float:
    user.cdp("HeapProfiler.collectGarbage")
    return _click(user, target, stop)


def _profiled_copy(user: User) -> str:
    user.cdp("HeapProfiler.collectGarbage")  # before the profile, which it would top
    return profile(user, lambda: _click(user, "copy-button", _STOP_AT_TOAST)).hottest


def _click(user: User, target: Target, stop: str) -> float:
    user.run(_START_CLOCK + stop)
    user.click(target)
    return float(user.run("return took.promise"))


def _measure(rig: Rig, count: int) -> tuple[Result, float]:
    site = rig.site
    # The page draws the last 40 messages. The reply is encoded once, so that the server does not pad the floor.
    raw = site.make("Long", filler(count))
    chat, reply = site.add(raw), json_response(raw)
    site.inject(chat, lambda _: reply)
    for user in (rig.extended, rig.plain):
        user.open(site.url_of(chat))
    rig.extended.control("copy-button")

    def copy() -> float:
        return _timed_click(rig.extended, "copy-button", _STOP_AT_TOAST)

    first = copy()
    text = rig.extended.clipboard()
    if text.count("\n## ") != count:
        raise RuntimeError(f"the copy does not have its {count} messages")
    button = rig.plain.run(_BARE_BUTTON, site.requests(chat)[-1].url, text)
    ours, floor = medians(rig.rounds, copy, lambda: _timed_click(rig.plain, button, ""))
    name = f"click to clipboard, {count:,} messages ({len(reply.body) / 1e6:.1f} MB)"
    measured = f"{ours / floor:.2f}x ({ours:.0f} ms, floor {floor:.0f} ms; first click {first:.0f} ms)"
    return Result(name, measured, "1.5x floor", ours <= 1.5 * floor, _profiled_copy(rig.extended)), ours


def click_to_clipboard(rig: Rig) -> Iterator[Result]:
    (small, short), (large, long) = (_measure(rig, count) for count in SIZES)
    yield from (small, large)
    yield Result("ten times the messages", f"{long / short:.1f}x the time", "linear", long / short <= 12)


def first_copy(rig: Rig) -> Iterator[Result]:
    """After a page load, on a slow network. The pointer rests on the button for a moment, as a hand does."""
    user, site = rig.extended, rig.site
    chat = site.add_chat("Short", filler(WINDOW))
    site.inject("", delay(_LATENCY_MS / 1000))
    trips: list[int] = []
    early_reads: list[int] = []

    def copy() -> float:
        user.move_to(0, 0)
        user.open(site.url_of(chat))
        site.log.clear()
        user.hover("copy-button")
        time.sleep(_HAND_MS / 1000)
        early_reads.append(len(site.requests(chat)))
        site.log.clear()
        took = _timed_click(user, "copy-button", _STOP_AT_TOAST)
        trips.append(len(site.log))
        return took

    (took,) = medians(rig.rounds, copy)
    measured = f"{max(trips)} after the click ({took:.0f} ms); {max(early_reads)} reads before it"
    name = f"first copy, {_LATENCY_MS} ms of latency: requests"
    yield Result(name, measured, "1; 0", max(trips) == 1 and not any(early_reads))


def screen_check(rig: Rig) -> Iterator[Result]:
    for latency_ms in (0, 100):
        yield _screen_check(rig, latency_ms)


def _screen_check(rig: Rig, latency_ms: int) -> Result:
    """The same copy with its turns drawn and with none. The longer the reply takes, the more of them is compared."""
    user, site = rig.extended, rig.site
    raw = site.make("Wordy", ["\n\n".join([text] * 5) for text in filler(WINDOW)])
    chat, reply = site.add(raw), json_response(raw)

    def answer(_: object) -> Response:
        time.sleep(latency_ms / 1000)
        return reply

    site.inject(chat, answer)
    user.open(site.url_of(chat))

    def copy(is_blank: bool) -> float:
        user.run(_SET_TURNS_ASIDE, is_blank)
        frames(user)
        return _timed_click(user, "copy-button", _STOP_AT_TOAST)

    user.click("copy-button")
    user.outcome()
    drawn, blank = medians(rig.rounds, lambda: copy(False), lambda: copy(True))
    measured = f"{drawn - blank:.1f} ms ({drawn:.1f} ms, against {blank:.1f} ms)"
    user.run(_SET_TURNS_ASIDE, False)
    hottest = _profiled_copy(user)
    name = f"added by the screen check, {WINDOW} long turns, a reply after {latency_ms} ms"
    return Result(name, measured, "10 ms", drawn - blank <= 10, hottest)
