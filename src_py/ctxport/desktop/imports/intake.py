"""Read all that some paths hold, with a progress bar, and report what is no conversation."""

from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path

from ctxport.desktop.imports import layouts
from ctxport.desktop.imports.chatgpt_library import GeneratedImages
from ctxport.desktop.imports.inputs import Finder, Upload
from ctxport.desktop.imports.problems import PassedOver, Problem
from ctxport.desktop.imports.reading import Found, Readable, Reader
from ctxport.desktop.imports.report import Report
from ctxport.desktop.imports.uploads import Uploads
from ctxport.desktop.progress import ProgressBar


class Intake(ExitStack):
    """The zips that hold `uploads` stay open until its `with` block ends. It never enters the folder `output`."""

    def __init__(self, paths: list[Path], output: Path, readable: Readable, report: Report) -> None:
        super().__init__()
        self._paths = paths
        self._output = output
        self._report = report
        images = GeneratedImages()
        self._reader = Reader(readable, images)
        self.uploads = Uploads(paths, output, images, self)

    def read(self, label: str) -> Generator[Found | Problem, None, None]:
        """A problem that it gives is one in the place of a conversation, and is the caller's to report."""
        with ProgressBar(label, self._report) as progress:
            done = 0
            for finding in Finder(self._output, progress.expect).find(self._paths):
                if isinstance(finding, Problem):
                    self._report.problem(finding)
                elif isinstance(finding, Upload):
                    self.uploads.pass_by(finding)
                elif isinstance(finding, PassedOver):
                    self._report.pass_over(finding)
                else:
                    for result in self._reader.read(finding, progress.advance):
                        if isinstance(result, PassedOver):
                            self._report.pass_over(result)
                        else:
                            yield result
                    done += finding.size
                    progress.reach(done)
            for left in self._reader.at_the_end():
                if isinstance(left, PassedOver):
                    self._report.pass_over(left)
                else:
                    self._report.problem(left)

    def report_uploads(self) -> None:
        for problem in self.uploads.problems:
            self._report.problem(problem)
        for name in self.uploads.unused():
            self._report.pass_over(PassedOver(name, layouts.UPLOADS))
