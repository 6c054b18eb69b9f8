import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ctxport.desktop.link import registration
from ctxport.extension_id import EXTENSION_ID
from ctxport.protocol.link import HOST_NAME

MANIFEST = f"NativeMessagingHosts/{HOST_NAME}.json"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's browser folders")
pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def config(home, unpacked):
    folder = Path(os.environ["XDG_CONFIG_HOME"])
    for browser in ["google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"]:
        (folder / browser).mkdir(parents=True)
    return folder


@linux_only
def test_setup_registers_every_browser_it_finds_and_undoes_that(ctxport, config, tmp_path):
    (tmp_path / "custom").mkdir()
    ctxport("setup", "--user-data-dir", tmp_path / "custom")
    manifests = list(tmp_path.rglob(MANIFEST))
    assert len(manifests) == 5
    manifest = json.loads(manifests[0].read_text(encoding="utf-8"))
    assert manifest["allowed_origins"] == [f"chrome-extension://{EXTENSION_ID}/"]
    assert os.access(manifest["path"], os.X_OK)

    assert "Chrome, Chromium, Edge, Brave" in ctxport("setup", "--undo").stdout
    assert list(tmp_path.rglob(MANIFEST)) == []
    assert not Path(manifest["path"]).exists()
    assert "not registered" in ctxport("setup", "--undo").stdout


def test_setup_with_no_browser_says_what_to_do(ctxport):
    (Path.home() / "snap" / "chromium").mkdir(parents=True)
    result = ctxport("setup", exit_code=1)
    assert "Chromium (Snap) is confined" in result.stderr
    assert "--user-data-dir" in result.stderr


@linux_only
def test_the_launcher_needs_nothing_from_the_browsers_environment(tmp_path, monkeypatch):
    awkward = tmp_path / "it's $HOME `here` 数据"
    monkeypatch.setenv("CTXPORT_HOME", str(awkward))
    registration.register(registration.custom_target(tmp_path))
    run = subprocess.run([registration.launcher_path(), "--check"], env={}, capture_output=True, check=True)
    assert os.fsdecode(run.stdout) == str(awkward)


def test_macos_folders():
    support = Path.home() / "Library/Application Support"
    for browser in ["Microsoft Edge", "BraveSoftware/Brave-Browser"]:
        (support / browser).mkdir(parents=True)
    for target in registration.find_targets("darwin"):
        registration.register(target, "darwin")
    found = {file.relative_to(support).parent.parent.as_posix() for file in support.rglob(MANIFEST)}
    assert found == {"Microsoft Edge", "BraveSoftware/Brave-Browser", "Google/Chrome"}


def test_windows_registry_keys(monkeypatch):
    keys = {}
    monkeypatch.setattr(registration, "_read_key", keys.get)
    monkeypatch.setattr(registration, "_set_key", keys.__setitem__)
    (Path(os.environ["LOCALAPPDATA"]) / "Microsoft/Edge/User Data").mkdir(parents=True)
    (edge,) = registration.find_targets("win32")
    assert "registry key" in registration.registration_fault(edge, "win32")
    registration.register(edge, "win32")
    assert registration.registration_fault(edge, "win32") is None
    manifest = Path(keys[rf"Software\Microsoft\Edge\NativeMessagingHosts\{HOST_NAME}"])
    launcher = Path(json.loads(manifest.read_text(encoding="utf-8"))["path"])
    assert launcher.read_bytes().startswith(b"@echo off\r\n")
    assert registration.unregister(edge)
    assert set(keys.values()) == {None}


@linux_only
def test_doctor_names_each_broken_link_and_its_fix(ctxport, config):
    def failures():
        lines = ctxport("doctor", exit_code=1).stdout.splitlines()
        return [f"{line} {lines[n + 1]}" for n, line in enumerate(lines) if line.startswith("FAIL")]

    assert sum("Fix: Run `ctxport setup`" in failure for failure in failures()) == 5
    ctxport("setup")
    (only,) = failures()
    assert "No browser is connected" in only

    (config / "chromium" / MANIFEST).write_text("{}", encoding="utf-8")
    launcher = registration.launcher_path()
    launcher.write_text(registration.launcher_text().replace(sys.executable, str(config / "gone")), encoding="utf-8")
    manifest, host, _ = failures()
    assert "not registered with Chromium" in manifest
    assert "Has its Python moved?" in host

    launcher.write_text(registration.launcher_text().replace("exec", "echo welcome; exec"), encoding="utf-8")
    assert "prints b'welcome" in failures()[1]
    launcher.chmod(0o600)
    assert "Permission denied" in failures()[1]


@pytest.mark.parametrize(
    ("command", "replacement"),
    [
        ("service", "ctxport setup"),
        ("service start -d", "ctxport setup"),
        ("service --daemon", "ctxport setup"),
        ("service stop", "setup --undo"),
        ("service status", "ctxport doctor"),
        ("service logs --follow", "ctxport doctor"),
        ("mcp-logs -f", "stderr"),
    ],
)
def test_the_originals_service_commands_say_what_replaces_them(ctxport, command, replacement):
    assert replacement in ctxport(*command.split()).stdout
