import json
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from convert.converting import chat, convert, save, written
from sites.replies import claude_reply, node, said


@pytest.mark.parametrize(
    ("reply", "site"),
    [
        (chat(1), "chatgpt"),
        ([chat(1)], "chatgpt"),
        ({"title": "Paged", "messages": [node("user", "Hello 潮") | {"id": "a"}]}, "chatgpt"),
        (claude_reply(said("human", "Hello 潮")), "claude"),
    ],
)
def test_one_conversation_is_printed_and_its_site_detected(reply, site):
    result = convert(save("a.json", reply))
    assert (result.exit_code, result.stderr) == (0, "")
    assert f"source: {site}\n" in result.stdout
    assert "## User\n\nHello 潮\n" in result.stdout


def test_format_and_json():
    document = json.loads(convert(save("a.json", chat(1)), "--json", "--format", "user-only").stdout)
    assert [message["role"] for message in document["messages"]] == ["user"]
    assert document["url"] == "https://chatgpt.com/c/c-1"


@pytest.mark.parametrize("form", ["zip", "folder", "files"])
def test_a_split_export_in_each_form(form):
    files = [
        save("export/conversations-000.json", [chat(1), chat(2)]),
        save("export/conversations-001.json", [chat(3)]),
    ]
    others = [save("export/user.json", {"id": "u"}), save("export/shared_conversations.json", [{"id": "s"}])]
    with zipfile.ZipFile("export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in files + others:
            archive.write(name)
        archive.writestr("__MACOSX/export/._conversations-000.json", b"\0")
    result = convert(*{"zip": ["export.zip"], "folder": ["export"], "files": files}[form], "-o", "out")
    assert (result.exit_code, result.stdout, len(written())) == (0, "", 3)
    assert "Wrote 3 conversations to out." in result.stderr


def test_names_are_safe_unique_and_do_not_depend_on_the_order():
    chats = [chat(number, f"text {number}", title) for number, title in enumerate(["Same", "same", "../../x", None])]
    convert(save("a.json", chats))
    convert(save("b.json", [chat(9, title="Same"), *reversed(chats)]), "-o", "out")
    first, second = written("ctxport-export"), written()
    assert (len(first), len(second)) == (4, 5)
    for name, text in first.items():
        assert text.partition("## User")[2] == second[name].partition("## User")[2]
    assert sorted(path.name for path in Path().iterdir()) == ["a.json", "b.json", "ctxport-export", "out"]


def test_a_bad_conversation_is_named_and_the_rest_are_written():
    result = convert(save("a.json", [chat(1), {"title": "Odd\x1b[2J", "mapping": 7}, None, chat(2)]), "-o", "out")
    assert (result.exit_code, len(written())) == (1, 2)
    assert 'a.json, conversation 2 "Odd [2J" is not a conversation of a known site' in result.stderr
    assert "2 failed" in result.stderr


def test_an_empty_conversation_in_an_export_is_no_failure():
    result = convert(save("a.json", [claude_reply(), claude_reply(said("human", "Hi"))]), "-o", "out")
    assert (result.exit_code, len(written())) == (0, 1)
    assert "1 skipped" in result.stderr


def test_a_file_cut_short_keeps_what_came_before():
    result = convert(save("a.json", json.dumps([chat(1), chat(2), chat(3)]).encode()[:-50]), "-o", "out")
    assert (result.exit_code, len(written())) == (1, 2)
    assert "ends too early after conversation 2" in result.stderr


def test_bytes_that_are_not_text_cost_one_conversation():
    data = json.dumps([chat(1, "caf?"), chat(2)]).encode().replace(b"caf?", b"caf\xe9")
    result = convert(save("a.json", data), "-o", "out")
    assert (result.exit_code, len(written())) == (1, 1)
    assert "conversation 1 has bytes that are not UTF-8" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_that_windows_saves(encoding):
    assert "Hello 潮" in convert(save("a.json", json.dumps(chat(1), ensure_ascii=False).encode(encoding))).stdout


def test_half_an_emoji_costs_only_itself_wherever_a_chunk_ends():
    result = convert(save("a.json", chat(1, "a\ud83dbc \udc00 \\ud83d 😀" * 20_000)))
    assert result.stdout.count("a\ufffdbc \ufffd \\ud83d 😀") == 20_000


def test_json_lines_and_a_wrapped_list():
    save("in/a.json", f"{json.dumps(chat(1))}\n{json.dumps(chat(2))}\n".encode())
    save("in/b.json", {"conversations": [chat(3), chat(4)]})
    assert (convert("in", "-o", "out").exit_code, len(written())) == (0, 4)


@pytest.mark.parametrize(
    ("name", "data", "arguments", "cause"),
    [
        ("a.json", b"", [], "is empty"),
        ("a.json", b"[]", [], "holds no conversations"),
        ("a.json", b"<!doctype html>", [], "is a web page"),
        ("a.json", b"%PDF", [], "is not JSON"),
        ("a.json", b'{"a": 1,}', [], "is not valid JSON"),
        ("a.json", b"[" * 100_000, [], "nested more than 500"),
        ("a.json", b'{"detail": "Not found"}', [], "its fields are detail"),
        ("a.zip", b"PK\x03\x04", [], "not a whole zip"),
        ("a.json", chat(1), ["--site", "claude"], "cannot be read as a Claude conversation"),
        ("a.json", chat(1), ["--format", "code-only"], "nothing to show in the code-only format"),
        ("a.json", chat(1), ["-o", "a.json"], "cannot be the output folder"),
        ("a.json", b"[]", ["absent.json"], "absent.json cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(name, data, arguments, cause):
    result = convert(save(name, data), *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.parametrize(("flag", "choice"), [("--site", "chatgpt"), ("--format", "compact")])
def test_a_wrong_choice_lists_the_right_ones(flag, choice):
    result = convert(save("a.json", chat(1)), flag, "nope")
    assert result.exit_code == 2
    assert choice in result.stderr


def test_memory_follows_the_largest_conversation_and_not_the_export():
    convert(save("warm.json", chat(0)))
    save("a.json", [chat(number, "x" * 200_000) for number in range(100)])
    tracemalloc.start()
    try:
        result = convert("a.json", "-o", "out")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (result.exit_code, len(written())) == (0, 100)
    assert peak < Path("a.json").stat().st_size / 4


def test_a_wrapped_list_that_is_cut_short_keeps_what_came_before():
    data = json.dumps({"user": {"conversations": []}, "conversations": [chat(1), chat(2), chat(3)]}).encode()
    result = convert(save("a.json", data[:-50]), "-o", "out")
    assert (result.exit_code, len(written())) == (1, 2)
    assert "ends too early after conversation 2" in result.stderr


@pytest.mark.parametrize(
    "number", ["1e999", "-1e999", "1e-999", "1e99999999", "1e" + "9" * 20, "1e30", "9" * 400, "-" + "9" * 5000], ids=len
)
def test_a_time_that_no_clock_holds_costs_nothing(number):
    text = f'Say "{number} \\" {number} now'
    data = json.dumps(chat(1, text) | {"create_time": "TIME"}).replace('"TIME"', number)
    assert text in convert(save("a.json", data.encode())).stdout


@pytest.mark.parametrize("escaped", [False, True])
def test_valid_text_is_never_refused(escaped):
    text = "a\ufdd0b\ufdefc\ufffdd\ufffee\uffff\U0010ffff\ufeffz"
    data = json.dumps([chat(1, "caf?"), chat(2, text)], ensure_ascii=escaped).encode().replace(b"caf?", b"caf\xe9")
    convert(save("a.json", data), "-o", "out")
    (only,) = written().values()
    assert text in only


@pytest.mark.parametrize("about", [{}, {"id": "1", "title": "T", "model": "m", "created_at": 1, "updated_at": 2}])
@pytest.mark.parametrize("extra", [{}, {"id": "m", "parentId": None, "timestamp": 5}])
@pytest.mark.parametrize("count", [1, 2])
def test_the_common_chat_format_is_no_sites(about, extra, count):
    messages = [{"role": role, "content": "Hi"} | extra for role in ["user", "assistant"][:count]]
    result = convert(save("a.json", about | {"messages": messages}))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "is not a conversation of a known site" in result.stderr


def test_ctxport_s_own_json_is_named_as_such():
    Path("own.json").write_text(convert(save("a.json", chat(1)), "--json").stdout, encoding="utf-8")
    result = convert("own.json")
    assert result.exit_code == 1
    assert "is CtxPort's own JSON" in result.stderr
