"""Runs Transcrypt, in a process of its own because it keeps global state."""

import ast
import functools
import sys
from typing import Any


def main() -> None:
    if sys.version_info >= (3, 12):  # Transcrypt still reads these, which 3.12 deprecated and 3.14 removed
        for name in ("s", "n"):
            setattr(ast.Constant, name, property(lambda node: node.value))

    from transcrypt.__main__ import main as transcrypt

    # Most of its time goes into looking up the same names in its table of aliases.
    generator: Any = sys.modules["org.transcrypt.compiler"].Generator
    generator.filterId = _remembered(generator.filterId)
    sys.exit(transcrypt())


def _remembered(filter_id: Any) -> Any:
    known: dict[tuple[str, bool, int], str] = {}

    @functools.wraps(filter_id)
    def remembering(generator: Any, name: str) -> str:
        key = (name, generator.idFiltering, len(generator.aliases))
        if key not in known:
            known[key] = filter_id(generator, name)
        return known[key]

    return remembering


if __name__ == "__main__":
    main()
