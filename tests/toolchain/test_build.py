"""The build as its user runs it, on a copy of the source. `install/` checks that another copy gives the same bytes."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from ctxport.extension_id import EXTENSION_ID
from ctxport.locations import CHECKOUT


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def build(project, *arguments):
    environment = {key: value for key, value in os.environ.items() if key != "CTXPORT_EXTENSION"}
    environment["PYTHONPATH"] = str(project / "src_py")
    command = [sys.executable, "-m", "tasks", *arguments]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere") / "a dossier é"
    for name in ("src_py", "extension_template", "hub"):
        shutil.copytree(CHECKOUT / name, folder / name)
    result = build(folder, "--debug")
    assert result.returncode == 0, result.stderr
    assert "Load unpacked" in result.stdout
    return folder


@pytest.mark.parametrize(
    ("path", "addition", "named"),
    [
        ("core/manifest/paths.py", "x = [*_compiled]\n", "paths.py:{line}: "),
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


def test_a_debug_build_maps_back_to_python_lines(project):
    for file, text, path in [
        ("on_demand/content.copying.js", "execCommand", "browser/api/clipboard.py"),
        ("engine.js", "E-PARSE-001", "core/errors.py"),
    ]:
        script = (project / "dist/chrome" / file).read_text(encoding="utf-8").split("\n")
        source_map = json.loads((project / f"dist/chrome/{file}.map").read_text(encoding="utf-8"))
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
