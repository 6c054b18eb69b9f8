"""One run of `ctxport convert`."""

import asyncio
import errno
import time
from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from ctxport.bundle.options import Bundle, Options
from ctxport.bundle.renderers import Renderer
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import ManifestEntry
from ctxport.core.runtime.boundary import iso_time
from ctxport.desktop.imports.inputs import Finder, Input
from ctxport.desktop.imports.problems import NO_MEMORY, PassedOver, Problem
from ctxport.desktop.imports.reading import Found, Reader
from ctxport.desktop.imports.report import Report
from ctxport.desktop.imports.writing import Folder, chat_key, print_text, recency

DEFAULT_FOLDER = Path("ctxport-export")
_FAILS_FOR_ALL = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)


class _StoppedError(Exception):
    """Nothing more can be written, and the user has been told why."""


class Conversion:
    def __init__(self, options: Options, renderer: Renderer, output: Path | None, list_skipped: bool = False) -> None:
        self._options = options
        self._render = renderer["render"]
        self._folder = Folder(output or DEFAULT_FOLDER, renderer["extension"])
        self._report = Report(list_skipped)
        self._now = iso_time(time.time() * 1000)
        self._may_print = output is None
        self._held: Found | None = None
        """The only chat so far, which is printed unless another follows."""
        self._newest: dict[str, tuple[str, str, int, str]] = {}
        self._warned: set[str] = set()
        self._other_copies = 0

    def run(self, paths: list[Path], sites: dict[str, ManifestEntry], site: str | None) -> bool:
        """Whether something was written and nothing failed."""
        try:
            with closing(self._read(paths, sites, site)) as results:
                for result in results:
                    self._take(result)
        except _StoppedError:
            self._held = None
        self._report.name_passed_over()
        has_output = self._print(self._held) if self._held else self._summarise()
        return has_output and not self._report.failed

    def _read(
        self, paths: list[Path], sites: dict[str, ManifestEntry], site: str | None
    ) -> Generator[Found | Problem, None, None]:
        console = self._report.console
        columns = (TextColumn("Converting"), BarColumn(), DownloadColumn(), TimeRemainingColumn())
        with (
            Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
            asyncio.Runner() as runner,
        ):
            task = progress.add_task("", total=0)
            finder = Finder(
                self._folder.path, lambda size: progress.update(task, total=(progress.tasks[0].total or 0) + size)
            )
            reader, advance = Reader(sites, site, runner), partial(progress.advance, task)
            for finding in finder.find(paths):
                if isinstance(finding, Problem):
                    self._report.problem(finding)
                    continue
                for result in reader.read(finding, advance) if isinstance(finding, Input) else [finding]:
                    if isinstance(result, PassedOver):
                        self._report.pass_over(result)
                    else:
                        yield result
            for problem in reader.manifests.problems():
                self._report.problem(problem)

    def _take(self, result: Found | Problem) -> None:
        if isinstance(result, Problem):
            self._report.problem(result)
            self._stop_holding()
            return
        try:
            key, age = chat_key(result.conversation), recency(result.conversation)
        except MemoryError:
            self._report.problem(Problem(result.where, NO_MEMORY))
            return
        if key in self._newest:
            self._other_copies += 1
            if age <= self._newest[key]:
                return
        elif self._newest:
            self._stop_holding()
        self._newest[key] = age
        if self._may_print:
            self._held = result
        else:
            self._write(key, result)

    def _stop_holding(self) -> None:
        held, self._held, self._may_print = self._held, None, False
        if held:
            self._write(chat_key(held.conversation), held)

    def _rendered(self, found: Found) -> Bundle | None:
        try:
            return self._render(found.conversation, self._options, self._now)
        except CtxPortError as error:
            self._report.problem(Problem(found.where, f"has nothing to show in the {error.detail} format.", False))
        except MemoryError:
            self._report.problem(Problem(found.where, NO_MEMORY))
        return None

    def _write(self, key: str, found: Found) -> None:
        self._warned.discard(key)
        try:
            if bundle := self._rendered(found):
                self._make_folder()
                self._folder.write(key, found.conversation, bundle["text"])
                self._warned.update([key] if bundle["warnings"] else [])
            else:
                self._folder.withdraw(key)
        except MemoryError:
            self._report.problem(Problem(found.where, NO_MEMORY))
        except OSError as error:
            fault = f"cannot be written to {self._folder.path}: {error.strerror}."
            if error.errno not in _FAILS_FOR_ALL:
                self._report.problem(Problem(found.where, fault))
                return
            self._report.problem(Problem(found.where, f"{fault} Stopped here: make room, or choose a folder with -o."))
            raise _StoppedError from error

    def _make_folder(self) -> None:
        try:
            self._folder.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self._report.problem(Problem(str(self._folder.path), f"cannot be the output folder: {error.strerror}."))
            raise _StoppedError from error

    def _print(self, found: Found) -> bool:
        if bundle := self._rendered(found):
            print_text(bundle["text"])
            for warning in bundle["warnings"]:
                self._report.say(f"Warning: {warning}", "yellow")
            if self._other_copies:
                self._report.say(f"Printed the newest of {self._other_copies + 1} copies of the conversation.")
        return bundle is not None

    def _summarise(self) -> bool:
        written = len(self._folder)
        counts = {
            "with warnings in the file": len(self._warned),
            "left out as older or identical copies": self._other_copies,
            "skipped": self._report.skipped,
            "failed": self._report.failed,
        }
        rest = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        if written:
            noun = "conversation" if written == 1 else "conversations"
            self._report.say(f"Wrote {written} {noun} to {self._folder.path}" + (f" ({rest})." if rest else "."))
        elif not self._report.failed:
            self._report.say("Found no conversation to write.")
        return written > 0
