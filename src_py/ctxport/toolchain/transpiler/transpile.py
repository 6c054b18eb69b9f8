"""Run Transcrypt over staged modules."""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ctxport.toolchain.problems import BuildError, place
from ctxport.toolchain.transpiler.shortcuts import unmarked
from ctxport.toolchain.transpiler.source_maps import read_lines
from ctxport.toolchain.transpiler.staging import Staged

_LAUNCHER = "ctxport.toolchain.transpiler.transcrypt_launcher"
_NOT_CODE = re.compile(r"import |var __name__ = |\s*__module__: __name__,$|\s*//|\s*$")


@dataclass(frozen=True)
class Transpiled:
    modules: dict[str, list[tuple[str, int]]]
    """Each module's lines of JavaScript, with the source line of each."""
    runtime: str


def _lines(module: Staged, script: Path) -> list[tuple[str, int]]:
    origins = read_lines(json.loads(script.with_suffix(".map").read_text(encoding="utf-8"))["mappings"])
    lines = []
    source_line = 1
    for number, text in enumerate(script.read_text(encoding="utf-8").split("\n")):
        source_line = module.source_lines.get(origins[min(number, len(origins) - 1)], source_line)
        if not _NOT_CODE.match(text):
            lines.append((unmarked(text.removeprefix("export ")), source_line))
    return lines


def _explain(output: str, modules: list[Staged]) -> BuildError:
    places = re.findall(r"staged_(\d+)(?:\.py)?', line (\d+)", output)
    if not places:
        return BuildError(f"Transcrypt failed:\n{output}")
    module = modules[int(places[-1][0])]
    where = place(module.path, module.source_lines.get(int(places[-1][1])))
    return BuildError(f"{where}: Transcrypt cannot compile this statement; write it more plainly\n{output.strip()}")


def transpile(staged: dict[str, Staged]) -> Transpiled:
    modules = list(staged.values())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        for index, module in enumerate(modules):
            (folder / f"staged_{index}.py").write_text(module.code, encoding="utf-8")
        imports = "".join(f"import staged_{index}\n" for index in range(len(modules)))
        (folder / "entry.py").write_text(imports, encoding="utf-8")
        output = folder / "output"
        result = subprocess.run(
            [sys.executable, "-m", _LAUNCHER, "-b", "-n", "-m", "-od", output, "entry"],
            cwd=folder,
            env=os.environ | {"PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        if result.returncode:
            raise _explain(result.stdout + result.stderr, modules)
        return Transpiled(
            {module.name: _lines(module, output / f"staged_{index}.js") for index, module in enumerate(modules)},
            (output / "org.transcrypt.__runtime__.js").read_text(encoding="utf-8"),
        )
