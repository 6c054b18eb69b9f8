"""The controls' names, and the settings and servers that the release stored."""

import json
import shutil

from every_site.options_page import add_server, find, registered
from everyday.doing import choose, saved
from everyday.doing import find as shown
from page.steps import copied, copy, front_matter, open_chats, settle, titles, visit
from promises.storage import add_chats, restore

FORM = "return [...new FormData(document.querySelector('[name=file_name]').form)].filter(([name]) => name != 'site')"


def test_each_value_of_data_ctxport(user, sites, claude):
    chats = open_chats(user, claude)
    assert "Answer about Chat 0" in copy(user, "copy-button")
    user.click_in_row(chats[1], "list-icon")
    assert "Answer about Chat 1" in copied(user)
    user.click("copy-button", button="right")
    assert "Preview" in user.text("menu")
    user.press("\ue00c")
    user.click_in_row(chats[0], "list-select")
    user.wait(lambda: user.controls("batch-checkbox"), "batch mode")
    user.click_in_row(chats[2], "batch-checkbox")
    user.click("batch-copy")
    user.wait(lambda: "Copied" in user.text("toast"), "the toast")
    merged = user.clipboard()
    assert titles(merged) == ["Chat 0", "Chat 2"]
    keys = ["ctxport", "bundle", "conversations", "date", "total_messages", "total_tokens", "format"]
    assert list(front_matter(merged))[:7] == keys
    assert f"\n> Source: claude | Messages: 2 | URL: {claude.url_of(chats[2])}\n" in merged
    user.run("document.querySelector('.s-header').remove()")
    user.control("floating-button")


def test_the_settings_show_in_the_options_and_shape_a_copy(user, claude, chatgpt, tmp_path):
    restore(user, "settings.json", {})
    user.open_extension_page("options.html")
    user.wait(lambda: shown(user, "[name=file_name]").get_property("value"), "the settings")
    on = dict.fromkeys(("thinking", "tools", "timestamps"), "on")
    assert dict(user.run(FORM)).items() >= (on | {"format": "user-only", "file_name": "{site} {title}"}).items()
    assert not {"sources", "front_matter"} & set(dict(user.run(FORM)))

    open_chats(user, claude)
    text = copy(user)
    assert (text.startswith("## User"), "2026-" in text, "Answer" in text) == (True, True, False)
    user.cdp("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path / "downloads"))
    choose(user, "save-as", "save-markdown")
    assert saved(user, tmp_path / "downloads").name.startswith("claude Chat 0")
    user.cdp("Browser.setDownloadBehavior", behavior="default")
    user.open(chatgpt.url_of(chatgpt.add_chat("Off")))
    settle(user)
    assert user.controls("copy-button") == []


def test_an_own_server_is_still_served(user, sites):
    site = sites["open-webui"]
    add_server(user, site.origin)  # for the access, which Chrome keeps through an update
    user.run("return chrome.storage.local.clear()")
    user.wait(lambda: not registered(user), "the server to be forgotten")
    restore(user, "settings.json", {})
    user.open_extension_page("options.html")
    assert find(user, "a[target]").text == site.origin
    user.wait(lambda: registered(user), "the server's script")
    visit(user, site.url_of(add_chats(site)[0]))
    assert "Question about Chat 0" in copy(user)


def test_after_an_upgrade_a_restart_of_the_browser_does_for_a_reload(new_user, extension, claude, tmp_path):
    folder = tmp_path / "chrome"
    folder.mkdir()
    manifest = json.loads((extension / "manifest.json").read_bytes())
    released = {key: manifest[key] for key in ("manifest_version", "name", "key")}
    released |= {"version": "0.1.0", "background": {"service_worker": "worker.js"}}
    (folder / "manifest.json").write_text(json.dumps(released), encoding="utf-8")
    (folder / "worker.js").write_text("// It answers none of today's messages.", encoding="utf-8")
    with new_user(extension=folder, profile=tmp_path / "profile") as user:
        user.open_extension_page()
        user.run("return navigator.serviceWorker.ready.then(() => true)")
    shutil.copytree(extension, folder, dirs_exist_ok=True)
    user = new_user(extension=folder, profile=tmp_path / "profile")
    open_chats(user, claude)
    assert "Answer about Chat 0" in copy(user)
