"""`ctxport extension-path`."""

import typer

from ctxport.desktop.terminal import reporting_errors


def register(app: typer.Typer) -> None:
    app.command()(extension_path)


@reporting_errors()
def extension_path() -> None:
    """Print the folder to load at chrome://extensions, building it first if need be."""
    from ctxport.desktop.adapters.live import ready_extension

    typer.echo(ready_extension())
