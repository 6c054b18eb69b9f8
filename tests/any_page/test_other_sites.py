"""The popup on a site that CtxPort does not know and has no access to, but for the click on its toolbar icon."""

import json
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from any_page.drawing import MAKES, NOT_CHATS, TEXTS, UNTELLING, page, thread
from every_site.options_page import consent
from page.steps import UNTOUCHED, body, front_matter, transcript
from turns.choosing import limit

VIRTUAL_LIST = Path(__file__).parents[1] / "dom" / "virtual_list.html"
COMPOSER = "<textarea></textarea>"
SPOIL_THE_PACK = """
const send = chrome.runtime.sendMessage;
chrome.runtime.sendMessage = (call) => send(call.kind == "packs.install" ? { ...call, payload: "{}" } : call);
"""


@pytest.fixture
def site(sites):
    """No server has been added, so its host is like any other."""
    return sites["open-webui"]


def show(user, site, html, query=""):
    user.open(site.serve("/talk", html) + query)
    user.set_clipboard(UNTOUCHED)


def open_popup(user):
    """The toolbar's popup cannot be driven, so it only grants the access, and its page is opened in a window."""
    url = user.driver.current_url
    user.click_toolbar_icon()
    user.wait(user.other_tabs, "the popup")
    user.close_other_tabs()
    user.driver.switch_to.new_window("window")
    window = user.driver.current_window_handle
    user.open_extension_page()
    [tab] = user.run("return chrome.tabs.query({url: arguments[0]})", url)
    user.open_extension_page(f"popup.html?tab={tab['id']}")
    user.run("close = () => (document.title = 'closed')")
    return window


def press(user, button):
    user.click(user.wait(lambda: user.run("return document.getElementById(arguments[0])", button), button))


def in_popup(user, button, window=None):
    window = window or open_popup(user)
    press(user, button)
    done = "return document.title == 'closed' || document.getElementById('status').innerText.includes('Kept.')"
    user.wait(lambda: user.run(done), "the popup to be done")
    user.close_other_tabs()
    user.wait(lambda: window not in user.other_tabs(), "the window to close")
    user.cdp("Page.bringToFront")


def copy_from_preview(user):
    user.wait(lambda: user.controls("preview-text"), "the preview", 30)
    assert user.clipboard() == UNTOUCHED
    user.click("preview-copy")
    assert user.outcome().state == "warning"
    bundle = user.clipboard()
    return body(bundle), front_matter(bundle)["warnings"]


def row(user, index):
    return user.run("return document.querySelector('#thread').children[arguments[0]]", index)


@pytest.mark.parametrize("make", ["bubbles", "shadow roots"])
def test_a_chat_is_previewed_and_then_copied_with_a_notice(user, site, make):
    show(user, site, page(thread(make)))
    assert user.run("return document.querySelector('ctxport-ui')") is None
    in_popup(user, "copy-any")
    text, [warning] = copy_from_preview(user)
    assert (text, "layout alone" in warning, site.log) == (transcript(TEXTS), True, [])


def test_a_page_that_is_no_chat_is_refused_and_a_lesson_can_be_given_up(user, site):
    show(user, site, NOT_CHATS["an article"])
    in_popup(user, "copy-any")
    assert "copied nothing" in user.text("lesson")
    user.click("lesson-start")
    user.wait(lambda: "1 of 2" in user.text("lesson"), "the first step")
    user.press(Keys.ESCAPE)
    user.wait(lambda: not user.controls("lesson"), "the lesson to end")
    user.click(user.run("return document.querySelector('textarea')"))
    assert (user.run("return document.activeElement.localName"), user.clipboard()) == ("textarea", UNTOUCHED)


def test_a_refused_chat_is_taught_and_kept_and_has_a_button_from_then_on(user, site):
    consent(user, site.origin)
    show(
        user, site, page(thread(UNTELLING, 2)) + "<script>onclick = (event) => heard = event.target.className</script>"
    )
    in_popup(user, "copy-any")
    user.click("lesson-start")
    user.click(row(user, 0))
    user.wait(lambda: "2 of 2" in user.text("lesson"), "the second step")
    user.click(row(user, 1))
    assert not user.run("return globalThis.heard")
    text, [warning] = copy_from_preview(user)
    assert (text, "you pointed at" in warning) == (transcript(TEXTS[:4]), True)
    assert "Keep this site" in user.toast().text
    user.dismiss_toast()
    try:
        window = open_popup(user)
        user.run(SPOIL_THE_PACK)
        press(user, "keep")
        user.wait(lambda: user.run("return !document.getElementById('keep')"), "the pack to be refused")
        assert not user.run("return chrome.permissions.contains({origins: [arguments[0] + '/*']})", site.origin)
        user.driver.refresh()
        in_popup(user, "keep", window)
        user.click("floating-button")
        assert (user.outcome().state, body(user.clipboard())) == ("success", transcript(TEXTS[:4]))

        show(user, site, page(thread(UNTELLING)))
        user.click("floating-button")
        assert (user.outcome().state, body(user.clipboard())) == ("success", transcript(TEXTS))

        show(user, site, page("<button>Load earlier messages</button>" + thread(UNTELLING, 4, 2)))
        user.click("floating-button")
        assert (user.outcome().state, "Load earlier messages" in user.toast().text) == ("warning", True)

        show(user, site, page(thread(MAKES["attributes"])))  # a redesign
        user.click("floating-button")
        assert ("layout alone" in user.outcome().text, body(user.clipboard())) == (True, transcript(TEXTS))
    finally:
        user.open_extension_page()
        user.run("return chrome.runtime.sendMessage({kind: 'packs.remove', payload: 'site-webui-example'})")


@pytest.mark.opt_in
def test_a_taught_chat_s_toast_says_what_a_fit_left_out(user, site):
    show(user, site, page(thread(UNTELLING, 1)))
    user.run("arguments[0].firstChild.append(' And so on.'.repeat(1200))", row(user, 1))
    user.run("arguments[0].style = 'max-height: 99px; overflow: auto'", row(user, 1))
    in_popup(user, "teach")
    user.control("lesson")
    user.click(row(user, 0))
    user.wait(lambda: "2 of 2" in user.text("lesson"), "the second step")
    user.click(row(user, 1))
    limit(user, "fit-3000")
    user.click("preview-as-rendered")
    user.click("preview-copy-rich")
    assert [words in user.outcome().text for words in ("1 turn shortened", "Keep this site")] == [True, True]


def test_a_lesson_by_keyboard(user, site):
    show(user, site, page(thread(UNTELLING, 1)))
    in_popup(user, "teach")
    user.control("lesson")
    user.press(Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.ENTER)  # past the account's name and the heading
    user.wait(lambda: "2 of 2" in user.text("lesson"), "the second step")
    user.press(Keys.DOWN, Keys.ENTER)
    assert copy_from_preview(user)[0] == transcript(TEXTS[:2])


@pytest.mark.parametrize(
    "sign",
    [
        "<script>setInterval(() => thread.lastChild.append(' and'), 50)</script>",
        '<button aria-label="Stop generating">■</button>',
    ],
    ids=["growing", "stop button"],
)
def test_a_reply_that_is_being_written_is_called_unfinished(user, site, sign):
    show(user, site, page(thread("bubbles", 2), sign))
    in_popup(user, "copy-any")
    text, warnings = copy_from_preview(user)
    assert (text.startswith(transcript(TEXTS[:4])), "unfinished" in json.dumps(warnings)) == (True, True)


def test_a_list_that_mounts_only_what_is_in_view_is_read_whole(user, site):
    show(user, site, VIRTUAL_LIST.read_text(encoding="utf-8") + COMPOSER, "?count=24")
    in_popup(user, "copy-any")
    texts = ["Go on" if index % 2 == 0 else f"Answer {index}" if index % 10 == 1 else "Done" for index in range(24)]
    text, warnings = copy_from_preview(user)
    assert (text, len(warnings)) == (transcript(texts), 1)
