"""`ctxport site`, and packs in `ctxport convert`."""

import json
import shutil

import pytest

from ctxport import locations
from packs.packing import PAGE_ONLY, REPLY, WITH_API, edited, exported, with_messages_moved
from standins.sites.claude import Claude
from tools.lab import isolate, run_cli

MENDED = edited(exported("claude"), parsing__content__messages_path="turns")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)
    reply = Claude().make("Tides", ["Which tide?", "The neap tide."])
    for name, saved in {"old": reply, "new": with_messages_moved(reply), "parley": REPLY}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(saved), encoding="utf-8")
    return tmp_path


def install(folder, text, exit_code=0, encoding="utf-8"):
    (folder / "pack.json").write_text(text, encoding=encoding)
    return run_cli("site", "install", "pack.json", exit_code=exit_code)


def listed(site):
    return " ".join(line for line in run_cli("site", "list").stdout.splitlines() if line.startswith(site + " "))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_exported_and_edited_pack_mends_convert_until_it_is_removed(folder, encoding):
    run_cli("convert", "new.json", exit_code=1)
    pack = run_cli("site", "export", "claude").stdout.replace('"chat_messages"', '"turns"')
    install(folder, pack.replace("\n", "\r\n"), encoding=encoding)
    assert run_cli("convert", "new.json").stdout.endswith("## Assistant\n\nThe neap tide.\n")
    assert "Claude's chats are read by a pack" in run_cli("convert", "old.json", exit_code=1).stderr
    assert (run_cli("site", "export", "claude").stdout, "pack, in place of" in listed("claude")) == (pack, True)
    assert json.loads(run_cli("site", "export", "claude", "--built-in").stdout) == json.loads(exported("claude"))
    run_cli("site", "remove", "claude")
    run_cli("convert", "new.json", exit_code=1)
    assert listed("claude").endswith("built in")
    assert "No pack is installed for claude" in run_cli("site", "remove", "claude", exit_code=1).stderr


def test_a_new_host_is_refused_and_the_earlier_pack_stays(folder):
    install(folder, MENDED)
    said = install(folder, edited(MENDED, endpoint__url_template="https://elsewhere.test/a"), exit_code=1).stderr
    assert "pack for claude" in said
    assert "endpoint.url_template: https://elsewhere.test/a is not a host that Claude has" in said
    assert json.loads(run_cli("site", "export", "claude").stdout) == json.loads(MENDED)


def test_text_that_is_not_ascii_survives_and_another_code_page_is_refused(folder):
    pack = json.dumps(PAGE_ONLY | {"name": "Marée"}, ensure_ascii=False)
    assert "not UTF-8" in install(folder, pack, exit_code=1, encoding="cp1252").stderr
    install(folder, pack.replace("ée", "ée 潮 🌊"))
    printed = run_cli("site", "export", "parley").stdout
    assert (printed.isascii(), json.loads(printed)["name"]) == (True, "Marée 潮 🌊")


def test_a_new_site_is_converted_and_one_with_only_a_dom_is_passed_over(folder):
    install(folder, edited(WITH_API))
    assert "source: parley" in run_cli("convert", "parley.json").stdout
    install(folder, edited(PAGE_ONLY))
    install(folder, edited(PAGE_ONLY, id="claude", version="9", urls__host_permissions=["https://claude.ai/*"]))
    assert "source: claude" in run_cli("convert", "old.json").stdout


def test_a_later_built_in_version_wins_and_each_command_says_so(folder):
    said = "is later than its 0.9"
    assert said in install(folder, edited(MENDED, version="0.9")).stderr
    assert (said in listed("claude"), said in run_cli("convert", "old.json").stderr) == (True, True)


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe\x00", b"[]", b'{"version": 2, "id": "claude"}', MENDED[:900].encode()]
)
def test_a_damaged_file_leaves_the_built_in_site_working_and_can_be_removed(folder, content):
    install(folder, MENDED)
    (folder / "data" / "packs" / "site-claude.json").write_bytes(content)
    result = run_cli("convert", "old.json")
    assert ("The neap tide." in result.stdout, "The pack for claude is not used" in result.stderr) == (True, True)
    run_cli("site", "remove", "claude")
    assert run_cli("convert", "old.json").stderr == ""


def test_the_hub_s_packs_go_by_their_hashes_and_do_not_update_by_themselves(folder, monkeypatch):
    file = folder / "hub" / "packs" / "claude.json"
    file.parent.mkdir(parents=True)
    file.write_text(MENDED, encoding="utf-8")
    run_cli("adapter", "build-registry")
    monkeypatch.setenv("WEBMCP_HUB", str(folder))
    assert run_cli("site", "list", "--hub").stdout.startswith("claude  1.")
    assert "It has: claude." in run_cli("site", "install", "poe", exit_code=1).stderr
    run_cli("site", "install", "claude")
    file.write_text(edited(MENDED, version="9"), encoding="utf-8")
    assert "does not match the SHA-256" in run_cli("site", "install", "claude", exit_code=1).stderr
    run_cli("adapter", "build-registry")
    run_cli("adapter", "refresh")
    assert json.loads(run_cli("site", "export", "claude").stdout) == json.loads(MENDED)
    file.write_text(edited(MENDED, file_hosts=["https://elsewhere.test/*"]), encoding="utf-8")
    assert "file_hosts.0" in run_cli("adapter", "build-registry", exit_code=1).stderr


@pytest.mark.parametrize(("source", "said"), [("http://parley.test/a", "not an https"), ("a.json", "cannot be read")])
def test_a_source_that_cannot_be_had_is_named(source, said):
    assert said in run_cli("site", "install", source, exit_code=1).stderr


def test_an_own_module_that_is_broken_or_has_a_taken_name_stops_no_other_site(folder, monkeypatch):
    monkeypatch.setattr(locations, "CHECKOUT", None)
    assert "is built in" in run_cli("site", "new", "claude", exit_code=1).stderr
    for name, said in [("broken", "broken.py:1"), ("claude", "is the name of a built-in site")]:
        shutil.rmtree(folder / "data", ignore_errors=True)
        locations.own_sites().mkdir(parents=True)
        (locations.own_sites() / f"{name}.py").write_text("MANIFEST = {", encoding="utf-8")
        assert said in run_cli("convert", "old.json").stderr
        assert said in run_cli("build", exit_code=1).stderr
