"""The export's ledger, and an export that the released version left unfinished. `write_stored.py` tells their story."""

import re

import pytest

from every_site.options_page import add_server
from everyday.doing import find, open_export, press, screen, unzipped, words
from page.steps import front_matter
from promises.storage import PNG, STORED, add_chats, add_chats_with_files, restore

EXPORTED = re.findall(r'"ledger:([\w-]+):', (STORED / "ledger.json").read_text(encoding="utf-8"))


def fresh(user):
    press(user, "#scope-fresh")
    return int(re.search(r"\d+", words(user, "#estimate"))[0])


@pytest.mark.parametrize("site_id", EXPORTED)
def test_the_ledger_still_says_what_was_exported(user, sites, site_id):
    site = sites[site_id]
    chats = add_chats(site)
    if site_id == "open-webui":
        add_server(user, site.origin)
    restore(user, "ledger.json", {site_id: chats})
    if site.local_storage():
        user.open(site.url_of(chats[0]))
    open_export(user, site)
    assert fresh(user) == 3
    if site_id == "claude":
        press(user, "[name=files]")
        assert fresh(user) == 2


def test_an_unfinished_export_goes_on_where_it_stopped(user, chatgpt, tmp_path):
    downloads = tmp_path / "downloads"
    user.cdp("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
    chats = add_chats_with_files(chatgpt)
    del chatgpt.chats[chats[1]]
    restore(user, "unfinished_export.json", {"chatgpt": chats})
    open_export(user, chatgpt, "paused")
    assert words(user, "#count") == "3 of 5"
    press(user, "#resume")
    screen(user, "partial")
    files = unzipped(user, downloads)
    user.cdp("Browser.setDownloadBehavior", behavior="default")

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
    assert list(files) == ["chatgpt Chat 4.md"]
    for gaps in (index.split("## Conversations")[0], words(user, "#gaps")):
        assert sorted(re.findall(r"Chat \d", gaps)) == ["Chat 0", "Chat 1", "Chat 3"]
        assert (gaps.count("gone.txt"), "could not find this conversation" in gaps) == (2, True)
    assert "Chat 2" in index.split("## Empty conversations")[1]

    open_export(user, chatgpt)
    assert find(user, "#fresh-count").text.startswith(("0", "No"))
