"""A site pack: a manifest as JSON, which mends a built-in site or adds one. `validation/judging.py` checks it."""

from typing import Any, Literal

from typing_extensions import TypedDict

from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.defaults import completed
from ctxport.core.manifest.paths import is_number
from ctxport.core.runtime.boundary import Regex, field, to_json
from ctxport.core.validation.faults import Fault

FORMAT = 1
LARGEST_KB = 256
FORMAT_KEY = "pack_version"
_SITE_ID = Regex("^[a-z0-9-]{1,80}$")


class Change(TypedDict):
    """What is stored of a pack, in the data folder and in the browser. Of two for one site, the later counts."""

    version: int
    id: str
    at: float
    """Epoch milliseconds."""
    text: str | None
    """None once it has been removed."""


class Standing(TypedDict):
    id: str
    """Empty if the pack does not tell."""
    name: str
    version: str
    state: Literal["in_use", "outdated", "faulty"]
    built_in: str
    """The version of the site that it overrides, if any."""
    faults: list[Fault]
    manifest: AdapterManifest | None
    """As the engine takes it, if the pack is in use."""


def pack_of(manifest: AdapterManifest) -> str:
    """Without what follows from other fields, which would go stale when they are edited."""
    pack: Any = {FORMAT_KEY: FORMAT} | manifest
    pack["urls"] = {key: value for key, value in manifest["urls"].items() if key != "host_patterns"}
    if completed(pack)["urls"]["host_patterns"] != manifest["urls"]["host_patterns"]:
        pack["urls"] = manifest["urls"]
    return to_json(pack, 2) + "\n"


def is_change(stored: object) -> bool:
    site_id, text = field(stored, "id"), field(stored, "text")
    is_dated = field(stored, "version") == FORMAT and is_number(field(stored, "at"))
    return is_dated and isinstance(site_id, str) and _SITE_ID.test(site_id) and (text is None or isinstance(text, str))


def latest(changes: list[Change]) -> list[Change]:
    """Each site's, the oldest first."""
    ordered = sorted(changes, key=lambda change: change["at"])
    last = {change["id"]: change for change in ordered}
    return [change for change in ordered if last[change["id"]] is change]


def new_change(site_id: str, text: str | None, now: float, earlier: list[Change]) -> Change:
    """It comes after the earlier ones, even if the clock has been put back."""
    return {"version": FORMAT, "id": site_id, "at": max([now] + [one["at"] + 1 for one in earlier]), "text": text}


def with_packs(built_in: list[AdapterManifest], standings: list[Standing]) -> list[AdapterManifest]:
    packed = [standing["manifest"] for standing in standings if standing["manifest"]]
    by_id = {site["id"]: site for site in packed}
    known = [site["id"] for site in built_in]
    return [by_id.get(site["id"], site) for site in built_in] + [site for site in packed if site["id"] not in known]
