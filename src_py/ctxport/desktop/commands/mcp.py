"""`ctxport mcp`."""

import contextlib
import sys
from typing import Annotated

import typer

from ctxport.desktop.terminal import say


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp(
    config: Annotated[bool, typer.Option("--config", help="Print the configuration for MCP clients instead.")] = False,
) -> None:
    """Serve your chat history and the adapters' tools to an AI client, over stdio."""
    if config:
        from ctxport.desktop.mcp.configuration import client_configurations

        say(client_configurations())
        return
    if sys.stdin.isatty():
        say("Waiting for an MCP client on stdin. `ctxport mcp --config` shows how to have one start this.", err=True)
    import asyncio

    from ctxport.desktop.mcp.server import serve_stdio

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve_stdio())
