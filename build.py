#!/usr/bin/env python3
"""Build CtxPort: `python build.py [--debug]`, or `python build.py package | demo | test | bench`."""

from __future__ import annotations  # so that an old Python gets as far as the version check

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
HOME = VENV / "installed-in"  # the checkout's path; empty until the first install has finished
EXTRAS = {"demo": "[demo]", "bench": "[demo]", "test": "[test]"}
NESTED = ["", "[demo]", "[test]"]  # each has all of the one before


def run(*command: str | Path, stdout: int | None = None) -> int:
    # Windows would write a pipe in a legacy code page, which cannot hold every path or title.
    return subprocess.call(command, cwd=ROOT, stdout=stdout, env=os.environ | {"PYTHONIOENCODING": "utf-8"})


def is_sound() -> bool:
    """False after a move, which breaks a venv's scripts, after an interrupted start, and once its Python is gone."""
    return PYTHON.exists() and (not HOME.exists() or HOME.read_bytes() == os.fsencode(ROOT)) and not run(PYTHON, "-c0")


def install(extra: str) -> None:
    """Install the pinned dependencies into `.venv`, unless these very pins are already there."""
    if not is_sound():
        if run(getattr(sys, "_base_executable", sys.executable), "-m", "venv", "--clear", "--without-pip", VENV):
            sys.exit("Python could not make .venv. Fix what it reports above, and try again.")
        HOME.write_bytes(b"")
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()).digest()
    stamp = VENV / f"installed{extra}"
    if stamp.exists() and stamp.read_bytes() == digest:
        return
    print("Installing dependencies into .venv ...", flush=True)
    if not any(PYTHON.parent.glob("pip3*")) and run(PYTHON, "-m", "ensurepip", stdout=subprocess.DEVNULL):
        sys.exit("This Python cannot put pip into .venv. On Debian or Ubuntu, install python3-venv and try again.")
    options = ["--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]
    if run(PYTHON, "-m", "pip", "install", *options, "--editable", f".{extra}"):
        sys.exit("pip could not install the dependencies. Fix what it reports above, and try again.")
    HOME.write_bytes(os.fsencode(ROOT))
    for included in NESTED[: NESTED.index(extra) + 1]:
        (VENV / f"installed{included}").write_bytes(digest)


def main(arguments: list[str]) -> int:
    if sys.hexversion < 0x030B0000:
        sys.exit("CtxPort needs Python 3.11 or newer.")
    try:
        install(next((EXTRAS[word] for word in arguments if word in EXTRAS), ""))
        return run(PYTHON, "-m", "tasks", *arguments)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
