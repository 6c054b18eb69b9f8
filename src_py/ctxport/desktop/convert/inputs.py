"""The JSON files that a path stands for: itself, or those in a folder or a zip."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

_EXPORT_FILE = re.compile(r"conversations(?:[-_ ].*)?\.json", re.IGNORECASE)
# Conversations pack to a fifth or so. Small files are spared the test, since they cost little whatever they hold.
_MOST_EXPANSION = 200
_SMALL_MB = 64
_MOST_UNPACKED_GB = 32
# zipfile raises RuntimeError for a password or a compression method that it lacks.
READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class InputError(Exception):
    """Why a file or a conversation cannot be converted, in words for the user."""


@dataclass(frozen=True)
class Input:
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def find_inputs(path: Path, stack: ExitStack) -> list[Input]:
    """Archives stay open until `stack` closes. Nothing is unpacked to disk."""
    try:
        if path.is_dir():
            found = _in_folder(path)
        elif path.suffix.lower() == ".zip" or (path.is_file() and _starts_like_zip(path)):
            found = _in_archive(path, stack.enter_context(zipfile.ZipFile(path)))
        else:
            return [_file(path)]
    except zipfile.BadZipFile as error:
        raise InputError("is not a whole zip file. Download the export again.") from error
    except READ_ERRORS as error:
        raise InputError(unreadable(error)) from error
    if not found:
        raise InputError("holds no conversations.json and no other JSON file. If it holds a zip, convert that.")
    return found


def unreadable(error: Exception) -> str:
    return f"cannot be read: {getattr(error, 'strerror', None) or error}."


def _starts_like_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def _file(path: Path) -> Input:
    return Input(str(path), path.stat().st_size, lambda: path.open("rb"))


def _in_folder(folder: Path) -> list[Input]:
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return [_file(folder / name) for name in _chosen(names)]


def _in_archive(path: Path, archive: zipfile.ZipFile) -> list[Input]:
    members = [archive.getinfo(name) for name in _chosen(archive.namelist())]
    _check_size(members, path.stat().st_size)
    return [Input(f"{path}/{member.filename}", member.file_size, partial(archive.open, member)) for member in members]


def _check_size(members: list[zipfile.ZipInfo], packed: int) -> None:
    """zipfile reads no more than a member declares, but only with these two methods does it unpack no more."""
    advice = "If you trust it, unpack it and convert the folder."
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise InputError(f"is packed by another method than Deflate, which exports use. {advice}")
    unpacked = sum(member.file_size for member in members)
    if unpacked > _MOST_UNPACKED_GB << 30:
        raise InputError(f"would unpack to over {_MOST_UNPACKED_GB} GB. {advice}")
    if unpacked > max(_SMALL_MB << 20, _MOST_EXPANSION * packed):
        raise InputError(f"would unpack to {unpacked >> 20} MB, over {_MOST_EXPANSION} times its size. {advice}")


def _chosen(names: Iterable[str]) -> list[str]:
    """An export's conversation files, without its account data. Failing those, every JSON file: saved replies."""
    steps = {name: PurePosixPath(name.replace("\\", "/")).parts for name in names if name.lower().endswith(".json")}
    visible = sorted(name for name, path in steps.items() if not any(step.startswith(".") for step in path))
    return [name for name in visible if _EXPORT_FILE.fullmatch(steps[name][-1])] or visible
