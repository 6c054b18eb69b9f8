"""Each failure has its own message and leaves the clipboard alone. "Copied" means that it was."""

import time

import pytest

from page.steps import UNTOUCHED, clear_screen, copied, copy, on_chatgpt, open_chats, refusal, visit
from standins import faults
from standins.chats import new_id

READ = "/conversations?/|/chat_conversations/"


def renamed(reply):
    return {f"new_{key}": value for key, value in reply.items()}


def expect_refusal(user, kind, advice, timeout=10):
    user.click("copy-button")
    toast = refusal(user, timeout)
    assert toast.kind == kind, toast
    assert advice in toast.text
    user.dismiss_toast()


@on_chatgpt
def test_each_refusal_says_what_to_do_and_the_next_copy_works(user, site):
    chats = open_chats(user, site)
    site.inject(READ, faults.edited(renamed))
    user.click_in_row(chats[1], "list-icon")  # not the open chat, so the page cannot supply it
    toast = refusal(user)
    assert (toast.kind, "Update CtxPort" in toast.text) == ("changed", True)
    user.dismiss_toast()
    site.heal()

    clear_screen(user)
    for fault, kind, advice in [
        (faults.status(404), "not_found", "deleted"),
        (faults.status(403), "forbidden", "Switch to the account"),
        (faults.challenge(403), "challenge", "Reload its page"),
        (faults.challenge(200), "challenge", "Reload its page"),
        (faults.status(413), "too_large", "data export"),
    ]:
        site.inject(READ, fault)
        expect_refusal(user, kind, advice)
        site.heal()
    assert "Answer about Chat 0" in copy(user)


@on_chatgpt
def test_signed_out_until_the_user_signs_in(user, site):
    open_chats(user, site)
    clear_screen(user)
    site.signed_in = False
    expect_refusal(user, "signed_out", f"signed out of {site.name}. Sign in")
    site.signed_in = True
    with user.another_tab():  # which sets the cookie again
        user.open(site.origin)
    assert "Answer about Chat 0" in copy(user)


def test_a_token_that_is_refused_twice_is_not_tried_again(user, chatgpt):
    chats = open_chats(user, chatgpt)
    clear_screen(user)
    chatgpt.inject(READ, faults.status(401))
    expect_refusal(user, "signed_out", "Sign in")
    assert len(chatgpt.requests(chats[0])) == len(chatgpt.requests("session")) == 2


@on_chatgpt
def test_an_empty_chat(user, site):
    visit(user, site.url_of(site.add_chat("Nothing yet", [])))
    expect_refusal(user, "empty", "Send a message first")


@pytest.mark.parametrize(
    ("site_id", "path"),
    [("chatgpt", f"/c/{prefix}{new_id()}") for prefix in ("WEB:", "local-chatgpt%3A")] + [("claude", "/new?incognito")],
    ids=["web", "local", "incognito"],
)
def test_a_chat_with_no_id_yet(user, sites, site_id, path):
    visit(user, sites[site_id].origin + path)
    expect_refusal(user, "no_id_yet", "Wait until")
    assert sites[site_id].requests(READ) == []


def test_a_long_rate_limit_is_reported_after_one_request(user, chatgpt):
    open_chats(user, chatgpt)
    chatgpt.inject(READ, faults.rate_limit(40))
    expect_refusal(user, "rate_limited", "Wait 40 seconds")
    assert len(chatgpt.requests(READ)) == 1


def test_a_challenge_on_the_session_route_is_reported_and_a_short_rate_limit_is_waited_out(user, chatgpt):
    open_chats(user, chatgpt)
    chatgpt.inject("session", faults.challenge())
    expect_refusal(user, "challenge", "Reload its page")
    chatgpt.heal()
    chatgpt.inject(READ, faults.rate_limit(1), times=1)
    assert "Answer about Chat 0" in copy(user)
    refused, repeated = chatgpt.requests(READ)
    assert repeated.time - refused.time >= 1


def test_cancel_a_broken_connection_and_server_errors_that_are_retried_a_few_times(user, claude):
    open_chats(user, claude)
    claude.inject(READ, faults.Gate())
    user.click("copy-button")
    user.click("toast-cancel")
    assert user.outcome().kind == "cancelled"
    claude.heal()
    user.dismiss_toast()
    assert user.clipboard() == UNTOUCHED

    for fault in (faults.dropped(), faults.truncated()):
        claude.inject(READ, fault)
        expect_refusal(user, "offline", "Check your connection", timeout=20)
        claude.heal()

    claude.log.clear()
    claude.inject(READ, faults.status(503))
    expect_refusal(user, "server_error", "503", timeout=20)
    assert 2 <= len(claude.requests(READ)) <= 5
    claude.heal()
    claude.inject(READ, faults.status(502), times=1)
    assert "Answer about Chat 0" in copy(user)


@pytest.mark.opt_in
@pytest.mark.timeout(400)
def test_a_stalled_reply_times_out(user, claude):
    open_chats(user, claude)
    claude.inject(READ, faults.stalled())
    expect_refusal(user, "timeout", "Try again", timeout=360)


def test_a_copy_succeeds_long_after_the_click(user, chatgpt):
    open_chats(user, chatgpt)
    chatgpt.inject(READ, gate := faults.Gate())
    user.click("copy-button")
    user.wait(gate.reached.is_set)
    toast = user.wait(user.toast)
    assert (toast.state, "Copied" in toast.text, user.clipboard()) == ("busy", False, UNTOUCHED)
    time.sleep(6)  # the subject of the test: the click's permission to write runs out after five seconds
    gate.release()
    assert "Answer about Chat 0" in copied(user)


def test_a_copy_succeeds_while_the_tab_is_in_the_background(user, chatgpt):
    open_chats(user, chatgpt)
    chatgpt.inject(READ, gate := faults.Gate())
    user.run("document.addEventListener('visibilitychange', () => { window.wasHidden ||= document.hidden })")
    user.click("copy-button")
    user.wait(gate.reached.is_set)
    with user.another_tab():
        user.open(chatgpt.origin + "/robots.txt")
        gate.release()
        user.wait(lambda: "Answer about Chat 0" in user.clipboard(), "the hidden tab to write")
    assert user.run("return window.wasHidden")
    assert user.outcome().state == "success"
