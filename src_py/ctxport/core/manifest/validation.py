"""Check a manifest and its hooks, and write the schema down for the browser. CPython only."""

import difflib
import functools
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from ctxport.core import manifest as schema
from ctxport.core.manifest import AdapterManifest, ManifestEntry, dom, injection, requests, rules
from ctxport.core.manifest.templates import snake_case
from ctxport.core.validation.consistency import inconsistencies
from ctxport.core.validation.faults import MOST_FAULTS, Fault, fault, in_english


@functools.cache
def _validator() -> TypeAdapter[ManifestEntry]:
    return TypeAdapter(ManifestEntry)


def find_faults(entry: ManifestEntry) -> list[str]:
    """Each fault as `field: what is wrong; the fix`."""
    faults = schema_faults(entry) or inconsistencies(entry["manifest"], list(entry.get("hooks", {})))
    return [in_english(found) for found in faults]


def schema_faults(entry: object) -> list[Fault]:
    try:
        _validator().validate_python(entry, strict=True, extra="forbid")
    except ValidationError as error:
        return [_describe(details) for details in error.errors()[:MOST_FAULTS]]
    return []


def _describe(details: ErrorDetails) -> Fault:
    where = ".".join(map(str, details["loc"])).removeprefix("manifest.").partition(".literal[")[0]
    if details["type"] == "extra_forbidden":
        kinds = [kind for module in (schema, dom, injection, requests, rules) for kind in vars(module).values()]
        known = {name for kind in kinds for name in getattr(kind, "__annotations__", {})}
        name = str(details["loc"][-1])
        close = difflib.get_close_matches(snake_case(name), known - {name}, 1, 0.7)
        return fault(where, "misspelled", close[0]) if close else fault(where, "unknown")
    if details["type"] == "value_error":  # from `field_types.Format`
        found: Fault = details["ctx"]["error"].args[0]
        return fault(where, found["code"], *found["args"])
    return fault(where, "missing") if details["type"] == "missing" else fault(where, "invalid", details["msg"])


def json_schema() -> dict[str, Any]:
    """A manifest's, which is as strict as `schema_faults`."""
    whole = TypeAdapter(AdapterManifest).json_schema()
    for declared in [whole, *whole["$defs"].values()]:
        declared["additionalProperties"] = False
    return whole
