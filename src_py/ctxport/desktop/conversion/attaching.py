"""One chat's images and uploads, from the export into the folder."""

import base64
import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, Protocol

from ctxport.bundle.folder.files import FILES, ChatFiles
from ctxport.bundle.folder.links import Link, earlier_paths
from ctxport.bundle.html.pictures import mark_of
from ctxport.bundle.options import Options, file_key
from ctxport.bundle.selection import Selection
from ctxport.bundle.signatures import SIGNATURE_BYTES, file_ending, picture_type
from ctxport.core.model import Conversation, Part
from ctxport.desktop.imports.inputs import Input
from ctxport.desktop.imports.problems import FAILS_FOR_ALL, NO_SPELLING, READ_ERRORS, InputError, unreadable

_CHUNK = 1 << 20
_LARGEST_IN_A_PAGE = 40 << 20


class FileSource(Protocol):
    """An export's uploads, or the library's files."""

    def id_of(self, conversation: Conversation, part: Part, /) -> str: ...
    def find(self, file_id: str, /) -> Input | None: ...
    def should_have(self, part: Part, /) -> bool: ...


def is_saved_in(folder: Path, path: str) -> bool:
    """Whether a link in a chat's file leads to one of the folder's own files."""
    steps = PureWindowsPath(path).parts
    with suppress(OSError, ValueError):
        return steps[:1] == (FILES,) and ".." not in steps and (folder / path).is_file()
    return False


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """An interrupted run must not leave half a file under a whole one's name."""
    try:
        os.fsencode(target)
    except UnicodeEncodeError as error:
        raise OSError(errno.EILSEQ, NO_SPELLING, str(target)) from error
    unfinished = target.with_name(f".{target.name}.part")
    try:
        yield unfinished
        unfinished.replace(target)
    except BaseException:
        unfinished.unlink(missing_ok=True)
        raise


class FileReport(NamedTuple):
    """What a run remembers of a chat's files. The images of its page would fill the memory."""

    copied: list[Path]
    absent: list[str]
    lost: list[tuple[str, str]]
    faults: list[tuple[Input, str]]


class Attachments:
    """`plan` writes nothing. A file that is there is never overwritten: the browser or the user may have put it."""

    def __init__(self, folder: Path, chat_name: str, uploads: FileSource, page: dict[str, str] | None = None) -> None:
        """`page` is given where the chat is a page, which takes its images in. It has what `files_in` finds there."""
        self._page = page
        self._folder = folder
        self._paths = ChatFiles(chat_name, [])
        self._uploads = uploads
        self._wanted: dict[str, tuple[str, Input]] = {}
        self.links: dict[str, str] = {}
        self.copied: list[Path] = []
        self.absent: list[str] = []
        self.lost: list[tuple[str, str]] = []
        """The names of the files that the chat should have had, each with the reason."""
        self.faults: list[tuple[Input, str]] = []

    def plan(self, conversation: Conversation, options: Options, earlier: list[Link]) -> None:
        """`earlier` are those of the chat's present file."""
        if not any("file" in part for message in conversation["messages"] for part in message["parts"]):
            return
        turns = Selection(conversation["messages"], options).turns
        parts = [part for turn in turns for part in turn["parts"] if "file" in part]
        linked = earlier_paths(conversation, options, earlier)
        saved = {key: path for key, path in linked.items() if is_saved_in(self._folder, path)}
        for part in parts:
            key = file_key(part["file"])
            if key not in self.links:
                earlier_link = self._in_page(part) or saved.get(key, "")
                self.links[key] = self._link(part, self._uploads.id_of(conversation, part), earlier_link)

    def copy(self, only: list[str] | None = None) -> None:
        for key, (name, file) in self._wanted.items():
            if only is not None and self.links[key] not in only:
                continue
            target, path, self.links[key] = self._folder / self.links[key], self.links[key], ""
            with self._noting_faults(name, file):
                target.parent.mkdir(parents=True, exist_ok=True)
                with replacing(target) as unfinished, file.open() as source, unfinished.open("wb") as copy:
                    shutil.copyfileobj(source, copy, _CHUNK)
                self.links[key] = path
                self.copied.append(target)

    def report(self) -> FileReport:
        return FileReport(self.copied, self.absent, self.lost, self.faults)

    def _in_page(self, part: Part) -> str:
        link = self._page.get(mark_of(part), "") if self._page else ""
        return link if link.startswith("data:") or is_saved_in(self._folder, link) else ""

    def _link(self, part: Part, file_id: str, saved: str) -> str:
        name = part.get("name") or file_id
        file = self._uploads.find(file_id) if file_id else None
        if file is None:
            if file_id and not saved:
                self.absent.append(name)
                self.lost += [(name, "It is not in the export.")] * self._uploads.should_have(part)
            return saved
        with self._noting_faults(name, file):
            file.allow()
            if self._page is not None and part["type"] == "image" and (inside := data_url(file)):
                return inside
            is_there = saved.startswith(FILES) and _is_same(file, self._folder / saved)
            return saved if is_there else self._place(part, name, file)
        return saved

    def _place(self, part: Part, name: str, file: Input) -> str:
        with file.open() as source:
            start = base64.b64encode(source.read(SIGNATURE_BYTES)).decode()
        if part["type"] == "attachment" and not part.get("name") and (ending := file_ending(start)):
            part = part | {"name": f"attachment.{ending}"}
        place = partial(self._paths.place, part, start, "image/" + Path(file.name).suffix[1:].lower())
        while (self._folder / (path := place())).exists():
            if _is_same(file, self._folder / path):
                return path
        self._wanted[file_key(part["file"])] = name, file
        return path

    @contextmanager
    def _noting_faults(self, name: str, file: Input) -> Iterator[None]:
        try:
            yield
        except (InputError, *READ_ERRORS) as error:
            if isinstance(error, OSError) and error.errno in FAILS_FOR_ALL:
                raise
            fault = fault_of(error)
            self.faults.append((file, fault))
            self.lost.append((name, f"It {fault}"))


def data_url(file: Input) -> str:
    """`""` for a file that is too large for a page, or that a browser cannot draw."""
    if file.size > _LARGEST_IN_A_PAGE:
        return ""
    with file.open() as source:
        content = base64.b64encode(source.read()).decode()
    return f"data:image/{picture_type(content)};base64,{content}" if picture_type(content) else ""


def fault_of(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else unreadable(error).replace("read", "copied", 1)


def _is_same(file: Input, path: Path) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with file.open() as source, path.open("rb") as held:
        return all(chunk == held.read(len(chunk)) for chunk in iter(lambda: source.read(_CHUNK), b""))
