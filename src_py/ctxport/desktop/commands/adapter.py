"""`ctxport adapter ...`. Imports wait until a command runs, so that the command line starts fast."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ctxport.desktop.terminal import fail, say, warn

if TYPE_CHECKING:
    from ctxport.protocol.tools import AdaptersStatus

AdapterId = Annotated[str, typer.Argument(metavar="ID", help="The adapter's id.")]
Reload = Annotated[bool, typer.Option("--reload", help="Make the change live in open tabs.")]
Match = Annotated[
    list[str] | None, typer.Option(metavar="HOST", help="Run on this host and its subdomains. May be repeated.")
]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Install and write tool adapters.", no_args_is_help=True)
    group.command()(install)
    group.command("list")(list_adapters)
    group.command()(remove)
    group.command("uninstall", hidden=True)(remove)
    group.command()(refresh)
    group.command()(new)
    group.command()(build_registry)
    app.add_typer(group, name="adapter")


def install(
    adapter_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="An id from the hub.")] = None,
    url: Annotated[str | None, typer.Option(help="The https address of a script.")] = None,
    file: Annotated[Path | None, typer.Option(help="A script, or a folder with index.js.")] = None,
    name: Annotated[str | None, typer.Option(metavar="ID", help="The id to install it under.")] = None,
    match: Match = None,
    reload: Reload = False,
) -> None:
    """Install or update an adapter, from the hub, a URL or a file."""
    from ctxport.desktop.tool_adapters import sources, store
    from ctxport.desktop.tool_adapters.hub import current_hub

    if [adapter_id, url, file].count(None) != 2:
        fail("Give exactly one of ID, --url and --file.")
    if url is not None:
        adapter = sources.from_url(current_hub(), url, name, match or [])
    elif file is not None:
        adapter = sources.from_file(current_hub(), file, name, match or [])
    else:
        adapter = sources.from_hub(current_hub(), adapter_id or "", name, match or [], warn)
    replaces = adapter.id in store.installed_ids()
    store.save(adapter)
    say(f"{'Updated' if replaces else 'Installed'} {adapter.id} (SHA-256 {adapter.sha256}).")
    say(f"It can read and act as you on these hosts and their subdomains: {', '.join(adapter.match)}")
    _apply(reload, adapter.id)


def list_adapters(
    hub: Annotated[bool, typer.Option("--hub", help="List what the hub offers instead.")] = False,
) -> None:
    """List the installed adapters, one a line, each starting with its id."""
    from ctxport.desktop.tool_adapters import store
    from ctxport.desktop.tool_adapters.hub import current_hub

    if hub:
        for listing in current_hub().registry().adapters:
            checked = f"checked on {listing.verified_on}" if listing.verified_on else "not checked on the live site"
            say(f"{listing.id}  {listing.name}: {listing.description} ({checked})")
        return
    adapters, faults = store.survey()
    for adapter in adapters:
        say(f"{adapter.id}  on {', '.join(adapter.match)}  from {adapter.source}")
    for fault in faults:
        warn(fault)
    if not adapters:
        say("No adapters are installed. `ctxport adapter list --hub` shows what there is.", err=True)


def remove(adapter_id: AdapterId, reload: Reload = False) -> None:
    """Remove an adapter, and the extension's access to its hosts."""
    from ctxport.desktop.tool_adapters import store

    store.remove(adapter_id)
    say(f"Removed {adapter_id}.")
    _apply(reload, None)


def refresh() -> None:
    """Fetch the hub's registry again, for the orange badge."""
    from ctxport.desktop.tool_adapters import store
    from ctxport.desktop.tool_adapters.hub import current_hub

    hub = current_hub()
    registry = hub.registry()
    hub.remember(registry)
    say(f"Adapters in {hub.base or 'the bundled hub'}: {len(registry.adapters)}.")
    hashes = {adapter.id: adapter.sha256 for adapter in store.installed_adapters()}
    for listing in registry.adapters:
        if listing.sha256 and hashes.get(listing.id, listing.sha256) != listing.sha256:
            say(f"The hub's {listing.id} differs from yours. To take it: ctxport adapter install {listing.id} --reload")
    _apply(True, None)


def new(
    adapter_id: AdapterId,
    match: Match = None,
    parent: Annotated[Path, typer.Option("--dir", help="Where to create its folder.")] = Path(),
) -> None:
    """Start an adapter: a folder with a working index.js and meta.json."""
    from ctxport.desktop.tool_adapters.scaffold import create_adapter

    folder = create_adapter(parent, adapter_id, match or [])
    say(f'Created {folder}. Try it with:\n  ctxport adapter install --file "{folder}" --reload')


def build_registry(folder: Annotated[Path, typer.Argument(help="The hub's folder.")] = Path("hub")) -> None:
    """Write a hub's registry.json from its adapters' files."""
    from ctxport.desktop.atomic import write_atomically
    from ctxport.desktop.tool_adapters.hub import generate_registry

    write_atomically(folder / "registry.json", generate_registry(folder))
    say(f"Wrote {folder / 'registry.json'}.")


def _apply(reload: bool, installed_id: str | None) -> None:
    import asyncio

    from ctxport.desktop.tool_adapters import live

    live.update_extension()
    if not reload:
        say("To make this live, run `ctxport adapter refresh`, or reload CtxPort at chrome://extensions.")
        return
    outcomes = asyncio.run(live.reload_browsers())
    if not outcomes:
        warn(
            "No browser is connected, so nothing was reloaded. Reload CtxPort at chrome://extensions. "
            "`ctxport doctor` says why there is no connection."
        )
    if False in [_report(browser, outcome, installed_id) for browser, outcome in outcomes]:
        raise typer.Exit(1)


def _report(browser: str, outcome: "AdaptersStatus | Exception", installed_id: str | None) -> bool:
    from ctxport.desktop.tool_adapters.live import ALLOW_USER_SCRIPTS

    if isinstance(outcome, Exception):
        say(f"Error: the change is saved, but is not live in {browser}. {outcome}", err=True)
        return False
    if outcome["adapters"] and not outcome["user_scripts"]:
        warn(f"{browser} does not let CtxPort run adapters yet. {ALLOW_USER_SCRIPTS}")
        return True
    say(f"Live in {browser}.")
    for page in outcome["pages"]:
        if page["adapter"] == installed_id:
            say(f"  {page['origin']}: {', '.join(tool['name'] for tool in page['tools']) or 'no tools'}")
            for problem in page["problems"]:
                warn(f"{installed_id} on {page['origin']}: {problem['message']}")
    return True
