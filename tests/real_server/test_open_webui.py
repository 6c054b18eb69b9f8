"""Copying, listing and exporting on a real Open WebUI."""

import json

import pytest

from every_site.engine import Tab, in_turns, said
from everyday.doing import carry_on_from, open_export, press, unzip_over, words
from everyday.test_export import links
from page.steps import UNTOUCHED, body, copied, copy, front_matter, refusal, titles, transcript
from real_server.open_webui import open_chat
from standins.chats import filler
from standins.scripted import HIDDEN, SOURCE, THINKING

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(600)]


def hover_row(owner, chat):
    script = "return document.querySelector(`#sidebar a[href='/c/${arguments[0]}']`)"
    link = owner.wait(lambda: owner.run(script, chat), "the row", 30)
    owner.hover(link, 0.2)
    return link


def click_in_row(owner, chat, name):
    """The control that is level with the row: the app wraps each row in several elements, and any may hold it."""

    def level_with_the_row():
        row = hover_row(owner, chat).rect
        return [control for control in owner.controls(name) if 0 <= control.rect["y"] - row["y"] < row["height"]]

    owner.click(owner.wait(level_with_the_row, name)[0])


def test_the_button_copies_the_whole_visible_branch(owner, real):
    texts = filler(60)
    chat = real.add_chat("Long", texts)
    open_chat(owner, real, chat)
    bundle = copy(owner)
    assert body(bundle) == transcript(texts)
    assert (front_matter(bundle)["title"], front_matter(bundle)["url"]) == ("Long", f"{real.origin}/c/{chat}")


def test_sources_are_kept_and_thinking_is_left_out(owner, real):
    open_chat(owner, real, real.add_chat("Rich", rich=True))
    bundle = copy(owner)
    assert (SOURCE.url in bundle, THINKING in bundle, HIDDEN in bundle) == (True, False, False)


def test_the_icon_and_batch_copy_chats_that_are_not_open(owner, real):
    first, second, third = (real.add_chat(title) for title in ("First", "Second", "Third"))
    open_chat(owner, real, first)
    click_in_row(owner, second, "list-icon")
    assert body(copied(owner)) == transcript(["Question about Second", "Answer about Second"])
    click_in_row(owner, second, "list-select")
    owner.control("batch-bar")
    click_in_row(owner, third, "batch-checkbox")
    owner.click("batch-copy")
    assert sorted(titles(copied(owner))) == ["Second", "Third"]
    assert owner.driver.current_url.endswith(first)
    hover_row(owner, third)


def test_a_deleted_chat_is_not_taken_for_being_signed_out(owner, real):
    """The server answers 401 for it. The app leaves a deleted chat by itself, but keeps its row."""
    chat = real.add_chat("Gone")
    open_chat(owner, real, real.add_chat("Kept"))
    hover_row(owner, chat)
    owner.set_clipboard(UNTOUCHED)
    real.call(f"/api/v1/chats/{chat}", method="DELETE")
    click_in_row(owner, chat, "list-icon")
    assert refusal(owner).kind == "not_found"


def test_the_list_and_the_search_follow_the_real_pages(real):
    chats = [real.add_chat(f"Many {number}", ["Why?", f"Because of the moon, {number}."]) for number in range(65)]
    real.call(f"/api/v1/chats/{chats[0]}/pin", method="POST")
    tab = Tab(real)
    assert set(chats) <= {row["id"] for row in tab.rows()}
    assert {row["id"] for row in tab.rows("Many")} == set(chats)


def test_archived_chats_are_listed(real):
    chats = [real.add_chat(f"Put away {number}") for number in range(62)]
    for chat in chats:
        real.call(f"/api/v1/chats/{chat}/archive", method="POST")
    tab = Tab(real)
    assert set(chats) <= {row["id"] for row in tab.rows()}
    assert (tab.rows("away"), len(tab.rows("archived:true away"))) == ([], 62)
    assert said(tab.read_by_id(chats[0]))[0] == ("user", "Question about Put away 0")


def test_a_share_is_read(real):
    share = real.call(f"/api/v1/chats/{real.add_chat('Shared', filler(4))}/share", method="POST")["share_id"]
    assert said(Tab(real).read(f"{real.origin}/s/{share}")) == in_turns(filler(4))


def test_an_export_has_every_chat_and_a_second_tops_it_up(owner, real, tmp_path):
    def export():
        press(owner, "#start")
        owner.wait(lambda: "Saved" in words(owner, "#detail"), "the ZIP", 100)
        return unzip_over(owner, downloads, notes)

    def files():
        texts = {path.name: path.read_text(encoding="utf-8") for path in notes.glob("*.md") if path.name != "index.md"}
        assert sorted(links((notes / "index.md").read_bytes())) == sorted(texts)
        return {front_matter(text)["url"].split("/")[-1]: (name, text) for name, text in texts.items()}

    downloads, notes = tmp_path / "downloads", tmp_path / "notes"
    downloads.mkdir()
    owner.cdp("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
    real.add_chat("Its upload is gone", rich=True)
    twins = [real.add_chat("Café — 计划", ["Which?", f"Twin {number}"]) for number in range(64)]
    real.call(f"/api/v1/chats/{twins[0]}/archive", method="POST")
    real.call(f"/api/v1/chats/{twins[1]}/pin", method="POST")
    bearer = {"Authorization": f"Bearer {real.token}"}
    form = b'--x\r\nContent-Disposition: form-data; name="file"; filename="tides.txt"\r\n\r\nHigh at six\r\n--x--\r\n'
    headers = bearer | {"Content-Type": "multipart/form-data; boundary=x"}
    upload = real.fetch("/api/v1/files/?process=false", "POST", headers, form).json()["id"]
    attached = real.call(f"/api/v1/chats/{twins[4]}")["chat"]
    for message in attached["history"]["messages"].values():
        if message["role"] == "user":
            message["files"] = [{"type": "file", "id": upload, "url": upload, "name": "tides.txt"}]
    real.call(f"/api/v1/chats/{twins[4]}", {"chat": attached})
    everything = {
        json.loads(line)["id"] for line in real.fetch("/api/v1/chats/all", "GET", bearer, None).text.splitlines()
    }
    open_export(owner, real)
    export()
    gaps = words(owner, "#gaps").splitlines()
    assert gaps
    assert all(gap.endswith("tide-chart.png”: Open WebUI no longer has this file.") for gap in gaps), gaps
    first = files()
    assert set(first) == everything
    assert all(f"Twin {number}\n" in first[chat][1] for number, chat in enumerate(twins))

    assert [(notes / path).read_bytes() for path in links(first[twins[4]][1].encode())] == [b"High at six"]

    edited = real.call(f"/api/v1/chats/{twins[2]}")["chat"] | {"title": "Renamed"}
    real.call(f"/api/v1/chats/{twins[2]}", {"chat": edited})
    real.call(f"/api/v1/chats/{twins[3]}", method="DELETE")
    new = real.add_chat("New")
    open_export(owner, real)
    carry_on_from(owner, notes)
    assert words(owner, "#fresh-count") == "2 conversations"
    assert len(export()) == 3
    second = files()
    assert {chat for chat in second if second[chat] != first.get(chat)} == {twins[2], new}
    assert (second[twins[2]][0], len(second)) == (first[twins[2]][0], len(first) + 1)
