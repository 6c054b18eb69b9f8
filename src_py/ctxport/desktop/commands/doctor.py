"""`ctxport doctor`."""

import typer

from ctxport.desktop.terminal import say


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor() -> None:
    """Check each link from here to the browser, and say how to mend any that is broken."""
    from ctxport.desktop.checkup import findings

    healthy = True
    for finding in findings():
        say(f"{finding.verdict:<5}{finding.text}")
        if finding.fix:
            say(f"     Fix: {finding.fix}")
        healthy = healthy and finding.verdict != "FAIL"
    raise typer.Exit(0 if healthy else 1)
