"""From the menu in one tab to the message box in another, by real clicks."""

import pytest
from selenium.webdriver import Keys

from continue_in.new_chats import serve_new_chat
from everyday.doing import choose, go_to_tab, item
from page.steps import UNTOUCHED, copied, open_chats, refusal, select, titles, visit
from standins import faults

CODE = "```py\ndef __init__(self, *args):\n\n    pass\n```"


@pytest.fixture
def chat(user, claude):
    chat = claude.add_chat("Notes", ["A question", CODE])
    visit(user, claude.url_of(chat))
    return chat


def continue_in(user, site):
    choose(user, "continue", f"continue-{site.id}")
    go_to_tab(user, site.origin)


def go_back(user):
    user.driver.switch_to.window(user.tab)


def box_text(user):
    return user.run("return editor.text()")


def test_code_arrives_with_the_warnings_and_a_later_draft_is_reported(user, claude, chatgpt):
    raw = claude.make("Notes", ["A question", CODE])
    raw["chat_messages"][1]["content"].append({"type": "hologram"})
    visit(user, claude.url_of(claude.add(raw)))
    url = serve_new_chat(chatgpt, "mount('tiptap')")
    continue_in(user, chatgpt)
    toast = user.outcome(15)
    assert (toast.state, "in the message box" in toast.text, "hologram" in toast.text) == ("warning", True, True)
    text = box_text(user)
    assert text.startswith("Below ") and CODE in text
    assert (user.driver.current_url, user.run("return sent"), user.clipboard()) == (url, 0, UNTOUCHED)
    user.run("put('My draft')")
    user.wait(lambda: "replaced" in user.toast().text, "word of the draft")
    assert (box_text(user), user.clipboard(), "hologram" in user.toast().text) == ("My draft", text, True)


def test_a_batch_survives_a_stopped_worker_and_a_reload(user, claude, chatgpt):
    chats = open_chats(user, claude)
    select(user, chats[1], chats[2])
    user.click(user.control("menu-button", user.control("batch-bar")))
    user.click(item(user, "continue"))
    user.click(item(user, "continue-chatgpt"))
    go_to_tab(user, chatgpt.origin)
    user.control("toast-cancel")
    user.stop_worker()
    user.driver.refresh()
    assert user.outcome(15).state == "success"
    assert titles(user.run("return standin.draft()")) == ["Chat 1", "Chat 2"]
    assert (chatgpt.sent, len(user.other_tabs())) == ([], 1)
    user.press("And now?", Keys.ENTER)
    (sent,) = user.wait(lambda: chatgpt.sent, "the user's own message")
    assert sent.endswith("Answer about Chat 2\nAnd now?")
    go_back(user)
    assert "Ready to send in ChatGPT" in user.outcome().text
    assert user.clipboard() == UNTOUCHED


def test_a_draft_is_left_alone_and_both_tabs_say_so(user, chat, chatgpt):
    serve_new_chat(chatgpt, "mount('tiptap'); put('My draft')")
    continue_in(user, chatgpt)
    toast = user.outcome()
    assert (toast.state, "draft" in toast.text, box_text(user)) == ("warning", True, "My draft")
    assert CODE in user.clipboard()
    go_back(user)
    assert "ChatGPT: The message box holds a draft" in user.outcome().text


def test_cancel_while_the_new_tab_waits(user, chat, chatgpt):
    serve_new_chat(chatgpt, "")
    for how in ["button", "escape", "first tab", "closing"]:
        continue_in(user, chatgpt)
        user.control("toast-cancel")
        new_tab = user.driver.current_window_handle
        if how != "closing":
            if how == "first tab":
                go_back(user)
            user.press(Keys.ESCAPE) if how == "escape" else user.click("toast-cancel")
            user.driver.switch_to.window(new_tab)
            assert user.outcome().kind == "cancelled", how
        else:
            user.driver.close()
        go_back(user)
        assert (user.outcome().kind, user.clipboard()) == ("cancelled", UNTOUCHED), how
        user.close_other_tabs()
        user.dismiss_toast()


def test_cancel_while_the_new_tab_loads(user, chat, chatgpt):
    gate = faults.Gate()
    chatgpt.inject("/editors.js", gate)
    serve_new_chat(chatgpt, "mount('tiptap')")
    choose(user, "continue", "continue-chatgpt")
    assert gate.reached.wait(10)
    user.cdp("Page.bringToFront")
    user.click("toast-cancel")
    assert user.outcome().kind == "cancelled"
    gate.release()
    stored = "return chrome.storage.session.getKeys().then((keys) => keys.filter((key) => /^handover/.test(key)))"
    user.open_extension_page()
    user.wait(lambda: not user.run(stored), "the handover to end")
    go_to_tab(user, chatgpt.origin)
    assert (user.toast(), box_text(user), user.clipboard()) == (None, "", UNTOUCHED)


@pytest.mark.opt_in
def test_cancel_after_the_paste_takes_the_text_back(user, chat, chatgpt):
    serve_new_chat(chatgpt, "mount('tiptap')")
    continue_in(user, chatgpt)
    user.run("return new Promise((pasted) => box.addEventListener('paste', () => pasted()))")
    user.press(Keys.ESCAPE)
    assert (user.outcome().kind, box_text(user), user.clipboard()) == ("cancelled", "", UNTOUCHED)


def test_a_tab_that_leaves_the_site_is_explained_in_the_first(user, chat, chatgpt):
    chatgpt.serve("/", "<script>location = 'https://sign-in.invalid/'</script>")
    choose(user, "continue", "continue-chatgpt")
    toast = user.outcome(15)
    assert (toast.state, "Sign in" in toast.text, user.run("return document.hidden")) == ("warning", True, False)
    assert CODE in user.clipboard()


@pytest.mark.opt_in
def test_an_older_chat_that_the_user_opens_meanwhile_is_not_filled(user, chat, chatgpt):
    older = chatgpt.add_chat("Older")
    continue_in(user, chatgpt)
    user.control("toast-cancel")
    user.open_row(older)
    assert "not found" in user.outcome(20).text
    assert (user.run("return standin.draft()"), CODE in user.clipboard()) == ("", True)


def test_no_tab_opens_for_a_chat_that_cannot_be_read(user, claude):
    lost = open_chats(user, claude)[1]
    claude.inject(lost, faults.status(404))
    user.click(user.control("list-icon", user.hover_row(lost)), button="right")
    user.click(item(user, "continue"))
    user.click(item(user, "continue-chatgpt"))
    assert (refusal(user).kind, user.other_tabs()) == ("not_found", {})


def test_a_newer_copy_is_not_overwritten(user, claude, chatgpt):
    chats = open_chats(user, claude)
    serve_new_chat(chatgpt, "")
    continue_in(user, chatgpt)
    user.control("toast-cancel")
    go_back(user)
    user.click_in_row(chats[2], "list-icon")
    newer = copied(user)
    go_to_tab(user, chatgpt.origin)
    assert (user.outcome().kind, user.clipboard()) == ("cancelled", newer)
