"""Commands of the original `webmcp` that have nothing left to do here. Each says what replaces it."""

from typing import Annotated

import typer

from ctxport.desktop.terminal import fail, say

_REPLACEMENTS = {
    "start": "The browser starts the link by itself, once you have run `ctxport setup`.",
    "stop": "The link ends with the browser. `ctxport setup --undo` removes it for good.",
    "status": "`ctxport doctor` checks the link to the browser.",
    "logs": "`ctxport doctor` names what is wrong, and the extension's errors are at chrome://extensions.",
}


def register(app: typer.Typer) -> None:
    any_flags = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(hidden=True, context_settings=any_flags)(service)
    app.command(hidden=True, context_settings=any_flags)(mcp_logs)


def service(action: Annotated[str, typer.Argument()] = "start") -> None:
    """There is no service: see `setup` and `doctor`."""
    replacement = _REPLACEMENTS.get("start" if action.startswith("-") else action)
    if replacement is None:
        fail(f"`service {action}` is not a command, and CtxPort has no service. See `ctxport --help`.")
    say(f"CtxPort has no service to run. {replacement}")


def mcp_logs() -> None:
    """There is no log file: see your MCP client's log."""
    say("`ctxport mcp` logs to stderr, so its messages are in your MCP client's log. See also `ctxport doctor`.")
