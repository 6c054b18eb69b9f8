"""A manifest's patterns and conditions, applied."""

from typing import Any

from ctxport.core.manifest import AdapterManifest, Condition
from ctxport.core.manifest.paths import get_by_path
from ctxport.core.runtime.boundary import Regex

_compiled: dict[str, Regex] = {}


def pattern(source: str, flags: str = "") -> Regex:
    key = f"{flags}/{source}"
    if key not in _compiled:
        _compiled[key] = Regex(source, flags)
    return _compiled[key]


def matches_any(sources: list[str], url: str) -> bool:
    return any(pattern(source, "i").test(url) for source in sources)


def first_capture(sources: list[str], text: str) -> str | None:
    for source in sources:
        match = pattern(source).search(text)
        if match and match.groups[1]:
            return match.groups[1]
    return None


def shows_conversation(manifest: AdapterManifest, url: str) -> bool:
    urls = manifest["urls"]
    return matches_any(urls["conversation_url_patterns"] + urls.get("unsaved_url_patterns", []), url)


def id_in(manifest: AdapterManifest, url: str) -> str | None:
    return first_capture(manifest["urls"]["conversation_url_patterns"], url)


def holds(condition: Condition, subject: Any) -> bool:
    value = get_by_path(subject, condition["field"])
    if "equals" in condition and _same(value, condition["equals"]):
        return True
    if "differs_from" in condition and value is not None and not _same(value, condition["differs_from"]):
        return True
    if "exists" in condition and condition["exists"] == (value is not None):
        return True
    if "is_null" in condition and value is None:
        parent, _, key = condition["field"].rpartition(".")
        owner = get_by_path(subject, parent)
        if isinstance(owner, dict) and key in owner:
            return True
    if "contains" in condition and isinstance(value, list) and condition["contains"] in value:
        return True
    return (
        "matches_pattern" in condition and isinstance(value, str) and pattern(condition["matches_pattern"]).test(value)
    )


def any_holds(conditions: list[Condition], subject: Any) -> bool:
    return any(holds(condition, subject) for condition in conditions)


def _same(a: Any, b: Any) -> bool:
    """As JSON sees it: true is not 1."""
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


_HOST = Regex(r"^https://([a-z0-9.-]+)(?:[/?#]|$)", "i")
_ORIGIN = Regex(r"^https?://[^/?#]+", "i")
# `/..` in each spelling that the browser or a server would resolve. The browser first drops tabs and line ends.
_STEP_UP = Regex(r"(?:[/\\]|%2f|%5c)(?:\.|%2e){2}(?:[/\\;]|%2f|%5c|$)", "i")
_BLANK = Regex(r"[\x00-\x20]")
_SPECIAL = Regex(r"[.+?^$(){}|[\]\\]")


def origin_of(url: str) -> str:
    """A web address, or a match pattern, up to its path. Empty for anything else."""
    found = _ORIGIN.search(url)
    return found.groups[0] if found else ""


def plain_https_host(url: str) -> str:
    """The host of a plain https URL. One with a port or a user name has none."""
    match = _HOST.search(url)
    return match.groups[1].lower() if match else ""


def is_permitted(url: str, permissions: list[str]) -> bool:
    """Whether one of these match patterns covers the URL's host and its path."""
    return any(_on_host(url, permission) and _on_path(url, permission) for permission in permissions)


def _on_host(url: str, permission: str) -> bool:
    scheme, _, allowed = permission.split("/")[:3]
    if url.startswith(f"{scheme}//{allowed}/"):  # a self-hosted site may have http, or a port
        return True
    host = plain_https_host(url)
    return scheme == "https:" and (host == allowed or (allowed[:2] == "*." and ("." + host).endswith(allowed[1:])))


def _on_path(url: str, permission: str) -> bool:
    allowed = _ORIGIN.sub(permission, "")
    if allowed == "/*":
        return True
    target = _ORIGIN.sub(url, "").partition("#")[0]
    path = target.partition("?")[0]
    if _STEP_UP.test(_BLANK.sub(path, "")):
        return False
    return allowed == path + "/*" or pattern(f"^{glob_source(allowed)}$").test(target or "/")


def glob_source(glob: str) -> str:
    """As a regex, in which only `*` keeps a meaning."""
    return _SPECIAL.sub(glob, lambda found: "\\" + found.groups[0]).replace("*", ".*")


def whole_hosts(permissions: list[str]) -> list[str]:
    return [origin_of(permission) + "/*" for permission in permissions]


def own_hosts(manifest: AdapterManifest, origin: str) -> list[str]:
    """Where the site's requests may go from a page of that origin. Its API need not be under the path of its pages."""
    urls = manifest["urls"]
    return [origin + "/*"] if urls.get("self_hosted") else whole_hosts(urls["host_permissions"])
