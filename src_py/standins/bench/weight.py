"""What the extension costs a page that is not being copied."""

import statistics
from collections.abc import Iterator

from ctxport.toolchain.sites import load_sites
from standins.bench.rig import Profile, Result, Rig, footprint, frames, medians, profile
from standins.user import User

FEW_ROWS, MANY_ROWS = 50, 5000
_HOVERED_ROWS = 15
_STREAMED_WORDS = 150
_LONG_TASK_MS = 50  # Chrome reports none that is shorter

_WATCH_FOR_BUTTON = """
window.buttonAt = new Promise((resolve) => new MutationObserver((_, observer) => {
  if (!document.querySelector("ctxport-ui[data-place=header]")) return;
  observer.disconnect();
  resolve(performance.now());
}).observe(document, { childList: true, subtree: true }));
"""
_SINCE_READY = "return (await buttonAt) - performance.getEntriesByType('navigation')[0].domInteractive"
_WATCH_TASKS = """
window.longest = 0;
new PerformanceObserver((list) => (longest = Math.max(longest, ...list.getEntries().map((task) => task.duration))))
  .observe({ type: "longtask" });
"""
_SCROLL = """
for (let step = 1; step <= 10; step++) {
  document.querySelector(".s-list:not([hidden] *)").scrollTop = step % 10 * 900;
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}
"""
# The words push each other along under the pointer, and the chat scrolls, as a site keeps a reply's end in view.
_STREAM_UNDER_POINTER = """
const reply = [...document.querySelectorAll(".s-body")].at(-1);
for (let word = 0; word < arguments[0]; word++) {
  reply.firstChild.prepend(Object.assign(document.createElement("span"), { textContent: `more${word} ` }));
  reply.scrollIntoView({ block: "end" });
  await new Promise(requestAnimationFrame);
}
"""


def _fill(rig: Rig, rows: int) -> list[str]:
    rig.site.reset()
    return [rig.site.add_chat(f"Chat {number}") for number in range(rows)]


def _arrive(rig: Rig, user: User, chat: str) -> None:
    user.move_to(0, 0)
    user.open(rig.site.url_of(chat))
    if user is rig.extended:
        user.control("copy-button")
    frames(user)


def time_to_button(rig: Rig) -> Iterator[Result]:
    chat = _fill(rig, FEW_ROWS)[0]
    watcher = rig.extended.cdp("Page.addScriptToEvaluateOnNewDocument", source=_WATCH_FOR_BUTTON)

    def load() -> float:
        rig.extended.open(rig.site.url_of(chat))
        return float(rig.extended.run(_SINCE_READY))

    (took,) = medians(rig.rounds, load)
    rig.extended.cdp("Page.removeScriptToEvaluateOnNewDocument", **watcher)
    hydration = load_sites()[rig.site.id]["manifest"]["injection"].get("settle_ms", 0)
    target = min(100 + hydration, 500)
    yield Result("page ready to button", f"{took:.0f} ms", f"{target} ms", took <= target)


def _browse(rig: Rig, user: User, chats: list[str]) -> None:
    """Load the page, scroll the sidebar, and run the pointer down its first rows."""
    _arrive(rig, user, chats[0])
    user.run(_SCROLL)
    for chat in chats[:_HOVERED_ROWS]:
        user.hover_row(chat)
        frames(user, 1)


def sidebar_rows(rig: Rig) -> Iterator[Result]:
    chats = _fill(rig, MANY_ROWS)
    everything = rig.site.chats
    profiles: list[Profile] = []

    def cost(rows: int) -> float:
        rig.site.chats = {chat: everything[chat] for chat in chats[:rows]}
        profiles.append(profile(rig.extended, lambda: _browse(rig, rig.extended, chats)))
        return profiles[-1].extension_ms

    _arrive(rig, rig.extended, chats[0])  # the profiler only follows a navigation within the site
    few, many = medians(rig.rounds, lambda: cost(FEW_ROWS), lambda: cost(MANY_ROWS))
    measured = f"{many / few:.2f}x ({many:.0f} ms; {few:.0f} ms at {FEW_ROWS} rows)"
    yield Result("5,000 rows: added script time", measured, "1.5x", many <= 1.5 * few, profiles[-1].hottest)

    def weigh(user: User) -> dict[str, float]:
        with user.another_tab():  # a new tab has no earlier pages in its memory
            _browse(rig, user, chats)
            x, y = user.hover(user.run("return [...document.querySelectorAll('.s-body')].at(-1)"))
            user.move_to(x + 1, y)
            if user is rig.extended:
                user.control("turn-button")
            return footprint(user)

    pairs = [(weigh(rig.extended), weigh(rig.plain)) for _ in range(3)]
    nodes, listeners, heap = (statistics.median(ours[key] - bare[key] for ours, bare in pairs) for key in pairs[0][0])
    measured = f"{nodes:.0f}; {listeners:.0f}; {heap / 1e6:.1f} MB"
    met = nodes <= 40 and listeners <= 50 and heap <= 1.5e6
    yield Result("5,000 rows: added nodes; listeners; heap", measured, "40; 50; 1.5 MB", met)


def batch_mode(rig: Rig) -> Iterator[Result]:
    chats = _fill(rig, MANY_ROWS)
    user = rig.extended

    def select() -> None:
        user.click_in_row(chats[1], "list-select")
        user.control("batch-bar")
        user.run(_SCROLL)
        user.click_in_row(chats[400], "batch-checkbox", shift=True)
        user.wait(lambda: "400" in user.text("batch-count"), "the range")
        user.click("batch-all")
        user.wait(lambda: "5,000" in user.text("batch-count"), "every row to be ticked")
        user.click("batch-close")
        frames(user)

    def longest_task(browser: User) -> float:
        _arrive(rig, browser, chats[0])
        browser.run(_WATCH_TASKS)
        if browser is user:
            select()
        else:
            browser.hover_row(chats[1])
            browser.run(_SCROLL)
            browser.hover_row(chats[400])
        frames(browser)
        return float(browser.run("return longest"))

    ours, bare = medians(rig.rounds, lambda: longest_task(user), lambda: longest_task(rig.plain))
    told = [f"{longest:.0f} ms" if longest else "under 50 ms" for longest in (ours, bare)]
    measured = f"{told[0]} (the page alone: {told[1]})"
    met = ours <= 1.2 * max(bare, _LONG_TASK_MS)
    yield Result("batch mode, 5,000 rows: longest task", measured, "1.2x", met, profile(user, select).hottest)


def streaming(rig: Rig) -> Iterator[Result]:
    user = rig.extended
    _arrive(rig, user, _fill(rig, FEW_ROWS)[0])

    def share() -> float:
        spent = profile(user, lambda: user.run("return standin.streamReply(arguments[0], 4)", _STREAMED_WORDS))
        return spent.extension_ms / spent.page_ms

    ratio, idle = medians(rig.rounds, share, lambda: profile(user, lambda: frames(user, 60)).extension_ms)
    yield Result("added script time while a reply streams", f"{ratio:.2f}x the page's", "0.25x", ratio <= 0.25)
    yield Result("added script time when idle", f"{idle:.1f} ms a second", "none", idle == 0)

    def under_pointer() -> float:
        user.run("return standin.streamReply(40, 0)")
        x, y = user.hover(user.run("return [...document.querySelectorAll('.s-body')].at(-1)"))
        user.move_to(x + 1, y)
        user.control("turn-button")
        frames(user)
        return profile(user, lambda: user.run(_STREAM_UNDER_POINTER, _STREAMED_WORDS)).extension_ms

    (resting,) = medians(rig.rounds, under_pointer)
    yield Result("added script time while a reply streams under the pointer", f"{resting:.1f} ms", "none", resting == 0)
