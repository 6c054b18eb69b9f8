"""Check a manifest and its hooks. CPython only."""

import difflib
import functools
import json
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from ctxport.core import manifest as schema
from ctxport.core.conditions import is_permitted
from ctxport.core.hooks import AdapterHooks
from ctxport.core.manifest import AdapterManifest, ManifestEntry
from ctxport.core.templates import snake_case, variables_in

_TEMPLATE_FIELDS = (
    "url_template",
    "next_url_template",
    "referrer_template",
    "body_template",
    "headers",
    "query_params",
)
_GIVEN_IN = {"paging": "cursor", "for_each": "parent_id"}


@functools.cache
def _validator() -> TypeAdapter[ManifestEntry]:
    return TypeAdapter(ManifestEntry)


def find_faults(entry: ManifestEntry) -> list[str]:
    """Each fault as `field: what is wrong; the fix`."""
    try:
        _validator().validate_python(entry, strict=True, extra="forbid")
    except ValidationError as error:
        return [_describe(details) for details in error.errors()]
    return list(_inconsistencies(entry["manifest"], entry.get("hooks", {})))


def _describe(details: ErrorDetails) -> str:
    where = ".".join(map(str, details["loc"])).removeprefix("manifest.")
    if details["type"] == "extra_forbidden":
        known = {name for kind in vars(schema).values() for name in getattr(kind, "__annotations__", {})}
        name = str(details["loc"][-1])
        close = difflib.get_close_matches(snake_case(name), known - {name}, 1)
        return f"{where}: unknown field; " + (f"did you mean `{close[0]}`?" if close else "remove it")
    if details["type"] == "missing":
        return f"{where}: is required; add it"
    return f"{where}: {details['msg'].removeprefix('Value error, ')}"


def _inconsistencies(manifest: AdapterManifest, hooks: AdapterHooks) -> Iterator[str]:
    auth = manifest["auth"]
    for name in ("session_endpoint", "token_path"):
        if auth["method"] == "bearer-from-api" and name not in auth:
            yield f"auth.{name}: bearer-from-api needs it; add it, or use cookie-session"
    if "text_path" not in manifest["parsing"]["content"] and "extract_message_text" not in hooks:
        yield "parsing.content.text_path: is required without the extract_message_text hook; add one of them"
    known = {"conversation_id", "origin", *manifest.get("variables", {})}
    hooks_add_more = "extract_auth" in hooks or "extract_auth_headless" in hooks
    for where, value, given in _fields(manifest, "", known):
        name = where.rpartition(".")[2]
        if name in (*_TEMPLATE_FIELDS, "account_template") and not hooks_add_more and not where.startswith("files."):
            yield from _unfilled(where, value, given)
        if name == "conversation_url_template":
            yield from _unfilled(where, value, {"conversation_id", "origin"})
        if name in ("url_template", "next_url_template", "session_endpoint") and not _on_own_host(manifest, value):
            yield f"{where}: is not on one of the site's hosts; add the host to urls.host_permissions"
        if isinstance(value, dict) and "body_template" in value and value.get("method") != "POST":
            yield f'{where}.body_template: a GET has no body; set "method": "POST"'
        if name == "paging" and not {"cursor_path", "counts"} & set(value):
            yield f"{where}: does not say how to reach the next page; add cursor_path or counts"


def _on_own_host(manifest: AdapterManifest, url: str) -> bool:
    hosts = manifest["urls"]["host_permissions"] + manifest.get("file_hosts", [])
    return url.startswith("{origin}/") or is_permitted(url, hosts)


def _fields(value: Any, where: str, given: set[str]) -> Iterator[tuple[str, Any, set[str]]]:
    """Every field, with the variables that its templates may use."""
    if isinstance(value, dict):
        given = given | {name for key, name in _GIVEN_IN.items() if key in value}
    yield where, value, given | ({"query"} if where.startswith("search") else set())
    if isinstance(value, dict | list) and not where.endswith(_TEMPLATE_FIELDS):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(member, f"{where}.{key}".lstrip("."), given)


def _unfilled(where: str, template: Any, given: set[str]) -> Iterator[str]:
    for name in sorted(set(variables_in(json.dumps(template))) - given):
        yield f"{where}: nothing fills {{{name}}}; use one of {', '.join(sorted(given))}, or declare it in `variables`"
