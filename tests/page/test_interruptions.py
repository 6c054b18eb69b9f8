"""Whatever cuts into a copy, it ends in a recovery or a true message."""

import pytest
from selenium.webdriver import Keys

from everyday.doing import choose, focused, item, shortcut
from page.steps import (
    UNTOUCHED,
    copied,
    copy,
    copy_all,
    double_click,
    expect_count,
    named,
    open_chats,
    refusal,
    select,
    settle,
    titles,
)
from parity import InChromium
from standins import faults

CLOSED = "The message channel closed before a response was received"
UNHEARD = "Could not establish connection. Receiving end does not exist."
ORDER_COPY = """return chrome.tabs.query({url: "https://claude.ai/*"})
  .then(([tab]) => chrome.tabs.sendMessage(tab.id, {kind: "site.copy", payload: null}))"""


@pytest.fixture(scope="module")
def chromium(shared_user):
    return InChromium(shared_user.driver, "page.lost_answers")


def held(user, site, chat, start):
    """Start something, and hold the site's answer about a chat."""
    site.inject(chat, gate := faults.Gate(), times=1)
    start()
    user.wait(gate.reached.is_set, "the request")
    return gate


def preview_without_the_answer(user):
    choose(user, "preview")
    user.control("preview")
    user.click(user.controls("preview-turn")[1])
    return user.control("preview-text").get_property("textContent")


def test_the_shortcut_in_preview_copies_what_it_shows(user, claude):
    chats = open_chats(user, claude)
    shown = preview_without_the_answer(user)
    shortcut(user, "C")
    assert (copied(user), user.controls("preview")) == (shown, [])
    user.cdp("Input.dispatchKeyEvent", type="rawKeyDown", modifiers=9, code="KeyC", autoRepeat=True)

    user.set_clipboard(UNTOUCHED)
    shown = preview_without_the_answer(user)
    with user.another_tab():  # as the worker does for Chrome's command, and the popup for its button
        user.open_extension_page()
        user.run(ORDER_COPY)
    assert (copied(user), len(claude.requests(chats[0]))) == (shown, 2)


def test_an_emptied_preview_copies_nothing_and_one_that_the_site_removed_does_not_take_the_next_copy(user, claude):
    open_chats(user, claude)
    preview_without_the_answer(user)
    user.click(user.controls("preview-turn")[0])
    shortcut(user, "C")
    settle(user)
    assert (len(user.controls("preview")), user.toast(), user.clipboard()) == (1, None, UNTOUCHED)
    user.run("document.querySelector('ctxport-ui[data-place=over]').remove()")
    assert "Answer about Chat 0" in copy(user)


def test_escape_cancels_a_single_copy_and_is_kept_from_the_site(user, claude):
    chats = open_chats(user, claude)
    user.run("addEventListener('keydown', (event) => { window.escaped ||= event.key === 'Escape' })")

    def from_the_composer():
        user.run("document.querySelector('.s-editor').focus()")
        shortcut(user, "C")

    for start in (lambda: user.click("copy-button"), from_the_composer):
        gate = held(user, claude, chats[0], start)
        user.press(Keys.ESCAPE)
        assert user.outcome().kind == "cancelled"
        gate.release()
        assert (user.clipboard(), user.run("return !!window.escaped")) == (UNTOUCHED, False)
        user.dismiss_toast()


def test_a_batch_is_cancelled_and_resumed_by_keyboard(user, claude):
    chats = open_chats(user, claude)
    held(user, claude, chats[1], lambda: copy_all(user, chats))
    user.run("arguments[0].focus()", user.control("toast-cancel"))
    user.press(Keys.ENTER)
    assert (user.outcome().kind, focused(user)) == ("cancelled", "toast-retry")
    user.press(Keys.ENTER)
    user.wait(lambda: user.outcome().state == "success", "the retry")
    assert (titles(user.clipboard()), len(claude.requests(chats[0]))) == (named(0, 1, 2), 1)
    user.press(Keys.ESCAPE, Keys.ESCAPE)
    assert (user.controls("batch-bar"), user.toast()) == ([], None)


def test_double_clicks_pick_no_site_in_the_menu_and_do_not_retry_what_they_cancel(user, claude):
    chats = open_chats(user, claude)
    double_click(user, "menu-button")
    double_click(user, item(user, "continue"))
    assert item(user, "back")
    assert user.other_tabs() == {}
    user.press(Keys.ESCAPE, Keys.ESCAPE)

    held(user, claude, chats[1], lambda: copy_all(user, chats))
    double_click(user, "toast-cancel")
    assert (user.outcome().kind, len(claude.requests(chats[1]))) == ("cancelled", 1)


@pytest.mark.parametrize("newer", ["copied", "failed", "previewed"])
def test_a_batch_that_gives_way_to_another_copy_says_so_and_can_be_resumed(user, claude, newer):
    chats = open_chats(user, claude, 4)
    select(user, *chats[1:])
    held(user, claude, chats[2], lambda: user.click("batch-copy"))
    if newer == "failed":
        claude.inject(chats[0], faults.challenge())
    if newer == "previewed":
        choose(user, "preview")
        user.click("preview-close")
    else:
        user.click("copy-button")
    toast = user.outcome()
    assert (toast.state, "stopped at 1 of 3" in toast.text) == ("error" if newer == "failed" else "warning", True)
    assert ("Answer about Chat 0" in user.clipboard()) == (newer == "copied")
    user.click("toast-resume")
    user.wait(lambda: user.outcome().state == "success", "the batch")
    assert (titles(copied(user)), len(claude.requests(chats[1]))) == (named(1, 2, 3), 1)


def test_a_batch_outlives_a_worker_that_is_stopped_while_it_paces(new_user, built_extension, chatgpt):
    user = new_user(extension=built_extension)
    chats = open_chats(user, chatgpt, 5)
    copy_all(user, chats)

    def stop_until_done():
        user.stop_worker()
        asked = len(chatgpt.log)
        user.wait(lambda: len(chatgpt.log) > asked or user.toast().state != "busy", "the next request")
        return user.toast().state != "busy"

    user.wait(lambda: chatgpt.requests(chats[0]), "the first request")
    user.wait(stop_until_done, "the batch", 30)
    assert titles(copied(user)) == named(*range(5))
    assert [len(chatgpt.requests(chat)) for chat in chats] == [1] * 5


@pytest.mark.parametrize(
    ("kind", "refusals", "expected"),
    [
        ("scripts.load", [CLOSED, CLOSED], ["answered", 3]),
        ("pages.export", [CLOSED], ["interrupted", 1]),
        ("pages.export", [UNHEARD], ["answered", 2]),
        ("pacing.turn", [CLOSED] * 9, ["interrupted", 5]),
    ],
)
def test_a_question_is_repeated_only_if_that_cannot_act_twice(user, chromium, kind, refusals, expected):
    user.open("about:blank")
    assert chromium.call("page.lost_answers", "ask_through", kind, refusals) == expected


def in_extensions_page(user, script):
    """Its tab is kept for the next call."""
    kept = [tab for tab, url in user.other_tabs().items() if url.startswith("chrome://extensions")]
    if kept:
        user.driver.switch_to.window(kept[0])
    else:
        user.driver.switch_to.new_window("tab")
        user.open_management()
    user.run(script, user.extension_id)
    user.driver.switch_to.window(user.tab)


def reload_extension(user):
    in_extensions_page(user, "return chrome.developerPrivate.reload(arguments[0])")


def turn(user, on):
    in_extensions_page(user, f"return chrome.management.setEnabled(arguments[0], {str(on).lower()})")


def test_an_update_says_what_it_cut_short_and_the_next_copy_works(new_user, claude):
    user = new_user()
    chats = open_chats(user, claude)

    def waiting_out_a_limit():
        claude.inject(chats[1], faults.rate_limit(200), times=1)
        copy_all(user, chats)
        user.wait(lambda: "limit. Going on in" in user.toast().text, "the countdown")

    for doing in (
        lambda: held(user, claude, chats[0], lambda: user.click("copy-button")),
        lambda: preview_without_the_answer(user),
        lambda: select(user, chats[1]),
        waiting_out_a_limit,
    ):
        doing()
        reload_extension(user)
        user.wait(lambda: "had to stop" in user.outcome().text, "the new script's message")
        claude.heal()
        assert (user.controls("preview"), user.controls("batch-bar"), user.clipboard()) == ([], [], UNTOUCHED)
        user.dismiss_toast()
    assert "Answer about Chat 0" in copy(user)

    user.click("menu-button")
    user.control("menu")
    reload_extension(user)
    user.wait(lambda: not user.controls("menu") and user.controls("copy-button"), "the new controls")
    assert user.toast() is None


def test_controls_that_have_lost_their_extension_say_so_in_the_user_s_language(new_user, claude):
    user = new_user(language="zh-CN")
    chats = open_chats(user, claude)

    def open_menu():
        user.click("menu-button")
        user.control("menu")

    def load_batch_mode():
        select(user, chats[1])
        user.click("batch-close")

    for before, after in [
        (lambda: held(user, claude, chats[1], lambda: copy_all(user, chats)), claude.heal),
        (lambda: preview_without_the_answer(user), lambda: user.click("preview-copy")),
        (lambda: preview_without_the_answer(user), lambda: user.click("preview-turn")),
        (lambda: select(user, chats[1]), lambda: user.click_in_row(chats[2], "batch-checkbox")),
        (load_batch_mode, lambda: user.click_in_row(chats[2], "list-select")),
        (open_menu, lambda: [user.click(item(user, name)) for name in ("copy-as", "compact")]),
    ]:
        before()
        turn(user, False)
        after()
        toast = refusal(user)
        assert (toast.kind, "请刷新页面" in toast.text, user.text("toast-reload")) == ("reload_needed", True, "刷新")
        turn(user, True)
        user.wait(lambda: user.outcome().kind is None, "the new script's message")
        user.dismiss_toast()
    select(user, chats[1])
    expect_count(user, 1)
