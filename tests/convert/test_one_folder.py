"""A folder that is converted into again and again, and that the export and the user write to as well."""

import itertools
import json
import re
from pathlib import Path

import pytest
import yaml

from convert.converting import chat, convert, links, save, state, written
from ctxport.desktop.conversion import run
from sites.replies import chatgpt_reply, claude_reply, node, said

NAME = "2027-01-15 A chat (a6f7ef47).md"


def at(day, reply):
    return reply | {"create_time": 1_800_000_000, "update_time": 1_800_000_000 + day * 86_400}


def into_out(*chats, flags=()):
    result = convert(save("a.json", list(chats)), "-o", "out", *flags)
    assert result.exit_code == 0, result.stderr
    return result.stderr


def test_the_date_is_when_the_present_content_was_copied(monkeypatch):
    for now, day, flags, date in [(1, 1, [], 1), (2, 1, [], 1), (3, 2, [], 3), (4, 2, ["--format", "user-only"], 4)]:
        monkeypatch.setattr(run, "iso_time", lambda _, now=now: f"2030-01-0{now}T00:00:00.000Z")
        into_out(at(day, chat(1)), flags=flags)
        assert list(written()) == [NAME]
        assert f'date: "2030-01-0{date}T' in written()[NAME]


def test_a_chat_with_neither_id_nor_start_is_known_by_its_words():
    for texts, count in [(["Hi", "a"], 1), (["Hi", "a", "more"], 1), (["Hi", "a"], 1), (["Hi", "b"], 2)]:
        into_out({"chat_messages": [{"sender": "human", "text": text} for text in texts]})
        assert len(written()) == count
    assert "more" in str(written())


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_second_run_touches_nothing(flags):
    nameless = [{"chat_messages": [{"sender": "human", "text": text} for text in ["Hi", last]]} for last in "ab"]
    chats = [at(1, chat(1, "a\r\nb \ud83d")), chat(2) | {"create_time": None, "update_time": None}, *nameless]
    into_out(*chats, claude_reply(), flags=flags)
    before = state()
    assert "Wrote 0 conversations to out (4 unchanged, 1 skipped)." in into_out(
        claude_reply(), *chats[::-1], flags=flags
    )
    assert state() == before


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_renamed_chat_keeps_its_file_and_an_older_copy_leaves_it(flags):
    into_out(at(1, chat(1, "First")), flags=flags)
    (name,) = written()
    into_out(at(2, chat(1, "Second", "Renamed")), flags=flags)
    assert (list(written()), "Renamed" in written()[name], "Second" in written()[name]) == ([name], True, True)
    before = state()
    assert "1 older than the folder's" in into_out(at(1, chat(1, "First")), flags=flags)
    assert state() == before


@pytest.mark.parametrize("flags", [[], ["--json"], ["--html"]])
def test_a_file_with_messages_that_the_new_copy_lacks_is_kept_and_named(flags):
    def of(day, *texts):
        turns = [node(role, text) for role, text in zip(itertools.cycle(["user", "assistant"]), texts)]
        return at(day, chatgpt_reply(*turns, chat_id="c-1"))

    into_out(of(1, "Why?", "The moon pulls"), flags=[*flags, "--timestamps"])
    assert "Note" not in into_out(of(2, "Why?", "The moon pulls the sea."), flags=flags)
    for day, answer in [(3, "The moon and the sun pull."), (4, "Gravity")]:
        ((name, before),) = written().items()
        told = into_out(of(day, "Why?", answer), flags=flags)
        assert Path("out", re.search(r"They are in (.*)\.$", told, re.MULTILINE)[1]).read_text("utf-8") == before
        assert answer in written()[name]
    assert len(written("out/replaced")) == 2
    assert "Note" not in (told := into_out(of(4, "Why?", "Gravity"), flags=[*flags, "--format", "user-only"]))
    assert "1 in another format than before" in told


def test_the_order_of_copies_decides_no_name():
    copies = [at(day, chat(1, title=title)) for day, title in enumerate(["A chat", "Draft", "A chat"])]
    for number, order in enumerate(itertools.permutations(copies)):
        convert(save("a.json", order), "-o", str(number))
        assert list(written(str(number))) == [NAME]


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_partial_copy_never_replaces_a_whole_one(flags):
    whole, broken = at(1, chat(1)), at(2, chat(1))
    del broken["mapping"][broken["mapping"][broken["current_node"]]["parent"]]
    into_out(whole, flags=flags)
    before = state()
    assert "lacks messages, so 2027-01-15 A chat" in into_out(broken, flags=flags)
    assert state() == before
    for number, order in enumerate([(whole, broken), (broken, whole)]):
        convert(save("a.json", order), "-o", str(number), *flags)
        assert re.sub("date.*?Z", "", str(written(str(number)))) == re.sub("date.*?Z", "", str(written()))


def test_the_users_changes_stay_until_the_chat_changes():
    into_out(at(1, chat(1)))
    _, front, body = written()[NAME].split("---\n", 2)
    resaved = yaml.safe_dump(yaml.safe_load(front) | {"tags": ["sea"]})
    Path("out", NAME).unlink()
    save(
        "out/Mine.md", f"---\n{resaved}---\n{body.replace('Hello', '==Hello==')}\nNote\n".replace("\n", "\r\n").encode()
    )
    into_out(at(1, chat(1)))
    assert (list(written()), "Note" in written()["Mine.md"], links("out/index.md")) == (["Mine.md"], True, ["Mine.md"])
    into_out(at(2, chat(1, "More")))
    assert (list(written()), "More" in written()["Mine.md"]) == (["Mine.md"], True)


def test_other_options_rewrite_an_unchanged_chat():
    reply = at(1, chatgpt_reply(node("user", "Hi") | {"create_time": 1_800_000_000}, node("assistant", "Ho")))
    for flags, is_timed, is_answered in [
        (["--timestamps"], True, True),
        ([], False, True),
        (["--format", "user-only"], False, False),
        (["--timestamps"], True, True),
    ]:
        into_out(reply, flags=flags)
        (text,) = written().values()
        assert ("[Time:" in text, "Ho" in text) == (is_timed, is_answered)


def test_an_old_folder_keeps_its_names_and_a_chat_that_is_there_twice_is_named():
    for name, day in [("Draft.md", 1), ("A chat.md", 2)]:
        save(f"out/{name}", convert(save("a.json", at(day, chat(1)))).stdout.encode())
    assert "Draft.md is a second file of the chat in A chat.md" in into_out(at(3, chat(1, "More")))
    assert {name: "More" in text for name, text in written().items()} == {"Draft.md": False, "A chat.md": True}
    assert links("out/index.md") == ["A chat.md"]


def test_the_users_files_are_never_overwritten():
    excerpt = convert(save("a.json", at(0, chat(1)))).stdout.replace("nodes:", "omitted: 1\nnodes:")
    for name, text in [("index.md", "# Mine"), (NAME, excerpt)]:
        save(f"out/{name}", text.encode())
    before = state()
    into_out(at(1, chat(1)))
    into_out(at(2, chat(1)))
    assert (before.items() <= state().items(), len(state())) == (True, 4)
    assert links("out/index (CtxPort).md") == [NAME.replace(").", ") (2).")]


def test_the_index_covers_the_folder_and_names_what_could_not_be_read():
    bad = at(1, chat(2, title="Odd"))
    for step in bad["mapping"].values():
        if step.get("message"):
            step["message"]["content"] = 7
    assert convert(save("a.json", [at(1, chat(1, title="Café — [计划] #1")), bad]), "-o", "out").exit_code == 1
    into_out(claude_reply(said("human", "Hi")))
    assert sorted(links("out/index.md")) == sorted([*written(), "https://chatgpt.com/c/c-2"])
    assert "\npartial: true\n" in Path("out/index.md").read_text(encoding="utf-8")
    into_out(at(1, chat(2)))
    assert sorted(links("out/index.md")) == sorted(written())
    assert len(written()) == 3


def test_the_project_is_in_the_front_matter_and_the_json():
    path = save("a.json", chat(1) | {"gizmo_id": "g-p-12ab", "conversation_template_id": "g-p-12ab"})
    assert '\nproject: "g-p-12ab"\n' in convert(path).stdout
    assert json.loads(convert(path, "--json").stdout)["project"] == {"id": "g-p-12ab", "name": ""}
