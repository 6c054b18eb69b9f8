"""What can be wrong with a manifest or a pack. Each text says how to mend it."""

from typing_extensions import TypedDict

from ctxport.core.notices import with_arguments
from ctxport.core.runtime.boundary import Regex, to_json

TEXTS = {
    # Of one field
    "missing": "is required; add it",
    "unknown": "unknown field; correct its name, or remove it",
    "misspelled": "unknown field; did you mean `$1`?",
    "invalid": "is not valid ($1)",
    "misshapen": "is '$1'; write it like '$2'",
    "too_long": "is over $1 characters long; shorten it",
    "bad_regex": "is not a valid regex ($1); correct it, escaping literal characters with a backslash",
    "one_runtime": "uses `$1`, which JavaScript reads differently; keep to plain groups, anchors and quantifiers",
    "no_group": "has no capture group; put parentheses around the part that is the id",
    # Between fields
    "auth_needs": "$1 needs it; add it, or use cookie-session",
    "storage_only": "applies only to bearer-from-storage; use that, or remove this",
    "foreign_region": "is not one of the site's hosts; add it to urls.host_permissions",
    "hosts_or_self": "must be empty exactly when the site is self-hosted; list its hosts, or none",
    "not_https": "has http or a port, which only a site without an `endpoint` may have; use plain https",
    "needs_endpoint": "applies only to a site with an `endpoint`; add that, or remove this",
    "no_text": "is required without the extract_message_text hook or parsing.parts; add one",
    "parts_only": "applies only to messages that parsing.parts reads; add that, or remove this",
    "fits_all": "would fit every reply; add `when` or `status`",
    "no_test": "has no test, so it would never hold; add one of $1",
    "one_region": "would lead every user to one region; start it with {origin}",
    "foreign_host": "is not on one of the site's hosts; add the host to urls.host_permissions",
    "get_body": 'a GET has no body; set "method": "POST"',
    "no_next_page": "does not say how to reach the next page; add cursor_path or counts",
    "makes_nothing": "does not say what it makes; give it exactly one of type, kinds and parts",
    "unknown_route": "is not in `files`; declare '$1' there",
    "unfilled": "nothing fills $1; use one of $2, or declare it in `variables`",
    # Packs
    "too_large": "is over $1 KB, which is more than a pack may be",
    "too_deep": "is nested more than $1 levels deep, which is more than a pack may be",
    "web_page": "is a web page, not a pack; use the raw file",
    "empty": "is empty; start from a site's exported pack",
    "fenced": "is inside a Markdown code fence; remove the lines with ```",
    "not_unicode": "has bytes that are not UTF-8; save the JSON file as UTF-8",
    "not_json": "is not JSON ($1); look there for a missing quote or comma, a comment, or a comma before a bracket",
    "not_object": "is not a JSON object; start from a site's exported pack",
    "later_format": "is $1, and this CtxPort reads 1; write that, or update CtxPort if the pack needs a later one",
    "fixed": "differs from the built-in site's; keep it as it was exported",
    "new_host": "$1 is not a host that $2 has, and a pack cannot add one",
    "taken_host": "$1 belongs to $2; to change that site, start from its exported pack",
    "taken_name": "'$1' is taken by $2; choose another",
    "wide_host": "covers too much; name a whole domain, and use `*` in the path only at its end",
    "sets_origin": "would change where requests go; give the variable another name",
    "bad_selector": "is not a CSS selector that a pack may use; check its brackets, quotes and pseudo-classes",
    "slow_regex": "repeats a repeat, so a match could take for ever; write `a+` for `(a+)+`",
    "unchecked": "could not be checked ($1)",
    "no_validator": "cannot be checked, because this build could not fetch a library; build it again, online",
}

MOST_FAULTS = 20
"""More are not shown."""

_CONTROL = Regex(r"[\x00-\x1f]")
_LONGEST_ARGUMENT = 400


class Fault(TypedDict):
    field: str
    """Empty for the whole text."""
    code: str
    args: list[str]


def fault(field: str, code: str, *args: object) -> Fault:
    return {"field": _shown(field), "code": code, "args": [_shown(str(one)) for one in args]}


def _shown(text: str) -> str:
    """On one line, with what cannot be seen spelled as in JSON."""
    return _CONTROL.sub(text[:_LONGEST_ARGUMENT], lambda found: to_json(found.groups[0])[1:-1])


def in_english(found: Fault) -> str:
    text = with_arguments(TEXTS[found["code"]], found["args"])
    return f"{found['field']}: {text}" if found["field"] else text
