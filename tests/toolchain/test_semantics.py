import ast
import asyncio
import inspect
import json
import re

import pytest

from ctxport.locations import PACKAGE
from ctxport.toolchain.transpiler import inference
from ctxport.toolchain.transpiler.staging import stage
from parity import InChromium
from toolchain import semantics, typed_semantics

CASES = ["truthiness", "operators", "indexing", "loops", "hostile_keys", "strings", "ordering", "objects", "errors"]
CASES += ["awaiting", "boundary", "times", "and_values", "computed_indexes", "iterables", "chains"]
CASES += ["keywords", "declared_classes", "inherited_keywords", "typed_code"]
TYPED = ["truthiness", "lookups", "fields", "loops", "searches", "doubtful_types", "comparisons", "wrong_arguments"]
TYPED += ["marks_in_text"]


@pytest.fixture(scope="module")
def chromium(shared_user):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inference, "is_checked", lambda path: path.stem == "typed_semantics")
        return InChromium(shared_user.driver, "toolchain.semantics", "toolchain.typed_semantics")


@pytest.mark.parametrize("case", CASES)
def test_transpiled_python_means_what_cpython_says(chromium, case):
    expected = getattr(semantics, case)()
    expected = asyncio.run(expected) if inspect.iscoroutine(expected) else expected
    assert chromium.call("toolchain.semantics", case) == json.loads(json.dumps(expected))


@pytest.mark.parametrize("case", TYPED)
def test_plain_operators_mean_what_cpython_says(chromium, case):
    assert chromium.call("toolchain.typed_semantics", case) == getattr(typed_semantics, case)()


def test_a_function_of_known_types_calls_no_helper():
    code = stage(["ctxport.core.reading.loss"], [PACKAGE.parent])["ctxport.core.reading.loss"].code
    (function,) = [node for node in ast.parse(code).body if getattr(node, "name", "") == "_has_text"]
    assert not re.findall(r"__(?:t|i|in|eq)__|\bany\(", ast.unparse(function))
