"""Check a manifest and its hooks. CPython only."""

import difflib
import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from ctxport.core import manifest as schema
from ctxport.core.hooks import AdapterHooks
from ctxport.core.manifest import AdapterManifest, ManifestEntry, dom, injection, requests, rules
from ctxport.core.manifest.conditions import is_permitted, whole_hosts
from ctxport.core.manifest.rules import Condition, PartRule
from ctxport.core.manifest.templates import snake_case, variables_in

_TEMPLATE_FIELDS = (
    "url_template",
    "next_url_template",
    "referrer_template",
    "body_template",
    "form",
    "headers",
    "query_params",
    "next_query_params",
)
_PAGE_FIELDS = ("conversation_url_template", "new_chat_url", "app_url")
_GIVEN_IN = {"paging": "cursor", "for_each": "parent_id", "outline_path": "ids"}
_CONDITION = re.compile(r"[._](?:when|unless|where|where_all)(?:\.\d+)?$")
_TESTS = ", ".join(name for name in Condition.__annotations__ if name != "field")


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
        kinds = [kind for module in (schema, dom, injection, requests, rules) for kind in vars(module).values()]
        known = {name for kind in kinds for name in getattr(kind, "__annotations__", {})}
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
    if auth["method"] == "bearer-from-storage" and "token" not in auth:
        yield "auth.token: bearer-from-storage needs it; add it, or use cookie-session"
    for name in ("token_fallbacks", "app_url", "signed_out_marks"):
        if name in auth and auth["method"] != "bearer-from-storage":
            yield f"auth.{name}: applies only to bearer-from-storage; use that, or remove this"
    for index, origin in enumerate(manifest["urls"].get("regions", [])):
        if not is_permitted(origin + "/", manifest["urls"]["host_permissions"]):
            yield f"urls.regions.{index}: is not one of the site's hosts; add it to urls.host_permissions"
    if bool(manifest["urls"]["host_permissions"]) == bool(manifest["urls"].get("self_hosted")):
        yield "urls.host_permissions: must be empty exactly when the site is self-hosted; list its hosts, or none"
    parsing = manifest["parsing"]
    if "text_path" not in parsing["content"] and "parts" not in parsing and "extract_message_text" not in hooks:
        yield "parsing.content.text_path: is required without the extract_message_text hook or parsing.parts; add one"
    for name in ("markup", "unfinished_when"):
        if name in parsing and "parts" not in parsing:
            yield f"parsing.{name}: applies only to messages that parsing.parts reads; add that, or remove this"
    for where, rule in _part_rules(parsing.get("parts", []), "parsing.parts"):
        yield from _rule_faults(manifest, where, rule)
    for index, span in enumerate(parsing.get("markup", {}).get("spans", [])):
        for where, rule in _part_rules(span["parts"], f"parsing.markup.spans.{index}.parts"):
            yield from _rule_faults(manifest, where, rule)
    for index, error in enumerate(manifest.get("errors", [])):
        if "when" not in error and "status" not in error:
            yield f"errors.{index}: would fit every reply; add `when` or `status`"
    known = {"conversation_id", "origin", *manifest.get("variables", {})}
    hooks_add_more = "extract_auth" in hooks or "extract_auth_headless" in hooks
    for where, value, given in _fields(manifest, "", known):
        name = where.rpartition(".")[2]
        if where.startswith("account."):
            given = given | set(manifest["account"].get("variables", {}))
        is_template = name in (*_TEMPLATE_FIELDS, "account_template", "id_templates")
        if is_template and not hooks_add_more and not where.startswith("files."):
            yield from _unfilled(where, value, given)
        if _CONDITION.search(where) and isinstance(value, dict) and list(value) == ["field"]:
            yield f"{where}: has no test, so it would never hold; add one of {_TESTS}"
        if name == "claims" and value is True and auth["method"] != "bearer-from-storage":
            yield f"{where}: applies only to bearer-from-storage; use that, or look elsewhere"
        if name in _PAGE_FIELDS and "regions" in manifest["urls"] and not value.startswith("{origin}/"):
            yield f"{where}: would lead every user to one region; start it with {{origin}}"
        if name == "app_url":
            yield from _unfilled(where, value, {"origin"})
        if name == "conversation_url_template":
            yield from _unfilled(where, value, {"conversation_id", "origin"})
        if name in ("url_template", "next_url_template", "session_endpoint", "app_url") and not _on_own_host(
            manifest, value
        ):
            yield f"{where}: is not on one of the site's hosts; add the host to urls.host_permissions"
        for body in ("body_template", "form"):
            if isinstance(value, dict) and "url_template" in value and body in value and value.get("method") != "POST":
                yield f'{where}.{body}: a GET has no body; set "method": "POST"'
        if name == "paging" and not {"cursor_path", "counts", "cursor_params"} & set(value):
            yield f"{where}: does not say how to reach the next page; add cursor_path or counts"


def _part_rules(rules: list[PartRule], where: str) -> Iterator[tuple[str, PartRule]]:
    for index, rule in enumerate(rules):
        yield f"{where}.{index}", rule
        yield from _part_rules(rule.get("parts", []), f"{where}.{index}.parts")
        yield from _part_rules(rule.get("otherwise", []), f"{where}.{index}.otherwise")
        for kind, inner in rule.get("kinds", {}).items():
            yield from _part_rules(inner, f"{where}.{index}.kinds.{kind}")


def _rule_faults(manifest: AdapterManifest, where: str, rule: PartRule) -> Iterator[str]:
    if len({"type", "kinds", "parts"} & set(rule)) != 1:
        yield f"{where}: does not say what it makes; give it exactly one of type, kinds and parts"
    if "file" in rule and rule["file"]["route"] not in manifest.get("files", {}):
        yield f"{where}.file.route: is not in `files`; declare {rule['file']['route']!r} there"


def _on_own_host(manifest: AdapterManifest, url: str) -> bool:
    hosts = whole_hosts(manifest["urls"]["host_permissions"]) + manifest.get("file_hosts", [])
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
