import asyncio
import inspect
import json

import pytest

from parity import InChromium
from toolchain import semantics

CASES = ["truthiness", "operators", "indexing", "loops", "hostile_keys", "strings", "ordering", "objects", "errors"]
CASES += ["awaiting", "boundary", "times", "and_values", "computed_indexes", "iterables", "chains"]
CASES += ["keywords", "declared_classes", "inherited_keywords", "typed_code"]


@pytest.fixture(scope="module")
def chromium(shared_user):
    return InChromium(shared_user.driver, "toolchain.semantics")


@pytest.mark.parametrize("case", CASES)
def test_transpiled_python_means_what_cpython_says(chromium, case):
    expected = getattr(semantics, case)()
    expected = asyncio.run(expected) if inspect.iscoroutine(expected) else expected
    assert chromium.call("toolchain.semantics", case) == json.loads(json.dumps(expected))
