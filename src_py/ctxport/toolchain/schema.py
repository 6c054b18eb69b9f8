"""Walk a manifest by the types of its schema."""

from collections.abc import Iterator
from typing import Annotated, Any, NotRequired, Required, get_args, get_origin

from typing_extensions import get_type_hints, is_typeddict

from ctxport.core.manifest import AdapterManifest

_WRAPPERS: list[Any] = [NotRequired, Required]


def fields_of(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: get_args(hint)[0] if get_origin(hint) in _WRAPPERS else hint for name, hint in hints.items()}


def values_of_type(value: Any, wanted: Any, kind: Any = AdapterManifest) -> Iterator[Any]:
    """Every value in a manifest whose field has the constrained type `wanted`, or one made from it."""
    if get_origin(kind) is Annotated:
        if all(constraint in kind.__metadata__ for constraint in wanted.__metadata__):
            yield value
    elif is_typeddict(kind):
        fields = fields_of(kind)
        for name, member in value.items():
            yield from values_of_type(member, wanted, fields[name])
    elif get_origin(kind) in (list, dict):
        for member in value.values() if isinstance(value, dict) else value:
            yield from values_of_type(member, wanted, get_args(kind)[-1])
