"""`ctxport setup`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from ctxport.desktop.terminal import fail, say, warn


def register(app: typer.Typer) -> None:
    app.command()(setup)


def setup(
    undo: Annotated[bool, typer.Option("--undo", help="Remove the host from every browser.")] = False,
    user_data_dir: Annotated[
        list[Path] | None,
        typer.Option(help="Also serve a browser that is started with this --user-data-dir. May be repeated."),
    ] = None,
    extension_id: Annotated[
        list[str] | None,
        typer.Option(help="Also serve CtxPort from the ZIP or the store, by its id at chrome://extensions."),
    ] = None,
) -> None:
    """Connect the command line to your browsers, by registering a native messaging host."""
    folders = [folder.expanduser().resolve() for folder in user_data_dir or []]
    for folder in folders:
        if not folder.is_dir():
            fail(f"{folder} is not a folder.")
    for each in extension_id or []:
        if not re.fullmatch("[a-p]{32}", each):
            fail(f"{each} is not an extension's id. That has 32 letters, and chrome://extensions shows it.")
    if undo:
        _undo(folders)
    else:
        register_host(folders, sys.platform, extension_id)


def register_host(folders: list[Path], platform: str, extension_ids: list[str] | None = None) -> None:
    from ctxport.desktop.link import registration
    from ctxport.desktop.mcp.configuration import client_configurations
    from ctxport.desktop.tool_adapters.live import ALLOW_USER_SCRIPTS, ready_extension
    from ctxport.desktop.traps import traps

    _refuse_store_python(platform)
    if folders or extension_ids:
        registration.remember(folders, extension_ids or [])
    for name in registration.sandboxed_browsers():
        warn(f"{name} is confined and cannot start a native host. Use a build from the browser's own installer.")
    targets = registration.find_targets(platform)
    if not targets:
        fail(registration.NONE_FOUND)
    refusals = []
    for target in targets:
        try:
            registration.register(target, platform)
        except PermissionError as error:
            refusals.append(f"{target.name} ({error.strerror}: {error.filename})")
            continue
        _refuse_store_python(platform)  # what was written may show it
        say(f"Registered the host with {target.name}.")
    say(
        "\nNext:\n"
        f'  1. At chrome://extensions, turn on Developer mode, choose "Load unpacked" and pick {ready_extension()}\n'
        "     If CtxPort is loaded already, click its toolbar icon instead.\n"
        "     A copy from the ZIP or the store needs `ctxport setup --extension-id ID` once, with the id shown there.\n"
        f"  2. For tool adapters: {ALLOW_USER_SCRIPTS}\n"
        "  3. Check it all with `ctxport doctor`."
    )
    say(f"\n{client_configurations(platform)}")
    for trap in traps(platform):
        warn(f"{trap.text} {trap.fix}")
    if refusals:
        fail(f"The host could not be registered with {', '.join(refusals)}. {registration.access_remedy(platform)}")


def _refuse_store_python(platform: str) -> None:
    from ctxport.desktop.traps import store_python

    if trap := store_python(platform):
        fail(f"{trap.text} {trap.fix}")


def _undo(folders: list[Path]) -> None:
    from ctxport.desktop.link import registration
    from ctxport.desktop.mcp.profiles import forget_profiles

    forget_profiles()  # no browser could say any more that a site is unticked
    targets = [*registration.find_targets(), *map(registration.custom_target, folders)]
    removed = [target.name for target in targets if registration.unregister(target)]
    registration.remove_launcher()
    if removed:
        say(f"Removed the host from {', '.join(removed)}. A browser that is open stays connected until it restarts.")
    else:
        say("The host was not registered with any browser.")
