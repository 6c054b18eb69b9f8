"""A toast says what to do next, and fits the window however much it has to say."""

import pytest

from page.steps import copy_all, visit
from standins import faults

FITS = """
const inside = (node) => {
  const box = node.getBoundingClientRect();
  return box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
};
return [...arguments].flatMap((panel) => [panel, ...panel.querySelectorAll("button")]).every(inside);
"""


@pytest.fixture
def resize(user):
    yield lambda width, height: user.cdp(
        "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False
    )
    user.cdp("Emulation.clearDeviceMetricsOverride")


def test_a_long_toast_fits_any_window(user, claude, resize):
    chats = [claude.add_chat("Short")] + [claude.add_chat(f"{number}{'x' * 900}") for number in range(9)]
    claude.inject("|".join(chats[1:]), faults.status(404))
    visit(user, claude.url_of(chats[0]))
    copy_all(user, chats)
    toast = user.outcome()
    assert (toast.text.count("could not find"), "and 4 more" in toast.text) == (5, True)
    assert "x" * 100 not in toast.text
    for size in [(1280, 900), (320, 640), (900, 260), (320, 260)]:
        resize(*size)
        assert user.run(FITS, user.control("toast"), user.control("batch-bar")), size
    user.dismiss_toast()


@pytest.mark.parametrize(("asked", "said"), [("7200", "2 hours"), ("9" * 400, "24 hours")], ids=["long", "infinite"])
def test_a_long_wait_is_given_in_words(user, claude, asked, said):
    chat = claude.add_chat("Tides")
    claude.inject(chat, faults.rate_limit(asked))
    visit(user, claude.url_of(chat))
    user.click("copy-button")
    assert f"Wait {said}, then try again" in user.outcome().text


def test_a_long_chat_that_is_whole_only_when_open_says_to_open_it(user, sites):
    poe = sites["poe"]
    short, long = poe.add_chat("Short"), poe.add_chat("Long", [f"Message {number}" for number in range(30)])
    visit(user, poe.url_of(short))
    user.click_in_row(long, "list-icon")
    assert ("Open it" in user.outcome().text, "Message 0" in user.clipboard()) == (True, False)
    user.dismiss_toast()
    user.open_row(long)
    user.click_in_row(long, "list-icon")
    assert ("Open it" in user.outcome().text, "Message 0" in user.clipboard()) == (False, True)
