"""A bug report is posted in public: whatever a reply holds, none of it may show."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxport.content.check.shapes import Shapes
from ctxport.sites.chatgpt import MANIFEST

SHAPES = Shapes(MANIFEST)
SECRETS = st.builds(
    "{}zqx{}".format, st.sampled_from(["", "message_", "a ", "[["]), st.text(max_size=5)
) | st.uuids().map(str)
REPLIES = st.recursive(
    SECRETS | st.integers() | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(SECRETS | st.integers().map(str), inner, max_size=4),
    max_leaves=12,
)
SHAPE_ONLY = re.compile(r"(?:object|string|number|boolean|null|text|list\(\d\)|\[\d?\]|[*:| \n])+")


@settings(max_examples=60, deadline=None)
@given(REPLIES, st.sampled_from(["", ")]}'\n\n12\n"]))
def test_neither_keys_nor_values_show(reply, prefix):
    assert SHAPE_ONLY.fullmatch(SHAPES.of_reply(prefix + json.dumps(reply)))


def test_field_names_show_even_when_they_are_new():
    nodes = {"divorce": {"parentId": None}, "7c9e": {"parentId": "divorce", "my_salary": 91}}
    assert SHAPES.of_reply(json.dumps({"thread_nodes": nodes, "items": [1, 2], "title": "Mine"})).splitlines() == [
        "object",
        "  thread_nodes: object",
        "    *: object",
        "      parentId: null | string",
        "      *: number",
        "  items: list(2)",
        "    []: number",
        "  title: string",
    ]


def test_urls_details_and_pages():
    url = "https://chatgpt.com/backend-api/conversation/mine/data?before=m1&mine=1#mine"
    assert SHAPES.of_url(url, []) == "chatgpt.com/backend-api/conversation/*/*?before&*"
    assert SHAPES.of_url("https://chat.my-firm.example/c/share", ["share"]) == "*/c/*"
    assert SHAPES.of_detail("no messages at `mapping`") == "`mapping`"
    assert SHAPES.of_detail("its reply could not be read: `my diary` is not a function") == ""
    assert SHAPES.of_reply("<html>my diary") == "HTML"


@pytest.mark.parametrize(
    ("cause", "shown"),
    [
        ("after_parse: TypeError: Cannot read properties of null (reading 'parts')", None),
        ("extract_message_text: its answer has the wrong type", None),
        (
            "TypeError: Cannot read properties of null (reading 'quokka')",
            "TypeError: Cannot read properties of null (reading *)",
        ),
        ('SyntaxError: Unexpected token "the user is up" is not valid', "SyntaxError: Unexpected token *"),
        ("Invalid time 4815162342 of 小袋鼠\n```", "Invalid time * of * *"),
    ],
)
def test_a_cause_keeps_only_words_that_were_known_before(cause, shown):
    assert SHAPES.of_cause(cause) == (shown or cause)
