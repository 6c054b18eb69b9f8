"""The benchmark. For the pages, two browsers, one with the extension and one without, take turns at the same work."""

import json
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.table import Table

from standins.bench import agent, converting, copying, library, preview, weight
from standins.bench.rig import Disk, Result, Rig
from standins.chrome import Options, launch
from standins.server import Server

SITES = ("chatgpt", "claude")
IN_A_PAGE = {
    "copy": copying.click_to_clipboard,
    "first": copying.first_copy,
    "screen": copying.screen_check,
    "button": weight.time_to_button,
    "rows": weight.sidebar_rows,
    "batch": weight.batch_mode,
    "streaming": weight.streaming,
    "preview": preview.choosing_turns,
}
OF_THE_LIBRARY = {
    "recall": library.recall,
    "search": library.searching,
    "import": library.importing,
    "convert": converting.converting,
    "gigabyte": library.gigabyte,
    "agent": agent.syncing_and_asking,
}
MEASURES = [*IN_A_PAGE, *OF_THE_LIBRARY]


def _script_size(extension: Path, origin: str) -> Result:
    scripts = json.loads((extension / "manifest.json").read_text(encoding="utf-8"))["content_scripts"]
    files = [name for script in scripts if f"{origin}/*" in script["matches"] for name in script["js"]]
    size = sum((extension / name).stat().st_size for name in files) / 1000
    return Result("script loaded per page", f"{size:.0f} KB", "130 KB", size <= 130)


def run_bench(extension: Path, rounds: int, only: list[str]) -> None:
    """A miss is printed with its profile. It is no failure, since timings depend on the machine."""
    console = Console()
    console.print(f"Medians of {rounds} rounds")
    if in_a_page := [measure for name, measure in IN_A_PAGE.items() if name in only or not only]:
        usual = Options(frugal=False)
        with Server() as server, launch(server, extension, usual) as extended, launch(server, None, usual) as plain:
            chrome = extended.driver.capabilities["browserVersion"]
            for site in (server.sites[site_id] for site_id in SITES):
                results: list[Result] = []
                for measure in in_a_page:
                    server.reset()
                    results += measure(Rig(site, extended, plain, rounds))
                _print(console, f"{site.name}, in Chrome {chrome}", [*results, _script_size(extension, site.origin)])
    of_the_library = [measure for name, measure in OF_THE_LIBRARY.items() if name in only or not only]
    if of_the_library and sys.platform == "win32":
        console.print("The library's measures need Linux or macOS.")
    elif of_the_library:
        results = []
        for on_disk in of_the_library:
            with tempfile.TemporaryDirectory() as folder:
                results += on_disk(Disk(Path(folder), extension, rounds))
        _print(console, "The library", results)


def _print(console: Console, title: str, results: list[Result]) -> None:
    table = Table("measure", "measured", "target", "", title=title)
    for result in results:
        table.add_row(result.name, result.measured, result.target, "ok" if result.met else "[red]MISS")
    console.print(table)
    for result in results:
        if not result.met and result.profile:
            console.print(f"Profile of {result.name}:\n{result.profile}", markup=False)
