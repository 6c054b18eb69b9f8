"""What `build.py` runs once `.venv` is ready."""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import typer

from ctxport.desktop.commands.build import build
from ctxport.desktop.extension import build_extension
from ctxport.locations import CHECKOUT, TEMPLATES, extension_folder
from ctxport.toolchain.libraries import fetch_libraries
from ctxport.toolchain.package import licences, write_package
from ctxport.toolchain.problems import BuildError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def default(
    context: typer.Context,
    debug: Annotated[bool, typer.Option("--debug", help="Do not minify, and write source maps.")] = False,
) -> None:
    """With no command, build the unpacked extension in dist/chrome."""
    context.obj = debug
    if not context.invoked_subcommand:
        build(debug)


def _is_clean() -> bool:
    tools = Path(sys.executable).parent
    checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
    return not any(subprocess.call([tools / tool, *arguments]) for tool, *arguments in checks)


def _need_browser() -> None:
    from standins.installation import NoBrowserError, ensure_browser

    try:
        ensure_browser()
    except NoBrowserError as error:
        sys.exit(str(error))


def _compile_source() -> None:
    """Where Python is told to write no bytecode, each process that a test or a measure starts would compile it all."""
    compileall.compile_dir(Path(__file__).parent, quiet=1)


@contextmanager
def _exiting_on_failure() -> Iterator[None]:
    try:
        yield
    except (BuildError, OSError) as error:
        sys.exit(str(error))


@contextmanager
def _clean_build() -> Iterator[Path]:
    """A build of the source alone. The developer's own would have their adapters, packs and sites in it."""
    fetch_libraries(TEMPLATES / "libraries")  # a user's build goes on without them, and this one must not
    with tempfile.TemporaryDirectory() as scratch:
        with patch.dict(os.environ, CTXPORT_HOME=scratch):
            build_extension(Path(scratch, "chrome"))
        yield Path(scratch, "chrome")


@app.command()
def package() -> None:
    """Make the ZIP for the Chrome Web Store, and for people who have no Python."""
    assert CHECKOUT
    destination = CHECKOUT / "dist" / f"ctxport-{version('ctxport')}.zip"
    with _exiting_on_failure(), _clean_build() as built:
        write_package(built, licences(CHECKOUT / "LICENSE"), destination)
    typer.echo(f"Made {destination}")
    typer.echo('Upload it to the Chrome Web Store, or unpack it and choose "Load unpacked" at chrome://extensions.')


@app.command()
def demo(context: typer.Context) -> None:
    """Build, then try the extension on stand-in sites."""
    from standins.demo import run_demo

    build(debug=context.obj)
    _need_browser()
    raise typer.Exit(run_demo(extension_folder()))


@app.command()
def bench(
    context: typer.Context,
    only: Annotated[list[str] | None, typer.Argument(help="Measures to run, such as copy or search.")] = None,
    rounds: Annotated[int, typer.Option(min=1)] = 7,
) -> None:
    """Build, then measure the extension and the library. Put --debug before `bench` for names in the profiles."""
    from standins.bench import MEASURES, run_bench

    if unknown := set(only or []) - set(MEASURES):
        raise typer.BadParameter(f"there is no measure {min(unknown)}, only {', '.join(MEASURES)}")
    build(debug=context.obj)
    _need_browser()
    _compile_source()
    run_bench(extension_folder(), rounds, only or [])


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def test(context: typer.Context) -> None:
    """Lint, check types and run every test. Further arguments go to pytest."""
    from standins.installation import ensure_unzip

    _need_browser()
    ensure_unzip()
    with _exiting_on_failure(), ThreadPoolExecutor() as beside, ExitStack() as stack:
        is_clean = beside.submit(_is_clean)
        fetch_libraries(Path("tests", "javascript"))  # now, or the download would count against a test's time limit
        built = stack.enter_context(_clean_build())
        if not is_clean.result():
            raise typer.Exit(1)
        _compile_source()
        # Three workers fill two cores, since a browser test spends part of its time waiting.
        pytest = [sys.executable, "-m", "pytest", "-q", "-n", "3", "--dist", "loadfile", *context.args]
        raise typer.Exit(subprocess.call(pytest, env=os.environ | {"CTXPORT_BUILT": str(built)}))


if __name__ == "__main__":
    app(prog_name="python build.py")
