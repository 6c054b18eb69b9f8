"""Find and validate the sites."""

import importlib
import json
import pkgutil
import traceback
from pathlib import Path
from types import ModuleType

from ctxport import sites
from ctxport.core.manifest import ManifestEntry
from ctxport.core.manifest.defaults import completed
from ctxport.core.validation.faults import Fault
from ctxport.core.validation.judging import Schema
from ctxport.toolchain.problems import BuildError, place


def load_site_modules(
    package: ModuleType = sites, own: Path | None = None, *, trusts_shipped: bool = False
) -> dict[str, ManifestEntry]:
    """Each site's entry, by the name of its module. The modules in the folder `own` count as the package's.

    Validating is slow, so what only reads chats `trusts_shipped`: the build has validated those.
    """
    shipped = list(package.__path__)
    added = [str(own)] if own else []
    taken = {found.name for found in pkgutil.iter_modules(shipped)}
    if twice := [found.name for found in pkgutil.iter_modules(added) if found.name in taken]:
        raise BuildError(*(f"{own}: {name} is the name of a built-in site's module; rename yours" for name in twice))
    package.__path__ = shipped + added
    try:
        return _load(package, taken if trusts_shipped else set())
    finally:
        package.__path__ = shipped


def _load(package: ModuleType, trusted: set[str]) -> dict[str, ManifestEntry]:
    entries: dict[str, ManifestEntry] = {}
    owners: dict[tuple[str, str], str] = {}
    problems = []
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        try:
            module = importlib.import_module(found.name)
        except Exception as error:
            problems.append(_import_failure(found.name, error))
            continue
        where = place(Path(module.__file__ or found.name))
        if not hasattr(module, "MANIFEST"):
            problems.append(f"{where}: has no MANIFEST; define one, or move shared code to ctxport.core")
            continue
        entry: ManifestEntry = {"manifest": module.MANIFEST, "hooks": vars(module).get("HOOKS", {})}
        faults = [] if found.name.rpartition(".")[2] in trusted else _find_faults(entry)
        manifest = entry["manifest"] = module.MANIFEST if faults else completed(module.MANIFEST)
        for key in () if faults else ("id", "provider"):
            owner = owners.setdefault((key, manifest[key]), where)
            if owner != where:
                faults.append(f"{key}: {manifest[key]!r} is a duplicate of the one in {owner}; choose another")
        problems += [f"{where}: {fault}" for fault in faults]
        entries[found.name] = entry
    if problems:
        raise BuildError(*problems)
    return entries


def _find_faults(entry: ManifestEntry) -> list[str]:
    from ctxport.core.manifest.validation import find_faults  # pydantic is slow to load

    return find_faults(entry)


def _schema_faults(manifest: object) -> list[Fault]:
    from ctxport.core.manifest.validation import schema_faults

    return schema_faults({"manifest": manifest})


def _import_failure(module: str, error: Exception) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{place(Path(error.filename))}:{error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.name == "<module>"] or frames
    return f"{place(Path(own[-1].filename))}:{own[-1].lineno}: {module} cannot be imported ({error!r})"


def pack_schema(modules: dict[str, ManifestEntry]) -> Schema:
    hooks = {entry["manifest"]["id"]: list(entry["hooks"]) for entry in modules.values()}
    return {
        "parse": lambda text: json.loads(text, parse_constant=int),  # or it would take NaN
        "faults_in": _schema_faults,
        "hooks": hooks,
    }


def load_sites() -> dict[str, ManifestEntry]:
    """Each site's entry, by provider."""
    return {entry["manifest"]["provider"]: entry for entry in load_site_modules().values()}
