"""Import, reread, mirror, backup and forget."""

import json
import random
import zlib
from pathlib import Path

import pytest

from convert import converting
from convert.converting import convert, save, state, written, zipped
from convert.test_uploads import BOTH, COPIED, export, linked
from ctxport import Library
from ctxport.desktop.library.database import library_path, opened
from ctxport.sites import chatgpt
from library.keeping import SITE, chat, check_soundness, ctxport, found, keep, texts


def imported(*paths, code=0):
    return ctxport("library", "import", *paths, code=code).stderr.splitlines()[-1]


def test_an_import_skips_what_it_has_and_goes_on_past_a_fault():
    chats = [converting.chat(number) for number in range(3)]
    assert imported(save("a.zip", zipped({"x/Conversations.JSON": chats[:2]}))) == "Added 2 conversations."
    result = imported(save("b.json", json.dumps([*chats, 1]).encode()[:-3]), "absent.json", code=1)
    assert result == "Added 1 conversation (2 already there, 2 failed)."
    assert len(found("hello")) == 3
    assert "import:chatgpt: 3 conversations" in ctxport("library", "status").stdout


def test_a_terminal_shows_progress_only_for_a_large_import():
    def has_a_bar(size):
        file = save("a.json", json.dumps([converting.chat(1)]).encode().ljust(size))
        return "Importing" in ctxport("library", "import", file, env={"FORCE_COLOR": "1", "TERM": "xterm"}).stderr

    assert (has_a_bar(1000), has_a_bar(1 << 20)) == (False, True)


def test_files_go_in_once_and_come_out_in_the_mirror():
    assert imported(export({})) == "Added 1 conversation."
    ctxport("library", "mirror", "out")
    assert imported(export(BOTH)) == "Added 0 conversations and 2 files (1 already there)."
    assert imported("in.zip") == "Added 0 conversations (1 already there)."
    ctxport("library", "mirror", "out")
    assert linked() == COPIED


def test_its_own_json_with_its_files():
    convert(export(BOTH), "--json", "-o", "bundles")
    assert imported("bundles") == "Added 1 conversation and 2 files."
    ctxport("library", "mirror", "out")
    assert sorted(linked().values()) == sorted(COPIED.values())


def test_a_bundle_that_left_text_out_replaces_nothing():
    convert(save("a.json", converting.chat(1)), "--json", "--format", "user-only", "-o", "bundles")
    imported("bundles")
    assert "left text out" in ctxport("show", "c-1").stderr
    assert imported("a.json") == "Added 0 conversations (1 updated)."
    assert imported("bundles") == "Added 0 conversations (1 already there)."
    assert texts("c-1") == ["Hello 潮", "Hi"]


def test_a_bundle_does_not_replace_the_copy_whose_loss_it_warns_of():
    notices = {"Careful": {"code": "text_unread", "args": []}}
    keep(chat("a", "Why?", "So.", warnings=["Careful"], notices=notices))
    assert "already there" in imported(save("a.json", ctxport("show", "a", "--json").stdout.encode()))


def test_a_bundle_s_times_in_another_spelling():
    bundle = json.loads(convert(save("a.json", converting.chat(1)), "--json").stdout)
    imported(save("b.json", bundle | {"updated": "2030-03-09 01:30:00+05:30"}))
    assert Library().search("hello")[0]["updated"] == "2030-03-08T20:00:00.000Z"


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "of version 2"), ({"messages": [1]}, "is damaged"), ({"created": "9/3/26"}, "'9/3/26'")],
)
def test_a_bad_bundle_is_named(change, cause):
    bundle = json.loads(convert(save("a.json", converting.chat(1)), "--json").stdout)
    assert cause in ctxport("library", "import", save("b.json", bundle | change), code=1).stderr


def test_rereading_heals_what_a_broken_site_stored(monkeypatch):
    with monkeypatch.context() as broken:
        read = chatgpt.HOOKS["extract_message_text"]
        broken.setitem(
            chatgpt.HOOKS, "extract_message_text", lambda raw, ctx: read(raw, ctx) if "Hi" in str(raw) else 1 / 0
        )
        imported(save("a.json", converting.chat(1)))
    assert found("hello") == []
    assert "1 changed" in ctxport("library", "reread").stderr
    assert (found("hello"), Library().read("c-1")["warnings"], len(Library().versions("c-1"))) == (["c-1"], [], 1)
    assert "Read 1 conversation again: 0 changed" in ctxport("library", "reread").stderr
    check_soundness()


def test_rereading_undoes_a_rereading_that_lost_text(monkeypatch):
    imported(save("a.json", converting.chat(1)))
    with monkeypatch.context() as broken:
        broken.setitem(chatgpt.HOOKS, "extract_message_text", lambda raw, ctx: "H")
        assert "1 changed" in ctxport("library", "reread").stderr
    assert "1 changed" in ctxport("library", "reread").stderr
    assert (texts("c-1"), Library().versions("c-1")) == (["Hello 潮", "Hi"], [1])
    check_soundness()


def test_the_mirror_has_the_export_s_names_and_leaves_an_edited_file():
    convert(save("a.json", [converting.chat(1), converting.chat(2)]), "-o", "converted")
    imported("a.json")
    ctxport("library", "mirror", "out")
    assert written().keys() == written("converted").keys()
    before = state()
    assert "(2 unchanged)" in ctxport("library", "mirror", "out").stderr
    assert state() == before

    edited, renamed = (next(Path("out", name) for name, text in written().items() if f"c-{n}" in text) for n in (1, 2))
    edited.write_bytes(edited.read_bytes() + b"My note\n")
    renamed = renamed.rename("out/Mine.md")
    keep(*[chat(f"c-{number}", "Hello 潮", "Hi", "More", day="2030-01-01") for number in (1, 2)])
    assert f"{edited.name} differs" in ctxport("library", "mirror", "out").stderr
    assert {name: ("My note" in text, "More" in text) for name, text in written().items()} == {
        edited.name: (True, False),
        renamed.name: (False, True),
    }


@pytest.mark.parametrize(("old", "new"), [("", ""), ("title:", "tags: [sea]\ntitle:"), ("Hello", "Hullo")])
def test_the_mirror_takes_over_an_export_s_file_unless_it_is_edited(old, new):
    convert(save("a.json", converting.chat(1)), "-o", "out")
    [(name, text)] = written().items()
    Path("out", name).write_bytes(text.replace(old, new).encode())
    imported("a.json")
    keep(grown())
    ctxport("library", "mirror", "out")
    assert ("More" in written()[name], new in written()[name]) == (not new, True)


@pytest.mark.parametrize(("old", "new"), [("A chat", "Mine"), ("\n## Assistant\n\nHi\n", ""), ("\nHi\n", "\nH\n")])
def test_a_new_title_or_an_end_cut_off_is_an_edit(old, new):
    imported(save("a.json", converting.chat(1)))
    ctxport("library", "mirror", "out")
    [(name, text)] = written().items()
    Path("out", name).write_bytes(text.replace(old, new).encode())
    keep(grown())
    assert "(1 edited)" in ctxport("library", "mirror", "out").stderr
    assert written() == {name: text.replace(old, new)}


def test_a_mirror_that_was_moved_knows_its_chats_with_files():
    imported(export(BOTH))
    ctxport("library", "mirror", "first")
    Path("first").rename("out")
    assert "differs" not in ctxport("library", "mirror", "out").stderr
    assert linked() == COPIED


def grown():
    conversation = Library().read("c-1")
    more = chat("", "More")["messages"]
    return conversation | {"messages": conversation["messages"] + more, "updated": "2030-01-01T00:00:00.000Z"}


def test_a_backup_is_a_private_library():
    keep(chat("a", "tide"))
    ctxport("library", "backup", "copy 潮.db")
    assert "exists" in ctxport("library", "backup", "copy 潮.db", code=1).stderr
    before = Path("copy 潮.db").read_bytes()
    assert [hit["url"] for hit in Library("copy 潮.db").search("tide")] == [SITE + "a"]
    assert Path("copy 潮.db").read_bytes() == before  # so it may be read-only
    assert Path("copy 潮.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("what", [[SITE + "secret"], ["--account", "chatgpt/work", "--yes"], ["--all", "--yes"]])
def test_what_is_forgotten_is_on_the_disk_no_more(what):
    noise = random.Random(1).randbytes(20_000).hex(" ", 4)
    with opened() as idle:  # as a running server would, it keeps the log from being deleted
        keep(*[chat(f"other{number}", f"tide {number} {noise[:900]}") for number in range(40)])
        for day, word in enumerate(["quokkaone", "quokkatwo"], 1):
            keep(chat("secret", word, noise, title=word, day=f"2026-03-0{day}"), source="chatgpt/work")
        records = [row[0] for row in idle.execute("SELECT record FROM versions")]
        pieces = [record[-900:-860] for record in records if b"quokka" in zlib.decompress(record)]
        assert len(pieces) == 2
        ctxport("library", "forget", *what)
        assert idle.execute("PRAGMA freelist_count").fetchone()[0] == 0
        disk = b"".join(path.read_bytes() for path in library_path().parent.iterdir())
    assert [
        piece for piece in [*pieces, b"okka", b"secret", b"chatgpt/work", noise[-8:].encode()] if piece in disk
    ] == []
    assert len(found("tide", limit=99)) == (0 if "--all" in what else 40)
    check_soundness()


def test_forgetting_many_asks_first():
    keep(chat("a", "tide"))
    assert "Erase 1 conversation" in ctxport("library", "forget", "--all", input="n\n", code=1).stdout
    assert "It has: chatgpt/me" in ctxport("library", "forget", "--account", "me", code=1).stderr
    assert found("tide") == ["a"]
