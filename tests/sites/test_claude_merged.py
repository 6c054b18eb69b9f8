"""Accounts on Claude's merged Chat and Cowork app, in the real browser."""

import pytest

from page.steps import body, copied, copy, expect_count, front_matter, select, titles, transcript, visit
from standins.scripted import HIDDEN
from standins.sites.claude import messages

TEXTS = ["Why two tides?", "There are two bulges."]
LATER = ["And neaps?", "The Sun pulls across."]


@pytest.fixture
def merged(claude):
    claude.layout = "merged"
    return claude


def warned(user):
    toast = user.outcome()
    assert toast.state == "warning", toast
    return user.clipboard()


@pytest.mark.parametrize("layout", ["merged", "dframe"])
def test_compaction_leaves_no_trace_by_button_icon_or_batch(user, claude, layout):
    claude.layout = layout
    just_now, earlier = claude.add_chat("Just now", TEXTS), claude.add_chat("Earlier", TEXTS)
    for chat in (just_now, earlier):
        claude.compact(chat)
    for sender, text in zip(["human", "assistant"], LATER, strict=True):
        messages.append(claude.chats[earlier].raw, sender, [{"type": "text", "text": text}])
    visit(user, claude.url_of(just_now))
    assert body(copy(user)) == transcript(TEXTS)
    user.click_in_row(earlier, "list-icon")
    assert body(copied(user)) == transcript(TEXTS + LATER)
    select(user, just_now, earlier)
    expect_count(user, 2)
    both = copy(user, "batch-copy")
    assert (titles(both), front_matter(both)["total_messages"]) == (["Just now", "Earlier"], 6)
    assert HIDDEN not in both
    assert user.errors() == []


def test_an_empty_answer_to_a_prompt_has_failed(user, merged):
    chat = merged.add_chat("Too long", TEXTS[:1])
    messages.append(merged.chats[chat].raw, "assistant", [])
    visit(user, merged.url_of(chat))
    user.click("copy-button")
    assert body(warned(user)) == transcript([TEXTS[0], "[This reply is unfinished]"])


def test_an_incognito_chat_has_its_id_in_the_address(user, merged):
    merged.add_chat("Another", temporary=True)
    chat = merged.add_chat("Private", TEXTS, temporary=True)
    visit(user, merged.url_of(chat))
    assert body(copy(user)) == transcript(TEXTS)


def test_a_share_marks_the_uploads_that_it_hides(user, merged):
    chat = merged.add_chat("Chart", TEXTS)
    merged.chats[chat].raw["chat_messages"][0]["files"] = [{"file_kind": "document", "file_name": "chart.pdf"}]
    visit(user, merged.share(chat), "floating-button")
    user.click("floating-button")
    assert body(warned(user)) == transcript([f"[Not copied: a file that the share hides]\n\n{TEXTS[0]}", TEXTS[1]])


def test_a_task_that_the_api_does_not_know_is_read_from_the_page(user, merged):
    visit(user, merged.url_of(merged.add_task("Tidy up", TEXTS + LATER)))
    user.click("copy-button")
    text = warned(user)
    assert body(text) == transcript(TEXTS + LATER)
    assert front_matter(text)["warnings"][0].startswith("Read from the page")
