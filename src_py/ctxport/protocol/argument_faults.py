"""What can be wrong with a tool's arguments. Only the desktop loads this: a page words a fault by its key."""

from ctxport.protocol.problem import Problem


def _fault(key: str, english: str) -> Problem:
    return Problem("invalid_arguments", english, key=key)


# By JSON Schema's keyword. `$1` is the argument's path, and `$2` the keyword's value.
_RULES = {
    "required": "$1 is required.",
    "forbidden": "$1 is not allowed.",
    "type": "$1 must be of type $2, not $3.",
    "enum": "$1 must be one of $2.",
    "const": "$1 must be $2.",
    "minimum": "$1 must be at least $2.",
    "maximum": "$1 must be at most $2.",
    "exclusiveMinimum": "$1 must be above $2.",
    "exclusiveMaximum": "$1 must be below $2.",
    "multipleOf": "$1 must be a multiple of $2.",
    "minLength": "$1 must have at least $2 characters.",
    "maxLength": "$1 must have at most $2 characters.",
    "pattern": "$1 must match $2.",
    "minItems": "$1 must have at least $2 items.",
    "maxItems": "$1 must have at most $2 items.",
    "uniqueItems": "$1 must not repeat an item.",
    "contains": "$1 must contain an item that fits $2.",
    "minProperties": "$1 must have at least $2 properties.",
    "maxProperties": "$1 must have at most $2 properties.",
    "propertyNames": "The name of $1 must fit $2.",
    "anyOf": "$1 must fit one of $2.",
    "oneOf": "$1 must fit exactly one of $2.",
    "not": "$1 must not fit $2.",
}
BROKEN_RULES = {keyword: _fault(f"argument_{keyword}", english) for keyword, english in _RULES.items()}

SCHEMA_LACKS = _fault("schema_lacks", "arguments cannot be checked: the schema has no $1.")
SCHEMA_BROKEN = _fault("schema_broken", "arguments cannot be checked: the schema is not valid ($1).")
SCHEMA_ENDLESS = _fault("schema_endless", "arguments is nested too deeply, or its schema refers to itself.")
CHECK_TOO_SLOW = _fault(
    "check_too_slow", "arguments could not be checked within $1 s. The schema may have a slow pattern."
)
