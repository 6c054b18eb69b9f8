import importlib
import pkgutil
import re

import pytest

from ctxport import bundle, core, sites
from ctxport.core.runtime.boundary import Regex


def test_a_faulty_regex_raises_where_it_is_made():
    with pytest.raises(re.error):
        Regex("(")


def test_the_package_s_own_constants_compile_although_they_wait_for_their_first_use():
    constants = []
    for package in (bundle, core, sites):
        for found in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
            if not found.name.endswith("_browser"):
                members = vars(importlib.import_module(found.name)).values()
                constants += [one for one in members if isinstance(one, Regex)]
    assert len([one.test("") for one in constants]) > 200
