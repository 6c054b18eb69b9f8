"""`ctxport extension-path`."""

import typer


def register(app: typer.Typer) -> None:
    app.command()(extension_path)


def extension_path() -> None:
    """Print the folder to load at chrome://extensions, building it first if need be."""
    from ctxport.desktop.tool_adapters.live import ready_extension

    typer.echo(ready_extension())
