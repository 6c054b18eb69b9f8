#!/usr/bin/env python3
"""Build CtxPort: `python build.py [--debug]`, or `python build.py demo | test | bench`."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"demo": "[demo]", "bench": "[demo]", "test": "[test]"}


def install(extra: str) -> None:
    """Install the pinned dependencies into `.venv`, unless these very pins are already there."""
    pins = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes() + bytes(ROOT)
    digest = hashlib.sha256(pins).hexdigest()
    stamp = VENV / f"installed{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing dependencies into .venv ...", flush=True)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", "constraints.txt", "--editable", f".{extra}"], cwd=ROOT):
        sys.exit("pip could not install the dependencies. Fix what it reports above, delete .venv and try again.")
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.hexversion < 0x030B0000:
        sys.exit("CtxPort needs Python 3.11 or newer.")
    install(EXTRAS.get(arguments[0], "") if arguments else "")
    return subprocess.call([str(PYTHON), "-m", "ctxport.tasks", *arguments], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
