"""What a manifest may leave out, because the rest of it tells."""

from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import glob_source
from ctxport.core.themes import theme_of


def completed(manifest: AdapterManifest) -> AdapterManifest:
    """With `provider`, `urls.host_patterns`, `auth`, `injection` and `theme`, which a loaded manifest always has."""
    urls = manifest["urls"]
    if "host_patterns" in urls and all(key in manifest for key in ["provider", "auth", "injection", "theme"]):
        return manifest
    pages = [r"^https?://[^/?#]+/"] if urls.get("self_hosted") else [_as_regex(one) for one in urls["host_permissions"]]
    whole = manifest.copy()
    whole["urls"] = urls | {"host_patterns": urls.get("host_patterns", pages)}
    whole.setdefault("provider", manifest["id"])
    whole.setdefault("auth", {"method": "none"})
    whole.setdefault("injection", {"copy_button": {"selectors": []}})
    whole.setdefault("theme", theme_of("#171717", "#ececec"))
    return whole


def _as_regex(permission: str) -> str:
    """As Chrome reads it, but `/chat/*` covers `/chat` too."""
    stem = glob_source(permission.removesuffix("/*"))
    end = "(?:[/?#]|$)" if permission.endswith("/*") else "(?:#|$)"
    return "^" + stem.replace(r"https://.*\.", r"https://(?:[\w-]+\.)*") + end
