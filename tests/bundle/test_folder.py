import asyncio
import hashlib
import json
import time
from urllib.parse import unquote

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bundle import filing
from ctxport.bundle.file_names import DEFAULT_PATTERN, file_name
from ctxport.bundle.markdown import render
from parity import InChromium
from sites.both_runtimes import seeded

NOW, LATER = "2026-06-01T00:00:00.000Z", "2026-07-01T00:00:00.000Z"
TIDES = "2026-01-02 Tides (ca978112).md"  # `printf a | sha256sum`


def chat(chat_id="a", title="Tides", day=3, source="chatgpt", **more):
    return {
        "id": chat_id,
        "source": source,
        "url": f"https://{source}.example/c/{chat_id}",
        "title": title,
        "created": "2026-01-02T23:30:00.000Z",
        "updated": f"2026-01-{day:02}T00:00:00.000Z",
        "model": "",
        "messages": [{"role": "user", "parts": [{"type": "text", "text": f"{chat_id} on {day}"}], "sources": []}],
        "warnings": [],
    } | more


@pytest.fixture(scope="module")
def chromium(shared_user):
    shared_user.driver.get("chrome://version")  # hashing needs a secure context
    return InChromium(shared_user.driver, "bundle.filing")


@pytest.fixture
def both(chromium):
    def call(name, *given):
        ours = asyncio.run(filing.call(name, json.loads(json.dumps(given))))
        assert chromium.call("bundle.filing", "call", name, given) == ours
        return ours

    return call


@pytest.fixture
def write(both):
    return lambda files, *chats, pattern=DEFAULT_PATTERN, now=NOW, missing=(): both(
        "topped_up", files, chats, pattern, now, missing
    )


def links_in(text):
    inline = [child for token in MarkdownIt().parse(text) for child in token.children or []]
    return [unquote(child.attrs["href"]) for child in inline if child.type == "link_open"]


@pytest.mark.parametrize(
    ("pattern", "given", "expected"),
    [
        (DEFAULT_PATTERN, chat(), TIDES),
        ("{title}", chat(title="index"), "index (ca978112).md"),
        ("{title}", chat(title="Cafe\u0301 — 计划 v1.2"), "Caf\xe9 — 计划 v1.2 (ca978112).md"),
        ("{title}", chat(title="[[a]] #b ^c |d %%e%% 5%"), "a b c d e 5% (ca978112).md"),
        ("{site} {id}", chat("0123456789abcdef-1"), "chatgpt 0123456789abcdef-1.md"),
        ("{id}", chat(), "a (ca978112).md"),
    ],
)
def test_a_chats_own_name(both, pattern, given, expected):
    assert both("own_name", pattern, given, "md") == expected


@pytest.mark.parametrize(("zone", "day"), [("Asia/Tokyo", "2026-01-03"), ("America/Lima", "2026-01-02")])
def test_only_the_local_day_follows_the_time_zone(both, shared_user, monkeypatch, zone, day):
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            shared_user.driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": zone})
            assert both("own_name", "{local_date} {date}", chat(), "md") == f"{day} 2026-01-02 (ca978112).md"
            assert file_name("{local_date} {title}", chat(created="", updated=""), "md") == "Tides.md"
    finally:
        time.tzset()
        shared_user.driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": ""})


def test_only_a_changed_chat_gets_a_new_date(write):
    files = write({}, chat(), chat("b"))
    assert files == write({}, chat("b"), chat()) == write(files, chat(), now=LATER)
    assert f'date: "{LATER}"' in write(files, chat(day=4), now=LATER)[TIDES]


def test_a_chat_without_an_id_is_hashed_as_the_first_release_did(both):
    part = {"type": "text", "text": "潮"}
    start = '["",{"role":"user","parts":[{"type":"text","text":"潮"}],"sources":[]}]'
    message = {"role": "user", "parts": [part | {"citations": []}], "sources": [], "id": "m"}
    expected = f"Tides ({hashlib.sha256(start.encode()).hexdigest()[:8]}).md"
    assert both("own_name", "{title}", chat("", created="", messages=[message]), "md") == expected


def test_a_renamed_chat_keeps_its_file_under_any_pattern(write):
    files = write(write({}, chat()), chat(title="Moons", day=4), pattern="{site} {title}")
    assert sorted(files) == [TIDES, "index.md"]
    assert 'title: "Moons"' in files[TIDES]
    assert "[Moons]" in files["index.md"]


def test_an_old_folder_keeps_its_names_and_bytes(write):
    old = {"Tides.md": render(chat(), {}, NOW)["text"], "Tides (2).md": render(chat("b"), {}, NOW)["text"]}
    files = write(old, chat("b", day=4), chat(), now=LATER)
    assert sorted(files) == ["Tides (2).md", "Tides.md", "index.md"]
    assert files["Tides.md"] == old["Tides.md"]
    assert "b on 4" in files["Tides (2).md"]
    assert write(files, now=LATER) == files


def test_an_older_or_partial_copy_replaces_nothing(write):
    files = write({}, chat(day=5))
    assert write(files, chat(day=4), chat(day=6, partial=True)) == files
    partial = write({}, chat(day=5, partial=True))
    assert "partial: true" in partial["index.md"]
    assert write(partial, chat(day=5)) == files


def test_the_users_files_stay(write):
    mine = {"Index.md": "# Mine", TIDES.upper(): "---\ntitle: mine\n---\n"}
    files = write(mine, chat())
    assert files.keys() - mine.keys() == {"index (CtxPort).md", TIDES.replace(").", ") (2).")}
    assert files | mine == files == write(files, chat())


def test_servers_are_told_apart_and_a_file_names_none(write):
    def on(server, day=3):
        return chat(source="open-webui", url=server and f"{server}/c/a", origin=server, day=day)

    files = write(write({}, on("")), on("http://one:3000", 4), on("http://one:4000"))
    assert sorted(links_in(files["index.md"])) == [TIDES.replace(").", ") (2)."), TIDES]
    assert "one:3000" in files[TIDES]


def test_the_index_covers_every_site_and_keeps_what_is_missing(write):
    lost = [("[Lost]", chat("z")["url"], "Refused."), ("Tides", chat()["url"], "Too large.", "a.pdf")]
    files = write(write({}, chat(title="50% (off)"), missing=lost), chat("b", source="claude"))
    chats = sorted(files.keys() - {"index.md"})
    assert links_in(files["index.md"]) == [chat("z")["url"], chat()["url"], *chats]
    assert "### Claude" in files["index.md"]
    assert "Missing" not in write(files, chat("z"), chat())["index.md"]


@seeded(25)
@given(st.text(st.characters(categories=["L", "P", "S", "N"]) | st.just(" "), max_size=150), st.data())
def test_front_matter_as_a_yaml_library_saves_it_again(both, title, data):
    text = render(chat(title=title, partial=True, warnings=["a: b"]), {}, NOW)["text"]
    front, body = text[4:].split("\n---\n", 1)
    fields = yaml.safe_load(front.replace(f'"{NOW}"', NOW)) | {"tags": ["title: x"], "nested": {"url": "x"}}
    styles = {"allow_unicode": st.booleans(), "sort_keys": st.booleans(), "default_style": st.sampled_from([None, "'"])}
    style = {key: data.draw(values) for key, values in styles.items()}
    again = f"\ufeff---\n{yaml.safe_dump(fields, width=40, **style)}---\n{body}".replace("\n", "\r\n")
    expected = {key: chat(title=title)[key] for key in ("source", "id", "url", "title", "updated")}
    assert both("entry_in", "n.md", again) == expected | {"name": "n.md", "date": NOW, "partial": True}
    assert both("entry_in", "n.md", text) == both("entry_in", "n.md", again)


def test_front_matter_with_comments(both):
    head = '---\nctxport: v2 # a\nsource: \'x\' # it\'s\n# url: b\ntitle: "C# \\"1" # "2"\nchat_id: >-\n  a #1\n---\n'
    entry = both("entry_in", "n.md", head)
    assert [entry[key] for key in ("source", "url", "title", "id")] == ["x", "", 'C# "1', "a #1"]


def test_what_is_not_one_chat_has_no_entry(both):
    for head in ["", "# Notes", "---\ntitle: a\n---\nctxport: v2", "---\nctxport: v2\nbundle: merged\n---\n"]:
        assert both("entry_in", "n.md", head) is None


def test_a_chats_files(both):
    image, upload = {"type": "image", "text": ""}, {"type": "attachment", "text": "", "name": "../A#.pdf"}
    files = [(image, "iVBORw0KGgoA", ""), (image, "", "image/svg+xml"), (upload, "", ""), (upload, "", "")]
    names = ["image (2).png", "image.svg", "A.pdf", "A (2).pdf"]
    assert both("placed", "v1.2.md", ["files/v1.2/image.png"], files) == [f"files/v1.2/{name}" for name in names]


@pytest.mark.parametrize("end", ["----AAECQwSFBgcICQoLDA", "....AAECQwSFBgcICQoLDA"])
def test_a_slug_meets_the_file_that_has_only_its_uuid(write, end):
    converted = write({}, chat("fbefbe00-0102-4304-8506-0708090a0b0c"))
    (name,) = set(converted) - {"index.md"}
    files = write(converted, chat(f"why-two-tides-{end}", day=4))
    assert (set(files), links_in(files["index.md"])) == ({name, "index.md"}, [name])
    assert f"{end} on 4" in files[name]
    assert len(write(converted, chat("why-two-tides-AAAAAAECQwSFBgcICQoLDA"))) == 3
