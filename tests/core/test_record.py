"""The record of a conversation. Conversations are drawn from the model's own types, so the two cannot drift apart."""

import copy
import functools
import json
from typing import Literal, get_args, get_origin, get_type_hints

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import recording
from ctxport.core.model import Conversation
from parity import InChromium
from sites.both_runtimes import seeded

TEXTS = st.lists(
    st.sampled_from(["😀", "\u2028", "\x00", '"', "\\", "constructor", "__proto__", "中", "a"]), max_size=3
)
LEAVES = {str: TEXTS.map("".join), int: st.integers(0, 10**6), bool: st.booleans()}


def values_of(kind):
    origin, inner = get_origin(kind), get_args(kind)
    if kind in LEAVES:
        return LEAVES[kind]
    if origin is Literal:
        return st.sampled_from(inner)
    if origin is list:
        return st.lists(values_of(inner[0]), max_size=3)
    if origin is dict:
        return st.dictionaries(values_of(inner[0]), values_of(inner[1]), max_size=2)
    fields = {name: values_of(hint) for name, hint in get_type_hints(kind).items()}
    required = {name: fields.pop(name) for name in sorted(kind.__required_keys__)}
    return st.fixed_dictionaries(required, optional=fields)


def fullest(kind):
    """A value that has every field."""
    origin, inner = get_origin(kind), get_args(kind)
    if kind in LEAVES:
        return kind()
    if origin is Literal:
        return inner[-1]
    if origin in (list, dict):
        return [fullest(inner[0])] if origin is list else {"key": fullest(inner[1])}
    return {name: fullest(hint) for name, hint in get_type_hints(kind).items()}


def spoiled(value, where="conversation"):
    """Each place in the value, with a copy that has null there."""
    yield where, None
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []:
        for place, inner in spoiled(value[key], f"{where}.{key}"):
            changed = copy.copy(value)
            changed[key] = inner
            yield place, changed


@functools.cache
def chromium(driver):
    return InChromium(driver, "core.recording")


@pytest.fixture
def on_both(shared_user):
    def call(name, items):
        ours = getattr(recording, name)(items)
        assert chromium(shared_user.driver).call("core.recording", name, items) == ours
        return ours

    return call


def test_any_conversation_comes_back_whole(on_both):
    conversations = [fullest(Conversation), fullest(Conversation) | {"from_a_later_release": [1]}]

    @seeded(60)
    @given(values_of(Conversation))
    def draw(conversation):
        conversations.append(conversation)

    draw()
    assert on_both("read_all", on_both("write_all", conversations)) == conversations


def test_every_field_of_the_model_is_checked_and_named(on_both):
    places, conversations = zip(*spoiled(fullest(Conversation)), strict=True)
    for place, said in zip(places, on_both("read_all", recording.write_all(conversations)), strict=True):
        assert f"`{place}` is not " in said


def test_only_what_the_model_requires_must_be_there(on_both):
    whole = fullest(Conversation)
    lacking = [{key: value for key, value in whole.items() if key != name} for name in whole]
    read = dict(zip(whole, on_both("read_all", recording.write_all(lacking)), strict=True))
    assert {name for name, result in read.items() if isinstance(result, str)} == Conversation.__required_keys__


def test_another_version_or_another_file_is_refused(on_both):
    whole = fullest(Conversation)
    robot = whole | {"messages": [whole["messages"][0] | {"role": "robot"}]}
    refusals = [
        ({"version": 2, "conversation": whole}, "it is of version 2, and this CtxPort reads version 1"),
        ({"version": True, "conversation": whole}, "it has no version"),
        ({"version": 1, "conversation": robot}, "`conversation.messages.0.role` is not one of user, assistant"),
        (whole, "it has no version"),
        ([], "it has no version"),
        ("## User", "it has no version"),
    ]
    said = on_both("read_all", [json.dumps(record) for record, _ in refusals])
    assert [text for text, (_, why) in zip(said, refusals, strict=True) if why not in text] == []
