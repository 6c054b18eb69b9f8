"""An export's images and uploads are copied beside their chats, and linked."""

import json
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from convert.converting import convert, links, save, state, written, zipped
from sites.replies import chatgpt_reply, node

PNG = b"\x89PNG\r\n\x1a\n\0"
PHOTO, PAPER, DRAWN = "file_" + "0a" * 16, "file-" + "Bc" * 11, "file_" + "0d" * 16


def chat(day=1, paper="Q1 (draft) #2.pdf", answer="[Plot](sandbox:/mnt/data/plot.png)"):
    prompt = node("user", "Look")
    prompt["content"] = {
        "content_type": "multimodal_text",
        "parts": [{"content_type": "image_asset_pointer", "asset_pointer": f"sediment://{PHOTO}"}, "Look"],
    }
    prompt["metadata"] = {"attachments": [{"id": PAPER, "name": paper}]}
    reply = chatgpt_reply(prompt, node("assistant", answer), title="Café 50%", chat_id="c")
    return reply | {"update_time": 1_800_000_000 + day}


def linked():
    """The content of each file that the only chat links, by name."""
    (name,) = written()
    paths = [Path("out", path) for path in links(f"out/{name}") if not path.startswith("sandbox:")]
    assert all(path.parent == Path("out/files", name.removesuffix(".md")) for path in paths)
    return {path.name: path.read_bytes() for path in paths}


def export(files, reply=None):
    return save("in.zip", zipped({"conversations.json": [reply or chat()]} | files, zipfile.ZIP_STORED))


BOTH = {f"{PHOTO}.dat": PNG, f"{PAPER}.dat": b"%PDF"}
COPIED = {"image.png": PNG, "Q1 (draft) 2.pdf": b"%PDF"}
CHATS = zipped({"conversations-000.json": [chat()]})


@pytest.mark.parametrize("is_unpacked", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"conversations.json": [chat()]} | BOTH,
        {
            "conversations.json": [chat()],
            f"user-1/{PHOTO}-ab.png": PNG,
            f"personal/files/{PAPER.upper()}-a.pdf": b"%PDF",
        },
        {"A/Conversations__a-0001.zip": CHATS, "A/Files__a-0001.zip": zipped(BOTH)},
        {"A/Conversations__a-part-0001.zip": CHATS, "A/Conversations__a-part-0002.zip": zipped(BOTH)},
    ],
    ids=["beside", "in folders", "in the portal's zip", "in a later part"],
)
def test_files_are_copied_and_linked_once(files, is_unpacked):
    paths = [save(f"in/{name}", value) for name, value in files.items()] if is_unpacked else []
    result = convert("in" if is_unpacked else save("in.zip", zipped(files)), "-o", "out")
    assert (result.stderr, linked()) == ("Wrote 1 conversation and 2 files to out.\n", COPIED)
    before = state()
    assert convert(*paths or ["in.zip"], "-o", "out").stderr == "Wrote 0 conversations to out (1 unchanged).\n"
    assert state() == before


def test_json_has_the_paths_and_a_format_takes_only_its_own_files():
    convert(export(BOTH), "-o", "out", "--json")
    (text,) = written().values()
    paths = [part["path"] for part in json.loads(text)["messages"][0]["parts"] if "path" in part]
    assert sorted(Path("out", path).read_bytes() for path in paths) == [b"%PDF", PNG]
    convert(export(BOTH, chat(answer="```\nx\n```")), "-o", "code", "--format", "code-only")
    assert (len(written("code")), Path("code/files").exists()) == (1, False)


def test_a_generated_image_is_found_by_its_generation():
    image = {"file_id": DRAWN, "file_name": "Owl.webp", "image_gen_generation_id": "9f-e", "origination_thread_id": "c"}
    convert(export(BOTH | {"library_files.json": [image], "Dall-E__a.zip": zipped({"9f-e.webp": b"owl"})}), "-o", "out")
    assert linked() == COPIED | {"Owl.webp": b"owl"}


def test_so_is_one_that_its_message_names():
    reply = chat()
    reply["mapping"]["n1"]["message"]["content"]["parts"][0]["metadata"] = {"dalle": {"gen_id": "9F"}}
    convert(export({f"{PAPER}.dat": b"%PDF", "Dall-E__a.zip": zipped({"9F.png": PNG})}, reply), "-o", "out")
    assert linked() == COPIED


@pytest.mark.parametrize(
    ("files", "warned"),
    [
        ({}, []),
        ({f"{PHOTO}-a.png": PNG}, []),
        ({f"{PHOTO}.dat": PNG}, ["Q1 (draft) #2.pdf"]),
        ({f"{PAPER}.dat": b"%PDF"}, [PHOTO]),
    ],
)
def test_an_absent_file_is_named_but_warned_of_only_where_the_export_has_its_kind(files, warned):
    result = convert(export(files), "-o", "out")
    (text,) = written().values()
    assert [line for line in text.splitlines() if "could not be saved" in line] == [
        f'  - "The file {name} could not be saved. It is not in the export."' for name in warned
    ]
    assert (result.exit_code, "## Missing" in Path("out/index.md").read_text(encoding="utf-8")) == (0, bool(warned))
    assert ("Not in what you gave" in result.stderr, "plot.png" in result.stderr) == (True, False)
    convert(export(BOTH), "-o", "out")
    assert linked() == COPIED
    assert not any("could not be saved" in path.read_text(encoding="utf-8") for path in Path("out").glob("*.md"))


def test_an_old_plot_is_never_expected():
    reply = json.loads(json.dumps(chat()).replace(PHOTO, "0b38c35a-0000-4000-8000-000000000000"))
    result = convert(export({f"{PAPER}.dat": b"%PDF"}, reply), "-o", "out")
    assert result.stderr == "Wrote 1 conversation and 1 file to out.\n"


def test_saved_files_stay_linked_and_are_never_overwritten():
    convert(export(BOTH), "-o", "out")
    convert(save("conversations.json", [chat(2, answer="Later")]), "-o", "out")
    assert (linked(), "Later" in str(written())) == (COPIED, True)
    (paper,) = Path("out/files").glob("*/*.pdf")
    paper.write_bytes(b"Mine")
    before = state()
    convert(export(BOTH, chat(2, answer="Later")), "-o", "out")
    assert state() == before
    convert(export(BOTH, chat(3)), "-o", "out")
    assert (paper.read_bytes(), linked()) == (b"Mine", {"image.png": PNG, "Q1 (draft) 2 (2).pdf": b"%PDF"})


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_an_absent_image_does_not_take_the_link_of_one_that_is_labelled_alike(flags):
    reply = chat()
    absent = {"content_type": "image_asset_pointer", "asset_pointer": f"sediment://{DRAWN}"}
    reply["mapping"]["n1"]["message"]["content"]["parts"].insert(0, absent)
    convert(export(BOTH, reply), "-o", "out", *flags)
    before = state()
    convert("in.zip", "-o", "out", *flags)
    assert state() == before


def test_a_deleted_file_comes_back():
    convert(export(BOTH), "-o", "out")
    next(Path("out/files").glob("*/*.png")).unlink()
    assert "Wrote 0 conversations and 1 file" in convert("in.zip", "-o", "out").stderr
    assert linked() == COPIED


@pytest.mark.parametrize(
    "name", ["../../../x.pdf", "/tmp/x.pdf", "C:\\..\\x.pdf", "..", "a\0b", "潮" * 300 + ".pdf"], ids=len
)
def test_no_name_leaves_the_chats_folder(name):
    files = {f"{PHOTO}.dat": PNG, f"personal/files/../../../{PAPER}.dat": b"%PDF"}
    assert convert(export(files, chat(paper=name)), "-o", "out").exit_code == 0
    assert (sorted(linked().values()), sorted(map(str, Path().iterdir()))) == ([b"%PDF", PNG], ["in.zip", "out"])


def test_a_damaged_or_huge_file_costs_only_itself():
    damaged = Path(export(BOTH | {f"{PAPER}.dat": b"x" * 9000 + b"%PDF"})).read_bytes().replace(b"%PDF", b"%PDG")
    huge = zipped({"conversations.json": [chat()]} | BOTH | {f"{PAPER}.dat": bytes(65 << 20)})
    for data, cause in [(damaged, "cannot be copied: Bad CRC"), (huge, "over 200 times")]:
        result = convert(save("in.zip", data), "-o", "out")
        assert (result.exit_code, cause in result.stderr, linked()) == (1, True, {"image.png": PNG})
        assert len(list(Path("out/files").glob("*/*"))) == 1
        assert "The file Q1 (draft) #2.pdf could not be saved" in str(written())


def test_a_large_file_is_streamed():
    convert(export(BOTH), "-o", "warm")
    export({"Files__a.zip": zipped(BOTH | {f"{PAPER}.dat": bytes(30 << 20)}, zipfile.ZIP_STORED)})
    tracemalloc.start()
    try:
        convert("in.zip", "-o", "out")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (peak < 5 << 20, len(linked()["Q1 (draft) 2.pdf"])) == (True, 30 << 20)
