"""Every released command and flag, and the files that the released `convert` wrote."""

import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from ctxport import locations
from page.steps import body, front_matter
from promises.storage import STORED
from tools.lab import isolate, run_cli

EXPORT = STORED / "conversations.json"
ADAPTER = Path(__file__).with_name("news_adapter.js")
CONVERSIONS = {
    "full": [],
    "everything": ["--thinking", "--tools", "--timestamps", "--site", "chatgpt"],
    "user-only": ["--format", "user-only"],
    "code-only": ["--format", "code-only"],
    "compact": ["--format", "compact"],
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unpacked(built_extension, home):
    return shutil.copytree(built_extension, locations.extension_folder())


def holds(new, old):
    """Fields may have been added."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and holds(new[key], old[key]) for key in old)
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


@pytest.mark.parametrize("name", CONVERSIONS)
def test_convert_writes_the_released_markdown_and_json(name):
    old = (STORED / "bundles" / f"{name}.md").read_text(encoding="utf-8")
    new = run_cli("convert", EXPORT, *CONVERSIONS[name]).stdout
    assert body(new) == body(old)
    assert holds(front_matter(new), front_matter(old) | {"date": front_matter(new)["date"]})
    assert list(front_matter(new))[:7] == list(front_matter(old))[:7]
    old = json.loads((STORED / "bundles" / f"{name}.json").read_text(encoding="utf-8"))
    new = json.loads(run_cli("convert", EXPORT, "--json", *CONVERSIONS[name]).stdout)
    assert holds(new, old | {"date": new["date"]}), new


@pytest.mark.parametrize(("flag", "suffix"), [("-o", "md"), ("--output", "json")])
def test_converting_into_a_released_folder_leaves_one_file_a_chat(tmp_path, flag, suffix):
    name = json.loads((STORED / "bundles" / "names").read_text(encoding="utf-8"))[suffix]
    (tmp_path / "chats").mkdir()
    shutil.copy(STORED / "bundles" / f"user-only.{suffix}", tmp_path / "chats" / name)
    run_cli("convert", EXPORT, flag, "chats", *["--json"] * (suffix == "json"))
    assert [path.name for path in (tmp_path / "chats").glob("*Tides*")] == [name]
    assert "At noon" in (tmp_path / "chats" / name).read_text(encoding="utf-8")


def test_several_conversations_go_to_the_usual_folder_and_failures_have_their_codes(tmp_path):
    (chat,) = json.loads(EXPORT.read_text(encoding="utf-8"))
    Path("other.json").write_text(json.dumps(chat | {"conversation_id": "other", "id": "other"}), encoding="utf-8")
    run_cli("convert", EXPORT, "other.json")
    assert len(list((tmp_path / "ctxport-export").glob("*Tides*.md"))) == 2
    Path("bad.json").write_text("{", encoding="utf-8")
    assert "bad.json" in run_cli("convert", "bad.json", exit_code=1).stderr
    run_cli("convert", EXPORT, "--format", "poetry", exit_code=2)


def test_both_names_the_version_and_the_help():
    for name, flag in (("ctxport", "-v"), ("webmcp", "--version")):
        command = [Path(sys.executable).with_name(name), flag]
        assert subprocess.check_output(command, text=True).strip() == version("ctxport")
    assert "convert" in run_cli("-h").stdout
    assert "--debug" in run_cli("build", "--help").stdout  # tests/toolchain makes such a build


def test_build_py_has_its_tasks():
    module = re.search(r'"-m", "([\w.]*tasks)"', (locations.CHECKOUT / "build.py").read_text(encoding="utf-8"))[1]
    said = subprocess.check_output([sys.executable, "-m", module, "--help"], text=True)
    assert [word for word in ("--debug", "demo", "test", "bench") if word not in said] == []


def test_adapter_commands(unpacked, tmp_path, monkeypatch):
    def installed(*flags):
        return [line.split()[0] for line in run_cli("adapter", "list", *flags).stdout.splitlines()]

    assert {"mail.163.com", "mail.google.com"} <= set(installed("--hub"))
    run_cli("adapter", "install", "mail.google.com")
    hosts = ["--match", "a.example", "--match", "b.example"]
    assert "No browser" in run_cli("adapter", "install", "--file", ADAPTER, "--name", "n", *hosts, "--reload").stderr
    assert "*://*.b.example/*" in (unpacked / "manifest.json").read_text(encoding="utf-8")
    assert "https" in run_cli("adapter", "install", "--url", "http://a.example/a.js", exit_code=1).stderr
    run_cli("adapter", "new", "c.example")
    run_cli("adapter", "install", "--file", "c.example")
    assert installed() == ["c.example", "mail.google.com", "n"]
    run_cli("adapter", "remove", "n", "--reload")
    run_cli("adapter", "uninstall", "c.example")

    run_cli("adapter", "new", "own", "--dir", "hub/adapters", "--match", "d.example")
    run_cli("adapter", "build-registry")
    run_cli("adapter", "build-registry", tmp_path / "hub")
    monkeypatch.setenv("WEBMCP_HUB", str(tmp_path))
    run_cli("adapter", "refresh")
    assert installed("--hub") == ["own"]
    run_cli("adapter", "install", "own")
    assert installed() == ["mail.google.com", "own"]


@pytest.mark.skipif(sys.platform == "win32", reason="setup would write to the user's real registry")
def test_setup_doctor_and_the_configuration(unpacked, tmp_path):
    assert run_cli("extension-path").stdout.strip() == str(unpacked)
    assert "ctxport setup" in run_cli("doctor", exit_code=1).stdout
    (tmp_path / "profile").mkdir()
    assert "mcpServers" in run_cli("setup", "--user-data-dir", "profile").stdout
    assert len(list(tmp_path.glob("profile/NativeMessagingHosts/*.json"))) == 1
    run_cli("setup", "--undo")
    assert list(tmp_path.glob("profile/NativeMessagingHosts/*.json")) == []
    assert "mcpServers" in run_cli("mcp", "--config").stdout


def test_the_commands_of_webmcp_adapter_name_what_replaces_them():
    replaced = {"start": "setup", "stop": "setup --undo", "status": "doctor", "logs": "doctor"}
    for action, command in replaced.items():
        assert f"ctxport {command}`" in run_cli("service", action).stdout
    assert "stderr" in run_cli("mcp-logs").stdout


def test_site_commands(tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "CHECKOUT", tmp_path)
    run_cli("site", "new", "my-site", "--host", "chat.example.com")
    for path in ("src_py/ctxport/sites/my_site.py", "tests/manifests/fixtures/my_site.py"):
        assert "https://chat.example.com" in Path(path).read_text(encoding="utf-8")
    Path("README.md").write_text("<!-- sites -->\nold\n<!-- /sites -->\n", encoding="utf-8")
    run_cli("site", "docs")
    assert "| ChatGPT |" in Path("README.md").read_text(encoding="utf-8")
