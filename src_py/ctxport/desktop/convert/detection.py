"""Which site a saved conversation is from, judged by the paths and roles that the manifests declare."""

from typing import Any

from ctxport.core.boundary import to_json
from ctxport.core.hooks import HookContext
from ctxport.core.manifest import ManifestEntry
from ctxport.core.paths import get_by_path
from ctxport.desktop.convert.inputs import InputError

_DESCRIBING = ("title_path", "id_path", "created_path", "updated_path")


def detect_site(reply: Any, sites: dict[str, ManifestEntry]) -> str:
    fits = {provider: fit for provider, entry in sites.items() if (fit := _fit(reply, entry))}
    best = sorted(provider for provider, fit in fits.items() if fit == max(fits.values()))
    if not best:
        raise InputError(f"is not a conversation of a known site ({', '.join(sorted(sites))}): {_shape(reply)}.")
    if len(best) > 1:
        raise InputError(f"could be from {' or '.join(best)}. Say which with --site.")
    return best[0]


def _fit(reply: Any, entry: ManifestEntry) -> tuple[bool, int] | None:
    """Whether any message has one of the site's roles, then how many of its other fields are there."""
    parsing = entry["manifest"]["parsing"]
    if transform := entry.get("hooks", {}).get("transform_response"):
        try:
            transformed = transform(reply, HookContext(None, entry["manifest"]["provider"], "", ""))
        except Exception:  # a hook expects its own site's replies
            return None
        reply = transformed["data"] if transformed else reply
    found = get_by_path(reply, parsing["content"]["messages_path"])
    if not isinstance(found, list | dict):
        return None
    roles = (
        get_by_path(raw, parsing["role"]["field"]) for raw in (found.values() if isinstance(found, dict) else found)
    )
    has_roles = any((role if isinstance(role, str) else to_json(role)) in parsing["role"]["mapping"] for role in roles)
    fields = sum(get_by_path(reply, get_by_path(parsing["content"], path)) is not None for path in _DESCRIBING)
    return (has_roles, fields) if has_roles or fields > 1 else None


def _shape(reply: Any) -> str:
    if isinstance(reply, dict) and reply:
        return "its fields are " + ", ".join(key[:30] for key in list(reply)[:8])
    return "it is " + to_json(reply)[:40]
