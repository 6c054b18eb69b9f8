"""Whatever a file in the data folder holds, no command ends in a traceback."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from ctxport.desktop import extension
from ctxport.desktop.cli import make_app
from ctxport.desktop.link.endpoints import published_endpoints
from ctxport.desktop.mcp.adapter_tools import AdapterTools
from ctxport.desktop.mcp.fixed_tools import LIST_CONVERSATIONS

FILES = ["adapters/adapter-mail.163.com.json", "tools/adapter-mail.google.com.json", "hub.json", "run/a.json"]
FILES += ["host/folders.json", "../chrome/sites.json", "../chrome/manifest.json"]
ENDPOINT = {"name": "a", "address": 7, "key": None, "proof": [], "pid": 1}
DAMAGE = [b"\xff\x00", b"null", b"[7]", b"[" * 100_000, json.dumps(ENDPOINT | {"folders": [7]}).encode(), None]


@pytest.mark.parametrize("name", FILES)
def test_every_command_survives(ctxport, home, unpacked, tmp_path, monkeypatch, name):
    monkeypatch.setattr(extension, "build_extension", lambda *_: None)  # slow, and it reads only what `install` reads
    ctxport("adapter", "install", "mail.google.com")
    commands = ["doctor", f"setup --user-data-dir {tmp_path}", "setup --undo", "extension-path", "mcp --config"]
    commands += [f"adapter {rest}" for rest in ["list", "refresh", "install mail.163.com", "remove mail.163.com"]]
    file = home / name

    def spoil(damage):
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(file) if file.is_dir() else file.unlink(missing_ok=True)
        file.mkdir() if damage is None else file.write_bytes(damage)

    for damage in DAMAGE:
        spoil(damage)
        assert LIST_CONVERSATIONS.listing() and AdapterTools().installed
        for words in map(str.split, commands):
            spoil(damage)
            result = CliRunner().invoke(make_app(words[0]), words, catch_exceptions=False)
            assert result.exit_code == 0 or "Error: " in result.stderr or "FAIL" in result.stdout


def test_the_message_names_the_file_and_the_cure(ctxport, home, unpacked):
    (unpacked / "sites.json").write_text("[", encoding="utf-8")
    assert "sites.json is damaged. Run `ctxport build`" in ctxport("adapter", "refresh", exit_code=1).stderr
    (home / "host").mkdir(parents=True)
    (home / "host/folders.json").write_text("{}", encoding="utf-8")
    result = ctxport("doctor", exit_code=1)
    assert "has a damaged sites.json" in result.stdout
    assert "folders.json is not valid" in result.stderr


def test_a_damaged_record_does_not_get_another_file_deleted(home):
    (home / "run").mkdir(parents=True)
    (home / "run/a.json").write_text(json.dumps(ENDPOINT | {"address": str(home / "hub.json")}), encoding="utf-8")
    assert published_endpoints() == []
