"""One run of `ctxport convert`."""

import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from ctxport.bundle.options import Options
from ctxport.bundle.renderers import Renderer
from ctxport.core.errors import CtxPortError
from ctxport.core.runtime.boundary import iso_time
from ctxport.desktop.budget import Budget
from ctxport.desktop.conversion.copies import Rank, copy_key, rank
from ctxport.desktop.conversion.fitted_files import FittedFiles
from ctxport.desktop.conversion.printed_images import with_images
from ctxport.desktop.conversion.writing import Output
from ctxport.desktop.imports.formats import is_kept
from ctxport.desktop.imports.intake import Intake
from ctxport.desktop.imports.problems import FAILS_FOR_ALL, NO_MEMORY, Chat, Problem
from ctxport.desktop.imports.reading import Found, Readable
from ctxport.desktop.imports.report import Report
from ctxport.desktop.terminal import counted, print_text

DEFAULT_FOLDER = Path("ctxport-export")
_WHY_NOT_WRITTEN = {
    "partial": "lacks messages, so {} is kept.",
    "poorer": "may lack what {} has, so that is kept.",
    "starts elsewhere": "starts elsewhere than {}, which is kept. To have both, convert it into another folder.",
}


class _StoppedError(Exception):
    """Nothing more can be written, and the user has been told why."""


class Conversion:
    def __init__(
        self,
        options: Options,
        renderer: Renderer,
        output: Path | None,
        list_skipped: bool = False,
        budget: Budget | None = None,
    ) -> None:
        self._options = options
        self._renderer = renderer
        self._path = output or DEFAULT_FOLDER
        self._report = Report(list_skipped)
        self._now = iso_time(time.time() * 1000)
        self._may_print = output is None
        self._held: Found | None = None
        """The only chat so far, which is printed unless another follows."""
        self._output: Output | None = None
        self._budget = budget
        self._fitted: FittedFiles | None = None
        self._best: dict[str, Rank] = {}
        self._starts: dict[str, str] = {}
        """When each chat of a format began. A site deletes old messages, and an agent goes on in a new file."""
        self._other_copies = 0
        self._is_stopped = False

    def run(self, paths: list[Path], readable: Readable) -> bool:
        """Whether there is a result and nothing failed."""
        with Intake(paths, self._path, readable, self._report) as self._intake:
            try:
                with closing(self._intake.read("Converting")) as results:
                    for result in results:
                        self._take(result)
            except _StoppedError:
                self._held, self._is_stopped = None, True
            if self._held:
                self._options = self._with_images(self._held)
        self._intake.report_uploads()
        if self._output:
            self._finish(self._output, {source: entry["manifest"]["name"] for source, entry in readable.sites.items()})
        self._report.name_passed_over()
        has_result = self._print(self._held) if self._held else self._summarise()
        return has_result and not self._report.failed

    def _with_images(self, found: Found) -> Options:
        if not self._renderer.get("is_page"):
            return self._options
        return with_images(found.conversation, self._options, self._intake.uploads, self._report.problem)

    def _take(self, result: Found | Problem) -> None:
        if isinstance(result, Problem):
            self._report.problem(result)
            self._stop_holding()
            return
        try:
            key, its_rank = copy_key(result.conversation), rank(result.conversation)
        except MemoryError:
            self._report.problem(Problem(result.where, NO_MEMORY))
            return
        start = result.conversation["created"][:19]
        if is_kept(result.raw) and self._starts.setdefault(key, start) != start:
            fault = "starts elsewhere in another of the files, and only one copy is written. The library keeps both."
            self._report.problem(Problem(result.where, fault, False))
        if key in self._best:
            self._other_copies += 1
            if its_rank <= self._best[key]:
                return
        elif self._best:
            self._stop_holding()
        self._best[key] = its_rank
        if self._may_print:
            self._held = result
        else:
            self._write(key, result)

    def _stop_holding(self) -> None:
        held, self._held, self._may_print = self._held, None, False
        if held:
            self._write(copy_key(held.conversation), held)

    def _write(self, key: str, found: Found) -> None:
        try:
            if self._budget:
                self._fitted_files(self._budget).save(key, found.conversation, self._with_images(found))
                return
            saved = self._opened().save(key, found.conversation)
        except (CtxPortError, MemoryError, OSError) as error:
            self._failed(found, error)
            if isinstance(error, OSError) and error.errno in FAILS_FOR_ALL:
                raise _StoppedError from error
            return
        name = saved.entry["name"]
        if saved.outcome in _WHY_NOT_WRITTEN:
            self._report.problem(Problem(found.where, _WHY_NOT_WRITTEN[saved.outcome].format(name), False))
        if saved.set_aside:
            self._report.say(f"Note: {name} had messages that its new copy lacks. They are in {saved.set_aside}.")
        for file, fault in saved.files.faults if saved.files else []:
            self._report.problem(Problem(file.name, fault))

    def _failed(self, found: Found, error: CtxPortError | MemoryError | OSError) -> None:
        if isinstance(error, CtxPortError) and error.kind == "over_budget":
            self._report.problem(Problem(found.where, f"needs a --max-tokens of at least {error.detail}."))
            return
        if isinstance(error, CtxPortError):
            self._report.problem(Problem(found.where, f"has nothing to show in the {error.detail} format.", False))
            return
        fault = NO_MEMORY
        if isinstance(error, OSError):
            fault = f"cannot be written to {self._path}: {error.strerror}."
            fault += " Stopped here: make room, or choose a folder with -o." * (error.errno in FAILS_FOR_ALL)
        chat = Chat(found.conversation["title"], found.conversation["url"])
        self._report.problem(Problem(found.where, fault, True, chat if chat.url else None))

    def _fitted_files(self, budget: Budget) -> FittedFiles:
        if budget.part:
            self._report.problem(Problem("--part", "prints a part of one chat, and what you gave holds more."))
            raise _StoppedError
        self._fitted = self._fitted or FittedFiles(self._path, budget, self._now)
        return self._fitted

    def _opened(self) -> Output:
        try:
            self._output = self._output or Output(
                self._path, self._renderer, self._options, self._intake.uploads, self._now
            )
        except OSError as error:
            self._report.problem(Problem(str(self._path), f"cannot be the output folder: {error.strerror}."))
            raise _StoppedError from error
        return self._output

    def _finish(self, output: Output, site_names: dict[str, str]) -> None:
        for saved in output.saved.values():
            for name in saved.files.absent if saved.files else []:
                self._report.lack(f"{name}, in {saved.entry['name']}")
        for other, kept in output.doubles():
            self._report.say(
                f"Note: {other['name']} is a second file of the chat in {kept['name']}, and is not updated."
            )
        try:
            output.write_index(self._report.about_chats, site_names)
        except OSError as error:
            if not self._is_stopped:
                self._report.problem(Problem(str(self._path), f"lacks an up-to-date index: {error.strerror}."))

    def _print(self, found: Found) -> bool:
        try:
            render = self._budget.render if self._budget else self._renderer["render"]
            bundle = render(found.conversation, self._options, self._now)
        except (CtxPortError, MemoryError) as error:
            self._failed(found, error)
            return False
        print_text(bundle["text"])
        for warning in bundle["warnings"]:
            self._report.say(f"Warning: {warning}", "yellow")
        if self._other_copies:
            self._report.say(f"Printed the newest of {self._other_copies + 1} copies of the conversation.")
        return True

    def _summarise(self) -> bool:
        chats = list(self._output.saved.values()) if self._output else []
        outcomes = Counter(saved.outcome for saved in chats)
        fitted = list(self._fitted.has_warnings.values()) if self._fitted else []
        counts = {
            "with warnings in the file": sum(saved.has_warnings for saved in chats) + sum(fitted),
            "in another format than before": sum(saved.has_new_format for saved in chats),
            "unchanged": outcomes["unchanged"],
            "older than the folder's": outcomes["older"],
            "left out as older or identical copies": self._other_copies,
            "skipped": self._report.skipped,
            "failed": self._report.failed,
        }
        rest = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        if chats or fitted:
            files = sum(len(saved.files.copied) for saved in chats if saved.files)
            what = counted(outcomes["written"] + len(fitted), "conversation")
            what += f" and {counted(files, 'file')}" if files else ""
            path = self._fitted.path if self._fitted else self._path
            self._report.say(f"Wrote {what} to {path}" + (f" ({rest})." if rest else "."))
        elif not self._report.failed:
            self._report.say("Found no conversation to write.")
        return bool(chats or fitted)
