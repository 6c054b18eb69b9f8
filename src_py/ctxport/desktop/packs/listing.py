"""A hub's packs, as its registry lists them."""

import hashlib
from pathlib import Path

from ctxport.core.validation.judging import judge
from ctxport.desktop.packs.catalog import faults_of
from ctxport.desktop.packs.store import as_text
from ctxport.desktop.tool_adapters.download import read_file
from ctxport.desktop.tool_adapters.store import AdapterError, PackListing
from ctxport.toolchain.sites import load_site_modules, pack_schema


def list_packs(hub_folder: Path) -> list[PackListing]:
    listings = []
    files = sorted((hub_folder / "packs").glob("*.json"))
    modules = load_site_modules() if files else {}
    built_in = [entry["manifest"] for entry in modules.values()]
    for file in files:
        content = read_file(file)
        standing = judge(as_text(content), built_in, [], pack_schema(modules))
        if standing["faults"]:
            raise AdapterError(f"{file} is not valid: {faults_of(standing)[0]}")
        if standing["id"] != file.stem:
            raise AdapterError(f"{file} has the id {standing['id']}, which is not its name.")
        sha256 = hashlib.sha256(content).hexdigest()
        listings.append(PackListing(id=file.stem, name=standing["name"], version=standing["version"], sha256=sha256))
    return listings
