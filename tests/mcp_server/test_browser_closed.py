"""The library answers by itself, within what the user has opened."""

import json
import sqlite3
import sys
import time
from contextlib import closing
from unittest.mock import Mock

import pytest

from ctxport.bundle.tokens import estimate_tokens
from ctxport.desktop.library.database import library_path, opened, writing
from ctxport.desktop.mcp import browsers, profiles
from ctxport.desktop.mcp.history import held, view
from library.keeping import SITE, chat, ctxport
from mcp_server.rig import succeeded
from mcp_server.stock import ago, bring_in, fill_account, find_one_exchange, sync, tick
from standins import faults
from standins.chats import filler
from sync.syncing import Syncing, go_on
from tools.lab import isolate
from transcripts.writing import fill_home

TIDES = chat("tides", "Soup?", "Leek.", "Why two tides a day?", "The moon pulls.", "And neaps?", "Sun.", title="Sea")
SERVERS = ["http://localhost:1", "http://localhost:2", "http://localhost:2/ui", "http://localhost:2/ui2/team"]


@pytest.fixture
def agent(connect, tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    monkeypatch.setattr(browsers, "_FIRST_LOOK_SECONDS", 0)
    return connect()


def hosted(server, chat_id, text):
    return chat(chat_id, text, source="open-webui", origin=server, url=f"{server}/c/{chat_id}")


def ids(rows):
    return [row["url"].rpartition("/")[2] for row in rows]


def found(agent, query, **arguments):
    return ids(agent.data("search_conversations", query=query, **arguments)["results"])


def every_refusal(agent, chat_id="tides"):
    return [
        agent.error("search_conversations", query=chat_id),
        agent.error("list_conversations", site="chatgpt"),
        agent.error("read_conversation", url=SITE + chat_id),
    ]


def test_one_exchange_among_400_chats_takes_two_calls_and_2000_tokens(agent, monkeypatch):
    monkeypatch.setattr(browsers, "_FIRST_LOOK_SECONDS", 60)  # it must not wait for one
    fill_account()
    tick("chatgpt")
    began = time.process_time()

    tokens = find_one_exchange(agent)

    assert time.process_time() - began < 1
    tools = [tool for name, tool in agent.tools().items() if "conversation" in name]
    listed = json.dumps([[tool.name, tool.description, tool.input_schema] for tool in tools])
    assert tokens + estimate_tokens(listed) < 2000


def test_each_answer_says_how_old_it_is(agent):
    at = ago(days=3)
    sync(TIDES, at=at)
    sync(chat("b", "Tides too", source="claude", url="https://claude.ai/chat/b"), source="claude/me", at="")
    tick("chatgpt", "claude", "gemini")
    source = {"site": "chatgpt", "library": "account", "as_of": at, "fresh": False}

    result = agent.data("search_conversations", query="moon")
    hit = {"site": "chatgpt", "title": "Sea", "url": TIDES["url"], "updated": TIDES["updated"]}
    assert result["results"] == [hit | {"snippet": "The moon pulls.", "turn": 4, "turns": "3-4"}]
    assert result["sites"][0] == source | {"search": "full_text", "found": 1, "complete": False}
    assert "No sync has finished" in result["sites"][1]["note"]
    assert [note.endswith("closed or failed: gemini.") for note in result["notes"]] == [True, False]
    assert "since `as_of`. The browser is closed" in result["notes"][1]
    assert agent.data("list_conversations", site="ChatGPT")["sources"] == [source]
    text, about = agent.read(TIDES["url"])
    assert (about["as_of"], about["fresh"], f'date: "{at}"' in text) == (at, False, True)

    sync(TIDES)
    assert [each["complete"] for each in agent.data("search_conversations", query="moon")["sites"]] == [True, False]
    assert agent.read(TIDES["url"])[1]["fresh"]
    assert not agent.data("search_conversations", query="+++")["sites"][0]["complete"]


def test_a_deleted_a_partial_and_an_edited_chat_say_so(agent):
    sync(TIDES, chat("cut", "Half a tide", partial=True), chat("tides", "Stew?", "No.", day="2026-01-01"))
    tick("chatgpt")
    assert "may lack messages" in agent.read(SITE + "cut")[1]["notes"][0]
    [hit] = agent.data("search_conversations", query="stew")["results"]
    text, about = agent.read(hit["url"], turns=hit["turns"], version=hit["version"])
    assert ("Stew?" in text, about["fresh"], about["as_of"][:10]) == (True, False, "2026-01-01")
    assert "earlier version" in about["notes"][0]
    assert "no such conversation or version" in agent.error("read_conversation", url=hit["url"], version=9)

    with opened() as db:
        db.execute("UPDATE holdings SET gone = ?", (ago(days=1),))
    assert agent.data("search_conversations", query="moon")["results"][0]["deleted"]
    assert agent.read(TIDES["url"])[1]["notes"] == ["The conversation has since been deleted on the site."]


def test_a_chat_that_sync_failed_to_read_again_is_not_fresh_and_the_search_not_complete(agent):
    account = Syncing("chatgpt", "mine")
    site = account.site
    kept, failing = site.add_chat("Tides"), site.add_chat("Neaps")
    tick("chatgpt")

    def freshness():
        account.sync()
        [source] = agent.data("search_conversations", query="question")["sites"]
        return source["complete"], [agent.read(site.url_of(each))[1]["fresh"] for each in (kept, failing)]

    assert freshness() == (True, [True, True])
    go_on(site, failing, "Another question", "Its answer")
    site.inject(failing, faults.status(403))
    assert freshness() == (False, [True, False])
    assert "may lack 1 of its chats" in agent.data("list_conversations", site="chatgpt")["sources"][0]["note"]


def test_a_tick_opens_an_imported_copy_only_once_sync_has_found_it_current(agent, tmp_path):
    account = Syncing("chatgpt", "mine")
    site = account.site
    same, edited = site.add_chat("Same"), site.add_chat("Edited", ["My secret", "Hush."])
    (tmp_path / "conversations.json").write_text(json.dumps([each.raw for each in site.chats.values()]))
    ctxport("library", "import", str(tmp_path / "conversations.json"))
    go_on(site, edited, "Nothing to hide", "Good.")
    site.inject(edited, faults.status(403))
    tick("chatgpt")

    assert account.sync() == [edited]

    assert found(agent, "secret question") == [same]
    assert "No browser" in agent.error("read_conversation", url=site.url_of(edited))


def test_turns_and_the_outline(agent):
    sync(TIDES)
    tick("chatgpt", front_matter=False)
    url = TIDES["url"]
    text, about = agent.read(url, turns="3-4")
    assert text == ctxport("show", url, "--turns", "3-4").stdout.partition("\n---\n\n")[2]
    assert ("Why two" in text, "Leek" in text, "neaps" in text, about["turns"]) == (True, False, False, 6)
    assert agent.read(url, turns=" 5 – 99")[0] == agent.read(url, turns="5-")[0]
    outline = "# Sea\n\n2. Assistant, 2 tokens: Leek.\n3. User, 6 tokens: Why two tides a day?\n"
    assert agent.read(url, outline=True, turns="2-3")[0] == outline
    assert "No browser" in agent.error("read_conversation", url="https://github.com/a/tides")
    assert "within 1-6" in agent.error("read_conversation", url=url, turns=7)
    for turns in ["0-2", "4-3", "1,3", "3 4", "-2", "last"]:
        assert "such as 3-6, counted from 1" in agent.error("read_conversation", url=url, turns=turns)


def test_a_read_s_pages_outlive_the_server_but_not_a_change_or_a_closing(agent, connect):
    sync(chat("long", *filler(40)))
    tick("chatgpt")
    url = SITE + "long"
    pages = list(agent.pages(url, turns="3-30", max_tokens=500))
    assert len(pages) > 3 and "".join(pages) == agent.page(url, turns="3-30")[0]
    _, cursor = agent.page(url, turns="3-30", max_tokens=500)
    assert connect().page(url, cursor=cursor, max_tokens=500)[0] == pages[1]
    assert "keeps its first page's" in agent.error("read_conversation", url=url, cursor=cursor, turns="4")
    tick()
    assert "has since been closed" in agent.error("read_conversation", url=url, cursor=cursor)
    tick("chatgpt")
    sync(chat("long", *filler(42), day="2026-04-01"))
    assert "has changed since" in agent.error("read_conversation", url=url, cursor=cursor)


def test_a_search_and_a_list_come_whole_while_the_library_changes(agent):
    sync(*[chat(f"n{number}", "A tide.", day=f"{1900 + number}-01-01") for number in range(110)])
    tick("chatgpt")
    assert len(found(agent, "tide")) == 5
    assert sorted(found(agent, "tide", after="2000-06", before="2002-06-01")) == ["n101", "n102"]
    assert "not a date" in agent.error("search_conversations", query="tide", after="last week")

    first = agent.data("search_conversations", query="tide", limit=100)
    lists = agent.listing("chatgpt")
    listed = ids(next(lists))
    assert (listed[:2], first["sites"][0]["complete"]) == (["n109", "n108"], False)
    ctxport("library", "forget", first["results"][0]["url"])
    sync(chat("new", "Tide, tide, tide."))
    rest = agent.data("search_conversations", query="tide", limit=100, cursor=first["next_cursor"])

    everything = {"new", *(f"n{number}" for number in range(110))}
    assert sorted(ids(first["results"] + rest["results"])) == sorted(everything)
    assert (rest["next_cursor"], rest["sites"][0]["complete"]) == (None, True)
    listed += [each for page in lists for each in ids(page)]
    assert len(listed) == len(set(listed)) and everything - set(listed) <= set(ids(first["results"][:1]))
    assert "another list's" in agent.error("search_conversations", query="moon", cursor=first["next_cursor"])
    tick()
    assert "since been closed" in agent.error("search_conversations", query="tide", cursor=first["next_cursor"])


def test_a_transcript_is_closed_until_it_is_allowed_and_is_then_read_with_no_address(agent, tmp_path, monkeypatch):
    fill_home(tmp_path / "user", monkeypatch)
    ctxport("library", "import", "--agents")
    assert "`ctxport library allow`" in agent.error("search_conversations", query="tides")
    ctxport("library", "allow", "claude-code")
    [row] = agent.data("search_conversations", query="tides")["results"]
    assert (row["site"], row["url"]) == ("claude-code", "ctxport:one")
    assert (
        "The library may lack what has changed since `as_of`."
        in agent.data("search_conversations", query="tides")["notes"]
    )
    assert agent.page(row["url"])[0].endswith("## Assistant\n\nThe moon.\n")
    assert [each["url"] for each in agent.data("list_conversations", site="Claude Code")["conversations"]] == [
        row["url"]
    ]
    assert "library" in agent.error("read_conversation", url="ctxport:two")


def test_an_import_is_closed_until_it_is_allowed_and_a_refusal_tells_nothing_of_it(agent):
    bring_in(TIDES)
    tick("chatgpt")
    refusals = every_refusal(agent)
    assert refusals == every_refusal(agent, "absent")
    assert all("`ctxport library allow`" in text and "chatgpt" not in text for text in refusals)
    assert ctxport("library", "allow").stdout == "import:chatgpt: closed\n"

    assert ctxport("library", "allow", "ChatGPT").stdout == "import:chatgpt: open\n"
    tick()
    [source] = agent.data("search_conversations", query="moon")["sites"]
    assert [source[key] for key in ("library", "as_of", "found", "complete")] == ["import", TIDES["updated"], 1, False]
    ctxport("library", "allow", "--close", "import:chatgpt")
    assert every_refusal(agent) == refusals

    assert "It has: import:chatgpt" in ctxport("library", "allow", "claude", code=1).stderr
    ctxport("library", "allow", "chatgpt")
    ctxport("library", "forget", "--all", "--yes")
    bring_in(TIDES)
    assert every_refusal(agent) == refusals


def test_opening_one_source_of_a_chat_does_not_show_what_only_the_other_has(agent):
    bring_in(chat("a", "My old secret tide", "Hush.", title="Before"))
    sync(chat("a", "A new question on the tide", "Well.", title="After", day="2026-04-01"))

    def shown():
        titles = [row["title"] for row in agent.data("list_conversations", site="chatgpt")["conversations"]]
        hits = [
            agent.data("search_conversations", query=query)["results"] for query in ("secret", "question", "old tide")
        ]
        return titles, [[row["snippet"][:6] for row in rows] for rows in hits], "secret" in agent.page(SITE + "a")[0]

    tick("chatgpt")
    assert shown() == (["After"], [[], ["A new "], ["A new "]], False)
    assert "no such" in agent.error("read_conversation", url=SITE + "a", version=1)
    tick()
    ctxport("library", "allow", "chatgpt")
    assert shown() == (["Before"], [["My old"], [], ["My old"]], True)
    tick("chatgpt")
    assert found(agent, "tide") == ["a"]


@pytest.mark.parametrize("change", ["unticked", "another's", "lapsed", "newer", "damaged", "closed", "setup undone"])
def test_an_account_is_closed_without_its_own_profile_s_good_tick(agent, tmp_path, monkeypatch, change):
    sync(TIDES)
    tick("chatgpt")
    assert found(agent, "moon") == ["tides"]
    [file] = (tmp_path / "data" / "clients").glob("*/ticks.json")
    stored = json.loads(file.read_text())
    spoilt = {"lapsed": {"at": time.time() - 31 * 86400}, "newer": {"version": 2}, "damaged": {"value": {"open": 7}}}
    if change in spoilt:
        file.write_text(json.dumps(stored | spoilt[change]))
    elif change == "closed":
        assert "chatgpt/me: closed" in ctxport("library", "allow", "--close", "chatgpt/me").stdout
        assert "tick its site" in ctxport("library", "allow", "chatgpt/me", code=1).stderr
    elif change == "setup undone":
        if sys.platform == "win32":
            pytest.skip("setup would write to the user's real registry")
        ctxport("setup", "--undo")
    else:
        tick("claude")
        tick(*["chatgpt"] * (change == "another's"), profile="other")
    assert all("closed to AI clients" in text for text in every_refusal(agent))


def test_ticks_that_cannot_be_written_close_the_earlier_ones(agent, monkeypatch):
    tick("chatgpt", "claude")
    monkeypatch.setattr(profiles, "write_atomically", Mock(side_effect=OSError))
    with pytest.raises(OSError):
        tick("claude")
    assert profiles.kept_ticks() == {}


def test_a_tick_covers_only_the_servers_that_are_still_added(agent):
    for number, server in enumerate(SERVERS):
        sync(hosted(server, f"c{number}", "Tides"), source=f"open-webui@{server}/me")
    for number, server in enumerate(SERVERS):
        tick("open-webui", servers=[f"{server}/*"])
        assert found(agent, "tides", site="open-webui") == [f"c{number}"]


def test_servers_that_share_a_host_and_an_id_are_told_apart(agent):
    kept, unknown = SERVERS[2:], "http://localhost:2/third/c/1"
    for server in kept:
        sync(hosted(server, "1", f"Tides at {server}."), source=f"open-webui@{server}/me")
    tick("open-webui", servers=[f"{server}/*" for server in kept])
    listed = [{"id": "1", "url": url} for url in [*(f"{server}/c/1?from=list" for server in kept), unknown]]
    with opened() as db:
        assert list(held.library_urls(db, "open-webui", listed).values()) == [f"{server}/c/1" for server in kept]
    for server in kept:
        assert f"Tides at {server}." in agent.page(f"{server}/c/1?from=list")[0]
    ctxport("library", "forget", f"{kept[0]}/c/1")
    for url in (f"{kept[0]}/c/1", unknown):
        assert "has no chat at" in ctxport("library", "forget", url, code=1).stderr


def test_a_server_makes_no_library_and_an_empty_one_changes_nothing(agent, tmp_path):
    refusals = every_refusal(agent)
    assert not (tmp_path / "data" / "library").exists()
    ctxport("library", "status")
    assert every_refusal(agent) == refusals and refusals[0].endswith("run `ctxport doctor`.")


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (["PRAGMA user_version = 99"], "of version 99"),
        (["UPDATE versions SET record = x'00'"], "may be damaged"),
        (["DROP TABLE versions"], "no such table"),
        (["PRAGMA locking_mode = EXCLUSIVE", "BEGIN EXCLUSIVE"], "Another program has held it"),
    ],
)
def test_a_library_that_cannot_be_used_is_named(agent, monkeypatch, statements, expected):
    monkeypatch.setattr(view, "_BUSY_SECONDS", 0.01)
    sync(TIDES)
    tick("chatgpt")
    with closing(sqlite3.connect(library_path(), isolation_level=None)) as db:
        for statement in statements:
            db.execute(statement)
        assert [
            text for text in every_refusal(agent) if "library was left out" not in text or expected not in text
        ] == []


def test_a_busy_library_holds_up_no_other_call(agent, monkeypatch):
    monkeypatch.setattr(view, "_BUSY_SECONDS", 60)
    sync(TIDES)
    tick("chatgpt")
    with closing(sqlite3.connect(library_path(), isolation_level=None)) as db:
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        waiting = agent.begin("search_conversations", query="moon")
        agent.call("list_site_tools")
        assert not waiting.done()
    assert "The moon pulls." in succeeded(waiting)[0].text


def test_several_servers_answer_during_a_write_and_each_call_waits_for_the_log(agent, connect, monkeypatch):
    sync(TIDES)
    tick("chatgpt")
    agents = [connect(f"agent-{number}") for number in range(4)]
    with opened() as db, writing(db):
        db.execute("DELETE FROM holdings")
        calls = [each.begin("search_conversations", query="moon") for each in agents * 3]
        assert all("The moon pulls." in succeeded(call)[0].text for call in calls)
        db.execute("ROLLBACK")
    logged = profiles.take_calls("mine")
    assert sorted(call["client"] for call in logged) == sorted(each.name for each in agents * 3)
    assert "moon" not in str(logged) and profiles.take_calls("mine") == []

    monkeypatch.setattr(profiles, "MOST_CALLS", 2)
    for _ in range(3):
        agent.page(TIDES["url"] + "?invite=abc")
    assert [call["target"] for call in profiles.take_calls("mine")] == [TIDES["url"]] * 2


def test_captured_chats_are_found_and_read_as_show_prints_them(agent, corpus):
    ctxport("library", "import", *map(str, sorted((corpus / "claude").glob("*.json"))))
    ctxport("library", "allow", "claude")
    rows = [row for page in agent.listing("claude") for row in page]
    assert len(rows) > 5
    for row in rows:
        last = agent.read(row["url"], outline=True)[0].splitlines()[-1]
        turn, words = last.partition(".")[0], last.partition(": ")[2]
        assert row["url"].rpartition("/")[2] in found(agent, f"{row['title']} {words}")
        shown = ctxport("show", row["url"], "--turns", turn).stdout
        assert "".join(agent.pages(row["url"], turns=turn)).partition("\nnodes:")[2] == shown.partition("\nnodes:")[2]
