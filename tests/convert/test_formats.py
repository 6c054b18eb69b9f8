"""Other sites' exports: what each gives, and that its archive's other files raise no alarm."""

import gzip
import json
import os
import tracemalloc
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from convert.converting import convert, links, save, written, zipped
from convert.exports import ASSET, CHAT, PNG, activity, cell, copilot, deepseek, exchange, grok, page, perplexity
from ctxport.desktop.imports import detection, stream
from ctxport.desktop.imports.formats.takeout.answers import parts_of
from ctxport.desktop.imports.formats.takeout.dates import Dates
from manifests.fixtures.librechat import ANSWER, ASK
from sites.replies import claude_reply, said

ROWS = exchange("Tides", "2026-03-01T10:00:00", "Why; 潮?", 'The "moon",\nmostly.')
DATE = "Mar 1, 2026, 11:00:00\u202fAM GMT+01:00"
FILES = {
    "grok": grok(("a", None, "human", "Why?"), ("b", "a", "ASSISTANT", "The moon.")),
    "deepseek": deepseek(("root", {"REQUEST": "Why?"}), ("1", {"THINK": "Hm", "RESPONSE": "The moon."})),
    "perplexity": perplexity((CHAT, "Why?", "The moon.")),
    "copilot": copilot(*exchange("Tides", "2026-03-01T10:00:00", "Why?", "The moon.")),
    "gemini": [activity("Prompted Why?", "<p>The moon.</p>", chat="ab12")],
    "gemini page": page(cell(activity("Prompted\xa0Why?", "<p>The moon.</p>", chat="ab12"), DATE)),
    "gemini workspace": {
        "conversation_turns": [{"user_turn": {"prompt": "Why?"}}, {"system_turn": {"text": [{"data": "The moon."}]}}]
    },
    "aistudio": {
        "chunkedPrompt": {"chunks": [{"role": "user", "text": "Why?"}, {"role": "model", "text": "The moon."}]}
    },
    "librechat": {
        "conversationId": CHAT,
        "exportAt": "08:12:16 GMT-0400",
        "messages": [ASK, ANSWER | {"text": "The moon."}],
    },
    "open-webui": [
        {
            "id": "",
            "history": {
                "currentId": "b",
                "messages": {
                    "a": {"id": "a", "parentId": None, "role": "user", "content": "Why?"},
                    "b": {"id": "b", "parentId": "a", "role": "assistant", "content": "The moon."},
                },
            },
        }
    ],
}


def chats(data, *options, code=0):
    """Oldest first."""
    result = convert(save("in.dat", data), "--json", "-o", "out", *options)
    assert result.exit_code == code, result.stderr
    found = [json.loads(text) for text in written().values()]
    for path in Path("out").glob("*.json"):
        path.unlink()
    return sorted(found, key=lambda chat: chat["created"])


def texts(chat):
    return [part["text"] or part.get("name") for message in chat["messages"] for part in message["parts"]]


def test_each_is_known_under_any_name_in_a_zip():
    files = {f"Mine/{number}": data for number, data in enumerate(FILES.values())}
    found = chats(zipped(files | {"Mine/notes": b"[to do]", "Mine/a.html": b"<p>", "Mine/b.csv": b"a,b\n1,2"}))
    assert sorted(chat["source"] for chat in found) == sorted(name.split()[0] for name in FILES if "page" not in name)
    for chat in found:
        assert texts(chat) == ["Why?", "The moon."]
        assert [message["role"] for message in chat["messages"]] == ["user", "assistant"]
        assert chat["id"]
        assert [warning for warning in chat["warnings"] if "from a data export" not in warning] == []


def test_a_file_that_fits_none_or_two_or_another_site_is_told(monkeypatch):
    assert "nor any other format that CtxPort knows" in convert(save("a.csv", b"Timestamp,ClientApp,Prompt")).stderr
    assert (
        "is from Grok's data export, which --site claude"
        in convert(save("a", FILES["grok"]), "--site", "claude").stderr
    )
    twins = [replace(each, name="a twin") for each in detection.FORMATS]
    monkeypatch.setattr(detection, "FORMATS", detection.FORMATS + twins)
    for name in ("grok", "copilot"):
        for path in (save("a", FILES[name]), save("b.zip", zipped({"b": FILES[name]}))):
            result = convert(path)
            assert (result.exit_code, "or a twin, so it is not read" in result.stderr) == (1, True)


def test_a_damaged_line_costs_only_itself():
    line = json.dumps(FILES["deepseek"][0])
    data = "\n".join([line, line[:40], line.replace(CHAT, ASSET)]).encode()
    assert len(chats(data, code=1)) == 2


@pytest.mark.parametrize("as_page", [False, True])
def test_a_takeout_archive(as_page):
    upload, made = "my notes-0123456789abcdef.json", "123-0123456789abcdef.png"
    notes = [{"name": "Attached 1 file."}, {"name": "-  my notes.json", "url": upload}]
    answer = (
        "<p>It is $a_1 * b_2$.</p><pre><code class='language-md'>```\nx &lt; y\n```\n</code></pre>"
        f'<p><img alt="" src="{made}"></p><table><tr><th>a|b</th></tr><tr><td>c</td></tr></table>'
    )
    records = [
        activity("Created Gemini Canvas titled Plan", subtitles=[{"name": "```py\nprint(1)\n```"}]),
        activity("Gave feedback: Good response"),
        activity("Used Gemini", product="Android") | {"header": "Gemini", "title": "Opened it"},
        activity("Prompted Unanswered", chat="ab12"),
        activity(f"Prompted <b>Two</b>\n{DATE}\nlines", answer, chat="ab12", subtitles=notes, attachedFiles=[upload]),
    ]
    search = [activity("Searched for tides", product="Search")]
    name, pack = ("A.html", lambda rows: page(*[cell(row, DATE) for row in rows])) if as_page else ("A.json", list)
    files = {
        f"Takeout/活動/Gemini アプリ/{name}": pack(records),
        f"Takeout/活動/Gemini アプリ/{upload}": FILES["grok"],
        f"Takeout/活動/Gemini アプリ/{made[:-3]}jpg": PNG,
        f"Takeout/活動/検索/{name}": pack(search),
        "Takeout/Chrome/History.json": {"Browser History": []},
        "Takeout/Drive/tsconfig.json": b"{ // not quite JSON",
        "Takeout/Gemini/gemini_gems_data.html": b"<div></div>",
    }
    result = convert(save("takeout.zip", zipped(files)), "-o", "out")
    assert (result.exit_code, "Error" in result.stderr, len(written())) == (0, False, 2)
    assert "only Gems" in result.stderr
    canvas, (name, chat) = sorted(written().items(), key=lambda pair: "ab12" in pair[1])
    assert "[Document: Plan]\n```py\nprint(1)\n```" in canvas[1]
    assert 'url: "https://gemini.google.com/app/ab12"' in chat
    assert f"<b>Two</b>\n{DATE}\nlines\n\n## Assistant\n\nIt is $a_1 * b_2$.\n\n````md\n```\nx < y\n```\n````" in chat
    assert chat.endswith("| a\\|b |\n| --- |\n| c |\n\n## User\n\nUnanswered\n")
    assert [Path(link).name for link in links(f"out/{name}")] == ["my notes.json", "123.png"]


def test_takeout_in_an_unknown_language_and_without_ids():
    times = [f"2026-03-01T{clock}:00Z" for clock in ("10:00", "10:20", "10:45", "12:00", "12:01")]
    records = [activity(f"Kysyit: Miksi {at}?", "<p>Kuu</p>", time) for at, time in enumerate(times)]
    records += [activity("Käytit ominaisuutta", time=times[0])] * 2
    records += [activity("Kysyit: Entä?", time="2026-03-01T12:02:00Z", extra={"body": "Jotain uutta tekstiä"})]
    first, second = chats(records[::-1])
    assert texts(first) == ["Miksi 0?", "Kuu", "Miksi 1?", "Kuu", "Miksi 2?", "Kuu"]
    assert texts(second)[-2:] == ["Entä?", "text in a field that is not known"]
    assert "within 30 minutes" in str(first["warnings"])
    assert "`extra.body`" in str(second["warnings"])
    assert texts(chats([{"safeHtmlItem": [{"html": "Kuu"}]}])[0]) == ["message without text", "Kuu"]
    assert len(chats([{"note": "Of no known kind"}, records[0]], code=1)) == 1
    (odd,) = chats([activity("Dictated a long letter")])
    assert (texts(odd), "placeholder" in str(odd["warnings"])) == (["Dictated a long letter"], True)


def test_takeout_keeps_a_prompts_link_and_an_answers_exponent():
    record = cell(activity("Prompted Sum up\nLINK", "<p>x<sup>2</sup></p>"), DATE)
    (chat,) = chats(page(record.replace("LINK", '<a href="https://a.example/">https://a.example/</a>')))
    assert texts(chat) == ["Sum up\nhttps://a.example/", "x<sup>2</sup>"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("<ul><li><pre><code>a\n</code></pre><em>Then</em> go</li></ul>", "- ```\n  a\n  ```\n\n  *Then* go"),
        ("<ul><li>a<ol><li><pre>b</pre></li></ol>\nc</li></ul>", "- a\n  1. ```\n     b\n     ```\n\n  c"),
        ('<div><pre><code class="language-py"><div class="k">a</div>\n b</code></pre></div>', "```py\na\n b\n```"),
        ("<ul><li><pre>a\r b\r\n</pre></li></ul>", "- ```\n  a\n   b\n  ```"),
        ('<style>p{}</style><a href="https://a.example/"><div>a</div></a>', "[a](https://a.example/)"),
        ('<ol start="9">\n<li>a\n<ul>\n<li>b</li>\n</ul>\n</li>\n<li>c</li>\n</ol>', "9. a\n   - b\n10. c"),
        ("<blockquote><p>a<br>\nb</p><h3>c</h3></blockquote><hr>", "> a  \n> b\n>\n> ### c\n\n---"),
        (
            '<p><b>a </b><code>`b</code> <a href="https://a.example/(c)">c</a></p>',
            "**a** `` `b `` [c](https://a.example/%28c%29)",
        ),
        ("<p>$$a \\\\\nb_1 &lt; c$$</p></div><new>d", "$$a \\\\\nb_1 < c$$\n\nd"),
        ("<pre>a<br>b</pre>", "```\na\nb\n```"),
        (
            '<table><tr><th colspan="2">H</th></tr><tr><td>a</td><td>b</td></tr></table>',
            "| H | |\n| --- | --- |\n| a | b |",
        ),
    ],
    ids=range(11),
)
def test_a_takeout_answer_is_the_markdown_that_it_was_made_from(answer, expected):
    assert parts_of(answer, None) == [{"type": "text", "text": expected}]


@pytest.mark.parametrize(
    "answer",
    ["<div>" * 1000 + "The moon.", "<![odd]>The moon.", '<ol start="²"><li>The moon.'],
    ids=["deep", "malformed", "odd start"],
)
def test_a_takeout_answer_that_cannot_be_parsed_is_kept_with_a_warning(answer):
    (chat,) = chats([activity("Prompted Why?", answer)])
    assert ("The moon." in texts(chat)[1], "malformed HTML" in str(chat["warnings"])) == (True, True)


@pytest.mark.parametrize(
    "answer",
    [
        {"text": ["It is the moon", None]},
        {"text": [{"preamble": "Well", "data": {"body": "It is the moon"}}]},
        {"text": [{"data": "Well", "cards": {"content": "It is the moon"}}]},
        {"text": [{"data": "Well"}], "model_thoughts": ["It is the moon"]},
        {"text": [{"data": "Well"}], "model_thoughts": [{"headline": "Hm", "body": "It is the moon"}]},
    ],
    ids=range(5),
)
def test_workspace_keeps_the_words_of_a_known_field_in_a_new_form(answer):
    (chat,) = chats({"conversation_turns": [{"user_turn": {"prompt": "Why?"}}, {"system_turn": answer}]}, "--thinking")
    assert "It is the moon" in " ".join(texts(chat))


def test_workspace_keeps_cards_thinking_and_images_and_leaves_out_what_was_deleted():
    image = "conversation_1_turn_1_images_0"
    answer = {
        "text": [{"data": "The moon."}, {"cards": [{"content": "A card"}]}],
        "model_thoughts": [{"headline": "Hm", "description": "Let me see about the tides."}],
        "images": [image],
        "turn_index": 1,
    }
    turns = [{"user_turn": {"prompt": "Why?", "turn_index": 0}}, {"system_turn": answer}]
    turns.append({"user_turn": {"prompt": "Oops", "turn_deleted_time": "2026-03-01T10:00:00Z"}})
    folder = "Takeout/Gemini in Workspace/Conversation History/"
    files = {folder + "conversation_1.txt": {"conversation_turns": turns}, f"{folder}{image}.png": PNG}
    (chat,) = chats(zipped(files), "--thinking")
    assert (texts(chat)[:4], chat["warnings"]) == (
        ["Why?", "**Hm**\n\nLet me see about the tides.", "The moon.", "A card"],
        [],
    )
    assert Path("out", chat["messages"][-1]["parts"][-1]["path"]).read_bytes() == PNG
    again = {"system_turn": {"text": [{"chart": {"about": "Words of a new kind"}}], "turn_index": 1}}
    (chat,) = chats({"conversation_turns": [*turns, again]})
    assert ("replaced ones may be" in str(chat["warnings"]), texts(chat)[-1]) == (True, "Words of a new kind")


def test_a_takeout_that_cannot_be_read_names_the_cause():
    assert "packed with gzip" in convert(save("takeout.tgz", gzip.compress(b"x"))).stderr
    assert "Error" in convert(save("a.zip", zipped({"Takeout/My Activity/Gemini Apps/A.json": b'[{"hea'}))).stderr


def test_the_pages_dates():
    for text in [
        "1 Mar 2026, 10:00:00 GMT",
        "Mar 1, 2026, 2:00:00\u202fAM PST",
        "01.03.2026, 11:00:00 MEZ",
        "2026/03/01 19:00:00 JST",
        "2026. 3. 1. 오후 7:00:00 KST",
        "1 de mar. de 2026, 07:00:00 BRT",
        "2026年3月1日 GMT+08:00 18:00:00",
    ]:
        assert Dates().read(text) == ("2026-03-01T10:00:00+00:00", ""), text
    dates = Dates()
    for hour in range(24):
        for clock in (f"{hour:02}:34:56", f"{hour % 12 or 12}:34:56 {'AP'[hour // 12]}M"):
            assert dates.read(f"Mar 1, 2026, {clock} UTC")[0] == f"2026-03-01T{hour:02}:34:56+00:00"
    assert "zone" in dates.read("1 Mar 2026, 15:30:00 IST")[1]
    assert dates.read("")[0] == ""


@pytest.mark.parametrize("name", ["gemini", "gemini page", "copilot"])
def test_a_file_that_is_cut_short_gives_partial_chats_and_an_error(name):
    records = [activity(f"Prompted {text}", "<p>Yes</p>", chat="ab12") for text in ("Newer", "Older")]
    data = {
        "gemini": json.dumps(records).encode()[:-20],
        "gemini page": page(*[cell(record, DATE) for record in records])[:-90],
        "copilot": copilot(("Tides", "2026-03-01T09:00:00", "Human", "a,\nb"), *ROWS)[:-5],
    }[name]
    (chat,) = chats(data, code=1)
    assert (chat["partial"], len(chat["messages"])) == (True, 2)


def test_copilots_csv_as_spreadsheets_save_it():
    (clean,) = chats(copilot(*ROWS))
    assert texts(clean) == ["Why; 潮?", 'The "moon",\nmostly.']
    for data in [
        b"sep=;\r\n" + copilot(*ROWS, delimiter=";", encoding="utf-8") + b";;;\r\n",
        copilot(*ROWS, delimiter="\t", encoding="utf-16"),
        copilot(*ROWS[::-1]).replace(b"2026-03-01T", b"2026/3/1 ").replace(b"Author", b"AUTHOR"),
    ]:
        assert [chat | {"date": clean["date"]} for chat in chats(data)] == [clean]
    (chat,) = chats(copilot(*ROWS).replace(b"2026-03-01T10:00:00", b"01/03/2026 10:00"))
    assert "'01/03/2026 10:00' are left out" in str(chat["warnings"])
    assert "lacks the column Time" in convert(save("a.csv", b"Conversation,Author,Message\nT,AI,Hi")).stderr
    result = convert(save("a.csv", copilot(("T", ROWS[0][1], "Human", "café"), encoding="cp1252")))
    assert (result.exit_code, "Save the file as UTF-8" in result.stderr) == (1, True)


def test_what_copilots_csv_has_lost_is_said():
    rows = exchange("Cut", "2026-03-01T10:00:00", "#NAME?", "a" * 100 + "...")
    rows += exchange("", "2026-03-02T10:00:00", "", r"Try [this](ca://s?q=a_(b)) \(x\)") + [
        ("", "2026-03-02T10:01:00", "Bot", "Odd")
    ]
    cut, untitled = chats(copilot(*rows))
    assert (cut["partial"], texts(cut)[0]) == (True, "a message that a spreadsheet took for a formula")
    assert texts(untitled)[1:] == ["Try this $x$", "2026-03-02T10:01:00\nBot\nOdd"]
    assert untitled["messages"][0]["parts"] == [{"type": "attachment", "text": ""}]


def test_groks_archive():
    data = grok(
        ("a", None, "human", "Why?", {"file_attachments": [ASSET]}),
        ("b", "a", "assistant", "The moon.", {"thinking_trace": "Hm", "footer": "Words in a new field"}),
        ("c", "a", "assistant", "Replaced"),
        leaf="b",
    )
    folder = "ttl/30d/export_data/u/"
    files = {
        "prod-grok-backend.json": data,
        "prod-mc-auth-mgmt-api.json": b"{",
        f"prod-mc-asset-server/{ASSET}/content": PNG,
    }
    result = convert(
        save("a.zip", zipped({folder + name: value for name, value in files.items()})), "-o", "out", "--thinking"
    )
    ((name, text),) = written().items()
    assert (result.exit_code, "not opened" in result.stderr) == (0, True)
    assert ("> Hm" in text, "The moon." in text, "Replaced" in text, "`footer`" in text) == (True, True, False, True)
    assert [Path("out", link).read_bytes() for link in links(f"out/{name}")] == [PNG]
    Path("out", name).unlink()
    data["conversations"][0]["conversation"]["leaf_response_id"] = None
    assert "does not say which branch" in str(chats(data)[0]["warnings"])


def test_deepseeks_two_archives():
    older = deepseek(
        ("root", {"REQUEST": "Why?"}), ("1", {"RESPONSE": "Old"}), ("1", {"RESPONSE": "New", "POEM": "A b"})
    )
    (chat,) = chats(zipped({"conversations.json": older, "user.json": FILES["grok"]}))
    assert (texts(chat), chat["url"]) == (["Why?", "New", "A b"], f"https://chat.deepseek.com/a/chat/s/{CHAT}")
    image = f"chat_sessions/{CHAT}_files/Été.png"
    files = {"type": "FILE", "files": [{"file_name": "Été.png", "is_image": True, "export_path": image}]}
    messages = [
        {"id": 1, "parent_id": None, "role": "USER", "fragments": [files, {"type": "REQUEST", "content": "Why?"}]},
        {"id": 2, "parent_id": 1, "role": "ASSISTANT", "fragments": [{"type": "RESPONSE", "content": "Shown"}]},
        {"id": 3, "parent_id": 1, "role": "ASSISTANT", "fragments": [{"type": "RESPONSE", "content": "Not"}]},
    ]
    about = {"id": CHAT, "title": "Tides", "inserted_at": "2026-03-01T10:00:00Z", "updated_at": "2026-03-01T10:00:00Z"}
    archive = {"manifest.json": {"export_format_version": 3}, "chat_session_index.json": [about], image: PNG}
    archive[f"chat_sessions/{CHAT}.json"] = about | {"current_message_id": 2, "messages": messages}
    (chat,) = chats(zipped(archive | {"user.json": FILES["grok"]}))
    assert (texts(chat), chat["warnings"]) == (["Été.png", "Why?", "Shown"], [])
    assert Path("out", chat["messages"][0]["parts"][0]["path"]).read_bytes() == PNG


def test_deepseeks_export_spells_its_tools_and_banners_in_its_own_way():
    data = deepseek(("root", {"REQUEST": "Why?"}), ("1", {"RESPONSE": "The moon.", "CONTENT_RISK": "Made by an AI"}))
    data[0]["mapping"]["2"]["message"]["fragments"][:0] = [
        {"type": "TOOL_SEARCH", "queries": ["tides"], "results": [{"title": "A", "url": "https://a.example/"}]},
        {"type": "TOOL_OPEN", "title": "B", "url": "https://b.example/"},
        {"type": "TOOL_IMAGE_SEARCH", "results": [{"title": "C", "source_page_url": "https://c.example/"}]},
        {"type": "PARTIAL_FILE_READ", "ratio": 42},
    ]
    (chat,) = chats(data, "--tools")
    assert (texts(chat), chat["warnings"]) == (["Why?", "tides", "The moon."], [])
    assert [source["url"] for source in chat["messages"][1]["sources"]] == [f"https://{n}.example/" for n in "abc"]


def test_perplexitys_entries_are_put_in_order_and_keep_their_marks():
    (chat,) = chats(perplexity((CHAT, "Why?", "The moon [1]."), (ASSET, "And?", "The sun.")))
    assert texts(chat) == ["Why?", "The moon [1].", "And?", "The sun."]
    assert chat["url"] == f"https://www.perplexity.ai/search/{CHAT}"


@pytest.mark.parametrize("mode", [[], ["--json"], ["--html"]])
def test_a_later_export_updates_its_file_and_a_poorer_copy_does_not(mode):
    def run(*records):
        result = convert(save("a.json", list(records)), "-o", "out", *mode)
        ((name, text),) = written().items()
        return result.stderr, Path("out", name), text

    first, second, third = (activity(f"Prompted No. {n}", "<p>A</p>", f"2026-03-0{n}T10:00:00Z", "ab12") for n in "123")
    run(first)
    assert "No. 2" in run(second, first)[2]
    assert "starts elsewhere" in convert("a.json", save("b.json", [third]), "-o", "both").stderr
    told, path, text = run(third, second)
    assert ("so that is kept" in told, "No. 1" in text) == (True, True)
    path.write_text(text.replace("This is from a data export", "As from the browser"), encoding="utf-8")
    assert "No. 3" not in run(third, second, first)[2]


def test_a_guessed_branch_replaces_a_known_one_only_if_the_chat_has_gone_on():
    responses = [("a", None, "human", "Why?"), ("b", "a", "assistant", "Shown"), ("c", "a", "assistant", "Guessed")]

    def export(name, day, leaf=None):
        data = grok(*responses, leaf=leaf)
        data["conversations"][0]["conversation"]["modify_time"] = f"2026-03-0{day}T10:00:00Z"
        return save(name, data)

    known, guess, later = export("a.json", 2, "b"), export("b.json", 2), export("c.json", 3)
    for paths, expected in [([guess, known], "Shown"), ([guess], "Shown"), ([later], "Guessed")]:
        convert(*paths, "-o", "out")
        (text,) = written().values()
        assert text.endswith(expected + "\n")


def test_a_locale_that_cannot_spell_a_title_is_named(monkeypatch):
    save("a.csv", copilot(*exchange("潮", ROWS[0][1], "Why?", "The moon.")))
    monkeypatch.setattr(os, "fsencode", lambda path: os.fspath(path).encode("ascii"))
    result = convert("a.csv", "-o", "out")
    assert (result.exit_code, "Set PYTHONUTF8=1" in result.stderr) == (1, True)


def test_a_renamed_and_continued_copilot_chat_keeps_its_file():
    convert(save("a.csv", copilot(*ROWS)), "-o", "out")
    later = [("Moon", *row[1:]) for row in ROWS] + exchange("Moon", "2026-04-01T10:00:00", "And?", "The sun.")
    convert(save("a.csv", copilot(*later)), "-o", "out")
    (text,) = written().values()
    assert "The sun." in text


@pytest.mark.parametrize("name", ["page", *[pytest.param(name, marks=pytest.mark.opt_in) for name in ("json", "csv")]])
def test_memory_follows_the_largest_chat_which_has_a_limit(name, monkeypatch):
    def data(keys, text):
        if name == "csv":
            return copilot(*[(key, ROWS[0][1], "Human", key + text) for key in keys])
        records = [activity(f"Prompted {text}", "<p>A</p>", chat=key) for key in keys]
        return records if name == "json" else page(*[cell(record, DATE) for record in records])

    chats(data("a", "warm"))
    save("a", data([f"c{number}" for number in range(40)], "x" * 200_000))
    tracemalloc.start()
    try:
        result = convert("a", "-o", "many")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (result.exit_code, len(written("many")), peak < 6 << 20) == (0, 40, True)
    monkeypatch.setattr(stream, "MOST_CONVERSATION_MB", 1)
    assert len(chats(data("aaab", "x" * 400_000), code=1)) == 1


def test_a_drive_file_is_titled_by_its_name_and_its_branch_is_another_chat():
    names = ["Node.js vs. Deno", "Branch of Node.js vs. Deno.JSON"]
    found = chats(zipped({f"Google AI Studio/{name}": FILES["aistudio"] for name in names} | {"app": {"applets": []}}))
    assert sorted(chat["title"] for chat in found) == ["Branch of Node.js vs. Deno", "Node.js vs. Deno"]


def test_a_drive_file_keeps_its_id_however_its_time_is_spelt():
    times = ["2026-03-01T10:00:00.000Z", "2026-03-01 11:00:00+01:00"]
    files = [{"chunkedPrompt": {"chunks": [{"role": "user", "text": "Why?", "createTime": time}]}} for time in times]
    assert len({chats(file)[0]["id"] for file in files}) == 1


@pytest.mark.parametrize("key", ["messages", "messagesTree"])
def test_librechat_nests_its_messages_under_either_name(key):
    answers = [ANSWER | {"messageId": text, "text": text, "children": []} for text in ("Replaced", "The moon.")]
    [chat] = chats(FILES["librechat"] | {"messages": None} | {key: [ASK | {"children": answers}]})
    assert texts(chat) == ["Why?", "The moon."]
    assert chat["warnings"] == ["The site does not say which branch is on screen. The newest was copied."]


def test_a_librechat_export_whose_messages_have_moved_is_not_called_empty():
    changed = {key: value for key, value in FILES["librechat"].items() if key != "messages"} | {"history": [ASK]}
    result = convert(save("a.json", [changed, FILES["librechat"]]))
    assert (result.exit_code, "conversation 1" in result.stderr, "empty" in result.stderr) == (1, True, False)


def test_a_long_librechat_chat_may_nest_past_the_limit():
    messages = [
        (ANSWER if number % 2 else ASK) | {"messageId": f"m{number}", "text": f"No. {number}"} for number in range(600)
    ]
    for parent, message in pairwise(messages):
        message["parentMessageId"] = parent["messageId"]
    start = json.dumps(FILES["librechat"] | {"messages": None})[:-1] + ', "messagesTree": ['
    nested = "".join(json.dumps(message)[:-1] + ', "children": [' for message in messages) + "]}" * len(messages)
    [chat] = chats(f"{start}{nested}]}}".encode())
    assert (texts(chat), chat["warnings"]) == ([message["text"] for message in messages], [])


@pytest.mark.parametrize("options", [[], ["--site", "claude"]])
def test_a_sites_reply_is_not_taken_for_a_transcript(options):
    result = convert(save("a.json", claude_reply(said("human", "Hi")) | {"type": "chat", "sessionId": "1"}), *options)
    assert (result.exit_code, "source: claude\n" in result.stdout) == (0, True)
