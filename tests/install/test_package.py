"""`python build.py package`, with the shared build's scripts in place of a second transpile."""

import json
import re
import shutil
import struct
import sys
import zipfile

import pytest
from typer.testing import CliRunner

import tasks
from ctxport import locations
from ctxport.toolchain import extension
from ctxport.toolchain.problems import BuildError
from install.installed import contents
from page.steps import copy, open_chats
from promises.storage import STORED
from tools.lab import isolate, run_cli


@pytest.fixture(scope="module")
def package(built_extension, tmp_path_factory):
    """Runs the task for a developer who has an adapter, packs, another hub and a site of their own."""
    folder = tmp_path_factory.mktemp("package")
    shutil.copytree(STORED / "data", folder / "data")
    shutil.copytree(STORED / "packs", folder / "data" / "packs")
    shutil.copy(locations.CHECKOUT / "LICENSE", folder)

    def built_scripts(scripts, *_):
        return {script.path: (built_extension / script.path).read_bytes() for script in scripts}

    def run():
        return CliRunner().invoke(tasks.app, ["package"], catch_exceptions=False)

    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("CTXPORT_HOME", str(folder / "data"))
        patch.setenv("CTXPORT_EXTENSION", str(folder / "chrome"))
        patch.setenv("WEBMCP_HUB", str(folder))
        patch.setattr(locations, "CHECKOUT", None)
        run_cli("site", "new", "intranet", "--host", "chat.corp.example")
        run_cli("adapter", "new", "wiki.corp.example", "--dir", "hub/adapters")
        run_cli("adapter", "build-registry")
        run_cli("adapter", "refresh")
        patch.setattr(tasks, "CHECKOUT", folder)
        patch.setattr(extension, "render_scripts", built_scripts)
        yield run


@pytest.fixture(scope="module")
def archive(package):
    said = package().stdout
    (path,) = tasks.CHECKOUT.glob("dist/*")
    assert f"Made {path}" in said
    return path


@pytest.fixture(scope="module")
def unpacked(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("Downloads") / "ctxport é"
    shutil.unpack_archive(archive, folder)
    return folder


def test_it_has_nothing_of_the_developer_s_own_and_lacks_only_the_key(unpacked, built_extension):
    packed, built = contents(unpacked), contents(built_extension)
    manifest = json.loads(built.pop("manifest.json"))
    del manifest["key"], packed["LICENSES.txt"]
    assert json.loads(packed.pop("manifest.json")) == manifest
    assert packed == built


def test_the_same_source_gives_the_same_bytes(package, archive):
    first = archive.read_bytes()
    assert (package().exit_code, archive.read_bytes()) == (0, first)
    with zipfile.ZipFile(archive) as opened:
        assert {entry.date_time for entry in opened.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_none_is_made_without_the_libraries(package, archive, monkeypatch):
    def offline(_):
        raise BuildError("npm could not fetch libraries")

    monkeypatch.setattr(tasks, "fetch_libraries", offline)
    before = archive.stat().st_mtime_ns
    result = package()
    assert (result.exit_code, "could not fetch" in result.output, archive.stat().st_mtime_ns) == (1, True, before)


def test_it_keeps_the_store_s_rules(unpacked):
    files = contents(unpacked)
    manifest = json.loads(files["manifest.json"])
    assert re.fullmatch(r"\d+(\.\d+){0,3}", manifest["version"])
    assert len(manifest["name"]) <= 75
    for messages in unpacked.glob("_locales/*/messages.json"):
        assert 0 < len(json.loads(messages.read_bytes())[manifest["description"][6:-2]]["message"]) <= 132
    assert set(manifest["icons"]) == {"16", "32", "48", "128"}
    for size, path in manifest["icons"].items():
        assert struct.unpack(">II", files[path][16:24]) == (int(size), int(size))
    assert [name for name in files if not re.fullmatch(r"(_locales/)?[^_.][\w./-]*", name, re.ASCII)] == []
    assert [name for name in files if name.endswith("/manifest.json")] == []
    remote_code = rb"""\beval\(|\bFunction\(|\bimport\(|(<script[^>]*src=|importScripts\()["']?(https?:)?//"""
    assert [name for name in files if name.endswith((".js", ".html")) and re.search(remote_code, files[name])] == []


def test_each_library_s_licence_is_in_it(unpacked):
    text = (unpacked / "LICENSES.txt").read_text(encoding="utf-8")
    locked = json.loads((locations.TEMPLATES / "libraries" / "package-lock.json").read_bytes())["packages"]
    names = [path.removeprefix("node_modules/") or "CtxPort" for path in locked]
    assert [name for name in names if f"== {name} ==" not in text] == []
    assert "Transcrypt" in text


@pytest.mark.skipif(sys.platform == "win32", reason="setup would write to the user's real registry")
def test_unpacked_anywhere_it_copies_a_chat_and_links_by_its_own_id(
    unpacked, built_extension, new_user, chatgpt, tmp_path, monkeypatch
):
    def link():
        return user.run("return chrome.runtime.sendMessage({kind: 'link.state'})")["value"]

    user = new_user(extension=unpacked, profile=tmp_path / "profile")
    open_chats(user, chatgpt)
    assert "Answer about Chat 0" in copy(user)

    isolate(monkeypatch, tmp_path)
    shutil.copytree(built_extension, tmp_path / "chrome")
    assert "--extension-id" in run_cli("setup", "--user-data-dir", tmp_path / "profile").stdout
    user.open_extension_page()
    assert "forbidden" in link()["reason"]
    assert "32 letters" in run_cli("setup", "--extension-id", "*", exit_code=1).stderr
    run_cli("setup", "--extension-id", user.extension_id)
    run_cli("setup")  # it remembers
    user.wait(lambda: link()["linked"], "the link")
