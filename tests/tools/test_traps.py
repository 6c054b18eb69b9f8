"""Windows' and macOS's traps, on constructed folders and values. None of this has run on those systems."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from ctxport import locations
from ctxport.desktop import checkup
from ctxport.desktop.commands.setup import register_host
from ctxport.desktop.link import registration
from ctxport.desktop.mcp import configuration

STORE = r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13_3.13.0_x64__qbz5n2kfra8p0"
CLASSIC = "AppData/Roaming/Claude/claude_desktop_config.json"
ONE, TWO = (f"AppData/Local/Packages/Claude_{id}/LocalCache/Roaming/Claude/claude_desktop_config.json" for id in "ab")
ON_MAC = "Library/Application Support/Claude/claude_desktop_config.json"
MAC_CHROME = "Library/Application Support/Google/Chrome"


@pytest.fixture(autouse=True)
def registry(unpacked, monkeypatch):
    keys = {}
    monkeypatch.setattr(registration, "_read_key", keys.get)
    monkeypatch.setattr(registration, "_set_key", keys.__setitem__)
    monkeypatch.setenv("APPDATA", str(Path.home() / "AppData/Roaming"))
    for folder in ["AppData/Local/Google/Chrome/User Data", MAC_CHROME]:
        (Path.home() / folder).mkdir(parents=True)
    return keys


@pytest.fixture
def told(capsys):
    """Whether `setup` succeeds, what it prints, and what `doctor` finds that is not ok."""

    def run(platform):
        try:
            register_host([], platform)
            succeeds = True
        except typer.Exit:
            succeeds = False
        found = [" ".join(finding) for finding in checkup.findings(platform) if finding.verdict != "ok"]
        usual = ("No browser is connected", "cannot be started")
        return succeeds, capsys.readouterr(), [line for line in found if not any(each in line for each in usual)]

    return run


def configure(name, command=None):
    file = Path.home() / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"mcpServers": {"ctxport": {"command": command}} if command else {}}), encoding="utf-8")


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_a_sound_set_up_has_no_warning(told, platform):
    configure(CLASSIC if platform == "win32" else ON_MAC, sys.executable)
    succeeds, printed, found = told(platform)
    assert (succeeds, printed.err, found) == (True, "", [])


@pytest.mark.parametrize(
    ("packages", "files", "expected"),
    [
        ([], [], [CLASSIC]),
        ([ONE], [], [ONE]),
        ([ONE], [CLASSIC], [CLASSIC]),
        ([ONE, TWO], [CLASSIC, TWO], [TWO]),
        ([ONE, TWO], [ONE, TWO], [ONE, TWO]),
        ([ONE, TWO], [], [ONE, TWO]),
    ],
)
def test_the_file_that_claude_desktop_reads_on_windows_is_named(packages, files, expected):
    for name in packages:
        (Path.home() / name).parents[3].mkdir(parents=True)
    for name in files:
        configure(name)
    printed = configuration.client_configurations("win32")
    assert [name for name in (CLASSIC, ONE, TWO) if str(Path.home() / name) in printed] == expected


def test_an_entry_in_the_file_that_it_ignores(told):
    configure(CLASSIC, sys.executable)
    configure(ONE)
    _, printed, (found,) = told("win32")
    for text in (printed.err, found):
        assert f"{Path.home() / CLASSIC}, which Claude Desktop does not read" in text
        assert f"prints in {Path.home() / ONE}" in text
    configure(ONE, sys.executable)
    assert told("win32")[2] == []


@pytest.mark.parametrize(("command", "fault"), [("ctxport", "its own PATH"), ("/moved/ctxport", "does not exist")])
def test_a_command_that_claude_desktop_cannot_start(told, command, fault):
    configure(ON_MAC, command)
    _, printed, (found,) = told("darwin")
    assert (fault in printed.err, fault in found) == (True, True)


def test_store_python_is_refused_before_anything_is_written(told, registry, monkeypatch):
    monkeypatch.setattr(sys, "base_prefix", STORE)
    succeeds, printed, found = told("win32")
    assert (succeeds, registry, registration.launcher_path("win32").exists()) == (False, {}, False)
    assert "Install Python from python.org" in printed.err
    assert found[0].startswith("FAIL This Python is from the Microsoft Store")


def test_store_python_is_given_away_by_where_its_files_land(told, monkeypatch):
    def private(path, real=os.path.realpath, **options):
        hidden = str(path).endswith(".bat") and Path(path).exists()
        return r"C:\Packages\PythonSoftwareFoundation.Python.3.13_q\LocalCache" if hidden else real(path, **options)

    monkeypatch.setattr(os.path, "realpath", private)
    succeeds, printed, found = told("win32")
    assert (succeeds, "Registered" in printed.out, "Microsoft Store" in found[0]) == (False, False, True)


@pytest.mark.parametrize(
    ("owner", "name", "place", "expected"),
    [
        (sys, "prefix", "Documents/ctxport/.venv", "~/Documents holds the Python environment"),
        (sys, "executable", "desktop/python", "~/Desktop holds the Python interpreter"),
        (locations, "PACKAGE", "shortcut/ctxport", "~/Downloads holds CtxPort's code"),
        (None, "CTXPORT_HOME", "DOWNLOADS/data", "~/Downloads holds the data folder"),
        (sys, "prefix", "Documents-old/.venv", None),
    ],
)
def test_macos_protected_folders(told, monkeypatch, owner, name, place, expected):
    (Path.home() / "shortcut").symlink_to("Downloads")
    if owner:
        monkeypatch.setattr(owner, name, type(getattr(owner, name))(Path.home() / place))
    else:
        monkeypatch.setenv(name, str(Path.home() / place))
    succeeds, printed, found = told("darwin")
    assert succeeds
    for text in (printed.err, "".join(found)):
        assert (expected in text and "Full Disk Access" in text) if expected else text == ""


def test_a_browser_that_macos_hides_is_still_installed(told, monkeypatch):
    def refusing(real):
        def method(path, *arguments, **options):
            if path.is_relative_to(Path.home() / MAC_CHROME):
                raise PermissionError(errno.EPERM, "Operation not permitted", str(path))
            return real(path, *arguments, **options)

        return method

    (Path.home() / "Library/Application Support/Microsoft Edge").mkdir()
    for name in ("stat", "open", "mkdir"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    succeeds, printed, (found,) = told("darwin")
    assert (succeeds, "Registered the host with Edge" in printed.out) == (False, True)
    assert "could not be registered with Chrome (Operation not permitted" in printed.err
    assert found.startswith("note Chrome is installed")
    assert ("Full Disk Access" in printed.err, "Full Disk Access" in found) == (True, True)


def test_a_client_is_never_left_to_search_its_path(monkeypatch):
    monkeypatch.setattr(configuration.shutil, "which", lambda *_, **__: None)
    text = configuration.client_configurations("darwin")
    entry = json.loads(text[text.index("{\n") : text.rindex("}") + 1])["mcpServers"]["ctxport"]
    assert "For Claude Code" in subprocess.check_output(
        [entry["command"], *entry["args"], "--config"], env={}, text=True
    )
