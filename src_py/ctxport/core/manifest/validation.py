"""Check a manifest and its hooks, and write the schema down for the portable checks. CPython only."""

import functools
from typing import Annotated, Any, Literal, NotRequired, Required, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails
from typing_extensions import get_type_hints, is_typeddict

from ctxport.core.hooks import AdapterHooks
from ctxport.core.manifest import AdapterManifest, ManifestEntry
from ctxport.core.manifest.field_types import Positive
from ctxport.core.validation.consistency import inconsistencies
from ctxport.core.validation.faults import in_english
from ctxport.core.validation.shapes import Classes, Reading, Shape, unknown_field

_WRAPPERS: list[Any] = [NotRequired, Required]
_PLAIN: dict[Any, Shape] = {Any: {"kind": "any"}, str: {"kind": "text"}, bool: {"kind": "bool"}}


@functools.cache
def _validator() -> TypeAdapter[ManifestEntry]:
    return TypeAdapter(ManifestEntry)


def find_faults(entry: ManifestEntry) -> list[str]:
    """Each fault as `field: what is wrong; the fix`, in the words that a pack would get."""
    try:
        _validator().validate_python(entry, strict=True, extra="forbid")
    except ValidationError as error:
        worded = [in_english(found) for found in Reading(classes(), entry.get("manifest")).faults]
        return worded or [_of_python(details) for details in error.errors()]
    return [in_english(found) for found in inconsistencies(entry["manifest"], list(entry.get("hooks", {})))]


def _of_python(details: ErrorDetails) -> str:
    """What JSON cannot get wrong: the hooks, and keys that are not strings."""
    where = ".".join(map(str, details["loc"])).removeprefix("manifest.")
    if details["type"] == "extra_forbidden":
        return in_english(unknown_field(where, str(details["loc"][-1]), list(AdapterHooks.__annotations__)))
    return f"{where}: {details['msg']}"


def fields_of(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: get_args(hint)[0] if get_origin(hint) in _WRAPPERS else hint for name, hint in hints.items()}


@functools.cache
def classes() -> Classes:
    """`AdapterManifest` and every class that it names, as plain data."""
    found: Classes = {}

    def shape_of(kind: Any) -> Shape:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin is Annotated:
            return {"kind": "count"} if kind == Positive else {"kind": "text", "called": arguments[-1].name}
        if origin in (list, dict):
            return {"kind": origin.__name__, "member": shape_of(arguments[-1])}
        if origin is Literal:
            return {"kind": "choice", "choices": list(arguments)}
        if arguments:
            return {"kind": "choice", "choices": [one for member in arguments for one in shape_of(member)["choices"]]}
        if not is_typeddict(kind):
            return _PLAIN[kind]
        if kind.__name__ not in found:
            declared = found[kind.__name__] = {"fields": {}, "required": sorted(kind.__required_keys__)}
            declared["fields"] = {name: shape_of(member) for name, member in fields_of(kind).items()}
        return {"kind": "class", "called": kind.__name__}

    shape_of(AdapterManifest)
    return found
