"""One export unpacked over another, as someone who keeps a folder of notes does it."""

import json
import shutil

import pytest

from convert.converting import convert
from everyday.doing import carry_on_from, find, keep_a_tab_on, open_export, press, screen, unzip_over, words
from everyday.test_export import PNG, links, reads, with_files
from page.steps import front_matter
from standins import faults


@pytest.fixture
def notes(tmp_path):
    return tmp_path / "notes"


@pytest.fixture
def top_up(user, chatgpt, downloads, notes):
    keep_a_tab_on(user, chatgpt)

    def export(*choices, ending="done", reopen=True):
        if reopen:
            open_export(user, chatgpt)
        for choice in choices:
            press(user, choice)
        press(user, "#start")
        screen(user, ending)
        return unzip_over(user, downloads, notes)

    return export


def change(site, chat_id, *, title=None, answer=None, by=86_400):
    chat = site.chats[chat_id]
    chat.updated = chat.raw["update_time"] = chat.updated + by
    if title:
        chat.title = chat.raw["title"] = title
    if answer:
        chat.raw["mapping"][chat.raw["current_node"]]["message"]["content"]["parts"] = [answer]


def by_chat(notes):
    """Each chat's file, having checked that it has only one, and that the index links each once."""
    paths = [path for path in notes.glob("*.md") if "bundle" not in front_matter(path.read_text(encoding="utf-8"))]
    files = {front_matter(path.read_text(encoding="utf-8"))["url"].split("/")[-1]: path for path in paths}
    assert len(files) == len(paths)
    assert sorted(links((notes / "index.md").read_bytes())) == sorted(path.name for path in paths)
    return files


def contents(notes):
    return {path: path.read_bytes() for path in notes.rglob("*") if path.is_file()}


def test_a_chat_keeps_its_own_file_and_the_index_covers_the_folder(user, chatgpt, notes, top_up):
    twins = [chatgpt.add_chat("Same", ["Which?", f"Twin {number}"]) for number in range(3)]
    renamed, deleted, accented = (chatgpt.add_chat(title) for title in ("Old name", "Deleted", "Café — 计划"))
    top_up()
    (archive,) = notes.parent.glob("*.zip")
    assert words(user, "#detail") == f"Saved “{archive.name}”, with 6 conversations."
    user.run("chrome.downloads.show = (id) => chrome.downloads.search({id}).then(([zip]) => window.shown = zip)")
    press(user, "#show-zip")
    assert user.wait(lambda: user.run("return window.shown"), "the ZIP to be shown")["filename"].endswith(archive.name)
    first, before = by_chat(notes), contents(notes)
    assert "Café — 计划" in first[accented].name
    assert first[accented].stat().st_mode & 0o777 == 0o644

    change(chatgpt, twins[1], answer="Changed")
    change(chatgpt, renamed, title="New name")
    del chatgpt.chats[deleted]
    new = chatgpt.add_chat("Same")
    assert len(top_up("#scope-fresh")) == 4
    assert "with 3 conversations. It holds only what was new" in words(user, "#detail")
    second = by_chat(notes)
    assert second == first | {new: second[new]}
    differing = {path for path, content in before.items() if content != path.read_bytes()}
    assert differing == {first[twins[1]], first[renamed], notes / "index.md"}
    assert "Changed" in first[twins[1]].read_text(encoding="utf-8")

    before = contents(notes)
    top_up()
    assert contents(notes) == before
    top_up("[name=anew]")
    assert "Deleted" not in (notes / "index.md").read_text(encoding="utf-8")


def test_a_picked_chat_is_still_offered_and_leaves_the_index_alone(user, chatgpt, notes, top_up):
    chats = [chatgpt.add_chat(title) for title in ("Changed", "Private")]
    top_up()
    change(chatgpt, chats[0])
    new = chatgpt.add_chat("New")
    names = top_up("[value=picked]", "#chats > :nth-child(1)", "#chats > :nth-child(3)")
    assert (len(names), names[-1]) == (3, "picked.md")
    assert "Private" not in (notes / "picked.md").read_text(encoding="utf-8")
    change(chatgpt, new, title="Renamed")
    assert top_up("#scope-fresh") == [*names[:2], "index.md"]
    assert len(by_chat(notes)) == 3


def test_a_partial_or_older_copy_is_named_and_offered_again_and_replaces_nothing(user, chatgpt, notes, top_up):
    def without_start(raw):
        answer = raw["mapping"][raw["current_node"]]
        return raw | {"mapping": {raw["current_node"]: answer}}

    cut, stale = chatgpt.add_chat("Cut"), chatgpt.add_chat("Stale")
    chatgpt.inject(cut, faults.edited(without_start))
    top_up(ending="partial")
    assert "“Cut”: ChatGPT gave only a part" in words(user, "#gaps")
    assert "Cut" in (notes / "index.md").read_text(encoding="utf-8").split("## Conversations")[0]
    chatgpt.heal()
    assert len(top_up("#scope-fresh")) == 2
    assert "Question about Cut" in by_chat(notes)[cut].read_text(encoding="utf-8")
    assert "Missing" not in (notes / "index.md").read_text(encoding="utf-8")

    chatgpt.inject(cut, faults.edited(without_start))
    chatgpt.inject(stale, faults.edited(lambda raw: raw | {"update_time": raw["update_time"] - 60}))
    assert top_up(ending="partial") == ["index.md"]
    assert "“Stale”: ChatGPT gave an older version" in words(user, "#gaps")


def test_a_file_that_failed_is_tried_next_time_and_one_that_is_gone_is_not(user, chatgpt, notes, top_up):
    chat = with_files(chatgpt)
    chatgpt.inject("files/download/file-a", faults.status(403))
    chatgpt.inject("sig=", faults.dropped())
    top_up(ending="partial")
    assert words(user, "#gaps").count("Missing") == 3
    chatgpt.heal()
    top_up("#scope-fresh", ending="partial")
    assert [(notes / path).read_bytes() for path in links(by_chat(notes)[chat].read_bytes())] == [b"my notes", PNG]
    assert (notes / "index.md").read_text(encoding="utf-8").count("The file") == 1
    open_export(user, chatgpt)
    assert words(user, "#fresh-count") == "0 conversations"


def test_a_folder_that_convert_seeded_is_topped_up(user, chatgpt, notes, top_up, tmp_path):
    chats = [chatgpt.add_chat(f"Chat {number}") for number in range(5)]
    official = tmp_path / "conversations.json"
    official.write_text(json.dumps([chatgpt.chats[chat].raw for chat in chats]), encoding="utf-8")
    assert convert(str(official), "-o", str(notes)).exit_code == 0
    (notes / "shopping.txt").write_text("Milk", encoding="utf-8")
    seeded = contents(notes)
    change(chatgpt, chats[3], title="Renamed", answer="Changed")
    del chatgpt.chats[chats[4]]
    new = chatgpt.add_chat("New")

    open_export(user, chatgpt)
    (tmp_path / "wrong").mkdir()
    (tmp_path / "wrong" / "a.md").write_text("# Mine", encoding="utf-8")
    assert "has no conversations" in carry_on_from(user, tmp_path / "wrong")
    assert find(user, "#scope-fresh").get_property("disabled")
    double = shutil.copy(next(notes.glob("*Chat 0*")), notes / "Copy.md")
    assert carry_on_from(user, notes) == (
        "“notes” has 4 of this account's 5 conversations. "
        "These are second files of a conversation, and will not be updated: Copy.md"
    )
    double.unlink()
    top_up(reopen=False)
    assert reads(chatgpt) == {chats[3]: 1, new: 1}
    files = by_chat(notes)
    assert set(files) == {*chats, new}
    differing = {path for path, content in seeded.items() if content != path.read_bytes()}
    assert differing - {notes / "index.md"} == {files[chats[3]]}
    top_up()
    assert files[chats[0]].read_bytes() == seeded[files[chats[0]]]
