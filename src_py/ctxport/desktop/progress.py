"""A progress bar for reading files. It appears only in a terminal, and only once there is enough to wait for."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

    from ctxport.desktop.imports.report import Report

_FEWEST_BYTES = 1 << 20  # less is read in about the time that rich takes to load


class ProgressBar(ExitStack):
    """It counts bytes, and is wiped when its `with` block ends."""

    def __init__(self, label: str, report: "Report") -> None:
        super().__init__()
        self._label = label
        self._report = report
        self._total = self._done = 0
        self._bar: Progress | None = None

    def expect(self, size: int) -> None:
        self._total += size
        if self._bar is None and self._total >= _FEWEST_BYTES and self._report.console.is_terminal:
            self._bar = self._start()
        self.advance(0)

    def advance(self, size: int) -> None:
        self.reach(self._done + size)

    def reach(self, done: int) -> None:
        self._done = done
        if self._bar:
            self._bar.update(self._bar.task_ids[0], total=self._total, completed=done)

    def _start(self) -> "Progress":
        from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

        columns = (TextColumn(self._label), BarColumn(), DownloadColumn(), TimeRemainingColumn())
        bar = Progress(*columns, console=self._report.console, transient=True)
        bar.add_task("", total=self._total, completed=self._done)
        return self.enter_context(bar)
