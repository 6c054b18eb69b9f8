"""The library's speed and memory, each beside the least that the same work could take. No browser is needed."""

import json
import os
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ctxport import Library
from ctxport.desktop.library.query import parse
from standins.bench.prose import Prose
from standins.bench.rig import Disk, Result, medians
from standins.linked import CTXPORT, run
from standins.sites.chatgpt import ChatGPT

LOAD = [sys.executable, "-c", "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))"]
# A process starts with its parent's peak of memory, so the parent must be a small one.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))"""


class Export(NamedTuple):
    file: Path
    megabytes: float


def export_of(count: int, folder: Path) -> Export:
    """A ChatGPT data export, in which a chat has about 11 kB of text."""
    site, prose, file = ChatGPT(), Prose(), folder / "conversations.json"
    with file.open("w", encoding="utf-8") as out:
        for number in range(count):
            out.write(("," if number else "[") + json.dumps(site.make(prose.text(1)[:40], prose.chat(6, 24))))
        out.write("]")
    return Export(file, file.stat().st_size / 1e6)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _import(export: Export, home: Path, *before: str) -> str:
    return run(home, *before, *CTXPORT, "library", "import", export.file)


def _memory(export: Export, count: int, target: int) -> Result:
    peak = float(_import(export, export.file.with_name("home"), sys.executable, "-c", PEAK))
    name = f"memory to import {count:,} chats ({export.megabytes:,.0f} MB)"
    return Result(name, f"{peak:.0f} MB", f"{target} MB", peak <= target)


def importing(disk: Disk) -> Iterator[Result]:
    export = export_of(2000, disk.folder)
    ours, floor = medians(
        disk.rounds,
        lambda: _seconds(lambda: _import(export, Path(tempfile.mkdtemp(dir=disk.folder)))),
        lambda: _seconds(lambda: run(disk.folder, *LOAD, export.file)),
    )
    measured = f"{ours / floor:.1f}x ({ours:.2f} s, json.load {floor:.2f} s)"
    yield Result(f"import of 2,000 chats ({export.megabytes:.0f} MB)", measured, "12x", ours <= 12 * floor)
    yield _memory(export, 2000, 60)


def gigabyte(disk: Disk) -> Iterator[Result]:
    yield _memory(export_of(52_000, disk.folder), 52_000, 300)


def searching(disk: Disk) -> Iterator[Result]:
    _import(export_of(20_000, disk.folder), disk.folder)
    file, prose = disk.folder / "library" / "library.sqlite", Prose()
    questions = [prose.text(1) for _ in range(200)]
    with closing(sqlite3.connect(file)) as db:

        def bare(question: str) -> object:
            words = parse(question).of_chats()
            return db.execute("SELECT rowid FROM words(?) ORDER BY rank LIMIT 10", (words,)).fetchall()

        times = [[_seconds(partial(way, each)) for way in (Library(file).search, bare)] for each in questions]
    ours, floor = (1000 * statistics.quantiles(column, n=20)[-1] for column in zip(*times, strict=True))
    measured = f"{ours:.0f} ms, {ours / floor:.2f}x (bare {floor:.0f} ms)"
    yield Result("search over 20,000 chats, 95th percentile", measured, "100 ms, 2x", ours <= min(100, 2 * floor))
    whole, start = medians(
        disk.rounds,
        lambda: _seconds(lambda: run(disk.folder, *CTXPORT, "search", questions.pop())),
        lambda: _seconds(lambda: run(disk.folder, *CTXPORT, "-v")),
    )
    yield Result("`ctxport search` over them", f"{whole:.2f} s (`ctxport -v` {start:.2f} s)", "0.3 s", whole <= 0.3)


def recall(disk: Disk) -> Iterator[Result]:
    """Needs `recall/` in the folder that CTXPORT_CORPUS names: an export, and questions with their chats' ids."""
    corpus = Path(os.environ.get("CTXPORT_CORPUS") or Path.cwd().parent / "shared" / "corpus") / "recall"
    if not corpus.is_dir():
        yield Result("right chat in the first five", "not measured: set CTXPORT_CORPUS", "0.90", False)
        return
    run(disk.folder, *CTXPORT, "library", "import", corpus / "conversations.json")
    questions = json.loads((corpus / "questions.json").read_text(encoding="utf-8"))
    library = Library(disk.folder / "library" / "library.sqlite")
    share = statistics.mean(
        any(hit["url"].endswith(tuple(each["chats"])) for hit in library.search(each["question"], 5))
        for each in questions
    )
    yield Result(f"right chat in the first five, {len(questions)} questions", f"{share:.3f}", "0.90", share >= 0.9)
