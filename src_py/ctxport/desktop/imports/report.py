"""What a run tells the user, on standard error."""

from collections import Counter, defaultdict
from pathlib import PurePath

from rich.console import Console

from ctxport.core.text.links import one_line
from ctxport.desktop.imports.problems import PassedOver, Problem

_MOST_NAMES = 10
"""Of one kind and one extension, so that an odd file is not lost among thousands of images."""
_FEW_NAMES = 3


class Report:
    def __init__(self, names_every_file: bool) -> None:
        self.console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        self.skipped = self.failed = 0
        self._names_every_file = names_every_file
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._names: dict[tuple[str, str], list[str]] = defaultdict(list)

    def say(self, text: str, style: str | None = None) -> None:
        # A title must not send control codes to the terminal.
        self.console.print(one_line(text), style=style)

    def problem(self, problem: Problem) -> None:
        self.failed += problem.loses_something
        self.skipped += not problem.loses_something
        label, style = ("Error", "red") if problem.loses_something else ("Skipped", "yellow")
        self.say(f"{label}: {problem.where} {problem.what}", style)

    def pass_over(self, file: PassedOver) -> None:
        if self._names_every_file:
            self.say(f"Skipped ({file.kind}): {file.name}", "yellow")
            return
        extension = PurePath(file.name).suffix.lower()
        self._counts[file.kind][extension] += 1
        if len(self._names[file.kind, extension]) < _MOST_NAMES:
            self._names[file.kind, extension].append(file.name)

    def name_passed_over(self) -> None:
        is_shortened = False
        for kind, counts in self._counts.items():
            self.say(f"Skipped ({kind}):", "yellow")
            for extension, count in sorted(counts.items()):
                names = self._names[kind, extension]
                if count > _MOST_NAMES:
                    is_shortened = True
                    names = [*names[:_FEW_NAMES], f"and {count - _FEW_NAMES:,} more {extension or 'such'} files"]
                for name in names:
                    self.console.print(f"  {one_line(name)}")
        if is_shortened:
            self.say("--list-skipped names every file.")
