"""A site pack: a manifest as JSON, which mends a built-in site or adds one. Both ends judge it with this module."""

from typing import Any, Literal

from typing_extensions import TypedDict

from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.defaults import completed
from ctxport.core.manifest.paths import is_number
from ctxport.core.runtime.boundary import Regex, field, parse_json, to_json
from ctxport.core.validation.consistency import inconsistencies
from ctxport.core.validation.faults import MOST_FAULTS, Fault, fault
from ctxport.core.validation.limits import VERSION, overreach
from ctxport.core.validation.shapes import Classes, Reading, members

FORMAT = 1
LARGEST_KB = 256
_DEEPEST = 40
_FORMAT_KEY = "pack_version"
_VERSION = Regex(f"^{VERSION}$")
_SITE_ID = Regex("^[a-z0-9-]{1,80}$")


class Change(TypedDict):
    """What is stored of a pack, in the data folder and in the browser. Of two for one site, the later counts."""

    version: int
    id: str
    at: float
    """Epoch milliseconds."""
    text: str | None
    """None once it has been removed."""


class Schema(TypedDict):
    """What a pack is checked against. The build writes it into the extension."""

    classes: Classes
    hooks: dict[str, list[str]]
    """The names of each built-in site's hooks."""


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
    pack: Any = {_FORMAT_KEY: FORMAT} | manifest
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


def judge_all(changes: list[Change], built_in: list[AdapterManifest], schema: Schema) -> list[Standing]:
    """Each installed pack. Of two that want one host, the older has it."""
    standings: list[Standing] = []
    for change in latest(changes):
        if change["text"] is not None:
            standing = judge(change["text"], built_in, standings, schema)
            if standing["id"] != change["id"]:  # the stored file is damaged, or was edited
                faults = standing["faults"] or [fault("id", "misshapen", standing["id"], change["id"])]
                standing = _faulty(change["id"], None, faults, built_in)
            standings.append(standing)
    return standings


def judge(text: str, built_in: list[AdapterManifest], installed: list[Standing], schema: Schema) -> Standing:
    pack: Any = parse_json(text.removeprefix("\ufeff")) if len(text) <= LARGEST_KB * 1024 else None
    site_id = _text_in(pack, "id")
    same = [site for site in built_in if site["id"] == site_id]
    standing = _faulty(site_id, pack, _unreadable(text, pack), built_in)
    if not standing["faults"]:
        manifest: Any = {key: value for key, value in pack.items() if key != _FORMAT_KEY}
        others = [one["manifest"] for one in installed if one["manifest"] and one["id"] != site_id]
        standing["faults"] = _faults(manifest, built_in + others, schema)[:MOST_FAULTS]
    if _is_later(standing["built_in"], standing["version"]):
        standing["state"] = "outdated"
    elif not standing["faults"]:
        standing["state"] = "in_use"
        standing["manifest"] = _for_the_engine(manifest, same[0] if same else None)
    return standing


def _faulty(site_id: str, pack: object, faults: list[Fault], built_in: list[AdapterManifest]) -> Standing:
    same = [site for site in built_in if site["id"] == site_id]
    return {
        "id": site_id,
        "name": same[0]["name"] if same else _text_in(pack, "name") or site_id,
        "version": _text_in(pack, "version"),
        "state": "faulty",
        "built_in": same[0]["version"] if same else "",
        "faults": faults,
        "manifest": None,
    }


def with_packs(built_in: list[AdapterManifest], standings: list[Standing]) -> list[AdapterManifest]:
    packed = [standing["manifest"] for standing in standings if standing["manifest"]]
    by_id = {site["id"]: site for site in packed}
    known = [site["id"] for site in built_in]
    return [by_id.get(site["id"], site) for site in built_in] + [site for site in packed if site["id"] not in known]


def _text_in(pack: object, key: str) -> str:
    value = field(pack, key)
    return value[:80] if isinstance(value, str) else ""


def _unreadable(text: str, pack: object) -> list[Fault]:
    if len(text) > LARGEST_KB * 1024:
        return [fault("", "too_large", LARGEST_KB)]
    if "\ufffd" in text:
        return [fault("", "not_unicode")]
    if not isinstance(pack, dict):
        return [fault("", "web_page" if text.strip().startswith("<") else "not_json")]
    if _is_deeper(pack, _DEEPEST):
        return [fault("", "too_deep", _DEEPEST)]
    stated = to_json(pack.get(_FORMAT_KEY, FORMAT))
    return [] if stated == str(FORMAT) else [fault(_FORMAT_KEY, "later_format", stated)]


def _is_deeper(value: object, levels: int) -> bool:
    return levels < 0 or any(_is_deeper(member, levels - 1) for _, member in members(value))


def _faults(manifest: AdapterManifest, sites: list[AdapterManifest], schema: Schema) -> list[Fault]:
    reading = Reading(schema["classes"], manifest)
    return (
        reading.faults
        or overreach(manifest, reading, sites)
        or inconsistencies(manifest, schema["hooks"].get(manifest["id"], []))
    )


def _is_later(one: str, other: str) -> bool:
    return _VERSION.test(one) and _VERSION.test(other) and _sortable(one) > _sortable(other)


def _sortable(version: str) -> str:
    return "".join([number.zfill(9) for number in (version.split(".") + ["0", "0", "0"])[:4]])


def _for_the_engine(manifest: AdapterManifest, built_in: AdapterManifest | None) -> AdapterManifest:
    """A built-in site keeps its pages, where Chrome starts the script, and the downloads that the pack leaves alone."""
    if built_in is None:
        return completed(manifest | {"confined": "all"})
    urls = manifest["urls"] | {"host_permissions": built_in["urls"]["host_permissions"]}
    is_as_built = manifest.get("files") == built_in.get("files")
    return completed(manifest | {"urls": urls, "confined": "all_but_files" if is_as_built else "all"})
