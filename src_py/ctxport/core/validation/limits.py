"""What a pack may not do, although a site's module may: a pack can come from anyone."""

from typing import Any

from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted
from ctxport.core.manifest.paths import get_by_path
from ctxport.core.runtime.boundary import Regex
from ctxport.core.validation.consistency import (
    PAGE_URLS,
    REQUEST_URLS,
    Field,
    below,
    fields_in,
    hosts_in,
    is_on,
    members,
)
from ctxport.core.validation.faults import Fault, fault
from ctxport.core.validation.formats import shaped_faults, skeleton
from ctxport.core.validation.selectors import is_selector

VERSION = r"\d{1,9}(\.\d{1,9}){0,3}"
_PLAIN_COLOUR = r"#[0-9a-fA-F]+|[a-z]+|(rgba?|hsla?|hwb|lab|lch|oklab|oklch|color|var)\([\w .,%/-]*\)"  # no `url()`
_NARROW_HOST = Regex(r"^https?://(?:\*\.[a-z0-9-]+\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d+)?/[^*]*\*?$")
_HOLDS_SELECTORS = Regex(r"(?:selectors?|\.react_root)$|\.html\.texts$")
_URLS = REQUEST_URLS + PAGE_URLS + ["data_export_url", "referrer_template"]
_SLOT_ORIGIN = Regex(r"^account\.slots\.\d+\.origin$")
_VARIABLE_ORIGIN = Regex(r"^(?:variables|account\.variables|account\.workspaces|.*\.file\.variables)\.origin$")
_COLOUR = Regex(r"^theme\.(?:light|dark)\.")
_REGEX = Regex(r"_pattern$|\.pattern$|_patterns\.\d+$")
_REPEATED_GROUP = Regex(r"\((?:\?:)?([^()]*)\)+[*+]")
_OPTIONAL = Regex(r".[*?]")


def overreach(manifest: AdapterManifest, sites: list[AdapterManifest]) -> list[Fault]:
    """`sites` has the built-in site that the pack overrides, if there is one, and those that it must leave alone."""
    same = [site for site in sites if site["id"] == manifest["id"]]
    faults = _of_override(manifest, same[0]) if same else _of_new_site(manifest, sites)
    faults += shaped_faults("version", manifest["version"], VERSION, "1.0.1")
    faults += shaped_faults("id", manifest["id"], r".{1,80}", "my-site")
    faults += shaped_faults("name", manifest["name"], r"\S[^\x00-\x1f]{0,79}", "My Site")
    for field in fields_in(manifest):
        where, value = field["where"], field["value"]
        if isinstance(value, str):
            faults += _of_text(field, same[0] if same else manifest)
        if _VARIABLE_ORIGIN.test(where):
            faults.append(fault(where, "sets_origin"))
        faults += [fault(place, "bad_selector") for place, one in _selectors_in(where, value) if not is_selector(one)]
    return faults


def _of_text(field: Field, home: AdapterManifest) -> list[Fault]:
    """`home` has the hosts that the field may name."""
    where, text = field["where"], field["value"]
    if field["key"] in _URLS or _SLOT_ORIGIN.test(where):
        file_hosts = home.get("file_hosts", []) if where.startswith("files.") else []
        is_own = is_on(text, home["urls"]["host_permissions"], file_hosts)
        return [] if is_own else [fault(where, "new_host", text, home["name"])]
    if where == "urls.server_check.path":  # it is joined to the server's origin
        return shaped_faults(where, text, r"/\S*", "/api/config")
    if _COLOUR.test(where):
        return shaped_faults(where, text, _PLAIN_COLOUR, "#1a2b3c")
    return [fault(where, "slow_regex")] if _REGEX.test(where) and _repeats_a_repeat(text) else []


def _selectors_in(where: str, value: Any) -> list[tuple[str, str]]:
    if where == "dom.thread.labels":
        return [(where, selector) for selector in value]
    found = [(where, value)] + [(below(where, key), member) for key, member in members(value)]
    return [(place, one) for place, one in found if isinstance(one, str)] if _HOLDS_SELECTORS.test(where) else []


def _of_override(manifest: AdapterManifest, built_in: AdapterManifest) -> list[Fault]:
    faults = []
    if manifest.get("provider", manifest["id"]) != built_in["provider"]:
        faults.append(fault("provider", "fixed"))
    if bool(manifest["urls"].get("self_hosted")) != bool(built_in["urls"].get("self_hosted")):
        faults.append(fault("urls.self_hosted", "fixed"))
    for where, host in hosts_in(manifest):
        had = get_by_path(built_in, where.rpartition(".")[0]) or []
        if host not in had and not (_NARROW_HOST.test(host) and is_permitted(host.replace("//*.", "//any."), had)):
            faults.append(fault(where, "new_host", host, built_in["name"]))
    return faults


def _of_new_site(manifest: AdapterManifest, others: list[AdapterManifest]) -> list[Fault]:
    provider = manifest.get("provider", manifest["id"])
    faults = [fault("provider", "taken_name", provider, one["name"]) for one in others if one["provider"] == provider]
    for where, host in hosts_in(manifest):
        if not _NARROW_HOST.test(host):
            faults.append(fault(where, "wide_host"))
        for other in others:
            # Chrome has granted another site's file hosts already, so a site on one would need no consent.
            files = other.get("file_hosts", []) if where.startswith("urls.") else []
            if any(_overlap(host, theirs) for theirs in other["urls"]["host_permissions"] + files):
                faults.append(fault(where, "taken_host", host, other["name"]))
    return faults


def _overlap(one: str, other: str) -> bool:
    """Whether two match patterns share a server."""
    first, second = one.split("/")[2].removesuffix(":443"), other.split("/")[2].removesuffix(":443")
    return first == second or _covers(first, second) or _covers(second, first)


def _covers(wild: str, host: str) -> bool:
    return wild.startswith("*.") and ("." + host).endswith(wild[1:])


def _repeats_a_repeat(pattern: str) -> bool:
    """As `(\\w+ ?)*` does, with nothing fixed between the rounds. A match cannot be timed or stopped."""
    insides = [group.groups[1] for group in _REPEATED_GROUP.find_all(skeleton(pattern))]
    return any(_OPTIONAL.sub(inside, "")[1:] == "+" or inside[1:] == "*" for inside in insides)
