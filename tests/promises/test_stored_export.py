"""The export's ledger, and an export that the released version left unfinished. `write_stored.py` tells their story."""

import re

from ctxport.core.runtime.boundary import iso_time
from every_site.options_page import add_server
from everyday.doing import carry_on_from, find, forget_exports, open_export, press, screen, unzip_over, unzipped, words
from page.steps import front_matter
from promises.storage import PNG, STORED, add_chats, add_chats_with_files, restore

EXPORTED = re.findall(r'"ledger:([\w-]+):', (STORED / "ledger.json").read_text(encoding="utf-8"))


def fresh(user):
    press(user, "#scope-fresh")
    return int(re.search(r"\d+", words(user, "#estimate"))[0])


def test_each_site_s_ledger_still_says_what_was_exported(user, sites):
    forget_exports(user)
    chats = {site_id: add_chats(sites[site_id]) for site_id in EXPORTED}
    add_server(user, sites["open-webui"].origin)
    restore(user, "ledger.json", chats)
    for site in [sites[site_id] for site_id in chats]:
        if site.local_storage():
            user.open(site.url_of(chats[site.id][0]))
        open_export(user, site)
        assert fresh(user) == 3, site.id
        if site.id == "claude":
            press(user, "[name=files]")
            assert fresh(user) == 2


def test_a_released_folder_gets_no_overwrite_and_carrying_on_keeps_its_names(user, chatgpt, downloads, tmp_path):
    chats = add_chats(chatgpt, 3)
    restore(user, "ledger.json", {"chatgpt": chats})
    notes = tmp_path / "notes"
    notes.mkdir()
    old = {"index.md": "---\nctxport: v2\nbundle: index\n---\n"}
    for name, chat in zip(["Chat.md", "Chat (2).md"], chats, strict=False):
        time = iso_time(chatgpt.chats[chat].updated * 1000)
        old[name] = f'---\nctxport: v2\nsource: chatgpt\nurl: "{chatgpt.url_of(chat)}"\nupdated: "{time}"\n---\n'
    for name, text in old.items():
        (notes / name).write_text(text, encoding="utf-8")
    user.store({"settings": {"version": 1, "file_name": "Chat"}})
    open_export(user, chatgpt)
    assert "Choose that folder first" in words(user, "#folder-status")
    assert fresh(user) == 1
    press(user, "#start")
    screen(user, "done")
    assert set(unzip_over(user, downloads, notes)).isdisjoint(old)

    chatgpt.chats[chats[1]].updated = chatgpt.chats[chats[1]].raw["update_time"] = 1893456000
    open_export(user, chatgpt)
    assert "has 3 of" in carry_on_from(user, notes)
    press(user, "#start")
    screen(user, "done")
    assert unzip_over(user, downloads, notes) == ["Chat (2).md", "index.md"]
    assert "conversations: 3" in (notes / "index.md").read_text(encoding="utf-8")


def test_an_unfinished_export_goes_on_where_it_stopped(user, chatgpt, downloads):
    chats = add_chats_with_files(chatgpt)
    del chatgpt.chats[chats[1]]
    restore(user, "unfinished_export.json", {"chatgpt": chats})
    open_export(user, chatgpt, "paused")
    assert words(user, "#count") == "3 of 5"
    press(user, "#resume")
    screen(user, "partial")
    files = unzipped(user, downloads)

    assert not chatgpt.requests(f"{chats[0]}|file-notes|file_map0")
    index = files.pop("index.md").decode()
    for number in (0, 3):
        text = files.pop(f"chatgpt Chat {number}.md").decode()
        assert files.pop(f"files/chatgpt Chat {number}/notes.txt") == b"my notes"
        assert files.pop(f"files/chatgpt Chat {number}/image.png") == PNG
        folder = f"files/chatgpt%20Chat%20{number}"
        for piece in (f"{folder}/notes.txt", f"{folder}/image.png", "[Tide table](https://sea.example/today)"):
            assert piece in text
        assert f"Answer {number} ([sea.example](https://sea.example/today))" in text
        unread, lost = front_matter(text)["warnings"]
        assert ("hologram" in unread, "gone.txt" in lost) == (True, True)
    assert re.fullmatch(r"chatgpt Chat 4 \(\w{8}\)\.md", " ".join(files))  # named now, so that it overwrites no other
    for gaps in (index.split("## Conversations")[0], words(user, "#gaps")):
        assert sorted(re.findall(r"Chat \d", gaps)) == ["Chat 0", "Chat 1", "Chat 3"]
        said = ("gone.txt", "no longer has this file", "could not find this conversation")
        assert [gaps.count(each) for each in said] == [2, 2, 1]
    assert "Chat 2" in index.split("## Empty conversations")[1]

    open_export(user, chatgpt)
    assert find(user, "#fresh-count").text.startswith(("0", "No"))
