"""A toast says what to do next, and fits the window however much it has to say."""

import pytest

from everyday.doing import go_to_tab, item
from page.steps import copy, copy_all, front_matter, select, visit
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


def test_warnings_are_in_the_user_s_language_and_the_copy_s_stay_english(new_user, claude, chatgpt):
    user = new_user(language="zh-CN")
    raw = claude.make("Tides", ["Why?", "The moon."])
    raw["chat_messages"][1]["content"].append({"type": "hologram"})
    odd, gone, changed = claude.add(raw), claude.add_chat("Gone"), claude.add_chat("Sums")
    claude.inject(gone, faults.status(404))
    claude.inject(changed, faults.edited(lambda reply: {"moved": reply}))
    visit(user, claude.url_of(changed))

    def notes():
        user.outcome(30)
        return [note.text for note in user.control("toast").find_elements("css selector", "li")]

    user.click("copy-button")
    assert notes() == ["Claude 的响应方式变了，所以改从页面读取。副本可能不完整：页面上没有显示的内容不在其中。"]
    assert front_matter(user.clipboard())["warnings"][0].startswith("Read from the page, because Claude has changed")
    user.dismiss_toast()

    select(user, odd, gone)
    user.click("batch-copy")
    missing, warning = notes()
    assert (missing.startswith("缺少“Gone”："), warning) == (True, "Tides：有内容无法读取，已用占位符代替：hologram。")
    assert front_matter(user.clipboard())["warnings"][1].startswith("Tides: A placeholder stands for")
    user.dismiss_toast()

    user.click(user.control("menu-button", user.control("batch-bar")))
    user.click(item(user, "continue"))
    user.click(item(user, "continue-chatgpt"))
    go_to_tab(user, chatgpt.origin)
    assert notes() == [missing, warning]


def test_a_length_that_a_proxy_has_repeated_is_not_taken_for_being_offline(user, claude):
    def repeat_length(answer):
        response = answer()
        response.headers["content-length"] = str(len(response.body))
        return response

    chat = claude.add_chat("Tides")
    claude.inject(chat, repeat_length)
    visit(user, claude.url_of(chat))
    assert "Answer about Tides" in copy(user)
