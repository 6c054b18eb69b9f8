import asyncio
import json

import pytest

from ctxport.toolchain.sites import load_site_modules
from ctxport.toolchain.transpiler.linker import module_key
from manifests.replay import replay
from parity import InChromium


@pytest.fixture(scope="session")
def on_cpython():
    entries = load_site_modules()

    def run(site, example):
        entry = entries[f"ctxport.sites.{site}"]
        return json.loads(json.dumps(runner.run(replay(entry["manifest"], entry["hooks"], example.as_data()))))

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:  # one loop for thousands of short runs
        yield run


@pytest.fixture(scope="session")
def transpiled_sites(shared_user):
    return InChromium(shared_user.driver, "manifests.in_browser", *load_site_modules())


@pytest.fixture
def chromium(transpiled_sites, shared_user):
    """Hashing needs a secure context, and an earlier test may have left the browser on any page."""
    if not shared_user.run("return isSecureContext"):
        shared_user.open("https://aistudio.google.com/robots.txt")
    return transpiled_sites


@pytest.fixture
def in_chromium(chromium):
    def run(site, example):
        key = module_key(f"ctxport.sites.{site}")
        return chromium.call("manifests.in_browser", "replay_site", key, example.as_data())

    return run
