"""Find and validate the sites."""

import importlib
import pkgutil
from pathlib import Path
from types import ModuleType

from ctxport import sites
from ctxport.core.manifest import AdapterManifest, ManifestEntry
from ctxport.core.validation import find_faults
from ctxport.toolchain.problems import BuildError, place


def load_site_modules(package: ModuleType = sites) -> dict[str, ManifestEntry]:
    """Each site's entry, by the name of its module."""
    entries: dict[str, ManifestEntry] = {}
    owners: dict[tuple[str, str], str] = {}
    problems = []
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        module = importlib.import_module(found.name)
        where = place(Path(module.__file__ or found.name))
        if not hasattr(module, "MANIFEST"):
            problems.append(f"{where}: has no MANIFEST; define one, or move shared code to ctxport.core")
            continue
        entry: ManifestEntry = {"manifest": module.MANIFEST, "hooks": vars(module).get("HOOKS", {})}
        faults = find_faults(entry)
        for key in () if faults else ("id", "provider"):
            owner = owners.setdefault((key, module.MANIFEST[key]), where)
            if owner != where:
                faults.append(f"{key}: {module.MANIFEST[key]!r} is a duplicate of the one in {owner}; choose another")
        problems += [f"{where}: {fault}" for fault in faults]
        entries[found.name] = entry
    if problems:
        raise BuildError(*problems)
    return entries


def load_sites() -> dict[str, ManifestEntry]:
    """Each site's entry, by provider."""
    return {entry["manifest"]["provider"]: entry for entry in load_site_modules().values()}


def engine_extras(manifest: AdapterManifest) -> list[str]:
    """The modules behind `core/extras.py` that the site's own script must bring."""
    endpoints = [manifest["endpoint"], *(route["endpoint"] for route in manifest.get("routes", []))]
    for endpoint in endpoints:
        endpoints += [endpoint["fallback"]] if "fallback" in endpoint else []
    needed = {
        "ctxport.core.companions": any("companions" in endpoint or "details" in endpoint for endpoint in endpoints),
        "ctxport.core.declared_parts": "parts" in manifest["parsing"],
    }
    return [module for module, is_needed in needed.items() if is_needed]
