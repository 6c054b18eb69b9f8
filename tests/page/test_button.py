"""The copy button in the header, and the floating one."""

import re

from page.steps import (
    UNTOUCHED,
    body,
    copied,
    copy,
    every_header,
    front_matter,
    on_chatgpt,
    open_chats,
    select,
    settle,
    transcript,
    visit,
)
from standins import faults

IN_HEADER = "return !!arguments[0].getRootNode().host.closest('.s-pane:not([hidden]) .s-header')"
BRIGHTNESS = """
const context = new OffscreenCanvas(1, 1).getContext("2d");
context.fillStyle = getComputedStyle(arguments[0]).color;
context.fillRect(0, 0, 1, 1);
const [red, green, blue] = context.getImageData(0, 0, 1, 1).data;
return (red + green + blue) / 3;
"""


def expect_one_button(user):
    user.wait(lambda: user.run(IN_HEADER, user.control("copy-button")), "the button in the visible header")
    assert len(user.controls("copy-button")) == 1
    assert user.controls("floating-button") == []


def expect_theme(user, theme):
    user.wait(lambda: (user.run(BRIGHTNESS, user.control("copy-button")) > 128) == (theme == "dark"), f"{theme} ink")


@every_header
def test_one_button_follows_navigation_back_and_redraws(user, site):
    chats = open_chats(user, site)
    expect_one_button(user)
    user.open_row(chats[1])
    expect_one_button(user)
    assert front_matter(copy(user))["title"] == "Chat 1"

    user.driver.back()
    user.wait(lambda: chats[0] in user.run("return standin.shown"))
    expect_one_button(user)
    user.run("standin.redrawHeader()")
    expect_one_button(user)
    assert front_matter(copy(user))["title"] == "Chat 0"

    user.run("return standin.navigate(arguments[0])", site.home)
    user.wait(lambda: not user.controls("copy-button"), "the button to leave the home page")
    assert user.controls("floating-button") == []
    user.open_row(chats[2])
    expect_one_button(user)
    user.click(user.run("return [...document.querySelectorAll('.s-pane:not([hidden]) .s-button')].at(-1)"))
    assert user.toast() is None


@every_header
def test_the_button_follows_the_sites_theme_and_font(user, site):
    site.theme = "dark"
    open_chats(user, site)
    expect_theme(user, "dark")
    user.run("standin.setTheme('light')")
    expect_theme(user, "light")
    user.cdp("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
    settle(user)
    expect_theme(user, "light")
    user.run("standin.setTheme('system')")
    expect_theme(user, "dark")
    assert user.control("copy-button").value_of_css_property("font-family").startswith("Inter")


@on_chatgpt
def test_a_copy_is_the_bundle_and_the_toast_counts_it(user, site):
    texts = ["Was ist 🌊? 潮汐", "Two bulges:\n\n```python\nprint('<b>')\n```", "Thanks", "Any time."]
    chat = site.add_chat('Tides: "why" <img src=x>', texts)
    visit(user, site.url_of(chat))
    assert site.requests(chat) == []
    user.click("copy-button")
    assert re.search(r"Copied.*\b4 messages.*\d.* tokens", user.outcome().text, re.DOTALL)
    bundle = copied(user)
    assert body(bundle) == transcript(texts)
    expected = {"ctxport": "v2", "source": site.id, "url": site.url_of(chat), "nodes": 4, "format": "full"}
    assert front_matter(bundle).items() >= {**expected, "title": 'Tides: "why" <img src=x>'}.items()


def test_the_button_floats_while_no_header_is_known(user, claude):
    chat = claude.add_chat("Tides")
    visit(user, claude.share(chat), "floating-button")
    assert user.controls("copy-button") == []
    assert "Answer about Tides" in copy(user, "floating-button")
    user.open_row(chat)
    expect_one_button(user)


def test_a_scripted_click_does_nothing(user, chatgpt):
    chats = open_chats(user, chatgpt)
    user.run("arguments[0].click()", user.control("copy-button"))
    user.run("arguments[0].click()", user.control("list-icon", user.hover_row(chats[1])))
    settle(user)
    assert (user.toast(), user.clipboard()) == (None, UNTOUCHED)
    copy(user)
    assert [request.path for request in chatgpt.requests("/conversation")] == [f"/backend-api/conversation/{chats[0]}"]


def test_the_copy_is_of_the_chat_that_was_clicked_and_names_it(user, chatgpt):
    chats = open_chats(user, chatgpt)
    chatgpt.inject("session", gate := faults.Gate())
    user.click("copy-button")
    user.wait(gate.reached.is_set)
    user.open_row(chats[1])
    gate.release()
    assert "Chat 0" in user.outcome().text
    bundle = copied(user)
    assert front_matter(bundle)["url"] == chatgpt.url_of(chats[0])
    assert "Answer about Chat 0" in bundle


def test_a_double_click_copies_once_and_a_click_counts_while_the_icon_changes_back(user, claude):
    chats = open_chats(user, claude)
    button = user.control("copy-button")
    resting = button.get_property("innerHTML")
    claude.inject(chats[0], gate := faults.Gate())
    user.click(button)
    user.click(button)
    user.wait(gate.reached.is_set)
    gate.release()
    assert "Answer about Chat 0" in copied(user)
    assert len(claude.requests(chats[0])) == 1
    with user.pressing(button):
        user.wait(lambda: button.get_property("innerHTML") == resting, "the usual icon")
    assert "Answer about Chat 0" in copied(user)


def test_a_worker_that_starts_after_the_page_adds_no_second_button(user, chatgpt):
    user.open_extension_page()  # as after a browser restart: no session storage, and no worker until it is needed
    user.run("return chrome.storage.session.clear()")
    user.stop_worker()
    chats = open_chats(user, chatgpt)
    copy(user)
    select(user, chats[1])  # the worker injects batch mode's script after whatever it injected at its start
    expect_one_button(user)
