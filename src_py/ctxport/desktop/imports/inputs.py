"""Every file that a path stands for, through folders and zips: each is read, or is named as passed over."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from ctxport.desktop.imports import layouts
from ctxport.desktop.imports.archives import Allowance, opened_zip
from ctxport.desktop.imports.layouts import Contents, is_zip
from ctxport.desktop.imports.problems import READ_ERRORS, InputError, PassedOver, Problem, unreadable


@dataclass(frozen=True)
class Input:
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    needs_chats: bool = True
    """Whether it is an error if the file holds no conversation."""


Finding = Input | PassedOver | Problem


class Finder:
    """Lazy, so that only the zips around the present file are open. `expect` is told of the bytes to come."""

    def __init__(self, output: Path, expect: Callable[[int], None]) -> None:
        self._output = output
        self._expect = expect

    def find(self, paths: list[Path]) -> Iterator[Finding]:
        for path in sorted(paths, key=lambda path: not layouts.is_read_first(path.name)):
            yield from _guarded(str(path), self._at(path))

    def _at(self, path: Path) -> Iterator[Finding]:
        if path.is_dir():
            yield from self._in_folder(path)
            return
        file = _on_disk(path)
        if path.suffix.lower() != ".zip" and not (path.is_file() and _starts_like_zip(path)):
            self._expect(file.size)
            yield replace(file, needs_chats=not layouts.is_account_data(path.as_posix()))
        elif layouts.is_upload(path.name):
            yield PassedOver(file.name, layouts.UPLOADS)
        else:
            yield from self._in_outer_zip(file)

    def _in_folder(self, folder: Path) -> Iterator[Finding]:
        files: list[tuple[str, Input]] = []
        others: list[Finding] = []

        def refused(error: OSError) -> None:
            others.append(Problem(str(error.filename), unreadable(error)))

        for parent, folders, names in os.walk(folder, onerror=refused):
            for path in [Path(parent, name) for name in folders]:
                if kind := self._why_not_entered(path):
                    folders.remove(path.name)
                    others.append(PassedOver(str(path), kind))
            for path in [Path(parent, name) for name in names]:
                try:
                    if path.is_file():
                        files.append((path.relative_to(folder).as_posix(), _on_disk(path)))
                    else:
                        others.append(PassedOver(str(path), "broken links and special files"))
                except OSError as error:
                    refused(error)
        if not files and not others:
            raise InputError("holds no files.")
        yield from others
        yield from self._among(files, Contents([name for name, _ in files], False), self._in_outer_zip)

    def _why_not_entered(self, folder: Path) -> str | None:
        if folder.is_symlink():
            return "links to folders, which are not followed"
        if folder.name.startswith("."):
            return "hidden"
        return "the output folder" if folder.resolve() == self._output.resolve() else None

    def _in_zip(self, file: Input, depth: int, allowance: Allowance) -> Iterator[Finding]:
        with opened_zip(file.open, depth > 1) as archive:
            members = [(each.filename.replace("\\", "/"), each) for each in archive.infolist()]
            members = [(name, each) for name, each in members if not name.endswith("/")]
            if not members:
                raise InputError("holds no files.")
            contents = Contents([name for name, _ in members], depth > 1)
            wanted = [(name, each) for name, each in members if not contents.why_not_read(name)]
            allowance.spend([each for _, each in wanted], sum(is_zip(name) for name, _ in wanted), depth)
            files = [
                (name, Input(f"{file.name}/{name}", each.file_size, partial(archive.open, each)))
                for name, each in members
            ]
            yield from self._among(files, contents, lambda inner: self._in_zip(inner, depth + 1, allowance))

    def _in_outer_zip(self, file: Input) -> Iterator[Finding]:
        return self._in_zip(file, 1, Allowance(file.size))

    def _among(
        self, files: list[tuple[str, Input]], contents: Contents, enter: Callable[[Input], Iterator[Finding]]
    ) -> Iterator[Finding]:
        self._expect(sum(file.size for name, file in files if not contents.why_not_read(name) and not is_zip(name)))
        for name, file in sorted(files, key=lambda pair: (not layouts.is_read_first(pair[0]), pair[0])):
            if kind := contents.why_not_read(name):
                yield PassedOver(file.name, kind)
            elif is_zip(name):
                yield from _guarded(file.name, enter(file))
            else:
                yield replace(file, needs_chats=contents.needs_chats(name))


def _guarded(name: str, findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except InputError as error:
        yield Problem(name, str(error))
    except READ_ERRORS as error:
        yield Problem(name, unreadable(error))


def _starts_like_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def _on_disk(path: Path) -> Input:
    return Input(str(path), path.stat().st_size, lambda: path.open("rb"))
