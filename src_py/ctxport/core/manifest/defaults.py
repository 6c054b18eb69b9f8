"""What a manifest may leave out, because the rest of it tells."""

from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import glob_source


def completed(manifest: AdapterManifest) -> AdapterManifest:
    """With `provider` and `urls.host_patterns`, which whoever has a loaded manifest can rely on."""
    urls = manifest["urls"]
    if "provider" in manifest and "host_patterns" in urls:
        return manifest
    pages = [r"^https?://[^/?#]+/"] if urls.get("self_hosted") else [_as_regex(one) for one in urls["host_permissions"]]
    return manifest | {
        "provider": manifest.get("provider", manifest["id"]),
        "urls": urls | {"host_patterns": urls.get("host_patterns", pages)},
    }


def _as_regex(permission: str) -> str:
    """As Chrome reads it, but `/chat/*` covers `/chat` too."""
    stem = glob_source(permission.removesuffix("/*"))
    end = "(?:[/?#]|$)" if permission.endswith("/*") else "(?:#|$)"
    return "^" + stem.replace(r"https://.*\.", r"https://(?:[\w-]+\.)*") + end
