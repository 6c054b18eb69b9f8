"""The values that a lookup finds."""

from typing import Any

from ctxport.core.boundary import parse_json
from ctxport.core.conditions import holds
from ctxport.core.host import Host, Store
from ctxport.core.manifest import Lookup
from ctxport.core.paths import get_by_path, text_at
from ctxport.core.templates import fill_text

_STORES: list[Store] = ["cookie", "local_storage", "session_storage"]


def values_in(lookup: Lookup, found: Any, variables: dict[str, str]) -> list[str]:
    found = get_by_path(found, fill_text(lookup.get("path", ""), variables))
    kept = [one for one in (found if isinstance(found, list) else [found]) if _is_wanted(lookup, one)]
    return [text for text in [text_at(one, lookup.get("take", "")) for one in kept] if text]


def _is_wanted(lookup: Lookup, value: Any) -> bool:
    return "where" not in lookup or holds(lookup["where"], value)


def stored_values(host: Host, lookup: Lookup, variables: dict[str, str]) -> list[str]:
    """What a lookup finds in cookies or storage."""
    for store in _STORES:
        text = host.stored(store, lookup[store]) if store in lookup else None
        if text:
            return values_in(lookup, parse_json(text) if "path" in lookup else text, variables)
    return []
