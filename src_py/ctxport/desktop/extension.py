"""The user's own build of the extension."""

from pathlib import Path

from ctxport.desktop.tool_adapters.in_extension import add_adapters
from ctxport.toolchain.extension import write_extension


def build_extension(destination: Path, debug: bool = False) -> None:
    """With the installed tool adapters in it."""
    write_extension(destination, add_adapters, debug)
