"""A hub is `registry.json`, `adapters/<id>/{index.js, meta.json}` and `packs/<id>.json`, in a folder or at a URL."""

import os
from dataclasses import dataclass
from pathlib import Path

from ctxport import locations
from ctxport.desktop.packs.listing import list_packs
from ctxport.desktop.tool_adapters import store
from ctxport.desktop.tool_adapters.download import as_script, download, read_file
from ctxport.desktop.tool_adapters.store import AdapterError, Listing, Meta, Registry, SavedRegistry, parse, script_hash


@dataclass(frozen=True)
class Hub:
    """`base` is what comes before `/hub`: a URL or a folder. It is empty for the bundled hub."""

    base: str

    def locate(self, path: str) -> str:
        if "://" in self.base:
            return f"{self.base.rstrip('/')}/hub/{path}"
        return str((Path(self.base).expanduser() / "hub" if self.base else locations.HUB) / path)

    def read(self, path: str) -> bytes:
        return download(self.locate(path)) if "://" in self.base else read_file(Path(self.locate(path)))

    def registry(self) -> Registry:
        return parse(Registry, self.read("registry.json"), self.locate("registry.json"))

    def last_registry(self) -> Registry | None:
        """What is known without the network."""
        if "://" not in self.base:
            return self.registry()
        saved = store.saved_registry()
        return saved.registry if saved and saved.hub == self.base else None

    def remember(self, registry: Registry) -> None:
        """Make this the registry that the badge goes by."""
        store.save_registry(SavedRegistry(hub=self.base, registry=registry) if self.base else None)


def current_hub() -> Hub:
    return Hub(os.environ.get("WEBMCP_HUB", "").strip())


def generate_registry(hub_folder: Path) -> str:
    """The text of `registry.json`. It depends on the hub's files alone, so a stale one can be told."""
    if not (hub_folder / "adapters").is_dir() and not (hub_folder / "packs").is_dir():
        raise AdapterError(f"{hub_folder} is not a hub: it has no adapters folder, and no packs folder.")
    listings = []
    for folder in sorted((hub_folder / "adapters").glob("*"), key=lambda path: path.name):
        if not folder.is_dir():
            continue
        meta = parse(Meta, read_file(folder / "meta.json"), folder / "meta.json", strict_keys=True)
        if meta.id != folder.name:
            raise AdapterError(f"{folder / 'meta.json'} has the id {meta.id}, which is not its folder's name.")
        script = as_script(read_file(folder / "index.js"), folder / "index.js")
        listings.append(Listing(**dict(meta), sha256=script_hash(script)))
    newest = max((listing.version for listing in listings), default=None)
    registry = Registry(version=1, updated_at=newest, adapters=listings, packs=list_packs(hub_folder))
    return registry.model_dump_json(indent=2) + "\n"
