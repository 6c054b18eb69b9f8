"""One run of `ctxport convert`."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from ctxport.bundle.markdown import render
from ctxport.bundle.options import Options
from ctxport.bundle.structured import render_json
from ctxport.core.boundary import iso_time
from ctxport.core.errors import CtxPortError
from ctxport.core.manifest import ManifestEntry
from ctxport.core.text.links import one_line
from ctxport.desktop.convert.inputs import Input, InputError, find_inputs
from ctxport.desktop.convert.reading import Found, Problem, Reader
from ctxport.desktop.convert.writing import Folder, print_text

DEFAULT_FOLDER = Path("ctxport-export")


class Conversion:
    def __init__(self, options: Options, as_json: bool, output: Path | None) -> None:
        self._options = options
        self._render = render_json if as_json else render
        self._folder = Folder(output or DEFAULT_FOLDER, "json" if as_json else "md")
        self._may_print = output is None
        self._now = iso_time(time.time() * 1000)
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._written = self._warned = self._skipped = self._failed = 0

    def run(self, paths: list[Path], sites: dict[str, ManifestEntry], site: str | None) -> bool:
        """Whether something was written and nothing failed."""
        columns = (TextColumn("Converting"), BarColumn(), DownloadColumn(), TimeRemainingColumn())
        progress = Progress(*columns, console=self._console, transient=True, disable=not self._console.is_terminal)
        with ExitStack() as stack:
            inputs = list(self._inputs(paths, stack))
            task = progress.add_task("", total=sum(source.size for source in inputs))
            reader = Reader(sites, site, stack.enter_context(asyncio.Runner()))
            results = chain.from_iterable(
                reader.read(source, lambda size: progress.advance(task, size)) for source in inputs
            )
            first = list(islice(results, 2))
            if len(first) < 2 and (self._may_print or not any(isinstance(result, Found) for result in first)):
                for result in first:
                    self._take(result, None)
            elif self._make_folder():
                with progress:
                    for result in chain(first, results):
                        self._take(result, self._folder)
                self._summarise()
        return self._written > 0 and self._failed == 0

    def _inputs(self, paths: list[Path], stack: ExitStack) -> Iterator[Input]:
        for path in paths:
            try:
                yield from find_inputs(path, stack)
            except InputError as error:
                self._report(Problem(str(path), str(error)))

    def _make_folder(self) -> bool:
        try:
            self._folder.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self._report(Problem(str(self._folder.path), f"cannot be the output folder: {error.strerror}."))
            return False
        return True

    def _take(self, result: Found | Problem, folder: Folder | None) -> None:
        if isinstance(result, Problem):
            self._report(result)
            return
        try:
            bundle = self._render(result.conversation, self._options, self._now)
            if folder:
                folder.write(result.conversation, bundle["text"])
        except CtxPortError as error:
            self._report(Problem(result.where, f"has nothing to show in the {error.detail} format.", False))
        except OSError as error:
            self._report(Problem(result.where, f"cannot be written to {self._folder.path}: {error.strerror}."))
        else:
            if not folder:
                print_text(bundle["text"])
                for warning in bundle["warnings"]:
                    self._say(f"Warning: {warning}", "yellow")
            self._written += 1
            self._warned += bool(bundle["warnings"])

    def _report(self, problem: Problem) -> None:
        self._failed += problem.loses_something
        self._skipped += not problem.loses_something
        label, style = ("Error", "red") if problem.loses_something else ("Skipped", "yellow")
        self._say(f"{label}: {problem.where} {problem.what}", style)

    def _summarise(self) -> None:
        counts = {"with warnings in the file": self._warned, "skipped": self._skipped, "failed": self._failed}
        rest = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        noun = "conversation" if self._written == 1 else "conversations"
        self._say(f"Wrote {self._written} {noun} to {self._folder.path}" + (f" ({rest})." if rest else "."), None)

    def _say(self, text: str, style: str | None) -> None:
        # A title must not send control codes to the terminal.
        self._console.print(one_line(text), style=style)
