"""`ctxport convert`: a large export beside `json.load`, and one small chat, which is nearly all start-up."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from standins.bench.library import LOAD, PEAK, export_of
from standins.bench.rig import Disk, Result, medians
from standins.linked import CTXPORT, run


def converting(disk: Disk) -> Iterator[Result]:
    def to_a_new_folder(file: Path) -> list[str | Path]:
        return [*CTXPORT, "convert", file, "-o", tempfile.mkdtemp(dir=disk.folder)]

    def processor_time(*command: str | Path) -> float:
        start = os.times()
        run(disk.folder, *command)
        end = os.times()
        return end.children_user + end.children_system - start.children_user - start.children_system

    def peak(file: Path) -> float:
        return float(run(disk.folder, sys.executable, "-c", PEAK, *to_a_new_folder(file)))

    small = export_of(1, Path(tempfile.mkdtemp(dir=disk.folder)))
    large = export_of(2000, disk.folder)
    ours, floor, start_up = medians(
        disk.rounds,
        lambda: processor_time(*to_a_new_folder(large.file)),
        lambda: processor_time(*LOAD, large.file),
        lambda: processor_time(*CTXPORT, "convert", small.file),
    )
    name = f"convert 2,000 chats ({large.megabytes:.0f} MB), processor time"
    yield Result(name, f"{ours / floor:.1f}x ({ours:.2f} s, json.load {floor:.2f} s)", "6x", ours <= 6 * floor)
    yield Result("convert one chat, processor time", f"{start_up:.2f} s", "0.3 s", start_up <= 0.3)
    most, least = peak(large.file), peak(small.file)
    measured = f"{most:.0f} MB (one chat {least:.0f} MB)"
    yield Result("memory to convert 2,000 chats", measured, "15 MB more than one", most <= least + 15)
