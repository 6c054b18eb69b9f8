"""Checks a tool's arguments against its draft-07 JSON Schema. Portable, so the tests compare it with `jsonschema`."""

from typing import Any

from ctxport.core.runtime.boundary import Regex, decode_component, field, floor, to_json

_DEEPEST = 100


def schema_faults(schema: Any, args: Any) -> list[str]:
    """One sentence for each thing that is wrong, naming the argument."""
    return _Checker(schema).faults(schema, args, "arguments", 0)


def _kind(value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, int | float):
        return "integer" if floor(value) == value else "number"
    return "string" if isinstance(value, str) else "array" if isinstance(value, list) else "object"


def _same(a: Any, b: Any) -> bool:
    """JSON's equality, in which true is not 1."""
    if _kind(a) != _kind(b):
        return False
    if isinstance(a, list):
        return len(a) == len(b) and all(_same(item, b[i]) for i, item in enumerate(a))
    if isinstance(a, dict):
        return len(a) == len(b) and all(key in b and _same(a[key], b[key]) for key in a)
    return bool(a == b)


def _size_faults(schema: Any, keyword: str, size: int, unit: str) -> list[str]:
    faults = []
    if size < schema.get(f"min{keyword}", 0):
        faults.append(f"must have at least {schema['min' + keyword]} {unit}")
    if size > schema.get(f"max{keyword}", size):
        faults.append(f"must have at most {schema['max' + keyword]} {unit}")
    return faults


def _number_faults(schema: Any, number: float) -> list[str]:
    faults = []
    if number < schema.get("minimum", number):
        faults.append(f"must be at least {schema['minimum']}")
    if number > schema.get("maximum", number):
        faults.append(f"must be at most {schema['maximum']}")
    if "exclusiveMinimum" in schema and number <= schema["exclusiveMinimum"]:
        faults.append(f"must be above {schema['exclusiveMinimum']}")
    if "exclusiveMaximum" in schema and number >= schema["exclusiveMaximum"]:
        faults.append(f"must be below {schema['exclusiveMaximum']}")
    if schema.get("multipleOf"):
        times = number / schema["multipleOf"]
        if abs(times - floor(times + 0.5)) > 1e-9:
            faults.append(f"must be a multiple of {schema['multipleOf']}")
    return faults


def _own_faults(schema: Any, value: Any) -> list[str]:
    """What can be told without a subschema."""
    kind = _kind(value)
    kinds = [schema["type"]] if isinstance(schema.get("type"), str) else schema.get("type")
    if kinds and kind not in kinds and not (kind == "integer" and "number" in kinds):
        return [f"must be of type {' or '.join(kinds)}, not {kind}"]
    faults = []
    if "enum" in schema and not any(_same(choice, value) for choice in schema["enum"]):
        faults.append(f"must be one of {to_json(schema['enum'])}")
    if "const" in schema and not _same(schema["const"], value):
        faults.append(f"must be {to_json(schema['const'])}")
    if kind in ("integer", "number"):
        faults += _number_faults(schema, value)
    elif kind == "string":
        if "minLength" in schema or "maxLength" in schema:
            faults += _size_faults(schema, "Length", len(list(value)), "characters")
        if "pattern" in schema and not _matches(schema["pattern"], value):
            faults.append(f"must match {schema['pattern']}")
    elif kind == "array":
        faults += _size_faults(schema, "Items", len(value), "items")
        if schema.get("uniqueItems") and any(_same(a, b) for i, a in enumerate(value) for b in value[:i]):
            faults.append("must not repeat an item")
    elif kind == "object":
        faults += _size_faults(schema, "Properties", len(value), "properties")
    return faults


def _matches(pattern: str, text: str) -> bool:
    return Regex(pattern, "u" if "\\p{" in pattern.lower() else "").test(text)


class _Checker:
    def __init__(self, root: Any) -> None:
        self._root = root

    def faults(self, schema: Any, value: Any, path: str, depth: int) -> list[str]:
        if not isinstance(schema, dict):
            return [f"{path} is not allowed."] if schema is False else []
        if depth > _DEEPEST:
            return [f"{path} is nested too deeply, or its schema refers to itself."]
        if "$ref" in schema:
            target = self._resolve(schema["$ref"])
            if target is None:
                return [f"{path} cannot be checked: the schema has no {schema['$ref']}."]
            return self.faults(target, value, path, depth + 1)
        faults = [f"{path} {fault}." for fault in _own_faults(schema, value)]
        if isinstance(value, list):
            faults += self._item_faults(schema, value, path, depth + 1)
        elif isinstance(value, dict):
            faults += self._member_faults(schema, value, path, depth + 1)
        return faults + self._combined_faults(schema, value, path, depth + 1)

    def _fits(self, schema: Any, value: Any, depth: int) -> bool:
        return not self.faults(schema, value, "", depth)

    def _resolve(self, reference: str) -> Any:
        steps = decode_component(reference).split("/")
        target = self._root if steps[0] == "#" else None
        for step in steps[1:]:
            if isinstance(target, list) and step.isdigit() and int(step) < len(target):
                target = target[int(step)]
            else:
                target = field(target, step.replace("~1", "/").replace("~0", "~"))
        return target

    def _item_faults(self, schema: Any, array: list[Any], path: str, depth: int) -> list[str]:
        faults = []
        for index, item in enumerate(array):
            rule = schema.get("items")
            if isinstance(rule, list):
                rule = rule[index] if index < len(rule) else schema.get("additionalItems")
            faults += self.faults(rule, item, f"{path}[{index}]", depth)
        if "contains" in schema and not any(self._fits(schema["contains"], item, depth) for item in array):
            faults.append(f"{path} must contain an item that fits {to_json(schema['contains'])}.")
        return faults

    def _member_faults(self, schema: Any, members: dict[str, Any], path: str, depth: int) -> list[str]:
        # Draft 3 put `required: true` on the property itself, and adapters still do.
        required = list(schema["required"]) if isinstance(schema.get("required"), list) else []
        declared = schema.get("properties") or {}
        patterns = schema.get("patternProperties") or {}
        faults = []
        for key, member in members.items():
            rules = [patterns[pattern] for pattern in patterns if _matches(pattern, key)]
            if key in declared:
                rules.append(declared[key])
            for rule in rules or [schema.get("additionalProperties")]:
                faults += self.faults(rule, member, f"{path}.{key}", depth)
            faults += self.faults(schema.get("propertyNames"), key, f"The name of {path}.{key}", depth)
            needs = field(schema.get("dependencies"), key)
            if isinstance(needs, list):
                required += needs
            else:
                faults += self.faults(needs, members, path, depth)
        return [f"{path}.{key} is required." for key in required if key not in members] + faults

    def _combined_faults(self, schema: Any, value: Any, path: str, depth: int) -> list[str]:
        faults = [fault for rule in schema.get("allOf", []) for fault in self.faults(rule, value, path, depth)]
        if "anyOf" in schema and not any(self._fits(rule, value, depth) for rule in schema["anyOf"]):
            faults.append(f"{path} must fit one of {to_json(schema['anyOf'])}.")
        if "oneOf" in schema and len([rule for rule in schema["oneOf"] if self._fits(rule, value, depth)]) != 1:
            faults.append(f"{path} must fit exactly one of {to_json(schema['oneOf'])}.")
        if "not" in schema and self._fits(schema["not"], value, depth):
            faults.append(f"{path} must not fit {to_json(schema['not'])}.")
        if "if" in schema:
            branch = "then" if self._fits(schema["if"], value, depth) else "else"
            faults += self.faults(schema.get(branch), value, path, depth)
        return faults
