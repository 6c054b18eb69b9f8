"""Puts the installed tool adapters, and the hub's list, into an unpacked extension."""

import json
import sys
from pathlib import Path

from ctxport import locations
from ctxport.desktop.atomic import write_atomically
from ctxport.desktop.tool_adapters.store import (
    AdapterError,
    Installed,
    Registry,
    match_pattern,
    parse,
    saved_registry,
    survey,
)


def add_adapters(extension_folder: Path) -> None:
    """Make the folder match the data folder."""
    written = None
    adapters, faults = survey()
    while adapters != written:  # another install may have finished meanwhile, and must not be undone
        _write(extension_folder, adapters)
        written, (adapters, faults) = adapters, survey()
    for fault in faults:
        print(f"Skipped an adapter. {fault}", file=sys.stderr)


def _write(extension_folder: Path, adapters: list[Installed]) -> None:
    """A running worker may read the folder at any moment, so scripts come before the index that names them."""
    folder = extension_folder / "adapters"
    scripts = {_file_name(adapter): _wrapped(adapter) for adapter in adapters}
    scripts["shell.js"] = (locations.TEMPLATES / "adapters" / "shell.js").read_text(encoding="utf-8")
    for name, text in scripts.items():
        write_atomically(folder / name, text)
    _set_hosts(extension_folder, adapters)
    write_atomically(folder / "index.json", json.dumps(_index(adapters), indent=2))
    for file in folder.glob("*.js"):
        if file.name not in scripts:
            file.unlink(missing_ok=True)


def _file_name(adapter: Installed) -> str:
    return f"adapter-{adapter.id}.{adapter.sha256[:12]}.js"


def _wrapped(adapter: Installed) -> str:
    """A function gives top-level declarations a scope of their own. It opens on line 1, so line numbers hold."""
    script = adapter.script.removeprefix("\ufeff")
    if script.startswith("#!"):
        script = f"//{script}"
    return f'__ctxport.load("{adapter.sha256}", function () {{ {script}\n}});\n'


def bundled_registry() -> Registry:
    file = locations.HUB / "registry.json"
    return parse(Registry, file.read_bytes(), file)


def _index(adapters: list[Installed]) -> dict[str, object]:
    saved = saved_registry()
    listed = (saved.registry if saved else bundled_registry()).adapters
    return {
        "version": 1,
        "installed": [
            {"id": each.id, "name": each.name, "match": each.match, "sha256": each.sha256, "file": _file_name(each)}
            for each in adapters
        ],
        "hub": [each.model_dump(mode="json") for each in listed],
    }


def site_hosts(extension_folder: Path) -> list[str]:
    built = extension_folder / "sites.json"
    try:
        sites = json.loads(built.read_text(encoding="utf-8"))
        return [host for site in sites for host in [*site["urls"]["host_permissions"], *site.get("file_hosts", [])]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise AdapterError(f"{built} is damaged. Run `ctxport build`.") from None


def _set_hosts(extension_folder: Path, adapters: list[Installed]) -> None:
    hosts = site_hosts(extension_folder) + [match_pattern(host) for adapter in adapters for host in adapter.match]
    file = extension_folder / "manifest.json"
    manifest = json.loads(file.read_text(encoding="utf-8"))
    manifest["host_permissions"] = list(dict.fromkeys(hosts))
    write_atomically(file, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")
