"""A warning is a code with arguments."""

import ast
from pathlib import Path

import ctxport
from ctxport.core.hooks import HookContext
from ctxport.core.notices import OF_MISSING_MESSAGES, TEXTS, notice


def calls_of(*names):
    for path in Path(ctxport.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in names:
                yield path, node


def test_each_notice_in_the_source_has_a_text_and_all_its_arguments():
    named = [call.args for _, call in calls_of("notice") if isinstance(call.args[0], ast.Constant)]
    assert named
    assert [code.value for code, *args in named if TEXTS[code.value].count("$") != len(args)] == []


def test_a_warning_is_kept_once_in_english_with_its_code():
    ctx = HookContext(None, "example", "", "")
    for warning in [notice("comments_missing", "$2", 7), "A hook's own words.", notice("comments_missing", "$2", 7)]:
        ctx.warn(warning)
    english = "$2 of the discussion's 7 comments and replies are missing."
    assert ctx.warnings == [english, "A hook's own words."]
    assert ctx.notices == {english: {"code": "comments_missing", "args": ["$2", "7"]}}


def test_a_warning_of_missing_messages_makes_the_reading_partial():
    for code, is_partial in [("unfinished", False), *[(code, True) for code in OF_MISSING_MESSAGES]]:
        ctx = HookContext(None, "example", "", "")
        ctx.warn(notice(code, 1, 2, 3))
        assert ctx.partial is is_partial
