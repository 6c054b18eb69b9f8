"""What Google's apps have in common: a page with the values that sign each call, and the statuses of failed calls."""

from typing import Any

from ctxport.core.hook_tools import Regex, parse_json
from ctxport.core.manifest import Endpoint, ErrorRule, Lookup

SESSION_KEYS = {"token": "SNlM0e", "build": "cfb2h", "session_id": "FdrFJe", "user_id": "S06Grb"}
_PAGE_VALUE = Regex(r'"(SNlM0e|cfb2h|FdrFJe|S06Grb|WIu0Nc)"\s*:\s*("[^"]*")')

# A failure inside a 200 has a gRPC status; one in the transport has an HTTP code.
FAILURES: list[ErrorRule] = [
    {"when": {"field": "failure", "matches_pattern": "^(16|401)$"}, "kind": "signed_out"},
    {"when": {"field": "failure", "matches_pattern": "^(7|403)$"}, "kind": "forbidden"},
    {"when": {"field": "failure", "matches_pattern": "^(5|404)$"}, "kind": "not_found"},
    {"when": {"field": "failure", "matches_pattern": "^(8|429)$"}, "kind": "rate_limited"},
    {
        "when": {"field": "failure", "matches_pattern": r"^(13|14|5\d\d)$"},
        "kind": "server_error",
        "detail_path": "cause",
    },
    {"when": {"field": "failure", "exists": True}, "kind": "changed", "detail_path": "cause"},
]


def failure(status: str) -> dict[str, str]:
    """A failed call, as `FAILURES` reads it."""
    return {"failure": status, "cause": f"status {status}"}


def page_variables(url: str, keys: dict[str, str]) -> dict[str, list[Lookup]]:
    """Each variable is the value that the page at `url` holds under its key."""
    page: Endpoint = {"url_template": url, "headers": {"Accept": "text/html"}}
    return {name: [{"request": page, "path": key, "renew": True}] for name, key in keys.items()}


def page_values(text: str) -> dict[str, Any] | None:
    """None unless the text is an app's page."""
    values = {found.groups[1]: parse_json(found.groups[2]) for found in _PAGE_VALUE.find_all(text)}
    return values if values or "WIZ_global_data" in text else None
