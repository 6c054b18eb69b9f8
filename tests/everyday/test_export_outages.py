"""An export whose site, account or server goes away."""

import contextlib
import re
import threading
from http.server import ThreadingHTTPServer

from every_site import options_page
from everyday.doing import find, keep_a_tab_on, open_export, press, screen, unzipped, words
from everyday.test_export import exported_titles, reads
from page.steps import open_chats, visit
from standins import faults
from standins.server import Connection
from standins.sites.open_webui import OpenWebUI


def held_at(user, site, pattern, after=0):
    gate = faults.Gate()
    site.inject(pattern, gate, 1, after)
    press(user, "#start")
    assert gate.reached.wait(10)
    return gate


def resume_to(user, ending):
    user.run("delete document.body.dataset.screen")
    press(user, "#resume")
    screen(user, ending)


def test_offline_moves_nothing(user, claude, downloads):
    open_chats(user, claude, 4)
    with user.another_tab():
        open_export(user, claude)
        claude.inject("", faults.dropped(), after=1)
        press(user, "#start")
        screen(user, "paused")
        count = words(user, "#count")
        for _ in range(3):
            resume_to(user, "paused")
        assert (words(user, "#count"), "could not be reached" in words(user, "#detail")) == (count, True)
        claude.heal()
        resume_to(user, "done")
        assert len(exported_titles(unzipped(user, downloads))) == 4


def test_a_few_503s_pause_and_a_chat_that_always_fails_can_be_tried_again(user, claude, downloads):
    chats = [claude.add_chat(f"Chat {number}") for number in range(8)]
    keep_a_tab_on(user, claude)
    open_export(user, claude)
    claude.inject("chat_conversations/", faults.status(503, {"Retry-After": "0.001"}))
    press(user, "#start")
    screen(user, "paused")
    assert (words(user, "#count"), "having trouble" in words(user, "#detail")) == ("0 of 8", True)
    assert len({request.path for request in claude.requests("chat_conversations/")}) == 3
    claude.heal()
    claude.inject(chats[0], faults.status(503, {"Retry-After": "0.001"}))
    resume_to(user, "partial")
    assert len(exported_titles(unzipped(user, downloads))) == 7
    claude.heal()
    press(user, "#retry")
    screen(user, "done")
    files = unzipped(user, downloads)
    assert (exported_titles(files), files["index.md"].count(b"\n- ["), set(reads(claude).values())) == (
        ["Chat 0"],
        8,
        {1},
    )


def test_it_stays_in_gemini_s_second_account_when_that_tab_closes(user, sites, downloads):
    gemini = sites["gemini"]
    gemini.add_chat("First account")
    gemini.workspace = "/u/1"
    chats = [gemini.add_chat(f"Chat {number}") for number in range(3)]
    visit(user, gemini.url_of(chats[0]))
    with user.another_tab():
        open_export(user, gemini)
        held_at(user, gemini, "hNvQHb", 1)
        (tab,) = user.run("return chrome.tabs.query({url: 'https://gemini.google.com/*'})")
        user.run("return chrome.tabs.update(arguments[0], {url: 'about:blank'})", tab["id"])
        screen(user, "done")
        assert exported_titles(unzipped(user, downloads)) == ["Chat 0", "Chat 1", "Chat 2"]


def test_it_stays_in_its_chatgpt_workspace_and_closing_the_page_closes_its_tab(user, chatgpt, downloads):
    chats = [chatgpt.add_chat(f"Chat {number}") for number in range(3)]
    with user.another_tab():
        open_export(user, chatgpt)
        held_at(user, chatgpt, chats[1])
        assert [url for url in user.other_tabs().values() if "robots.txt" in url]
    user.wait(lambda: not user.other_tabs(), "the background tab to close")
    chatgpt.join_workspace()
    open_export(user, chatgpt, "paused")
    resume_to(user, "done")
    assert exported_titles(unzipped(user, downloads)) == ["Chat 0", "Chat 1", "Chat 2"]


@contextlib.contextmanager
def own_server(title):
    site = OpenWebUI()
    for number in range(3):
        site.add_chat(f"{title} {number}")
    with ThreadingHTTPServer(("127.0.0.1", 0), Connection) as plain:
        plain.sites = {site.id: site}
        site.origin = f"http://webui.example:{plain.server_port}"
        threading.Thread(target=plain.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            site.heal()
            plain.shutdown()


def test_each_server_has_its_own_export_and_ledger_and_removing_one_stops_it(new_user, tmp_path):
    def open_from_its_tab(site, expected):
        user.open(site.origin + "/")
        user.driver.switch_to.new_window("tab")
        user.open_extension_page()
        tabs = user.run("return chrome.tabs.query({})")
        tab = next(tab["id"] for tab in tabs if tab.get("url", "").startswith(site.origin))
        user.open_extension_page(f"export.html?site=open-webui&tab={tab}")
        screen(user, expected)
        user.run("return chrome.tabs.remove(arguments[0])", tab)

    downloads = tmp_path / "downloads"
    flags = ("--host-resolver-rules=MAP webui.example 127.0.0.1, MAP * ~NOTFOUND",)
    with own_server("First") as first, own_server("Second") as second:
        user = new_user(downloads=downloads, flags=flags)
        for site in (first, second):
            options_page.add_server(user, site.origin)
        open_from_its_tab(second, "choose")
        gate = held_at(user, second, list(second.chats)[1])
        user.open_extension_page("popup.html")
        assert second.origin.removeprefix("http://") in find(user, "#actions [data-site]").text
        gate.release()
        asked_first = len(first.log)
        open_export(user, second, "paused")
        resume_to(user, "done")
        assert exported_titles(unzipped(user, downloads)) == ["Second 0", "Second 1", "Second 2"]
        assert re.match(r"Saved “Open WebUI export [\d-]{10}\.zip”", words(user, "#detail"))
        assert len(first.log) == asked_first

        open_from_its_tab(first, "choose")
        assert find(user, "#scope-fresh").get_property("disabled")
        gate = held_at(user, first, list(first.chats)[1])
        with user.another_tab():
            user.open_extension_page("options.html")
            user.click(options_page.find(user, "[name=remove]"))
            user.wait(lambda: len(options_page.registered(user)) == 1, "the removal")
        screen(user, "paused")
        gate.release()
        resume_to(user, "paused")
        assert ("was removed" in words(user, "#detail"), first.requests(list(first.chats)[2])) == (True, [])


def test_the_budget_is_in_the_estimate_and_its_wait_outlasts_the_browser(new_user, six_reads, chatgpt, tmp_path):
    for number in range(6):
        chatgpt.add_chat(f"Chat {number}")
    for expected, button in [("choose", "#start"), ("paused", "#resume")]:
        with new_user(extension=six_reads, profile=tmp_path / "profile") as user:
            open_export(user, chatgpt, expected)
            assert "about 3 hours" in words(user, "main")
            assert find(user, "#official-link").get_property("href").startswith("https://chatgpt.com/")
            press(user, button)
            user.wait(lambda: words(user, "#waiting"), "the wait")
            assert words(user, "#waiting").startswith("Keeping within ChatGPT's limit. Going on in about")
            assert (words(user, "#count"), len(reads(chatgpt))) == ("4 of 6", 4)
