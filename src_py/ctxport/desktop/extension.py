"""The user's own build of the extension."""

from pathlib import Path

from ctxport.desktop.packs.store import add_packs
from ctxport.desktop.tool_adapters.in_extension import add_adapters
from ctxport.toolchain.extension import write_extension


def build_extension(destination: Path, debug: bool = False) -> None:
    """With the installed tool adapters and site packs in it."""
    write_extension(destination, _add_installed, debug)


def _add_installed(folder: Path) -> None:
    add_adapters(folder)
    add_packs(folder)
