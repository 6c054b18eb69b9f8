"""When the API cannot give the open conversation, the page does, and the copy says so."""

import re
from pathlib import Path

import pytest

from page.steps import UNTOUCHED, body, clear_screen, front_matter, refusal, transcript, visit
from standins import faults
from standins.chats import filler

LAYOUTS = [
    ("chatgpt", "shell"),
    ("chatgpt", "classic"),
    ("claude", "dframe"),
    ("claude", "2025-12"),
    ("claude", "merged"),
]
READ = "/conversations?/|/chat_conversations/"
CHANGED = faults.edited(lambda reply: {"moved": reply})
TEXTS = ["What is *2 * 3*?\n  a_b <i>", "It is **6**:\n\n```python\nprint(2 * 3)\n```\n\n| a |\n| --- |\n| 6 |"]
SCROLLER = "const scroller = document.querySelector('#scroller, .s-pane:not([hidden]) .s-scroller');"


def copy_with_warning(user):
    user.click("copy-button")
    toast = user.outcome(30)
    assert toast.state == "warning", toast
    assert "Read from the page" in toast.text
    assert "may be partial" in toast.text
    assert user.errors() == []
    return user.clipboard()


def open_changed(user, site, texts):
    chat = site.add_chat("Sums", texts)
    site.inject(READ, CHANGED)
    visit(user, site.url_of(chat))
    return chat


def open_virtual_list(user, chatgpt, options):
    visit(user, chatgpt.serve("/", Path(__file__).with_name("virtual_list.html")) + "?temporary-chat=true&" + options)


@pytest.mark.parametrize(("site_id", "layout"), LAYOUTS)
def test_a_changed_api_gives_way_to_the_page(user, sites, site_id, layout):
    site = sites[site_id]
    site.layout = layout
    other = site.add_chat("Other")
    chat = site.add_chat("Sums", TEXTS)
    site.inject(READ, CHANGED)
    visit(user, site.url_of(other))
    user.open_row(chat)  # the earlier chat may stay mounted
    bundle = copy_with_warning(user)
    assert body(bundle) == transcript(TEXTS)
    head = front_matter(bundle)
    assert (head["title"], head["url"]) == ("Sums", site.url_of(chat))
    [warning] = head["warnings"]
    assert f"{site.name} has changed" in warning


def test_earlier_messages_are_loaded_and_the_view_is_put_back(user, claude):
    texts = filler(90)
    open_changed(user, claude, texts)
    place = "return [...document.querySelectorAll('.s-body')].at(-3).getBoundingClientRect().top"
    before = user.run(SCROLLER + "scroller.scrollTop -= 300;" + place)
    bundle = copy_with_warning(user)
    assert body(bundle) == transcript([text.replace(" \n", "\n") for text in texts])
    assert len(front_matter(bundle)["warnings"]) == 1
    assert user.run(place) == pytest.approx(before, abs=1)


@pytest.mark.parametrize("options", ["ids", "reversed"])
def test_a_temporary_chat_in_a_list_that_reuses_its_rows(user, chatgpt, options):
    open_virtual_list(user, chatgpt, f"count=24&{options}")
    before = user.run(SCROLLER + "return scroller.scrollTop")
    bundle = copy_with_warning(user)
    texts = ["Go on" if index % 2 == 0 else f"Answer {index}" if index % 10 == 1 else "Done" for index in range(24)]
    assert body(bundle) == transcript(texts)
    [warning] = front_matter(bundle)["warnings"]
    assert "no id" in warning
    assert user.run(SCROLLER + "return scroller.scrollTop") == before
    assert chatgpt.requests(READ) == []


def test_a_list_that_skips_gives_a_copy_that_is_marked_partial(user, chatgpt):
    open_virtual_list(user, chatgpt, "count=24&ids&skips")
    head = front_matter(copy_with_warning(user))
    assert "The page skipped" in head["warnings"][1]
    assert head["partial"] is True


def test_wide_spacing_and_a_layout_that_shifts_lose_and_repeat_nothing(user, chatgpt):
    texts = [f"Answer {number}" if number % 2 else "Go on" for number in range(24)]
    rows = "".join(
        f'<p style="margin: 300px 0" data-message-author-role="{"assistant" if number % 2 else "user"}">{text}</p>'
        for number, text in enumerate(texts)
    )
    page = f"""<!doctype html><div id="conversation-header-actions"><b>Share</b></div>
        <div style="height: 700px; overflow: auto" onscroll="if (scrollTop > 5) late.style.height = '90px'">
        <div id="late"></div>{rows}</div>"""
    visit(user, chatgpt.serve("/", page) + "?temporary-chat=true")
    assert body(copy_with_warning(user)) == transcript(texts)


def test_earlier_messages_that_come_late_into_shells(user, chatgpt):
    visit(user, chatgpt.serve("/", Path(__file__).with_name("slow_shells.html")) + "?temporary-chat=true")
    user.wait(lambda: "Message 11" in user.run("return document.body.innerText"), "the page to draw")
    assert body(copy_with_warning(user)) == transcript([f"Message {number}" for number in range(12)])


@pytest.mark.parametrize("how", ["cancel", "navigate"])
def test_scrolling_stops_and_nothing_is_copied(user, chatgpt, how):
    open_virtual_list(user, chatgpt, "count=2000")
    user.click("copy-button")
    user.wait(lambda: user.run(SCROLLER + "return scroller.scrollTop") != 1000, "scrolling to start")
    if how == "cancel":
        user.click("toast-cancel")
    else:
        user.run("history.pushState(null, '', '/?temporary-chat=true&another')")
    assert user.outcome().kind == "cancelled"
    assert user.clipboard() == UNTOUCHED
    if how == "cancel":
        assert user.run(SCROLLER + "return scroller.scrollTop") == 1000


def test_with_nothing_on_screen_each_failure_keeps_its_error(user, claude):
    visit(user, claude.url_of(claude.add_chat("Sums", TEXTS)))
    clear_screen(user)
    for code, kind in [(401, "signed_out"), (403, "forbidden"), (404, "not_found"), (400, "changed")]:
        claude.inject(READ, faults.status(code))
        user.click("copy-button")
        assert refusal(user).kind == kind
        user.dismiss_toast()
        claude.heal()


@pytest.mark.parametrize(("lost", "doubt"), [(".s-user", "starts with a reply"), (".s-assistant", "No reply")])
def test_a_page_that_has_changed_too_gives_a_second_warning(user, claude, lost, doubt):
    open_changed(user, claude, TEXTS)
    user.run("document.querySelector(arguments[0]).replaceWith('In markup that nobody knows')", lost)
    assert doubt in front_matter(copy_with_warning(user))["warnings"][1]


def test_a_hidden_tab_is_not_read(user, claude):
    chat = open_changed(user, claude, TEXTS)
    question = {"url": claude.url_of(chat), "job": {"id": "1", "paced": False, "patience_ms": 0}}
    with user.another_tab():
        user.open_extension_page()
        answer = user.run(
            """return chrome.tabs.query({url: arguments[0].url})
                .then(([tab]) => chrome.tabs.sendMessage(tab.id, {kind: "site.read", payload: arguments[0]}))""",
            question,
        )
    assert answer["failure"]["kind"] == "changed"


def test_a_site_that_gives_only_the_newest_messages(user, sites):
    """The page has more than the embedded data, so the open chat comes from there."""
    poe = sites["poe"]
    texts = [f"Message {number}" for number in range(30)]
    visit(user, poe.url_of(poe.add_chat("Long", texts)))
    bundle = copy_with_warning(user)
    assert re.findall(r"^Message \d+$", bundle, re.MULTILINE) == texts
    assert front_matter(bundle)["title"] == "Long"
    assert "partial" not in front_matter(bundle)
