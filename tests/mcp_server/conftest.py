import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from anyio.from_thread import start_blocking_portal

from mcp_server.rig import MODES, SHOP, TILL, Agent, Profile, configured_server
from standins.server import Server
from standins.sites import discover
from tools.lab import Shop


def point_at(patch, folder):
    patch.setenv("CTXPORT_HOME", str(folder / "data"))
    patch.setenv("CTXPORT_EXTENSION", str(folder / "chrome"))


@pytest.fixture(scope="session")
def portal():
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture(scope="session")
def world():
    with Server([*discover(), Shop()]) as server:
        yield server


@pytest.fixture
def sites(world):
    world.reset()
    yield world.sites
    world.reset()


@pytest.fixture(scope="session")
def shared_profile(tmp_path_factory, extension, world):
    profile = Profile(tmp_path_factory.mktemp("mcp"), extension)
    profile.cli("setup", "--user-data-dir", profile.profile)
    profile.cli("adapter", "install", "--file", TILL, "--name", "shop.test")
    with profile.start(world):
        profile.allow_user_scripts()
        profile.user.open(SHOP)
        profile.user.wait(profile.levels, "the adapter's tools")
        profile.reset()
        yield profile


@pytest.fixture
def browser(shared_profile, sites, world, monkeypatch):
    point_at(monkeypatch, shared_profile.folder)
    yield shared_profile
    for site in sites.values():
        site.heal()
    shared_profile.reset()
    assert world.crashes == []


@pytest.fixture
def history(browser, chatgpt, claude):
    """Both sites open to clients."""
    browser.open_sites(chatgpt, claude)


@pytest.fixture(scope="session")
def stdio_agents(portal, shared_profile):
    """Four clients, each with a `ctxport mcp` process of its own: two of each era."""
    with pytest.MonkeyPatch.context() as patch:
        point_at(patch, shared_profile.folder)
        server = configured_server()
    with contextlib.ExitStack() as stack, ThreadPoolExecutor() as pool:

        def start(number, mode):
            connecting = Agent(portal, f"agent-{number}").connected(server, mode)
            return stack.enter_context(portal.wrap_async_context_manager(connecting))

        yield list(pool.map(start, range(4), [*MODES.values()] * 2))


@pytest.fixture(params=list(MODES))
def era_agent(request, stdio_agents, browser):
    agent = stdio_agents[list(MODES).index(request.param)]
    assert agent.client.protocol_version == request.param
    return agent


@pytest.fixture
def connect(portal):
    """Gives a client of a fresh server in this process. The link to the browser is still the real one."""
    with contextlib.ExitStack() as stack:
        yield lambda name="tester": stack.enter_context(
            portal.wrap_async_context_manager(Agent(portal, name).connected())
        )


@pytest.fixture
def agent(browser, connect):
    return connect()
