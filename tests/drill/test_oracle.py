"""The drill is worth only as much as its judge."""

import json

import pytest

from ctxport.core.notices import in_english, notice
from drill.oracle import verdict
from page.steps import transcript
from standins.chats import Turn
from standins.scripted import HIDDEN
from standins.user import Toast

TEXTS = ["Why tides?", "The moon pulls.", "And the sun?", "Less than half as much."]
TURNS = [Turn("assistant" if number % 2 else "user", text, "") for number, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    ("texts", "codes", "change", "expected"),
    [
        (TEXTS, [], "route", "whole"),
        (TEXTS, ["from_page_not_found"], "route", "whole"),
        (TEXTS[2:], ["from_page_not_found"], "route", "warned"),
        (TEXTS[2:], [], "route", "a silent loss"),
        ([*TEXTS[:3], "Less than half"], [], "fields", "a silent loss"),
        (TEXTS, ["from_page_refused"], "classes", "a false warning: ['from_page_refused']"),
        (TEXTS, ["partial"], "fields", "a false warning: ['partial']"),
        (TEXTS[1:], ["from_page_not_found"], "route", "a wrong transcript"),
        (TEXTS[2:] + TEXTS[:2], ["from_page_not_found"], "route", "a wrong transcript"),
        (TEXTS + TEXTS[2:], ["from_page_not_found"], "route", "a wrong transcript"),
        ([*TEXTS[:3], HIDDEN], ["from_screen"], "fields", "a wrong transcript"),
    ],
)
def test_a_copy(texts, codes, change, expected):
    warnings = json.dumps([in_english(notice(code, "Site", 1)) for code in codes])
    bundle = f"---\nwarnings: {warnings}\n---\n\n{transcript(texts)}"
    assert verdict(Toast("warning" if codes else "success", None, ""), bundle, None, TURNS, {change}) == expected


@pytest.mark.parametrize(
    ("kind", "change", "is_true"),
    [("changed", "route", True), ("changed", "classes", False), ("signed_out", "token", False)],
)
def test_an_error(kind, change, is_true):
    assert (verdict(Toast("error", kind, ""), None, None, TURNS, {change}) == "refused") == is_true
