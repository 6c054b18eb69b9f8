"""A build that fails, and one for debugging. `install/` checks that a copy of the source gives the same bytes."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import tasks
from ctxport.extension_id import EXTENSION_ID
from ctxport.locations import CHECKOUT
from ctxport.toolchain import extension
from ctxport.toolchain.scripts import plan_scripts
from install.installed import contents


def build(project):
    environment = {key: value for key, value in os.environ.items() if key != "CTXPORT_EXTENSION"}
    environment["PYTHONPATH"] = str(project / "src_py")
    command = [sys.executable, "-m", "tasks"]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def project(tmp_path_factory, built_extension):
    folder = tmp_path_factory.mktemp("elsewhere") / "a dossier é"
    for name in ("src_py", "extension_template", "hub"):
        shutil.copytree(CHECKOUT / name, folder / name)
    shutil.copytree(built_extension, folder / "dist" / "chrome")
    return folder


@pytest.mark.parametrize(
    ("path", "addition", "named"),
    [
        ("core/manifest/paths.py", "x = [*_readers]\n", "paths.py:{line}: "),
        ("sites/claude/__init__.py", 'MANIFEST["colour"] = 1\n', "__init__.py: colour: unknown field"),
        ("sites/claude/__init__.py", "x = (\n", "__init__.py:{line}: "),
        ("sites/claude/__init__.py", "x = y\n", "__init__.py:{line}: "),
    ],
)
def test_a_failed_build_names_the_place_and_keeps_the_last_good_one(project, path, addition, named):
    before = contents(project / "dist")
    source = project / "src_py" / "ctxport" / path
    original = source.read_text(encoding="utf-8")
    source.write_text(original + addition, encoding="utf-8")
    result = build(project)
    source.write_text(original, encoding="utf-8")
    assert result.returncode == 1
    assert named.format(line=original.count("\n") + 1) in result.stderr
    assert "Traceback" not in result.stderr
    assert contents(project / "dist") == before


def origins(mappings):
    """Decoded here, so that the build's own reader is not the judge of its writer."""
    alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    source = line = 0
    for segment in mappings.split(";"):
        numbers, bits = [], ""
        for digit in map(alphabet.index, segment):
            bits = f"{digit & 31:05b}{bits}"
            if digit < 32:
                numbers.append(int(bits[:-1], 2) * (-1 if bits[-1] == "1" else 1))
                bits = ""
        source, line = (source + numbers[1], line + numbers[2]) if numbers else (source, line)
        yield source, line


def test_a_debug_build_maps_back_to_python_lines(tmp_path, monkeypatch):
    """Of two scripts only, to save transpiling the rest."""
    wanted = {
        "on_demand/content.copying.js": ("execCommand", "browser/api/clipboard.py"),
        "engine.js": ("E-PARSE-001", "core/errors.py"),
    }
    monkeypatch.setattr(extension, "plan_scripts", lambda sites: [s for s in plan_scripts(sites) if s.path in wanted])
    monkeypatch.setenv("CTXPORT_EXTENSION", str(tmp_path / "chrome"))
    assert "Load unpacked" in CliRunner().invoke(tasks.app, ["--debug"], catch_exceptions=False).stdout
    for file, (text, path) in wanted.items():
        script = (tmp_path / "chrome" / file).read_text(encoding="utf-8").split("\n")
        source_map = json.loads((tmp_path / f"chrome/{file}.map").read_text(encoding="utf-8"))
        assert script[-2] == f"//# sourceMappingURL={file.rpartition('/')[2]}.map"
        mapped = dict(zip(script, origins(source_map["mappings"]), strict=False))
        ((source, line),) = [origin for code, origin in mapped.items() if text in code]
        assert source_map["sources"][source] == path
        assert text in source_map["sourcesContent"][source].split("\n")[line]


def test_chrome_loads_it_under_its_fixed_id_and_every_script_parses(user, built_extension):
    user.open_extension_page()
    assert user.run("return chrome.runtime.id") == EXTENSION_ID
    user.cdp("Runtime.enable")
    for script in built_extension.rglob("*.js"):
        source = script.read_text(encoding="utf-8")
        compiled = user.cdp("Runtime.compileScript", expression=source, sourceURL=script.name, persistScript=False)
        assert "exceptionDetails" not in compiled, script
