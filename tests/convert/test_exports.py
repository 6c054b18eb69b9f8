"""Exports as they arrive: every file is converted, or is named."""

import itertools
import json
import os
import sys
import tempfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from convert.converting import chat, convert, save, written, zipped
from ctxport.desktop.imports import archives
from sites.replies import claude_reply, said

UUID = "0a1b2c3d-0000-4000-8000-00000000000a"


@pytest.fixture(params=["folder", "zip", "zip in a folder", "zip in a zip"])
def export(request):
    """Saves the files in each form that an export takes, and gives its path."""

    def pack(files):
        if request.param == "zip":
            return save("in.zip", zipped(files))
        if request.param == "zip in a zip":
            return save("in.zip", zipped({"Mine/Inner.ZIP": zipped(files)}))
        for name, value in (files if request.param == "folder" else {"a/b.zip": zipped(files)}).items():
            save(f"in/{name}", value)
        return "in"

    return pack


def claude_chat(number):
    return claude_reply(said("human", f"Question {number}")) | {"uuid": f"u-{number}"}


def manifest(*names):
    link = "https://claude.ai/export/SECRET"
    return {"data_files": [{"category": name.split("-")[0], "filename": name, "export_url": link} for name in names]}


def test_renamed_copies_are_read(export):
    names = ["conversations.json", "conversations(1).json", "CONVERSATIONS-001.JSON", "Copy of conversations.json"]
    names += ["conversations.json.bak", "last spring.json", "lines.jsonl", f"projects/{UUID}.json"]
    result = convert(export({name: [chat(number)] for number, name in enumerate(names)}), "-o", "out")
    assert (result.exit_code, result.stderr) == (0, "Wrote 8 conversations to out.\n")


@pytest.mark.parametrize("site", [[], ["--site", "chatgpt"]])
def test_whatever_is_not_read_is_named_and_images_do_not_drown_it(export, site):
    others = {"chat.html": b"<p>", "user.json": {"id": "u"}, "notes.json": [1], ".hidden.json": [chat(2)], "a.7z": b""}
    images = {f"pictures/{number}.png": b"" for number in range(50)}
    path = export({"conversations.json": [chat(1)]} | others | images)
    result = convert(path, "-o", "out", *site)
    assert (result.exit_code, len(written())) == (0, 1)
    assert [name for name in others if name not in result.stderr] == []
    assert "and 47 more .png files" in result.stderr
    assert len(result.stderr.splitlines()) < 16
    in_full = convert(path, "--list-skipped", *site)
    assert [name for name in others | images if name not in in_full.stderr] == []
    assert "Hello 潮" in in_full.stdout


def test_chatgpts_privacy_portal_export_without_the_older_one_among_its_uploads(export):
    older = zipped({"conversations.json": [chat(9)]})
    first = {"conversations-001.json": [chat(1)], "file-Ab12-old.zip": older, "file_ab-conversations.json": [chat(9)]}
    files = {
        "Activity/Conversations__a-part-0001.zip": zipped(first),
        "Activity/Conversations__a-part-0002.zip": zipped({"conversations-002.json": [chat(2)]}),
        "Activity/Files__a-files-0001.zip": older,
        "Financial/payments.csv": b"",
    }
    result = convert(export(files), "-o", "out")
    assert (result.exit_code, len(written())) == (0, 2)
    assert all(name in result.stderr for name in ["file-Ab12-old.zip", "Files__a-files-0001.zip", "payments.csv"])


def test_claudes_category_zips(export):
    files = {
        "manifest-1.json": manifest("conversations-000.zip", "conversations-001.zip", "projects-000.zip"),
        "conversations-000.zip": zipped({"conversations.json": [claude_chat(1)]}),
        "conversations-001.zip": zipped({"conversations.json": [claude_chat(2)]}),
        "projects-000.zip": zipped({f"projects/{UUID}.json": {"uuid": UUID, "name": "P", "created_at": "2026"}}),
        "light_metadata-000.zip": zipped({"users.json": [{"uuid": UUID}], "login_history.json": []}),
        "frames-000.zip": zipped({f"artifacts/{UUID}/artifact.json": {}, f"artifacts/{UUID}/page.md": b"#"}),
    }
    for paths in [[export(files)], [save(f"loose/{name}", value) for name, value in files.items()]]:
        result = convert(*paths, "-o", "out")
        assert (result.exit_code, len(written())) == (0, 2)
        assert all(name in result.stderr for name in ["manifest-1.json", "users.json", "page.md", "projects-000.zip"])


@pytest.mark.parametrize("site", [[], ["--site", "claude"]])
def test_claudes_manifest_is_explained_and_keeps_its_links_secret(site):
    result = convert(save("m.json", manifest("conversations-000.zip", "conversations-001.zip")), *site)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "No chats were read from conversations-000.zip, conversations-001.zip. Open the manifest" in result.stderr
    assert "SECRET" not in result.stderr

    result = convert("m.json", save("conversations-000.zip", zipped({"conversations.json": [claude_chat(1)]})), *site)
    assert result.exit_code == 1
    assert "No chats were read from conversations-001.zip." in result.stderr


def test_a_zip_and_its_unpacked_copy_do_not_pass_for_two_parts_of_the_manifest():
    first = {"conversations.json": [claude_chat(1)]}
    save("in/m.json", manifest("conversations-000.zip", "conversations-001.zip"))
    save("in/conversations-000.zip", zipped(first))
    save("in/conversations.json", first["conversations.json"])
    result = convert("in", "-o", "out")
    assert result.exit_code == 1
    assert "No chats were read from conversations-001.zip." in result.stderr

    save("in/the rest.zip", zipped({"conversations.json": [claude_chat(2)]}))
    assert convert("in", "-o", "out").exit_code == 0


def test_another_sites_export_is_named_once():
    nodes = {key: {"id": key, "message": {"fragments": []}} for key in "12"}
    result = convert(save("in/conversations.json", [{"id": "a", "title": "T", "mapping": nodes}] * 300)[:2])
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    assert "conversations.json is skipped: none of its 300 items can be read" in line


def test_a_damaged_file_is_an_error_under_any_name(export):
    files = {"conversations.json": [chat(1)], "more.json": json.dumps(chat(2)).encode()[:-9], "part.zip": b"PK"}
    result = convert(export(files), "-o", "out")
    assert (result.exit_code, len(written())) == (1, 1)
    assert "more.json ends too early" in result.stderr
    assert "part.zip is not a whole zip" in result.stderr


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_both_read():
    convert(save("a.zip", zipped([("conversations.json", [chat(number)]) for number in (1, 2)])), "-o", "out")
    assert len(written()) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_what_a_folder_walk_leaves_out_is_named():
    save("in/a.json", chat(1))
    Path("in/loop").symlink_to(".")
    Path("in/gone.json").symlink_to("nowhere")
    os.mkfifo("in/pipe.json")
    convert("in", "--json", "-o", "in/out")
    result = convert("in", "--json", "-o", "in/out")
    assert result.exit_code == 0
    assert all(f"  in/{name}\n" in result.stderr for name in ["loop", "gone.json", "pipe.json", "out"])


@pytest.mark.parametrize("mode", [[], ["--json"], ["-o", "out"], ["-o", "out", "--json"]])
@pytest.mark.parametrize("times", [(1_700_000_000, 1_700_000_001, 1_700_000_002), (None, None, None)])
def test_of_several_copies_the_newest_is_written(mode, times):
    texts = ["First", "Second", "Third"]
    for count, (title, time) in enumerate(zip(["Draft", "Renamed", "Draft"], times, strict=True), 1):
        reply = claude_reply(*[said("human", text) for text in texts[:count]])
        save(f"{count}.json", reply | {"uuid": "u", "name": title, "updated_at": time})
    for order in itertools.permutations(["1.json", "2.json", "3.json"]):
        result = convert(*order, *mode)
        (text,) = written().values() if "-o" in mode else [result.stdout]
        assert (result.exit_code, "Third" in text) == (0, True)
        assert "copies" in result.stderr


def test_the_newest_copy_may_be_shorter_or_have_nothing_in_the_format():
    old = save("old.json", [chat(1, "```\ndeleted code\n```") | {"update_time": 1_700_000_000}, chat(2, "```\nb\n```")])
    new = save("new.json", chat(1, "Short") | {"update_time": 1_900_000_000})
    for order in [(old, new), (new, old)]:
        convert(*order, "--format", "code-only", "-o", "out")
        (text,) = written().values()
        assert "deleted code" not in text


def test_chats_without_ids_that_begin_alike_are_both_written():
    chats = [{"chat_messages": [{"sender": "human", "text": text} for text in ["Hi", last]]} for last in "ab"]
    convert(save("a.json", [*chats, chats[0]]), "-o", "out")
    assert len(written()) == 2


def test_an_image_that_only_the_library_names_has_a_placeholder(export):
    def step(parent, role, time, text):
        content = {"content_type": "text", "parts": [text]}
        return {"parent": parent, "message": {"author": {"role": role}, "create_time": time, "content": content}}

    def image(name, message, **changes):
        about = {"file_id": f"file_{name}", "file_name": f"{name}.png", "image_gen_generation_id": "g"}
        return about | {"origination_thread_id": "c", "origination_message_id": message} | changes

    start = 1_800_000_000
    mapping = {
        "a": step(None, "user", start, "An owl, please."),
        "left": step("a", "assistant", start + 1, "Abandoned"),
        "b": step("a", "user", start + 2, "And a heron."),
    }
    library = [image("owl", "a"), image("heron", "omitted"), image("crow", "left")]
    library += [image("upload", "a", image_gen_generation_id=None), image("other", "a", origination_thread_id="d")]
    reply = {"conversation_id": "c", "current_node": "b", "mapping": mapping}
    result = convert(export({"conversations.json": [reply], "library_files.json": library}))
    turns = [turn.split("\n\n", 1)[1].strip() for turn in result.stdout.split("\n## ")[1:]]
    assert turns == ["An owl, please.", "[Image: owl.png]", "And a heron.", "[Image: heron.png]"]
    assert "does not say where a generated image belongs" in result.stderr


def test_inner_zips_share_the_outer_ones_limit(monkeypatch):
    monkeypatch.setattr(archives, "_SMALL_MB", 1)
    parts = {f"{n}.zip": zipped({"conversations.json": [chat(n, "a" * 600_000)]}) for n in range(3)}
    result = convert(save("a.zip", zipped(parts)), "-o", "out")
    assert (result.exit_code, len(written())) == (1, 1)
    assert "a.zip/1.zip would make the outer zip unpack to 1 MB" in result.stderr


def test_the_other_limits_hold_inside(monkeypatch):
    monkeypatch.setattr(archives, "MOST_INNER_ZIPS", 9)
    plain = deep = zipped({"conversations.json": [chat(1)]})
    for _ in range(archives.MOST_DEPTH - 1):
        deep = zipped({"z.zip": deep})
    assert convert(save("a.zip", deep)).exit_code == 0
    for inner, cause in [
        (deep, "is more than 5 zips deep"),
        (zipped({f"{number}.zip": plain for number in range(9)}), "over 9 zips inside one"),
        (zipped({"conversations.json": []}, zipfile.ZIP_BZIP2), "another method than Deflate"),
    ]:
        result = convert(save("a.zip", zipped({"z.zip": inner})))
        assert (result.exit_code, cause in result.stderr) == (1, True)


def test_an_inner_zip_is_neither_held_in_memory_nor_left_on_disk(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    convert(save("warm.json", chat(0)))
    inner = zipped({"conversations.json": [chat(1)], "a.png": os.urandom(20 << 20)}, zipfile.ZIP_STORED)
    save("a.zip", zipped({"inner.zip": inner}, zipfile.ZIP_STORED))
    tracemalloc.start()
    try:
        result = convert("a.zip")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (result.exit_code, peak < 5 << 20, written("temporary")) == (0, True, {})
