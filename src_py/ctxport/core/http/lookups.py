"""The values that a lookup finds."""

from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.host import Host, Store
from ctxport.core.manifest import Lookup
from ctxport.core.manifest.conditions import first_capture, holds, matches_any
from ctxport.core.manifest.paths import get_by_path, is_number, text_at
from ctxport.core.manifest.templates import fill_text
from ctxport.core.runtime.boundary import Regex, decode_base64, parse_json

_STORAGES: list[Store] = ["local_storage", "session_storage"]
_STORES: list[Store] = ["cookie", "local_storage", "session_storage"]
_JWT = Regex(r"^[\w-]+\.([\w-]+)\.[\w-]*$")


def values_in(lookup: Lookup, documents: list[Any], variables: dict[str, str]) -> list[str]:
    tests = lookup.get("where_all", []) + ([lookup["where"]] if "where" in lookup else [])
    kept = []
    for document in documents:
        found = get_by_path(document, fill_text(lookup.get("path", ""), variables))
        kept += [one for one in (found if isinstance(found, list) else [found]) if all(holds(t, one) for t in tests)]
    if "greatest" in lookup:
        kept.sort(key=lambda one: -_number(text_at(one, lookup["greatest"])))
    texts = [text_at(one, lookup.get("take", "")) for one in kept]
    if "value_pattern" in lookup:
        texts = [first_capture([lookup["value_pattern"]], text) or "" for text in texts]
    return [text for text in texts if text]


def _number(text: str) -> float:
    number: float = parse_json(text)
    return number if is_number(number) else 0


def stored_values(host: Host, lookup: Lookup, variables: dict[str, str]) -> list[str]:
    """What a lookup finds in cookies or storage."""
    if "key_pattern" in lookup:
        texts = _matching(host, lookup["key_pattern"])
    else:
        named = [host.stored(store, lookup[store]) for store in _STORES if store in lookup]
        texts = [text for text in named if text][:1]
    return values_in(lookup, [parse_json(text) if "path" in lookup else text for text in texts], variables)


def claims_in(token: str) -> Any:
    """What a JWT says, unverified. None for any other token."""
    found = _JWT.search(token)
    claims = found.groups[1].replace("-", "+").replace("_", "/") if found else ""
    return None if len(claims) % 4 == 1 else parse_json(decode_base64(claims + ["", "", "==", "="][len(claims) % 4]))


def _matching(host: Any, pattern: str) -> list[str]:
    if not hasattr(host, "stored_keys"):
        raise CtxPortError("internal", "", "", "a lookup has `key_pattern`, but the host has no `stored_keys`")
    return [
        host.stored(store, key) or ""
        for store in _STORAGES
        for key in sorted(host.stored_keys(store))
        if matches_any([pattern], key)
    ]
