"""Build the unpacked extension."""

import json
import shutil
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import jinja2

from ctxport.core.manifest.validation import json_schema
from ctxport.extension_id import PUBLIC_KEY
from ctxport.locations import TEMPLATES, own_sites
from ctxport.toolchain.locales import read_locales
from ctxport.toolchain.problems import BuildError
from ctxport.toolchain.scripts import page_names, plan_scripts, render_scripts
from ctxport.toolchain.sites import load_site_modules, pack_schema


def templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )


def _render(debug: bool) -> dict[str, str | bytes]:
    """Every file of the extension, by its path."""
    sites = load_site_modules(own=own_sites())
    manifests = [entry["manifest"] for entry in sites.values()]
    hosts = [host for site in manifests for host in site["urls"]["host_permissions"] + site.get("file_hosts", [])]
    sheets = sorted((TEMPLATES / "styles").glob("*.css"), key=lambda path: (path.stem != "base", path.name))
    jinja, release = templates(), version("ctxport")
    # After an upgrade and a restart, Chrome would run its stored copy of a worker that has kept its name.
    # It looks for a new name only in a new version, so the name must change with nothing else.
    worker = f"worker-{release}.js"
    files: dict[str, str | bytes] = {
        "manifest.json": jinja.get_template("manifest.json.j2").render(
            sites=manifests, hosts=sorted(set(hosts)), key=PUBLIC_KEY, version=release, worker=worker
        ),
        worker: 'importScripts("worker.js");\n',
        "sites.json": json.dumps(manifests, ensure_ascii=False),
        "pack_schema.json": json.dumps({"schema": json_schema(), "hooks": pack_schema(sites)["hooks"]}),
    }
    files |= render_scripts(list(plan_scripts(sites)), jinja.get_template("script.js.j2"), debug)
    for page in page_names():
        template = jinja.get_template(f"pages/{page}.html.j2")
        files[f"{page}.html"] = template.render(page=page, sheets=[sheet.name for sheet in sheets])
    for language, messages in read_locales(TEMPLATES / "locales").items():
        files[f"_locales/{language}/messages.json"] = json.dumps(messages, ensure_ascii=False, indent=1)
    for path in [*sheets, *(TEMPLATES / "icons").glob("*.png"), TEMPLATES / "content" / "react_probe.js"]:
        files[path.relative_to(TEMPLATES).as_posix()] = path.read_bytes()
    return files


def _swap(fresh: Path, destination: Path) -> None:
    retired = destination.with_name(f".{destination.name}-old")
    shutil.rmtree(retired, ignore_errors=True)
    try:
        if destination.exists():
            destination.rename(retired)
        fresh.rename(destination)
    except OSError as error:
        if retired.exists():
            retired.rename(destination)
        raise BuildError(f"{destination} could not be replaced ({error}); close what is using it") from None
    shutil.rmtree(retired, ignore_errors=True)


def _check_replaceable(destination: Path) -> None:
    """`CTXPORT_EXTENSION` can name any folder, and a build deletes what was there."""
    if destination.is_file() or (any(destination.glob("[!.]*")) and not (destination / "sites.json").is_file()):
        raise BuildError(f"{destination} holds something other than a build of CtxPort; empty it, or choose another")


def write_extension(destination: Path, complete: Callable[[Path], None], debug: bool = False) -> None:
    """Replace `destination` with a new build, after `complete` has added to it. A `BuildError` leaves it as it was."""
    _check_replaceable(destination)
    files = _render(debug)
    fresh = destination.with_name(f".{destination.name}-new")
    shutil.rmtree(fresh, ignore_errors=True)
    try:
        for name, content in files.items():
            (fresh / name).parent.mkdir(parents=True, exist_ok=True)
            (fresh / name).write_bytes(content.encode() if isinstance(content, str) else content)
        complete(fresh)
        _swap(fresh, destination)
    except OSError as error:
        raise BuildError(f"{destination} could not be written ({error})") from None
    finally:
        shutil.rmtree(fresh, ignore_errors=True)
