import shutil

import pytest

from ctxport import locations
from standins.mail.gmail import Gmail
from standins.mail.netease import NetEase
from standins.server import Server
from tools.lab import HERE, Lab, Shop, isolate, run_cli


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def home(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    return tmp_path / "data"


@pytest.fixture
def unpacked(built_extension, home):
    assert locations.extension_folder().is_relative_to(home.parent)
    return shutil.copytree(built_extension, locations.extension_folder())


@pytest.fixture
def ctxport(home):
    """Runs the command line, and checks its exit code."""
    return run_cli


@pytest.fixture(scope="session")
def tool_server():
    with Server([Shop(), Gmail(), NetEase()]) as server:
        yield server


@pytest.fixture(scope="session")
def shared_lab(tmp_path_factory, built_extension, tool_server):
    lab = Lab(tmp_path_factory.mktemp("lab"), built_extension)
    lab.cli("setup", "--user-data-dir", lab.profile)
    lab.cli("adapter", "install", "--file", HERE / "fixture_adapter.js", "--name", "shop.test")
    lab.cli("adapter", "install", "--file", HERE / "probe_adapter.js", "--name", "probe", "--match", "shop.test")
    lab.cli("adapter", "install", "mail.google.com")
    lab.cli("adapter", "install", "mail.163.com")
    with lab.start(tool_server, throttle_timers=True):
        lab.allow_user_scripts()
        yield lab


@pytest.fixture
def lab(shared_lab, tool_server):
    tool_server.reset()
    yield shared_lab
    shared_lab.ask("test.shorten", {})
    shared_lab.user.close_other_tabs()
    shared_lab.user.open("about:blank")
    shutil.rmtree(shared_lab.downloads, ignore_errors=True)
    assert tool_server.crashes == []


@pytest.fixture
def shop(lab, tool_server):
    lab.user.open("https://www.shop.test/")
    return tool_server.sites["shop"]
