"""Each site's last install or removal of a pack: a file in the data folder, copied to the extension's `packs.json`."""

import json
import time
from pathlib import Path

from ctxport import locations
from ctxport.core.packs import FORMAT, LARGEST_KB, Change, is_change, new_change
from ctxport.core.runtime.boundary import parse_json
from ctxport.desktop.atomic import write_atomically

_PREFIX = "site-"  # so that an id such as aux is not a device on Windows


def _folder() -> Path:
    return locations.data_folder() / "packs"


def as_text(content: bytes) -> str:
    """Windows PowerShell's `>` writes UTF-16. A byte that is no text becomes U+FFFD, for which a pack is refused."""
    return content.decode(json.detect_encoding(content), "replace")


def _read(file: Path) -> Change:
    """A file that is no record is taken for the pack itself, so that its faults are shown and it can be removed."""
    site_id = file.stem.removeprefix(_PREFIX)
    try:
        text = as_text(file.read_bytes())
    except OSError:
        text = ""
    stored: Change = parse_json(text)
    if is_change(stored) and stored["id"] == site_id:
        return stored
    enough = text[: (LARGEST_KB << 10) + 1]
    return {"version": FORMAT, "id": site_id, "at": file.lstat().st_mtime * 1000, "text": enough}


def changes() -> list[Change]:
    return [change for file in sorted(_folder().glob(f"{_PREFIX}*.json")) if is_change(change := _read(file))]


def change(site_id: str, text: str | None) -> Change:
    """Install the pack, or with None remove it."""
    made = new_change(site_id, text, time.time_ns() // 1_000_000, changes())
    keep([made])
    return made


def keep(offered: list[Change]) -> None:
    """Store each change that is later than the one stored for its site."""
    known = {one["id"]: one["at"] for one in changes()}
    later = [one for one in offered if is_change(one) and one["at"] > known.get(one["id"], 0)]
    for one in later:
        write_atomically(_folder() / f"{_PREFIX}{one['id']}.json", json.dumps(one))
    if later and (locations.extension_folder() / "sites.json").is_file():
        add_packs(locations.extension_folder())


def add_packs(extension_folder: Path) -> None:
    written = None
    while (current := changes()) != written:  # another install may have finished meanwhile, and must not be undone
        write_atomically(extension_folder / "packs.json", json.dumps(current))
        written = current
