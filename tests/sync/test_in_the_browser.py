"""Sync with a real worker, tab and native host."""

import json
import os
import signal
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from ctxport.desktop.link.registration import launcher_path
from every_site.engine import STANDINS, declaring
from every_site.options_page import add_server
from everyday.doing import find, press, words
from everyday.test_export import with_files
from everyday.test_for_everyone import audit_both_themes
from library.keeping import ctxport
from page.steps import copy, open_chats, select, visit
from standins import faults
from standins.chats import filler
from standins.scripted import Scripted
from sync.profile import SyncProfile
from sync.syncing import go_on, last_words, raw_replies, rows, titles
from tools.lab import isolate


def reads(chatgpt):
    return len(chatgpt.requests("/conversations?/"))


@pytest.fixture(scope="module")
def shared_profile(tmp_path_factory, extension, server):
    profile = SyncProfile(tmp_path_factory.mktemp("sync"), extension)
    profile.cli("setup", "--user-data-dir", profile.profile)
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, profile.folder)
        launcher = launcher_path()
    launcher.write_text(launcher.read_text().replace("\nexec ", '\necho $$ > "$CTXPORT_HOME/pid"\nexec '))
    with profile.start(server):
        yield profile


@pytest.fixture
def browser(shared_profile, sites, empty_library, monkeypatch):
    monkeypatch.setenv("CTXPORT_HOME", str(shared_profile.folder / "data"))
    monkeypatch.setattr("ctxport.desktop.sync.running._POLL_SECONDS", 0.1)
    yield shared_profile
    for site in sites.values():
        site.heal()
    shared_profile.tell(*[("sync.remove", each["key"]) for each in shared_profile.standings()])
    shared_profile.ask("test.skip", -shared_profile.ask("test.skip", 0))
    shared_profile.cli("library", "forget", "--all", "--yes")
    shared_profile.user.open("about:blank")


def test_an_account_is_turned_on_kept_current_and_forgotten(browser, chatgpt):
    user = browser.user
    chat, failing = with_files(chatgpt), chatgpt.add_chat("Failing")
    chatgpt.inject(failing, faults.status(413))
    assert "Sync is on for no account" in browser.sync(code=1).stderr
    browser.open_options()
    assert (chatgpt.log, browser.chrome("alarms", "get", "sync")) == ([], None)
    find(user, "#sync-place").send_keys("ChatGPT", Keys.TAB, Keys.ENTER)
    browser.await_text("1 conversation · synced as of")
    assert "1 incomplete or unread. This conversation is too large" in words(user, "#library")
    assert (titles(), len(rows("SELECT key FROM files")), all(raw_replies())) == (["With files"], 2, True)
    browser.await_no_tab_on("chatgpt.com")
    audit_both_themes(user, "#library")

    assert f"{chatgpt.url_of(failing)}: This conversation is too large" in browser.sync(code=1).stderr
    assert reads(chatgpt) == 3  # the failing one has a fallback
    chatgpt.heal()
    result = browser.sync("--retry")
    assert result.output.endswith(": 2 conversations, without 1 file that the site no longer has.\n")
    assert (browser.sync("--quiet").output, reads(chatgpt)) == ("", 4)

    go_on(chatgpt, chat, "Why?", "Because.")
    browser.skip(6 * 60)
    user.wait(lambda: last_words(chatgpt.url_of(chat)) == "Because.", "a round that nobody asked for", 30)
    browser.settled()

    chatgpt.add_chat("Third")
    press(user, "#sync-accounts button")
    browser.await_text("3 conversations · synced as of")

    browser.cli("library", "forget", "--all", "--yes")
    assert "or the library was replaced, so its sync is off" in browser.sync(code=1).stderr
    browser.await_text("Its chats were erased from the library")
    assert (find(user, "#sync-accounts input").is_selected(), titles(), reads(chatgpt)) == (False, [], 6)
    find(user, "#sync-accounts input").send_keys(Keys.SPACE)
    browser.await_text("3 conversations · synced as of")
    assert user.run("return document.activeElement.matches('#sync-accounts input')")


def test_copies_are_kept_where_sync_is_on_but_no_temporary_chat(browser, claude, chatgpt):
    user = browser.user
    browser.turn_on(claude)
    browser.settled()
    open_chats(user, chatgpt, 1)
    copy(user)
    temporary = claude.add_chat("Temporary", temporary=True)
    for url in (f"{claude.origin}/new?incognito", f"{claude.origin}/chat/{temporary}"):
        visit(user, url)
        copy(user)
        user.run("return new Promise((resolve) => setTimeout(resolve, 600))")  # after which a copy is handed over
    chats = open_chats(user, claude, 4)
    claude.log.clear()
    copy(user)
    select(user, chats[1], chats[2])
    copy(user, "batch-copy")
    user.wait(lambda: len(titles()) >= 3, "the copies")
    assert (titles(), all(raw_replies())) == (["Chat 0", "Chat 1", "Chat 2"], True)
    assert len(claude.requests("chat_conversations")) == 3
    browser.sync()
    assert len(claude.requests("chat_conversations/")) == 4


def test_it_resumes_when_the_worker_is_stopped_or_the_host_is_killed(browser, chatgpt):
    chats = [chatgpt.add_chat(f"Chat {number}") for number in range(4)]
    gates = [faults.Gate(), faults.Gate()]
    for chat, gate in zip(chats[1:], gates, strict=False):
        chatgpt.inject(chat, gate, 1)
    key = browser.turn_on(chatgpt)
    assert gates[0].reached.wait(30)
    assert "3 conversations still to read. The time is up" in browser.sync("--minutes", "0", code=1).stderr
    browser.user.open_extension_page()
    browser.stop_worker()
    gates[0].release()
    browser.tell(("link.state", None))
    assert gates[1].reached.wait(30)
    os.kill(int((browser.folder / "data" / "pid").read_text()), signal.SIGKILL)
    gates[1].release()
    browser.tell(("link.state", None))
    assert browser.sync().output == f"{key}: 4 conversations.\n"
    assert [len(chatgpt.requests(chat)) for chat in (chats[0], chats[3])] == [1, 1]
    browser.await_no_tab_on("chatgpt.com")


def test_signed_out_it_starts_no_app_and_a_site_that_is_off_is_left_alone(browser, sites):
    user, qwen = browser.user, sites["qwen"]
    browser.sign_in(qwen)
    browser.turn_on(qwen)
    browser.settled()
    qwen.signed_in = False
    assert "You are signed out of Qwen" in browser.sync(code=1).stderr
    browser.await_no_tab_on("qwen")
    user.open(qwen.origin + "/robots.txt")
    qwen.opened.clear()
    due = browser.standings()[0]["due"]
    browser.skip(20)
    user.wait(lambda: browser.settled()[0]["due"] > due + 600_000, "another round")
    assert (qwen.opened, browser.standings()[0]["failure"]["kind"]) == ([], "signed_out")

    qwen.signed_in = True
    qwen.add_chat("Back")
    browser.sign_in(qwen)
    qwen.log.clear()
    user.store({"settings": {"disabled_sites": ["qwen"]}})
    assert ("CtxPort is off on Qwen" in browser.sync(code=1).stderr, qwen.log) == (True, [])
    user.store({"settings": {}})
    browser.skip(0)
    user.wait(lambda: titles() == ["Back"], "it to go on", 30)


def test_a_second_profile_is_linked_and_leaves_its_user_some_budget(browser, new_user, six_reads, chatgpt, claude):
    browser.turn_on(claude)
    second = SyncProfile.__new__(SyncProfile)
    folder = browser.folder / "second"
    user = second.user = new_user(extension=six_reads, profile=folder, language="zh-CN")
    user.open_extension_page("options.html")
    second.await_text("如需连接资料库，请在终端运行“ctxport setup”。")
    browser.cli("setup", "--user-data-dir", folder)
    second.open_options()
    chats = [chatgpt.add_chat(f"Chat {number}") for number in range(5)]
    assert second.add("chatgpt") == "同步已开启。"
    second.await_text("还有 2 个待读取 · 网站限制读取")
    result = browser.cli("sync", exit_code=1)  # `sync` moves a clock, and only one of the two profiles lets it
    assert "2 conversations still to read. The site limits reading, so it goes on from 20" in result.stderr
    assert (len(result.stdout.splitlines()), reads(chatgpt)) == (2, 3)
    visit(user, chatgpt.url_of(chats[0]))
    select(user, chats[4])
    assert "Answer about Chat 4" in copy(user, "batch-copy")
    user.quit()
    user.wait(lambda: "Its browser profile is closed" in browser.cli("sync", exit_code=1).stderr)
    browser.sync("--connected")


@pytest.mark.opt_in
def test_a_guest_is_not_an_account(browser, sites):
    kimi = sites["kimi"]
    kimi.signed_in = False
    browser.sign_in(kimi)
    browser.open_options()
    assert ("signed out of Kimi" in browser.add("kimi", kimi.origin), browser.standings()) == (True, [])


def test_a_pack_that_mends_a_site_or_takes_another_id_is_followed(browser, sites):
    site = sites["open-webui"]
    add_server(browser.user, site.origin)  # for the access
    browser.user.run("return chrome.storage.local.remove('servers')")
    browser.sign_in(site)
    browser.user.open(site.origin + "/robots.txt")
    site.add_chat("Mine")
    pack = json.loads(browser.cli("site", "export", "open-webui").stdout.replace("{origin}", site.origin))
    patterns = pack["urls"]["conversation_url_patterns"]
    pack |= {
        "provider": "mine",
        "urls": {"host_permissions": [site.origin + "/*"], "conversation_url_patterns": patterns},
    }

    def install(site_id, messages_path):
        pack["parsing"]["content"]["messages_path"] = messages_path
        Path("pack.json").write_text(json.dumps(pack | {"id": site_id}), encoding="utf-8")
        browser.cli("site", "install", "pack.json")

    install("mine", "moved")
    browser.tell(("sync.add", {"site": "mine", "origin": ""}))
    assert browser.settled()[0]["tally"]["incomplete"] == 1
    install("mine", "chat.history.messages")
    assert browser.sync().output == "mine/user: 1 conversation.\n"
    gate = faults.Gate()
    site.inject(next(iter(site.chats)), gate)
    browser.user.open_extension_page("export.html?site=mine")
    press(browser.user, "#start")
    assert gate.reached.wait(30)
    browser.user.open_extension_page("popup.html")
    assert find(browser.user, "#actions [data-site=mine]").text == "Resume the Open WebUI export"
    site.heal()
    browser.cli("site", "remove", "mine")
    install("renamed", "chat.history.messages")
    browser.tell(("sync.add", {"site": "renamed", "origin": ""}))
    assert (browser.settled()[0]["failure"], rows("SELECT site FROM accounts")) == (None, ["renamed"])
    browser.cli("site", "remove", "renamed")


def test_it_lets_the_user_s_requests_go_first(browser):
    turn = {"site": "claude", "lane": "read", "paced": True}
    own, synced = ("pacing.turn", turn), ("pacing.turn", turn | {"yields": True})
    assert (browser.tell(own, synced)["granted"], browser.tell(own)["granted"]) == (False, True)


def test_with_no_browser_the_command_fails(monkeypatch):
    monkeypatch.setattr("ctxport.desktop.sync.running._START_SECONDS", 0)
    assert "No browser is connected" in ctxport("sync", code=1).stderr


@pytest.mark.opt_in
@pytest.mark.timeout(600)
def test_what_the_browser_reads_on_every_site_is_read_alike_on_the_desktop(browser, sites):
    chosen = [sites[site_id] for site_id in declaring("lists", STANDINS)]
    add_server(browser.user, sites["open-webui"].origin)
    add_server(browser.user, sites["librechat"].origin, app="LibreChat")
    browser.sign_in(*chosen)
    browser.open_options()
    for site in chosen:
        chat = site.add_chat(site.id, filler(24))
        if isinstance(site, Scripted):
            site.enrich(chat)
        assert (
            browser.add(site.id, site.origin if site.id in ("kimi", "librechat", "open-webui") else "") == "Sync is on."
        )
    browser.sync()
    assert (titles(), all(raw_replies())) == (sorted(site.id for site in chosen), True)
    assert "0 changed" in browser.cli("library", "reread").output
    for site in (sites["poe"], sites["github"]):
        browser.turn_on(site)
        visit(browser.user, site.url_of(site.add_chat(site.id)))
        copy(browser.user)
        browser.user.wait(lambda site=site: site.id in titles(), "the copy")
    browser.user.store({"servers": {"version": 1, "list": []}})
    assert "CtxPort is off on Open WebUI" in browser.sync(code=1).stderr
