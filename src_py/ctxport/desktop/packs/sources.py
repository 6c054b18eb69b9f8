"""A pack's text, from a file, a URL or the hub."""

import hashlib
import re
from pathlib import Path

from ctxport.desktop.packs.store import as_text
from ctxport.desktop.tool_adapters.download import download, read_file
from ctxport.desktop.tool_adapters.hub import Hub
from ctxport.desktop.tool_adapters.store import AdapterError


def read_pack(source: str, hub: Hub) -> str:
    """A source that looks like an id is looked up in the hub, unless a file has that name."""
    if "://" in source:
        return as_text(download(source))
    if Path(source).is_file() or not re.fullmatch(r"[a-z0-9-]+", source):
        return as_text(read_file(Path(source).expanduser()))
    hashes = {listing.id: listing.sha256 for listing in hub.registry().packs}
    if source not in hashes:
        known = ", ".join(hashes) or "none"
        raise AdapterError(f"{source} is not a file, and the hub has no such pack. It has: {known}.")
    path = f"packs/{source}.json"
    content = hub.read(path)
    if hashlib.sha256(content).hexdigest() != hashes[source]:
        raise AdapterError(f"{hub.locate(path)} does not match the SHA-256 in the registry. Nothing was installed.")
    return as_text(content)
