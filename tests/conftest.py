"""Fixtures for all tests. Each pytest process shares one build, one server and one browser.

| fixture | gives |
| --- | --- |
| `chatgpt`, `claude`, `sites[id]` | a stand-in, reset; `.fetch(url)` asks it without a browser |
| `user` | the shared browser with the extension, reset |
| `downloads` | the folder that `user` downloads to; what its exports stored is deleted afterwards |
| `new_user(**options)` | a browser of the test's own; see `standins.chrome.Options` |
| `extension`, `built_extension` | the build with fast pacing, and as shipped; copy one before you change it |
| `corpus` | the folder of captured conversations; skips the test if there is none |

A test fails if it leaves a warning or an error in any browser's console. One that expects some takes them with
`user.errors()`.
"""

import contextlib
import gc
import json
import os
import shutil
from pathlib import Path

import pytest
from selenium.common.exceptions import WebDriverException
from xdist.scheduler import LoadFileScheduling

import parity
from everyday.doing import forget_exports
from standins.budget import ReadBudget
from standins.chrome import Options, launch
from standins.linked import without_pauses
from standins.server import Server
from standins.user import User

pytest.register_assert_rewrite("manifests.examples")

# In the shared browser, pages take over each other's frames and processes, which is cheaper. No other does that.
FEWER_PROCESSES = (
    "--disable-back-forward-cache",
    "--disable-features=RenderDocument",
    "--disable-site-isolation-trials",
    "--renderer-process-limit=2",
)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is collected lives to the end, so the garbage collector would only walk it again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def private_data_folder(tmp_path_factory):
    """No test sees the adapters or settings of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTXPORT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def run_folder(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    parity.RUN_FOLDER = own if worker_id == "master" else own.parent


@pytest.fixture(autouse=True)
def clean_console(request):
    """A page tells of failed hydration, or a broken policy, only in the console."""
    yield
    if {"server", "built_extension"} & set(request.fixturenames):  # every browser rests on one of them
        assert User.errors_of_all() == []


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("CTXPORT_CORPUS") or Path(__file__).parents[2] / "shared" / "corpus")
    if not folder.is_dir():
        pytest.skip("no corpus: set CTXPORT_CORPUS")
    return folder


@pytest.fixture(scope="session")
def built_extension(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "chrome"
    if built := os.environ.get("CTXPORT_BUILT"):
        shutil.copytree(built, folder)
    else:
        from ctxport.desktop.extension import build_extension

        build_extension(folder)
    return folder


@pytest.fixture(scope="session")
def extension(built_extension, tmp_path_factory):
    return without_pauses(built_extension, tmp_path_factory.mktemp("fast") / "chrome")


@pytest.fixture
def six_reads(built_extension, chatgpt, tmp_path):
    """A build in which ChatGPT allows six reads and then one an hour, as its stand-in now does."""
    chatgpt.budget = ReadBudget(6, 3600)
    folder = shutil.copytree(built_extension, tmp_path / "chrome")
    manifests = json.loads((folder / "sites.json").read_text(encoding="utf-8"))
    [pacing] = [manifest["pacing"] for manifest in manifests if manifest["id"] == "chatgpt"]
    pacing["interval_ms"] = 1
    pacing["budget"] |= {"reads": 6, "refill_ms": 3_600_000}
    (folder / "sites.json").write_text(json.dumps(manifests), encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server


@pytest.fixture
def sites(server):
    server.reset()
    yield server.sites
    for site in server.sites.values():
        site.heal()
    assert server.crashes == []


@pytest.fixture
def chatgpt(sites):
    return sites["chatgpt"]


@pytest.fixture
def claude(sites):
    return sites["claude"]


@pytest.fixture(scope="session")
def shared_user(server, extension):
    with launch(server, extension, Options(flags=FEWER_PROCESSES)) as user:
        yield user


@pytest.fixture
def user(shared_user, sites):
    yield shared_user
    shared_user.close_other_tabs()
    shared_user.move_to(0, 0)
    shared_user.cdp("Emulation.setEmulatedMedia", features=[])
    rate_limited = any(request.status == 429 for site in sites.values() for request in site.log)
    if not cleared_from_the_site(shared_user) or rate_limited:
        shared_user.open_extension_page()
        shared_user.run("return Promise.all([chrome.storage.local.clear(), chrome.storage.session.clear()])")
    if rate_limited:  # the worker remembers it, and would hold back the next test's requests
        shared_user.stop_worker()


@pytest.fixture
def downloads(user, tmp_path):
    folder = tmp_path / "downloads"
    folder.mkdir()
    user.cdp("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    yield folder
    user.cdp("Browser.setDownloadBehavior", behavior="default")
    forget_exports(user)


def cleared_from_the_site(user):
    """Leave the page and empty all storage, without the cost of a new process for an extension page."""
    origin = user.run("return location.origin")
    if not origin.startswith("https:"):
        return False
    try:
        user.driver.get(origin + "/robots.txt")
        user.run("sessionStorage.clear(); localStorage.clear()")
        for area in ("local", "session"):
            user.cdp("Extensions.clearStorageItems", id=user.extension_id, storageArea=area)
    except WebDriverException:  # Chrome allows this only where the content script has run
        return False
    return True


@pytest.fixture
def new_user(request, server, sites):
    """Takes `extension=` (a folder, or None), `server=` and the fields of `Options`."""
    with contextlib.ExitStack() as browsers:

        def start(server=server, **options):
            folder = options.pop("extension") if "extension" in options else request.getfixturevalue("extension")
            return browsers.enter_context(launch(server, folder, Options(**options)))

        yield start


class ByFileOrSharedRig(LoadFileScheduling):
    def _split_scope(self, nodeid):
        """The MCP tests share a linked browser and four servers, which each process that got a file would start."""
        return "mcp_server" if "mcp_server/" in nodeid else super()._split_scope(nodeid)


def pytest_xdist_make_scheduler(config, log):
    return ByFileOrSharedRig(config, log) if config.getoption("dist") == "loadfile" else None
