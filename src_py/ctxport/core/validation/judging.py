"""Whether a pack is used, and if not, why."""

from collections.abc import Callable
from typing import Any

from typing_extensions import TypedDict

from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.defaults import completed
from ctxport.core.packs import FORMAT, FORMAT_KEY, LARGEST_KB, Change, Standing, latest
from ctxport.core.runtime.boundary import Regex, field, parse_json, to_json
from ctxport.core.validation.consistency import inconsistencies, members
from ctxport.core.validation.faults import MOST_FAULTS, Fault, fault
from ctxport.core.validation.limits import VERSION, overreach

_DEEPEST = 40
_BY_FIRST_SIGN = {"": "empty", "<": "web_page", "`": "fenced"}
_VERSION = Regex(f"^{VERSION}$")


class Schema(TypedDict):
    """What a pack is checked against."""

    parse: Callable[[str], object]
    """The runtime's own JSON parser, whose error names the line."""
    faults_in: Callable[[object], list[Fault]]
    """Of the fields' names and types: by pydantic on the desktop, and by its JSON Schema in the browser."""
    hooks: dict[str, list[str]]
    """The names of each built-in site's hooks."""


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
    text = text.removeprefix("\ufeff")
    pack: Any = parse_json(text) if len(text) <= LARGEST_KB * 1024 else None
    site_id = _text_in(pack, "id")
    same = [site for site in built_in if site["id"] == site_id]
    standing = _faulty(site_id, pack, _unreadable(text, pack, schema), built_in)
    if not standing["faults"]:
        manifest: Any = {key: value for key, value in pack.items() if key != FORMAT_KEY}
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


def _text_in(pack: object, key: str) -> str:
    value = field(pack, key)
    return value[:80] if isinstance(value, str) else ""


def _unreadable(text: str, pack: object, schema: Schema) -> list[Fault]:
    if len(text) > LARGEST_KB * 1024:
        return [fault("", "too_large", LARGEST_KB)]
    if "\ufffd" in text:
        return [fault("", "not_unicode")]
    if not isinstance(pack, dict):
        return [_not_an_object(text, schema)]
    if _is_deeper(pack, _DEEPEST):
        return [fault("", "too_deep", _DEEPEST)]
    stated = to_json(pack.get(FORMAT_KEY, FORMAT))
    return [] if stated == str(FORMAT) else [fault(FORMAT_KEY, "later_format", stated)]


def _not_an_object(text: str, schema: Schema) -> Fault:
    code = _BY_FIRST_SIGN.get(text.strip()[:1])
    if code:
        return fault("", code)
    try:
        schema["parse"](text)
    except Exception as error:
        return fault("", "not_json", error)
    return fault("", "not_object")


def _is_deeper(value: object, levels: int) -> bool:
    return levels < 0 or any(_is_deeper(member, levels - 1) for _, member in members(value))


def _faults(manifest: AdapterManifest, sites: list[AdapterManifest], schema: Schema) -> list[Fault]:
    try:
        return (
            schema["faults_in"](manifest)
            or overreach(manifest, sites)
            or inconsistencies(manifest, schema["hooks"].get(manifest["id"], []))
        )
    except Exception as error:  # a stored pack is judged at each start, and must not take the other sites with it
        return [fault("", "unchecked", error)]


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
