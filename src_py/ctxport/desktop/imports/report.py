"""What a run tells the user, on standard error."""

from collections import Counter, defaultdict
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING

from ctxport.core.text.links import one_line
from ctxport.desktop.imports.problems import PassedOver, Problem

if TYPE_CHECKING:
    from rich.console import Console

_MOST_NAMES = 10
"""Of one kind and one extension, so that an odd file is not lost among thousands of images."""
_FEW_NAMES = 3
_ABSENT = "Not in what you gave, so named but not linked"


class Report:
    def __init__(self, names_every_file: bool) -> None:
        self.skipped = self.failed = 0
        self.about_chats: list[Problem] = []
        self._told: set[Problem] = set()
        self._names_every_file = names_every_file
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._names: dict[tuple[str, str], list[str]] = defaultdict(list)

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console  # slow to load, and a small run may have nothing to tell

        return Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

    def say(self, text: str, style: str | None = None) -> None:
        # A title must not send control codes to the terminal.
        self.console.print(one_line(text), style=style)

    def problem(self, problem: Problem) -> None:
        if problem in self._told:  # the search for uploads meets the same zips
            return
        self._told.add(problem)
        self.about_chats += [problem] if problem.chat else []
        self.failed += problem.loses_something
        self.skipped += not problem.loses_something
        label, style = ("Error", "red") if problem.loses_something else ("Skipped", "yellow")
        self.say(f"{label}: {problem.where} {problem.what}", style)

    def pass_over(self, file: PassedOver) -> None:
        self._list(f"Skipped ({file.kind})", file.name, PurePath(file.name).suffix.lower())

    def lack(self, name: str) -> None:
        self._list(_ABSENT, name, "")

    def _list(self, heading: str, name: str, extension: str) -> None:
        if self._names_every_file:
            self.say(f"{heading}: {name}", "yellow")
            return
        self._counts[heading][extension] += 1
        if len(self._names[heading, extension]) < _MOST_NAMES:
            self._names[heading, extension].append(name)

    def name_passed_over(self) -> None:
        is_shortened = False
        for heading, counts in self._counts.items():
            self.say(f"{heading}:", "yellow")
            for extension, count in sorted(counts.items()):
                names = self._names[heading, extension]
                if count > _MOST_NAMES:
                    is_shortened = True
                    names = [*names[:_FEW_NAMES], f"and {count - _FEW_NAMES:,} more {extension or 'such'} files"]
                for name in names:
                    self.console.print(f"  {one_line(name)}")
        if is_shortened:
            self.say("--list-skipped names every file.")
