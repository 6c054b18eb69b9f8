"""`ctxport build`."""

from typing import Annotated

import typer

from ctxport.locations import extension_folder
from ctxport.toolchain.problems import BuildError


def build(
    debug: Annotated[bool, typer.Option("--debug", help="Do not minify, and write source maps.")] = False,
) -> None:
    """Build the unpacked extension."""
    from ctxport.desktop.extension import build_extension

    folder = extension_folder()
    try:
        build_extension(folder, debug)
    except BuildError as error:
        kept = f" The last good build is still in {folder}." if (folder / "sites.json").exists() else ""
        typer.echo(f"{error}\n\nThe build failed.{kept}", err=True)
        raise typer.Exit(1) from None
    typer.echo(f"Built {folder}")
    typer.echo('To load it: open chrome://extensions, turn on "Developer mode", choose "Load unpacked" and pick it.')


def register(app: typer.Typer) -> None:
    app.command()(build)
