"""Every kind of address, account and reply leads to the visible conversation."""

import pytest

from page.steps import body, copy, front_matter, open_chats, transcript, visit
from standins import faults
from standins.chats import filler, new_id

TEXTS = ["Why two tides a day?", "There are two bulges.", "And the Sun?", "It adds about half as much."]


def test_chatgpt_addresses(user, chatgpt):
    plain = chatgpt.add_chat("Plain")
    addresses = {
        chatgpt.url_of(plain) + "?model=auto#end": "Plain",
        chatgpt.url_of(chatgpt.add(chatgpt.make("Custom", TEXTS) | {"gizmo_id": "g-Ab12Cd34E"})): "Custom",
        chatgpt.url_of(chatgpt.add_chat("Project", project=chatgpt.add_project("Thesis"))): "Project",
        chatgpt.share(plain): "Plain",
        chatgpt.share(chatgpt.add_chat("Second form")).replace("/share/", "/share/e/"): "Second form",
    }
    user.open(chatgpt.origin)
    for address, title in addresses.items():
        user.run("return standin.navigate(arguments[0])", address)
        assert front_matter(copy(user))["title"] == title, address


def test_chatgpt_workspace(user, chatgpt):
    workspace = chatgpt.join_workspace()
    chats = open_chats(user, chatgpt)
    assert "Answer about Chat 0" in copy(user)
    assert [request.headers["chatgpt-account-id"] for request in chatgpt.requests(chats[0])] == [workspace]


def test_chatgpt_token_is_cached_and_refreshed_once(user, chatgpt):
    chats = open_chats(user, chatgpt)
    old_token = chatgpt.token
    user.move_to(0, 0)
    user.hover("copy-button")
    user.wait(lambda: chatgpt.requests("session"), "the token to be asked for")
    assert not chatgpt.requests(chats[0])
    assert old_token not in copy(user)
    copy(user)
    assert len(chatgpt.requests("session")) == 1
    chatgpt.expire_token()
    copy(user)
    assert len(chatgpt.requests("session")) == 2
    assert [request.status for request in chatgpt.requests(chats[0])] == [200, 200, 401, 200]


def test_chatgpt_falls_back_to_every_page_of_the_paged_route(user, chatgpt):
    chatgpt.inject("/conversation/", faults.status(404))
    visit(user, chatgpt.url_of(chatgpt.add_chat("Long", filler(450))))
    assert body(copy(user)) == transcript(filler(450))


def test_chatgpt_copies_the_visible_branch_whatever_the_times_say(user, chatgpt):
    raw = chatgpt.make("Tides", TEXTS)
    abandoned = chatgpt.make("Tides", ["An abandoned edit", "An abandoned answer"])["mapping"]
    edit, answer = list(abandoned.values())[2:]
    edit["parent"] = list(raw["mapping"])[3]
    raw["mapping"][edit["parent"]]["children"].append(edit["id"])
    for age, node in enumerate(list(raw["mapping"].values())[1:]):
        node["message"]["create_time"] = 1_700_000_000 - age
    raw["mapping"] = dict(reversed(raw["mapping"].items())) | {edit["id"]: edit, answer["id"]: answer}
    visit(user, chatgpt.url_of(chatgpt.add(raw)))
    assert body(copy(user)) == transcript(TEXTS)


def test_claude_copies_the_visible_branch(user, claude):
    raw = claude.make("Tides", TEXTS)
    messages = raw["chat_messages"]
    for position, message in [(1, messages[1]), (5, messages[3])]:
        retry = {"uuid": new_id(), "content": [{"type": "text", "text": "An abandoned retry"}], "index": 9}
        messages.insert(position, message | retry | {"created_at": "2030-01-01T00:00:00Z"})
    visit(user, claude.url_of(claude.add(raw)))
    assert body(copy(user)) == transcript(TEXTS)


def test_claude_takes_the_organisation_from_the_cookie(user, claude):
    claude.join_workspace()
    open_chats(user, claude)
    assert "Answer about Chat 0" in copy(user)
    assert [request.status for request in claude.log] == [200]


@pytest.mark.parametrize("cookie", ["missing", "another organisation", "one the user has left"])
def test_claude_falls_back_to_the_list_of_organisations(user, claude, cookie):
    other = claude.join_workspace()
    claude.join_workspace()
    claude.org_cookie = {"missing": None, "another organisation": other, "one the user has left": new_id()}[cookie]
    open_chats(user, claude)
    assert "Answer about Chat 0" in copy(user)


def test_claude_incognito(user, claude):
    visit(user, claude.url_of(claude.add_chat("Private", TEXTS, temporary=True)))
    assert body(copy(user)) == transcript(TEXTS)


def test_ten_thousand_messages_arrive_whole(user, chatgpt):
    visit(user, chatgpt.url_of(chatgpt.add_chat("Huge", filler(10_000))))
    whole = body(copy(user)) == transcript(filler(10_000))  # kept out of the assert, which would diff megabytes
    assert whole


def test_the_paged_route_gives_no_warning_for_a_reply_in_several_pieces(user, chatgpt):
    raw = chatgpt.make("Pieces", ["Ask", "One", "Two"])
    raw["mapping"][raw["current_node"]]["message"]["author"]["role"] = "assistant"
    chat = chatgpt.add(raw)
    chatgpt.inject("/conversation/", faults.status(404))
    visit(user, chatgpt.url_of(chat))
    assert body(copy(user)) == "## User\n\nAsk\n\n## Assistant\n\nOne\n\nTwo"
