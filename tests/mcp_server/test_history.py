"""Searching, listing and reading, from the SDK's client through the native host and Chromium to the stand-ins."""

import json
import re
import time

import pytest

from ctxport.bundle.tokens import estimate_tokens
from mcp_server.rig import failed, succeeded
from standins import faults
from standins.chats import filler


def undated(bundle):
    return re.sub(r'(?m)^date: ".*"$', "", bundle, count=1)


def titles(found):
    return [row["title"] for row in found["results"]]


def reports(found):
    return {report["site"]: report for report in found["sites"]}


def test_find_a_discussion_on_any_site_and_read_it(era_agent, browser, history, chatgpt, claude):
    chatgpt.add_chat("Queues", ["How should the retry design work?", "Back off, with jitter."])
    chatgpt.add_chat("Payments", ["Is the retry design safe?", "With idempotency keys."])
    chatgpt.add_chat("Soup")
    claude.add_chat("Webhooks", ["Review my retry design", "Cap it at five tries."])

    found = era_agent.data("search_conversations", query="retry design")

    assert titles(found) == ["Queues", "Webhooks", "Payments"]
    assert reports(found)["claude"] == {"site": "claude", "search": "full_text", "found": 1, "complete": True}
    assert "retry design" in found["results"][1]["snippet"]
    text, cursor = era_agent.page(found["results"][1]["url"])
    assert text.endswith("## Assistant\n\nCap it at five tries.\n")
    assert cursor is None
    assert [[row["title"] for row in page] for page in era_agent.listing("claude")] == [["Webhooks"]]
    assert browser.choices()["calls"][0]["client"] == era_agent.name


def test_history_is_closed_until_it_is_switched_on(agent, browser, chatgpt, claude):
    url = chatgpt.url_of(chatgpt.add_chat("Private"))
    claude.add_chat("Private too")
    for tool, arguments in [
        ("search_conversations", {"query": "Private"}),
        ("search_conversations", {"query": "Private", "site": "chatgpt"}),
        ("list_conversations", {"site": "ChatGPT"}),
        ("read_conversation", {"url": url}),
        ("open_browser", {"url": url}),
    ]:
        assert re.search(
            r"Ask the user to switch on .* in the options of CtxPort .*options\.html", agent.error(tool, **arguments)
        )
    assert chatgpt.log == claude.log == []

    browser.open_sites(claude)
    found = agent.data("search_conversations", query="Private")
    assert titles(found) == ["Private too"]
    assert re.search("not searched: .*chatgpt", found["notes"][0])
    assert chatgpt.log == []

    browser.set_settings(disabled_sites=["claude"])
    assert "turn CtxPort back on for Claude" in agent.error("list_conversations", site="claude")


def test_reading_gives_what_the_button_copies(agent, browser, history, chatgpt):
    url = chatgpt.url_of(chatgpt.add_chat("Caches 😀", filler(400)))
    browser.set_settings(timestamps=True)
    browser.user.open(url)
    browser.user.click("copy-button")
    assert browser.user.outcome().state == "success"
    copied = browser.user.clipboard()
    chatgpt.log.clear()

    pages = list(agent.pages(url))

    assert "[Time: " in copied
    assert undated("".join(pages)) == undated(copied)
    assert len(pages) > 3
    assert all(6000 < estimate_tokens(page) <= 8000 for page in pages[:-1])
    assert all(page.startswith("## ") for page in pages[1:])
    assert len(chatgpt.requests("/conversation/")) == 1
    assert browser.tabs_on("chatgpt.com") == {}  # the user's own tab served
    asked = "".join(agent.pages(url, format="user-only"))
    assert "Question 399." in asked
    assert "Answer 2." not in asked


@pytest.mark.parametrize("megabytes", [2, pytest.param(20, marks=pytest.mark.opt_in)])
def test_a_conversation_of_megabytes(stdio_agents, browser, history, claude, megabytes):
    texts = [f"Turn {number}. " + "Grüße, 世界 😀 and a cache. " * 320 for number in range(100 * megabytes)]
    url = claude.url_of(claude.add_chat("Huge", texts))
    assert sum(len(text.encode()) for text in texts) > megabytes * 1_000_000

    first, cursor = stdio_agents[0].page(url)
    pages = [first]
    while cursor:
        text, cursor = stdio_agents[0].page(url, cursor=cursor, max_tokens=200_000)
        pages.append(text)

    assert estimate_tokens(first) <= 8000
    turns = re.split(r"\n\n## (?:User|Assistant)\n\n", "".join(pages))[1:]
    assert [turn.strip() for turn in turns] == [text.strip() for text in texts]
    assert len(claude.requests("chat_conversations/")) == 1


def test_a_cursor_outlives_its_server_but_not_a_change_or_a_closing(connect, browser, history, chatgpt):
    chat = chatgpt.add_chat("Long", filler(200))
    url, other = chatgpt.url_of(chat), chatgpt.url_of(chatgpt.add_chat("Other", filler(200)))
    agent = connect()
    _, cursor = agent.page(url)
    second = agent.page(url, cursor=cursor)

    assert connect().page(url, cursor=cursor) == second
    assert "is another's" in agent.error("read_conversation", url=other, cursor=cursor)
    assert "keeps its first page's format" in agent.error("read_conversation", url=url, cursor=cursor, format="compact")
    assert "past the end" in agent.error("read_conversation", url=url, cursor="9999" + cursor)
    chatgpt.inject(chat, faults.edited(lambda reply: reply | {"title": "Renamed"}))
    assert agent.page(url, cursor=cursor) == second
    assert "has changed since its first page" in connect().error("read_conversation", url=url, cursor=cursor)
    browser.open_sites(chatgpt, is_open=False)
    assert "closed to AI clients" in agent.error("read_conversation", url=url, cursor=cursor)


def test_a_list_comes_whole_in_pages_that_fit(agent, browser, history, chatgpt):
    wanted = [chatgpt.url_of(chatgpt.add_chat(f"{number} " + "wordy " * 45)) for number in range(130)]
    wanted.append(chatgpt.url_of(chatgpt.add_chat("Archived", archived=True)))

    pages = list(agent.listing("chatgpt"))

    assert [row["url"] for page in pages for row in page] == wanted
    assert max(estimate_tokens(json.dumps(page)) for page in pages) < 8400
    cursor = agent.data("list_conversations", site="chatgpt")["next_cursor"]
    assert "another list's" in agent.error("list_conversations", site="claude", cursor=cursor)
    browser.open_sites(chatgpt, is_open=False)
    assert "closed to AI clients" in agent.error("list_conversations", site="chatgpt", cursor=cursor)


def test_a_list_skips_nothing_when_it_shifts_and_keeps_to_its_account(agent, history, chatgpt):
    chats = [chatgpt.add_chat(f"Chat {number}") for number in range(130)]
    wanted = [chatgpt.url_of(chat) for chat in chats]
    pages = agent.listing("chatgpt")
    first = next(pages)
    assert len(first) < len(chats)
    del chatgpt.chats[chats[0]]
    chatgpt.join_workspace()
    chatgpt.add_chat("In the other workspace")

    assert [row["url"] for page in [first, *pages] for row in page] == wanted


def test_a_site_that_fails_or_hangs_is_named_beside_the_others_results(agent, browser, history, chatgpt, claude):
    chatgpt.add_chat("Tides")
    claude.add_chat("Tides too")
    claude.signed_in = False
    found = agent.data("search_conversations", query="Tides")
    assert titles(found) == ["Tides"]
    assert reports(found)["claude"]["error"] == "You are signed out of Claude. Sign in, then try again."
    assert "signed out of Claude" in agent.error("search_conversations", query="Tides", site="claude")

    claude.signed_in = True
    claude.inject("search", gate := faults.Gate())
    browser.ask("test.shorten", {"25000": 25000})
    call = agent.begin("search_conversations", query="Tides")
    assert gate.reached.wait(10)
    browser.user.wait(lambda: browser.ask("test.ring_last"), "Claude's time limit to be the only one left", 20)
    found = json.loads(succeeded(call)[0].text)
    assert titles(found) == ["Tides"]
    assert "Claude took too long" in reports(found)["claude"]["error"]


def test_a_broken_search_falls_back_on_titles_and_says_so(agent, history, claude):
    claude.add_chat("Design of the RETRY loop")
    claude.add_chat("Soup", ["Any retry design?", "No."])
    claude.inject("search", faults.status(404))

    found = agent.data("search_conversations", query="retry design", site="claude")

    assert titles(found) == ["Design of the RETRY loop"]
    assert reports(found)["claude"]["note"] == "Matched titles only, not the text, in all 2 conversations."
    assert "Its own search failed" in reports(found)["claude"]["error"]


def test_a_search_with_more_matches_than_it_shows_says_so(agent, history, claude):
    for number in range(60):
        claude.add_chat(f"Cache {number}")
    report = reports(agent.data("search_conversations", query="Cache"))["claude"]
    assert (report["found"], report["complete"]) == (25, False)
    assert "may be more" in report["note"]


def test_calls_share_one_background_tab_which_closes_again(agent, browser, history, claude):
    url = claude.url_of(claude.add_chat("Tides"))
    gate = faults.Gate()
    claude.inject("chat_conversations/", gate)
    front = browser.active_tab()
    browser.ask("test.shorten", {"2000": 100})

    calls = [agent.begin("read_conversation", url=url) for _ in range(3)]

    assert gate.reached.wait(10)
    assert list(browser.tabs_on("claude.ai").values()) == ["https://claude.ai/robots.txt#ctxport-worker"]
    assert browser.active_tab() == front
    gate.release()
    assert all("Answer about Tides" in succeeded(call)[0].text for call in calls)
    browser.await_no_tab_on("claude.ai")


def test_clients_wait_out_a_hold_that_other_bulk_work_ran_into(agent, browser, history, claude):
    claude.add_chat("Tides")
    until = time.time() + 1.5
    browser.hold(claude, until)
    asked_at = []
    claude.inject("api/", lambda answer: asked_at.append(time.time()) or answer())

    assert titles(agent.data("search_conversations", query="Tides")) == ["Tides"]
    assert min(asked_at) >= until - 0.05


def test_a_search_that_is_held_until_its_time_is_up_does_not_blame_the_site(agent, browser, sites):
    grok = sites["grok"]  # the hold outlasts the test
    browser.open_sites(grok)
    browser.user.open(f"{grok.origin}/robots.txt")
    browser.ask("test.shorten", {"25000": 3000})
    browser.hold(grok, time.time() + 14)

    assert "keeping within Grok's limit on requests. Wait" in agent.error("search_conversations", query="Tides")


def test_closing_a_site_withholds_what_was_on_its_way(agent, browser, history, claude):
    gate = faults.Gate()
    claude.inject("chat_conversations/", gate)
    call = agent.begin("read_conversation", url=claude.url_of(claude.add_chat("Tides")))
    assert gate.reached.wait(10)
    browser.open_sites(claude, is_open=False)
    gate.release()
    assert "closed to AI clients" in failed(call)


def test_no_token_or_cookie_reaches_a_client(agent, history, chatgpt):
    chat = chatgpt.add_chat("Tides")
    results = [
        agent.call("search_conversations", query="Tides"),
        agent.call("list_conversations", site="chatgpt"),
        agent.call("read_conversation", url=chatgpt.url_of(chat)),
        agent.call("list_site_tools"),
    ]
    headers = chatgpt.requests(chat)[0].headers
    secrets = [headers["authorization"].removeprefix("Bearer "), chatgpt.cookies()[chatgpt.session_cookie]]
    chatgpt.inject(chat, faults.status(400, body={"detail": f"Bad {secrets}"}))
    results.append(agent.error("read_conversation", url=chatgpt.url_of(chat)))

    assert [secret for secret in secrets if secret in str(results)] == []


def test_what_cannot_be_read_is_named(agent, history, claude):
    for url, expected in [
        ("https://other.test/chat/1", "not on a site that CtxPort reads"),
        ("https://claude.ai.other.test/chat/1", "not on a site that CtxPort reads"),
        ("retry design", "not on a site that CtxPort reads"),
        ("https://claude.ai/settings", "not the URL of a saved Claude conversation"),
        ("https://claude.ai/new?incognito", "not the URL of a saved Claude conversation"),
    ]:
        assert expected in agent.error("read_conversation", url=url)
    assert claude.log == []
    missing = "https://claude.ai/chat/00000000-0000-4000-8000-000000000000"
    assert "could not find this conversation" in agent.error("read_conversation", url=missing)
    assert re.search("The sites are: .*chatgpt.*claude", agent.error("list_conversations", site="nowhere"))


@pytest.mark.usefixtures("history")
def test_the_log_keeps_no_search_words(agent, browser, claude):
    url = claude.url_of(claude.add_chat("Tides"))
    agent.data("search_conversations", query="my diagnosis")
    for _ in range(3):
        agent.page(f"{url}?invite=abc")

    calls = browser.choices()["calls"]

    assert [(call["tool"], call["target"], call["outcome"], call["count"]) for call in calls] == [
        ("read_conversation", url, "done", 3),
        ("search_conversations", "ChatGPT, Claude", "done", 1),
    ]
    assert "diagnosis" not in str(calls)
