import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from ctxport.core.errors import CtxPortError
from ctxport.desktop.tool_adapters.checking import Checker
from ctxport.desktop.tool_adapters.schema import schema_faults

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
NAMES = st.sampled_from(["a", "b", "ab", "__proto__"])
VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 2.0, 2.5, -3, "", "a", "ab", "😀"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=5,
)
TYPES = st.sampled_from(["null", "boolean", "integer", "number", "string", "array", "object"])
SIZES = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"]
BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]
PLAIN = {
    "type": TYPES | st.lists(TYPES, min_size=1, max_size=2, unique=True),
    "enum": st.lists(VALUES, max_size=3),
    "const": VALUES,
    "pattern": st.sampled_from(["^a", "b$"]),
    "multipleOf": st.sampled_from([0.5, 2]),
    "uniqueItems": st.booleans(),
    "required": st.lists(NAMES, unique=True, max_size=2),
    **dict.fromkeys(SIZES + BOUNDS, st.integers(0, 2)),
}


def with_some_of(keywords):
    pairs = st.one_of([st.tuples(st.just(keyword), value) for keyword, value in keywords.items()])
    return st.lists(pairs, min_size=1, max_size=3).map(dict)


def nested(inner):
    several = st.lists(inner, min_size=1, max_size=2)
    return with_some_of(
        {
            "items": inner | several,
            "properties": st.dictionaries(NAMES, inner, max_size=2),
            "patternProperties": st.dictionaries(st.just("^a"), inner),
            "dependencies": st.dictionaries(NAMES, inner | PLAIN["required"], max_size=1),
            **dict.fromkeys(["additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"], inner),
            **dict.fromkeys(["allOf", "anyOf", "oneOf"], several),
        }
    )


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.recursive(st.booleans() | with_some_of(PLAIN), nested, max_leaves=4), st.lists(VALUES, min_size=5, max_size=5)
)
def test_it_agrees_with_jsonschema(schema, values):
    for value in values:
        assert (schema_faults(schema, value) == []) == Draft7Validator(schema).is_valid(value), value


@pytest.mark.parametrize(
    ("schema", "value", "faults"),
    [
        ({"required": ["q"]}, {}, ["arguments.q is required."]),
        ({"properties": {"n": {"type": "number"}}}, {"n": "3"}, ["arguments.n must be of type number, not string."]),
        ({"properties": {"by": {"enum": ["最新"]}}}, {"by": "new"}, ['arguments.by must be one of ["最新"].']),
        ({"items": [{}], "additionalItems": False}, [1, 2], ["arguments[1] is not allowed."]),
        ({"items": {"$ref": "#/$defs/a~1b"}, "$defs": {"a/b": {"const": 1}}}, [2], ["arguments[0] must be 1."]),
        ({"$ref": "#/gone"}, 1, ["arguments cannot be checked: the schema has no #/gone."]),
        ({"$ref": "#"}, 1, ["arguments is nested too deeply, or its schema refers to itself."]),
        ({"multipleOf": 0.1}, 0.3, []),
        ({"type": "object", "required": True}, {}, []),
        ({"properties": {"a": "string", "b": False}}, {"a": 1, "b": 1}, ["arguments.b is not allowed."]),
        ({"additionalProperties": False}, {"x": 1}, ["arguments.x is not allowed."]),
        ({"dependencies": {"a": ["b"]}}, {"a": 1}, ["arguments.b is required."]),
        ({"propertyNames": {"maxLength": 1}}, {"ab": 1}, ['The name of arguments.ab must fit {"maxLength":1}.']),
        ({"type": ["string", "null"]}, 1, ["arguments must be of type string | null, not integer."]),
        ({"pattern": r"^\d+$"}, "12\n", [r"arguments must match ^\d+$."]),
        ({"pattern": r"^\d+$"}, "١٢", [r"arguments must match ^\d+$."]),
        ({"pattern": r"^(?<word>\p{Script=Han}+)[^]$"}, "最新\ud83d", []),
        ({"patternProperties": {r"^\p{L}$": {}}, "additionalProperties": False}, {"é": 1}, []),
        ({"$schema": DRAFT_7, "items": {"$ref": "#"}, "multipleOf": 0.1}, [0.3], []),
        ({"pattern": "("}, "", ["arguments cannot be checked: the schema is not valid (Unbalanced parenthesis)."]),
        ({"items": False}, [0] * 1000, [f"arguments[{index}] is not allowed." for index in range(50)]),
    ],
)
def test_a_fault_names_the_argument(schema, value, faults):
    assert [fault.message for fault in schema_faults(schema, value)] == faults


def test_a_reference_is_never_fetched(tmp_path):
    (tmp_path / "any.json").write_text(json.dumps({}), encoding="utf-8")
    address = (tmp_path / "any.json").as_uri()
    (fault,) = schema_faults({"not": {"not": {"$ref": address}}}, 1)
    assert fault.message == f"arguments cannot be checked: the schema has no {address}."


def test_a_pattern_that_never_ends_fails_its_own_call_only():
    checker = Checker(limit_seconds=1)

    def check(text):
        asyncio.run(checker.check({"schema": {"pattern": "^(a+)+$"}, "arguments": text}))

    with pytest.raises(CtxPortError, match="could not be checked within 1 s"):
        check("a" * 64 + "!")
    check("aa")
    with pytest.raises(CtxPortError, match="must match"):
        check("最")
