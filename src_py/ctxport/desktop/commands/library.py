"""`ctxport library`. Each command imports what it needs, so that `search` starts without it."""

from pathlib import Path
from typing import Annotated

import typer

from ctxport.desktop.terminal import counted, fail, say, warn

library = typer.Typer(help="Keep your chats on this disk.", no_args_is_help=True)


@library.command("import")
def import_(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="All that `convert` reads, and CtxPort's own JSON.")
    ] = None,
    agents: Annotated[
        bool, typer.Option("--agents", help="Find coding agents' transcripts, in place of PATH.")
    ] = False,
    site: Annotated[str | None, typer.Option(metavar="ID", help="The site, where it cannot be detected.")] = None,
    list_skipped: Annotated[bool, typer.Option("--list-skipped", help="Name every skipped file.")] = False,
) -> None:
    """Add chats from files. What the library has is skipped."""
    from ctxport.desktop.imports.reading import Readable
    from ctxport.desktop.imports.report import Report
    from ctxport.desktop.library.database import opened
    from ctxport.desktop.library.importing import Import
    from ctxport.desktop.packs.catalog import for_reading

    if agents == bool(paths):
        raise typer.BadParameter("Give either PATH or --agents.")
    if not paths:
        _import_agents(site, list_skipped)
        return
    report = Report(list_skipped)
    with opened() as db:
        run = Import(db, paths, Readable(for_reading(site).readers(), site, takes_bundles=True), report)
        run.run()
    counts = {
        "updated": run.outcomes["updated"],
        "kept as other versions": run.outcomes["kept beside"],
        "already there": run.outcomes["unchanged"],
        "skipped": report.skipped,
        "failed": report.failed,
    }
    rest = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    files = f" and {counted(run.files, 'file')}" if run.files else ""
    report.say(f"Added {counted(run.outcomes['added'], 'conversation')}{files}" + (f" ({rest})." if rest else "."))
    if report.failed or not run.outcomes:
        raise typer.Exit(1)


def _import_agents(site: str | None, list_skipped: bool) -> None:
    from ctxport.desktop.imports.report import Report
    from ctxport.desktop.library.database import IMPORTED, opened
    from ctxport.desktop.sync.transcripts import Refresh, usual_folders
    from ctxport.desktop.sync.watched import is_watched

    folders = {place.source.removeprefix(IMPORTED): place for place in usual_folders()}
    if site not in (None, *folders):
        raise typer.BadParameter(f"{site!r} is not one of {', '.join(folders)}.", param_hint="--site")
    report, found = Report(list_skipped), []
    with opened() as db:
        for place in [folders[site]] if site else folders.values():
            refresh = Refresh(db, place, report, is_sync=False)
            refresh.run()
            report.say(refresh.summary())
            found += [place] * bool(refresh.outcomes)
        if not all(is_watched(db, place) for place in found):
            report.say("To keep them current from now on: ctxport sync --agents")
    if report.failed or not found:
        raise typer.Exit(1)


@library.command()
def status() -> None:
    """Say what the library holds, and where."""
    from ctxport.desktop.library import upkeep
    from ctxport.desktop.library.database import library_path, opened, reading
    from ctxport.desktop.sync.watched import watched
    from ctxport.desktop.sync.wording import freshness, watching

    with opened() as db, reading(db):
        chats, files, size = upkeep.totals(db)
        say(f"{counted(chats, 'conversation')} and {counted(files, 'file')}, {size / 1e6:,.1f} MB, in {library_path()}")
        for row in upkeep.sources(db):
            gone = f", {row['gone']} deleted on the site" if row["gone"] else ""
            newest = f", the newest of {row['newest'][:10]}" if row["newest"] else ""
            say(f"  {row['source']}: {counted(row['chats'], 'conversation')}{gone}{newest}{freshness(row)}")
            for place in watched(db):
                if place.source == row["source"]:
                    say(f"    {watching(place)}")


@library.command()
def reread(site: Annotated[str | None, typer.Option(metavar="ID", help="Only this site's chats.")] = None) -> None:
    """Read the kept replies again, after an update or a pack has mended a site."""
    from ctxport.desktop.imports.problems import Problem
    from ctxport.desktop.imports.report import Report
    from ctxport.desktop.library import rereading
    from ctxport.desktop.library.database import opened
    from ctxport.desktop.packs.catalog import for_reading

    sites, report, changes = for_reading(site).readers(), Report(False), []
    with opened() as db:
        for result in rereading.reread(db, site, sites):
            if isinstance(result, Problem):
                report.problem(result)
            else:
                changes.append(result)
    report.say(f"Read {counted(len(changes), 'conversation')} again: {sum(changes)} changed.")
    if report.failed:
        raise typer.Exit(1)


@library.command()
def mirror(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if need be.")]) -> None:
    """Bring a folder of Markdown up to date. A file that you have edited is never overwritten."""
    from ctxport.desktop.library.database import opened
    from ctxport.desktop.library.mirror import Mirror
    from ctxport.desktop.packs.catalog import for_reading

    with opened() as db:
        run = Mirror(db, folder)
        run.run(for_reading().names())
    for name in run.edited:
        warn(f"{name} differs from what CtxPort wrote, so it is not updated. To have it written again, move it away.")
    rest = ", ".join(f"{count} {what}" for what, count in run.outcomes.items() if what != "written")
    say(
        f"Wrote {counted(run.outcomes['written'], 'conversation')} to {folder}" + (f" ({rest})." if rest else "."), True
    )


@library.command()
def backup(file: Annotated[Path, typer.Argument(metavar="FILE", help="A name that is not taken.")]) -> None:
    """Copy the library to one file, even while it is in use."""
    from ctxport.desktop.library import upkeep
    from ctxport.desktop.library.database import opened

    with opened() as db:
        upkeep.back_up(db, file)
    say(f"Wrote {file}.")


@library.command()
def forget(
    url: Annotated[str | None, typer.Argument(metavar="URL", help="A chat's address.")] = None,
    account: Annotated[str | None, typer.Option(metavar="NAME", help="A source, as `status` names it.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every chat.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Erase a chat, an account's chats, or everything. Backups and mirrors stay as they are."""
    from ctxport.desktop.library import upkeep
    from ctxport.desktop.library.database import opened
    from ctxport.desktop.library.finding import chat_at

    if sum(map(bool, [url, account, everything])) != 1:
        raise typer.BadParameter("Give one of URL, --account and --all.")
    with opened() as db:
        if url and upkeep.forget_unread(db, url):
            say("The library does not have that conversation, and sync will no longer try to read it.")
            return
        sources = upkeep.sources(db)
        names = [row["source"] for row in sources]
        if account and account not in names:
            fail(f"The library has no source {account}. It has: {', '.join(names) or 'none'}.")
        chats = [chat_at(db, url)["id"]] if url else upkeep.chats_of(db, account)
        what = counted(len(chats), "conversation")
        synced = [row["source"] for row in sources if row["is_on"] and (everything or row["source"] == account)]
        if not (url or yes):
            typer.confirm(f"Erase {what} from this disk?", abort=True)
        if everything:
            upkeep.forget_everything(db)
        elif account:
            upkeep.forget_source(db, account)
        else:
            upkeep.forget(db, chats)
    say(f"Erased {what}." + (f" Sync is now off for {', '.join(synced)}." if synced else ""))


@library.command()
def allow(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[SOURCE]...", help="Such as import:chatgpt, or just chatgpt.")
    ] = None,
    close: Annotated[bool, typer.Option("--close", help="Close them instead.")] = False,
) -> None:
    """Open imported chats to AI clients, and list what is open."""
    from ctxport.desktop.library.database import IMPORTED, opened, writing
    from ctxport.desktop.mcp.history.sources import sources_in
    from ctxport.desktop.mcp.profiles import forget_ticks, kept_ticks

    if close and not names:
        raise typer.BadParameter("Name the source to close.")
    with opened() as db:
        known = {source.key: source for source in sources_in(db)}
        keys = [name if name in known else IMPORTED + name.lower().removeprefix(IMPORTED) for name in names or []]
        for name, key in zip(names or [], keys, strict=True):
            if key not in known:
                fail(f"The library has no source {name}. It has: {', '.join(known) or 'none'}.")
            if not (known[key].is_imported or close):
                fail(f"{name} is an account. To open it, tick its site under Sites, in CtxPort's options.")
        change = "DELETE FROM allowed WHERE source = ?" if close else "INSERT OR IGNORE INTO allowed VALUES (?)"
        with writing(db):
            db.executemany(change, [(key,) for key in keys])
        sources = sources_in(db)
    profiles = {profile for key in keys for profile in known[key].profiles}
    for profile in profiles:
        forget_ticks(profile)
    ticks = kept_ticks()
    for source in sources:
        why = "" if source.is_imported else ", by the ticks in the browser's options"
        say(f"{source.key}: {'open' if source.is_open(ticks) else 'closed'}{why}")
    if not sources:
        say("The library is empty.", True)
    if profiles:
        say("A browser's ticks count again whenever it runs. To keep an account closed, untick its site there.", True)


def register(app: typer.Typer) -> None:
    app.add_typer(library, name="library")
