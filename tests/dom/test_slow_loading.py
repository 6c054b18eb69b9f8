"""Earlier messages that load slowly and with no sign are waited for, or else the user is told."""

import pytest

from page.steps import body, copy, front_matter, transcript, visit
from sampling import sampled
from standins import faults
from standins.wire import json_response

DELAY_BEFORE_ASKING = """
const [milliseconds] = arguments, send = fetch;
fetch = (...request) => new Promise((done) => setTimeout(done, milliseconds)).then(() => send(...request));
"""
REDRAW_ON_SCROLL = """
const last = [...document.querySelectorAll("[data-testid=assistant-message]")].at(-1);
const redraw = () => ((last.style.display = "none"), setTimeout(() => (last.style.display = ""), 200));
addEventListener("scroll", redraw, { capture: true, once: true });
"""
POLL_AND_COUNT_ON_SCROLL = """
fetch("/updates?after=1").then(() => fetch("/updates?after=2"));
const ask = () => (fetch("/api/metrics", { method: "POST" }), fetch("/stream"));
addEventListener("scroll", ask, { capture: true, once: true });
"""


def open_long_chat(user, site, count):
    """The page draws ten messages at a time."""
    texts = [f"Message {number}" + "\n\nAnd so on." * 3 for number in range(count)]
    visit(user, site.url_of(site.add_chat("Long", texts)))
    return texts


@pytest.fixture
def site(sites):
    return sites["meta-ai"]


def spoil_earlier(site, monkeypatch, fault):
    handle = site.handle
    monkeypatch.setattr(
        site, "handle", lambda ask: fault(lambda: handle(ask)) if "before" in ask.query else handle(ask)
    )


@pytest.mark.parametrize("seconds", sampled([0.5, 2, 5], 2))
@pytest.mark.parametrize("redraws", sampled([False, True], True))
def test_a_request_in_flight_is_waited_for(user, site, monkeypatch, seconds, redraws):
    texts = open_long_chat(user, site, 12)
    spoil_earlier(site, monkeypatch, faults.delay(seconds))
    if redraws:  # as a list does that mounts only what is in view
        user.run(REDRAW_ON_SCROLL)
    assert body(copy(user, timeout=30)) == transcript(texts)


def test_a_long_poll_a_stream_and_failing_statistics_are_not_waited_for(user, site):
    texts = open_long_chat(user, site, 10)
    site.inject("after=1", poll := faults.Gate())
    site.inject("after=2", faults.Gate())
    site.inject("/metrics", lambda answer: poll.release() or faults.status(503)(answer))  # just after the scroll
    site.inject("/stream", lambda _: faults.stalled()(lambda: json_response(texts)))
    user.run(POLL_AND_COUNT_ON_SCROLL)
    user.wait(poll.reached.is_set)
    assert body(copy(user, timeout=8)) == transcript(texts)
    assert [len(site.requests(path)) for path in ("/updates", "/metrics", "/stream")] == [2, 1, 1]


@pytest.mark.parametrize("how", sampled(["fails", "hangs"], "fails"))
def test_a_request_that_brings_nothing_gives_a_partial_copy(user, site, monkeypatch, how):
    open_long_chat(user, site, 12)
    gate = faults.Gate()
    spoil_earlier(site, monkeypatch, faults.status(503, body={"messages": []}) if how == "fails" else gate)
    user.run(REDRAW_ON_SCROLL)
    user.click("copy-button")
    toast = user.outcome(30)
    assert (toast.state, "may be missing" in toast.text) == ("warning", True)
    assert front_matter(user.clipboard())["partial"] is True
    gate.release()


@pytest.mark.parametrize(
    "asking",
    ['fetch("/api/chats/7/log?before=2")', 'window.first.then(() => fetch("/rpc?before=2"))'],
    ids=["named like statistics", "just after another call to its path"],
)
def test_a_failure_counts_although_its_request_looks_like_another_kind(user, site, asking):
    open_long_chat(user, site, 10)
    site.inject("before=2", faults.status(503))
    site.inject("other", other := faults.Gate())
    site.inject("/scrolled", lambda answer: other.release() or answer())
    user.run(f"""window.first = fetch("/rpc?other");
        addEventListener("scroll", () => (fetch("/scrolled"), {asking}), {{ capture: true, once: true }});""")
    user.wait(other.reached.is_set)
    user.click("copy-button")
    assert "may be missing" in user.outcome(30).text


@pytest.mark.parametrize("seconds", sampled([2, 5], 2))
def test_what_comes_with_no_request_to_see_is_told_of_and_the_next_copy_waits_for_it(user, site, seconds):
    texts = open_long_chat(user, site, 22)
    user.run(DELAY_BEFORE_ASKING, seconds * 1000)
    user.click("copy-button")
    user.wait(lambda: user.outcome().state == "warning", "the warning", 30)
    user.dismiss_toast()
    assert body(copy(user, timeout=60)) == transcript(texts)
    user.run("standin.say('user', 'More'); return standin.streamReply(3)")
    assert user.toast() is None
