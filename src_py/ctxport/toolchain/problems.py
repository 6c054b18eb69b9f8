"""A failed build, as its author should read it."""

from pathlib import Path


class BuildError(Exception):
    """Each problem names its place and its fix."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


def place(path: Path, line: int | None = None) -> str:
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return f"{shown}:{line}" if line else str(shown)
