"""Makes the released version write `stored/`, by its own pages and commands. `on_release.py` runs it."""

from every_site.options_page import add_server
from everyday.doing import open_export, press, screen, unzipped, words
from promises.storage import add_chats, add_chats_with_files, dump
from standins import faults

LISTED = ["chatgpt", "claude", "deepseek", "gemini", "grok", "huggingchat", "kimi", "mistral", "perplexity", "qwen"]


def test_ledger(new_user, sites, tmp_path):
    """Chats 0 and 1 of every site are exported. Then Claude's chat 2 is, without files."""
    user, chats = new_user(downloads=tmp_path / "downloads"), {}

    def export():
        press(user, "#start")
        screen(user, "done", 90)
        unzipped(user, tmp_path / "downloads")

    add_server(user, sites["open-webui"].origin)
    for site in [sites[site_id] for site_id in [*LISTED, "open-webui"]]:
        chats[site.id] = add_chats(site, 2)
        user.open(site.url_of(chats[site.id][0]))
        with user.another_tab():
            open_export(user, site)
            export()
    chats["claude"].append(sites["claude"].add_chat("Chat 2"))
    open_export(user, sites["claude"])
    press(user, "#scope-fresh")
    press(user, "[name=files]")
    export()
    dump(user, "ledger.json", chats)


def test_unfinished_export(new_user, chatgpt):
    """Chat 0 is saved, 1 has failed, 2 is empty, 3 lacks only its image, and 4 is not begun."""
    user, chats, gate = new_user(), add_chats_with_files(chatgpt), faults.Gate()
    chatgpt.inject(chats[1], faults.status(404))
    chatgpt.inject("file_map3", gate)
    user.open_extension_page("options.html")
    press(user, "#file_name")
    user.press("{site} {title}")
    user.wait(lambda: user.run("return chrome.storage.local.get()")["settings"]["file_name"] == "{site} {title}")
    open_export(user, chatgpt)
    press(user, "#start")
    assert gate.reached.wait(60)
    assert words(user, "#count") == "3 of 5"
    dump(user, "unfinished_export.json", {"chatgpt": chats})
