"""The `ctxport` command, also installed as `webmcp`."""

import gc
import importlib
import io
import os
import pkgutil
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ctxport.desktop import commands
from ctxport.desktop.terminal import reporting_errors


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with reporting_errors():
            return super().invoke(ctx)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("ctxport"))
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", "-v", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Get your AI conversations out, as clean Markdown or over MCP."""


def make_app(command: str = "") -> typer.Typer:
    """With that command alone, which is quicker, if a module has its name. Otherwise with all."""
    app = typer.Typer(
        cls=_Commands,
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    modules = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    named = command.replace("-", "_")
    for module in [named] if named in modules else modules:
        importlib.import_module(f"{commands.__name__}.{module}").register(app)
    return app


def main() -> None:
    gc.set_threshold(50_000)  # imports and chats make many objects and few cycles, so seldom look for those
    # Windows would write a pipe in a legacy code page, which cannot hold every path or title.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        make_app("".join(sys.argv[1:2]))()
    finally:
        _drop_unwritable_output()
        gc.freeze()  # or Python would search all of them once more at exit


def _drop_unwritable_output() -> None:
    """The failure has been reported, and Python would try again at exit and print its own complaint."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    main()
