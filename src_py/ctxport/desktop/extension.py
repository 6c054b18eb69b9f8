"""The user's own build of the extension."""

from pathlib import Path

from ctxport.desktop.packs.store import add_packs
from ctxport.desktop.terminal import warn
from ctxport.desktop.tool_adapters.in_extension import add_adapters
from ctxport.toolchain.extension import write_extension
from ctxport.toolchain.problems import BuildError
from ctxport.toolchain.validator import validator_script


def build_extension(destination: Path, debug: bool = False) -> None:
    """With the installed tool adapters and site packs in it."""
    write_extension(destination, _complete, debug)


def _complete(folder: Path) -> None:
    add_adapters(folder)
    add_packs(folder)
    (folder / "validator.js").write_bytes(_validator().encode())


def _validator() -> str:
    """Only pasting a pack needs it, which is no reason to leave someone who is offline without a build."""
    try:
        return validator_script()
    except BuildError as error:
        warn(f"{error}\nThe options page of this build cannot install a site pack. Build again when this is mended.")
        return ""
