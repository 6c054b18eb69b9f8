"""What `jsonschema` finds wrong with a tool's arguments, read as an adapter's author means the schema.

A pattern is JavaScript's, 0.3 is a multiple of 0.1, and each fault has the path of the very argument.
"""

import json
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

from jsonschema import Draft7Validator, ValidationError, validators
from referencing import Registry
from referencing.exceptions import Unresolvable
from regress import Regex

from ctxport.core.errors import CtxPortError
from ctxport.protocol.argument_faults import BROKEN_RULES, SCHEMA_BROKEN, SCHEMA_ENDLESS, SCHEMA_LACKS
from ctxport.protocol.tools import Schema

Errors = Iterator[ValidationError]

_MOST_FAULTS = 50
_FORBIDDEN: Schema = {"not": {}}
_STANDARD: dict[str, Any] = dict(Draft7Validator.VALIDATORS)
_TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]


def schema_faults(schema: Schema, arguments: object) -> list[CtxPortError]:
    # `$schema` would bring back the standard keywords. With an empty registry, a `$ref` fetches nothing.
    root = {key: rule for key, rule in _subschema(schema).items() if key != "$schema"}
    try:
        errors = list(islice(_Validator(root, registry=Registry()).iter_errors(arguments), _MOST_FAULTS))
        mistyped = [error.path for error in errors if error.validator == "type"]  # nothing else about those helps
        telling = [error for error in errors if error.validator == "type" or error.path not in mistyped]
        return [_worded(error) for error in sorted(telling, key=lambda error: error.validator != "required")]
    except CtxPortError as error:
        return [error]
    except RecursionError:
        return [SCHEMA_ENDLESS.error()]
    except Exception as error:
        return [SCHEMA_BROKEN.error(str(error).partition("\n")[0])]


def _worded(error: Any) -> CtxPortError:
    path = "arguments" + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.path)
    keyword, rule = error.validator, error.validator_value
    if error.schema in (False, _FORBIDDEN):
        keyword = "forbidden"
    elif keyword == "type":
        rule = rule if isinstance(rule, str) else " | ".join(rule)
    shown = rule if keyword in ("type", "pattern") else json.dumps(rule, ensure_ascii=False, separators=(",", ":"))
    found = next(name for name in _TYPES if Draft7Validator.TYPE_CHECKER.is_type(error.instance, name))
    return BROKEN_RULES[keyword].error(path, shown, found)


def _matches(pattern: str, text: str) -> bool:
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Regex(pattern, "u" if "\\p{" in pattern.lower() else "").find(whole) is not None


def _subschema(rule: object) -> Schema:
    """`jsonschema` loses the path of what `false` refuses. What is no schema at all says nothing."""
    return rule if isinstance(rule, dict) else _FORBIDDEN if rule is False else {}


def _pattern(validator: Any, pattern: str, value: object, schema: Schema) -> Errors:
    if isinstance(value, str) and not _matches(pattern, value):
        yield ValidationError("")


def _multiple_of(validator: Any, step: float, value: object, schema: Schema) -> Errors:
    if step and validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("")


def _required(validator: Any, names: object, value: object, schema: Schema) -> Errors:
    if isinstance(names, list) and isinstance(value, dict):  # adapters still write draft 3's `required: true`
        yield from (ValidationError("", validator="required", path=[name]) for name in names if name not in value)


def _dependencies(validator: Any, needs: Schema, value: object, schema: Schema) -> Errors:
    for need in (needs[key] for key in needs if isinstance(value, dict) and key in value):
        yield from validator.descend(value, {"required": need} if isinstance(need, list) else need)


def _properties(validator: Any, rules: Schema | None, value: object, schema: Schema) -> Errors:
    yield from _STANDARD["properties"](validator, {k: _subschema(v) for k, v in (rules or {}).items()}, value, schema)


def _pattern_properties(validator: Any, rules: Schema, value: object, schema: Schema) -> Errors:
    for key, member in value.items() if isinstance(value, dict) else ():
        for rule in (rules[pattern] for pattern in rules if _matches(pattern, key)):
            yield from validator.descend(member, _subschema(rule), path=key)


def _additional_properties(validator: Any, rule: object, value: object, schema: Schema) -> Errors:
    named, patterns = schema.get("properties") or {}, schema.get("patternProperties", {})
    for key, member in value.items() if isinstance(value, dict) else ():
        if key not in named and not any(_matches(pattern, key) for pattern in patterns):
            yield from validator.descend(member, _subschema(rule), path=key)


def _property_names(validator: Any, rule: object, value: object, schema: Schema) -> Errors:
    fits = validator.evolve(schema=rule).is_valid
    yield from (ValidationError("", path=[key]) for key in (value if isinstance(value, dict) else ()) if not fits(key))


def _items(validator: Any, rules: object, value: object, schema: Schema) -> Errors:
    leading, rest = (rules, schema.get("additionalItems")) if isinstance(rules, list) else ([], rules)
    for index, item in enumerate(value if isinstance(value, list) else ()):
        yield from validator.descend(item, _subschema(leading[index] if index < len(leading) else rest), path=index)


def _reference(validator: Any, reference: str, value: object, schema: Schema) -> Errors:
    try:
        yield from _STANDARD["$ref"](validator, reference, value, schema)
    except Unresolvable:
        raise SCHEMA_LACKS.error(reference) from None


_OWN_KEYWORDS = {
    "$ref": _reference,
    "additionalItems": lambda *_: (),  # see `_items`
    "additionalProperties": _additional_properties,
    "dependencies": _dependencies,
    "items": _items,
    "multipleOf": _multiple_of,
    "pattern": _pattern,
    "patternProperties": _pattern_properties,
    "properties": _properties,
    "propertyNames": _property_names,
    "required": _required,
}
_Validator = validators.extend(Draft7Validator, _OWN_KEYWORDS)  # type: ignore[no-untyped-call]
