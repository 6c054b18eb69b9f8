import collections
import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from everyday.doing import (
    choose,
    find,
    go_to_tab,
    keep_a_tab_on,
    open_export,
    open_popup,
    press,
    screen,
    unzipped,
    words,
)
from page.steps import front_matter, open_chats, select
from standins import faults
from standins.chats import File

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 40
READ = r"/(?:chat_conversations|conversation)/([\w-]+)"
LEDGERS = """return new Promise((done) => { indexedDB.open("ledgers").onsuccess = ({target: {result: database}}) => {
  database.transaction("accounts").objectStore("accounts").getAll().onsuccess = (event) => done(event.target.result);
  database.close();
}})"""


def reads(site):
    """How often each chat was sent."""
    return collections.Counter(re.search(READ, r.target)[1] for r in site.requests(READ) if r.status == 200)


def exported_titles(files):
    chats = [text for name, text in files.items() if "/" not in name and name != "index.md"]
    return sorted(front_matter(text.decode())["title"] for text in chats)


def named(files, start):
    (name,) = [name for name in files if name.startswith(start + " (")]
    return files[name]


def links(text):
    """The relative ones."""
    targets = re.findall(r'<(?:a href|img src)="([^"]+)"', MarkdownIt().render(text.decode()))
    return [unquote(target) for target in targets if "://" not in target]


def export(user, downloads, ending="done"):
    press(user, "#start")
    screen(user, ending)
    return unzipped(user, downloads)


def with_files(chatgpt):
    raw = chatgpt.make("With files", ["Look", "Nice"])
    asked, answered = [node["message"] for node in raw["mapping"].values() if node["message"]][-2:]
    uploads = [("file-a", "../../notes (1).txt"), ("file-gone", "gone.txt")]
    asked["metadata"]["attachments"] = [{"id": key, "name": name} for key, name in uploads]
    picture = {"content_type": "image_asset_pointer", "asset_pointer": "sediment://file_b"}
    answered["content"] = {"content_type": "multimodal_text", "parts": [picture, "Nice"]}
    chatgpt.add_file("file-a", File("notes.txt", b"my notes", "text/plain"))
    chatgpt.add_file("file_b", File("b", PNG, "application/octet-stream"), on_file_host=True)
    return chatgpt.add(raw)


def test_everything_with_projects_archives_and_files(user, chatgpt, downloads):
    titles = ["Same", "same", "index", "../../etc/passwd", "中文 [x](y)"]
    for title in titles:
        chatgpt.add_chat(title)
    chatgpt.add_chat("In a project", project=chatgpt.add_project("P"))
    chatgpt.add_chat("Archived", archived=True)
    chatgpt.add_chat("Blank", [])
    with_files(chatgpt)
    user.store({"settings": {"version": 1, "file_name": "{title}", "format": "user-only"}})
    open_export(user, chatgpt)
    assert words(user, "#estimate") == "9 conversations · under a minute, plus time for files"
    files = export(user, downloads, "partial")
    assert exported_titles(files) == sorted([*titles, "In a project", "Archived", "With files"])
    assert not [name for name in files if name.startswith("/") or ".." in name.split("/")]
    assert sorted(links(files["index.md"])) == sorted(n for n in files if "/" not in n and n != "index.md")
    assert [files[path] for path in links(named(files, "With files"))] == [b"my notes", PNG]
    assert links(named(files, "With files"))[1].endswith(".png")
    assert b"Answer about Same" in named(files, "Same")
    for text in (files["index.md"].decode(), named(files, "With files").decode(), words(user, "#gaps")):
        assert "gone.txt" in text
    assert front_matter(files["index.md"].decode())["partial"] is True
    assert user.other_tabs() == {}


def test_only_what_is_new_changed_or_was_missing_and_only_the_ledger_stays(user, claude, downloads):
    chats = [claude.add_chat(f"Chat {number}") for number in range(4)]
    claude.inject(chats[3], faults.status(404))
    keep_a_tab_on(user, claude)
    open_export(user, claude)
    assert find(user, "#scope-fresh").get_property("disabled")
    files = export(user, downloads, "partial")
    assert "Chat 3" in files["index.md"].decode().split("## Conversations")[0]
    assert user.run("return indexedDB.databases().then((all) => all.filter((db) => db.name.includes('export')))") == []
    (ledger,) = user.run(LEDGERS)
    assert (ledger["version"], set(ledger["held"])) == (2, set(chats[:3]))
    assert "Answer" not in str(ledger)
    assert "Chat" not in str(user.run("return chrome.storage.local.get()"))  # which the sites' tabs can read
    claude.heal()
    claude.chats[chats[1]].raw["updated_at"] = "2030-01-01T00:00:00Z"
    claude.chats[chats[1]].updated = 1893456000
    claude.add_chat("New")
    open_export(user, claude)
    press(user, "#scope-fresh")
    assert exported_titles(export(user, downloads)) == ["Chat 1", "Chat 3", "New"]
    user.close_other_tabs()  # as the site reloads them at a switch
    claude.join_workspace()
    claude.add_chat("Elsewhere")
    open_export(user, claude)
    assert find(user, "#scope-fresh").get_property("disabled")


def test_picking_from_the_searchable_list(user, claude, downloads):
    for title in ("Red apple", "Green Apple", "<b>Pear</b>"):
        claude.add_chat(title)
    open_export(user, claude)
    press(user, "[value=picked]")
    assert find(user, "#start").get_property("disabled")
    assert "<b>Pear</b>" in words(user, "#chats")
    press(user, "#search")
    user.press("apple")
    press(user, "#tick-shown")
    assert exported_titles(export(user, downloads)) == ["Green Apple", "Red apple"]


def test_a_batch_selection_and_the_site_s_tab_going_away(user, claude, downloads):
    chats = open_chats(user, claude)
    select(user, chats[0], chats[2])
    choose(user, "export", opener=user.control("menu-button", user.control("batch-bar")))
    go_to_tab(user, f"chrome-extension://{user.extension_id}/export.html")
    screen(user, "choose")
    gate = faults.Gate()
    claude.inject(chats[2], gate, 1)
    press(user, "#start")
    assert gate.reached.wait(10)
    (tab,) = user.run("return chrome.tabs.query({url: 'https://claude.ai/*'})")
    user.run("return chrome.tabs.update(arguments[0], {url: 'about:blank'})", tab["id"])
    screen(user, "done")
    assert exported_titles(unzipped(user, downloads)) == ["Chat 0", "Chat 2"]


def paused_at_third(user, claude):
    chats = [claude.add_chat(f"Chat {number}") for number in range(4)]
    gate = faults.Gate()
    claude.inject(chats[2], gate, 1)
    keep_a_tab_on(user, claude)
    open_export(user, claude)
    press(user, "#start")
    assert gate.reached.wait(10)
    press(user, "#pause")
    screen(user, "paused")
    assert words(user, "#count") == "2 of 4"


def test_ending_early_gives_a_partial_export(user, claude, downloads):
    paused_at_third(user, claude)
    press(user, "#save")
    screen(user, "partial")
    assert exported_titles(unzipped(user, downloads)) == ["Chat 0", "Chat 1"]
    assert re.findall(r"Chat \d", words(user, "#gaps")) == ["Chat 2", "Chat 3"]
    press(user, "#retry")
    screen(user, "done")
    assert exported_titles(unzipped(user, downloads)) == ["Chat 2", "Chat 3"]


def test_resuming_as_another_user_is_refused_and_discarding_asks_then_deletes(user, claude, downloads):
    paused_at_third(user, claude)
    claude.join_workspace()
    claude.organizations[:-1] = []
    press(user, "#resume")
    user.wait(lambda: "another account" in words(user, "#detail"), "the refusal")
    press(user, "#discard")
    assert "2 of 4" in words(user, "#discard-question")
    press(user, "#discard-no")
    open_export(user, claude, "paused")
    press(user, "#discard")
    press(user, "#discard-yes")
    screen(user, "discarded")
    assert user.run("return indexedDB.databases().then((all) => all.filter((db) => db.name.includes('export')))") == []


def test_signing_out_pauses_and_a_download_that_fails_loses_nothing(user, claude, downloads):
    chats = [claude.add_chat(f"Chat {number}") for number in range(3)]
    claude.inject(chats[1], faults.status(401))
    keep_a_tab_on(user, claude)
    open_export(user, claude)
    press(user, "#start")
    user.wait(lambda: "signed out" in words(user, "#detail"), "the pause")
    claude.heal()
    user.cdp("Browser.setDownloadBehavior", behavior="deny")
    press(user, "#resume")
    user.wait(lambda: words(user, "#title") == "The ZIP was not saved", "the failed download")
    user.cdp("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
    press(user, "#resume")
    screen(user, "done")
    assert (len(exported_titles(unzipped(user, downloads))), set(reads(claude).values())) == (3, {1})


def test_a_list_that_breaks_off_makes_the_export_partial(user, claude, downloads):
    for number in range(31):
        claude.add_chat(f"Chat {number}")
    claude.inject("offset=26", faults.status(400))
    keep_a_tab_on(user, claude)
    open_export(user, claude)
    assert "broke off" in words(user, "#detail")
    files = export(user, downloads, "partial")
    assert (len(files), b"broke off" in files["index.md"]) == (31, True)
    claude.heal()
    press(user, "#retry")
    screen(user, "done")
    files = unzipped(user, downloads)
    assert (exported_titles(files), len(links(files["index.md"]))) == (["Chat 30"], 31)
    assert b"broke off" not in files["index.md"]


@pytest.mark.parametrize("count", [60, pytest.param(2000, marks=[pytest.mark.opt_in, pytest.mark.timeout(900)])])
def test_many_chats_through_rate_limits_and_a_browser_restart(new_user, claude, tmp_path, count):
    chats = [claude.add_chat(f"Chat {number}") for number in range(count)]
    gate = faults.Gate()
    claude.inject(chats[count // 2], gate, 1)
    for chat in chats[5 :: count // 3]:
        claude.inject(chat, faults.rate_limit(1), 1)
    options = {"profile": tmp_path / "profile", "downloads": tmp_path / "downloads", "throttle_timers": True}
    with new_user(**options) as user:
        open_export(user, claude)
        press(user, "#start")
        user.wait(lambda: "Going on in 1 s" in words(user, "#waiting"), "the countdown")
        assert gate.reached.wait(count / 2)
    gate.release()
    with new_user(**options) as user:
        user.open(claude.origin + "/new")
        open_popup(user, claude)
        assert find(user, "#actions [data-site=claude]").text == "Resume the Claude export"
        open_export(user, claude, "paused")
        assert words(user, "#count") == f"{count // 2:,} of {count:,}"
        press(user, "#resume")
        with user.another_tab():  # both the export and the site are hidden, and their timers are throttled
            user.wait(lambda: list(options["downloads"].glob("*.zip")), "the ZIP", count / 2)
        screen(user, "done")
        files = unzipped(user, options["downloads"])
    assert exported_titles(files) == sorted(f"Chat {number}" for number in range(count))
    assert [chat for chat, times in reads(claude).items() if times > 1] in ([], [chats[count // 2]])
    assert len([request for request in claude.log if request.status == 429]) == 3


def test_an_export_without_files_does_not_count_towards_one_with_them(user, chatgpt, downloads):
    with_files(chatgpt)
    chatgpt.add_chat("Has none")
    keep_a_tab_on(user, chatgpt)
    open_export(user, chatgpt)
    press(user, "[name=files]")
    export(user, downloads)
    open_export(user, chatgpt)
    assert words(user, "#fresh-count") == "1 conversation"
    press(user, "[name=files]")
    assert words(user, "#fresh-count") == "0 conversations"


def test_chats_that_are_edited_archived_and_deleted_while_the_list_is_read_hide_no_other(user, claude):
    chats = [claude.add_chat(f"Chat {number}") for number in range(70)]

    def shift(answer):
        claude.chats[chats[-1]].updated = 1893456000
        claude.chats[chats[1]].archived = claude.chats[chats[2]].archived = True
        del claude.chats[chats[0]]
        return answer()

    claude.inject(r"offset=[1-9]", shift, 1, after=1)
    open_export(user, claude)
    press(user, "[value=picked]")
    assert len(set(re.findall(r"Chat \d+", user.run("return chats.textContent.replaceAll(/20..-/g, ' ')")))) == 70
