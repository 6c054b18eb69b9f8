import asyncio
import json

import pytest

from accounts import portable
from parity import InChromium


@pytest.fixture(scope="session")
def chromium(shared_user):
    return InChromium(shared_user.driver, "accounts.portable")


@pytest.fixture
def both(chromium):
    """Calls a function of `portable.py` on both runtimes, and insists on one answer."""

    def call(name, *arguments):
        ours = asyncio.run(getattr(portable, name)(*json.loads(json.dumps(arguments))))
        assert chromium.call("accounts.portable", name, *arguments) == ours
        return ours

    return call
