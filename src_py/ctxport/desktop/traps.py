"""Set-ups on Windows and macOS that pass a trial run from the terminal, and then fail without a word."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ctxport import locations
from ctxport.desktop.link.registration import launcher_path
from ctxport.desktop.mcp import claude_desktop

_STORE_PYTHON = re.compile(r"[\\/](?:WindowsApps|Packages)[\\/]PythonSoftwareFoundation\.Python\.", re.IGNORECASE)
_PROTECTED = ("Documents", "Desktop", "Downloads")
_ENTRY = "the entry that `ctxport mcp --config` prints"


class Trap(NamedTuple):
    text: str
    fix: str
    is_certain: bool = True


def store_python(platform: str) -> Trap | None:
    """A virtual environment hides it in `sys.executable`. A file that it wrote gives it away by its real path."""
    if platform == "win32" and any(
        map(_STORE_PYTHON.search, [sys.base_prefix, os.path.realpath(launcher_path(platform))])
    ):
        return Trap(
            "This Python is from the Microsoft Store, which keeps the files and registry keys that it writes in a "
            'private copy. The browser would say "Specified native messaging host not found".',
            "Install Python from python.org, make the environment again with it, and run `ctxport setup`.",
        )
    return None


def traps(platform: str) -> Iterator[Trap]:
    if trap := store_python(platform):
        yield trap
    if platform == "darwin":
        yield from _protected_folders()
    yield from _claude_desktop(platform)


def _protected_folders() -> Iterator[Trap]:
    """Judged by path, because a trial run from Terminal has Terminal's rights."""
    places = {
        "the Python environment": Path(sys.prefix),
        "the Python interpreter": Path(sys.executable),
        "CtxPort's code": locations.PACKAGE,
        "the data folder": locations.data_folder(),
    }
    for folder in _PROTECTED:
        inside = [what for what, path in places.items() if _is_under(path, Path.home() / folder)]
        if inside:
            yield Trap(
                f"~/{folder} holds {' and '.join(inside)}. macOS can deny that folder to what the browser or an MCP "
                'client starts, and the browser then says only "Native host has exited".',
                f"Move the checkout and the data folder (CTXPORT_HOME) out of ~/{folder}, make the environment again, "
                "and run `ctxport setup`. Or give the browser and the client Full Disk Access; giving it to Python "
                "does not help.",
                is_certain=False,
            )


def _is_under(path: Path, folder: Path) -> bool:
    return Path(str(path.resolve()).lower()).is_relative_to(str(folder.resolve()).lower())


def _claude_desktop(platform: str) -> Iterator[Trap]:
    in_use, ignored = claude_desktop.files_in_use(platform), claude_desktop.ignored_files(platform)
    commands = {}
    for file in in_use + ignored:
        try:
            if command := claude_desktop.command_in(file):
                commands[file] = command
        except (ValueError, RecursionError) as error:
            if file in in_use:
                yield Trap(f"Claude Desktop's {file} is not valid JSON: {error}.", "Correct it.", is_certain=False)
    for file, command in commands.items():
        if file not in in_use:
            if not commands.keys() & in_use:
                yield Trap(
                    f'CtxPort is in {file}, which Claude Desktop does not read, though "Edit Config" may open it.',
                    f"Put {_ENTRY} in {' and '.join(map(str, in_use))}.",
                )
        elif not Path(command).is_absolute():
            text = f"{file} starts CtxPort as `{command}`, which Claude Desktop may not find on its own PATH."
            yield Trap(text, f"Use {_ENTRY}.", is_certain=False)
        elif not os.path.lexists(command) and not os.path.lexists(f"{command}.exe"):
            yield Trap(f"{file} starts CtxPort as {command}, which does not exist.", f"Use {_ENTRY}.")
