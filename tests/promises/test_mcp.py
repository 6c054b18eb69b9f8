"""Every released MCP tool and the tool-adapter API, with the adapter, choices and call log that the release stored."""

import base64
import json
import shutil

import pytest
from anyio.from_thread import start_blocking_portal

from everyday.doing import find
from mcp_server.rig import SHOP, Agent, Profile, configured_server
from promises.storage import STORED, restore
from standins.server import Server
from standins.sites import discover
from tools.lab import Shop, isolate

ARGUMENTS = {  # the required ones, then the others
    "search_conversations": ("query", "site"),
    "list_conversations": ("site", "cursor"),
    "read_conversation": ("url", "format cursor max_tokens"),
    "list_site_tools": ("", "adapter"),
    "call_site_tool": ("adapter tool", "arguments"),
    "open_browser": ("url", ""),
    "capture_screenshot": ("", "fullPage"),
}


@pytest.fixture(scope="module")
def world():
    with Server([*discover(), Shop()]) as server:
        yield server


@pytest.fixture(scope="module")
def browser(tmp_path_factory, extension, world):
    profile = Profile(tmp_path_factory.mktemp("promises"), extension)
    shutil.copytree(STORED / "data", profile.folder / "data")
    profile.cli("adapter", "refresh")
    profile.cli("setup", "--user-data-dir", profile.profile)
    with profile.start(world) as user:
        profile.allow_user_scripts()
        restore(user, "ai_clients.json", {})
        user.stop_worker()
        user.open_extension_page("options.html#ai-clients")
        find(user, "#clients-log")
        profile.logged = user.run("return [...document.querySelectorAll('[data-outcome]')].map((r) => r.innerText)")
        user.open("about:blank")
        yield profile


@pytest.fixture(scope="module")
def agent(browser):
    with pytest.MonkeyPatch.context() as patch, start_blocking_portal() as portal:
        isolate(patch, browser.folder)
        with portal.wrap_async_context_manager(
            Agent(portal, "today").connected(configured_server(), "legacy")
        ) as agent:
            yield agent


def test_the_stored_adapter_choices_and_calls(browser, agent):
    assert browser.cli("adapter", "list").stdout.startswith("news ")
    newest, repeated = browser.logged
    for row, pieces in (
        (newest, ["last year", "list_conversations", "ChatGPT", "Not allowed"]),
        (repeated, ["last year", "list_conversations", "×4", "Claude", "Done"]),
    ):
        assert [piece for piece in pieces if piece.lower() not in row.lower()] == []
    listed = agent.data("list_site_tools", adapter="news")
    assert [site["site"] for site in listed["history"] if site["state"] == "open"] == ["claude"]
    assert {"site": "chatgpt", "state": "closed"}.items() <= next(
        site for site in listed["history"] if site["site"] == "chatgpt"
    ).items()
    (adapter,) = listed["adapters"]
    tools = {tool.pop("tool"): tool for tool in adapter["tools"]}
    assert (adapter["adapter"], len(tools), tools["find"]["input_schema"]["required"]) == ("news", 11, ["word"])
    assert tools["find"].items() >= {"description": "About find.", "permission": "allow", "open_on": []}.items()
    others = {name: tool["permission"] for name, tool in tools.items() if tool["permission"] != "allow"}
    assert others == {"switched_off": "off", "undecided": "ask"}


def test_the_tools_take_their_released_arguments(agent):
    tools = agent.tools()
    for name, (required, optional) in ARGUMENTS.items():
        schema = tools[name].input_schema
        assert set(schema.get("required", [])) <= set(required.split()), name
        assert set(schema["properties"]) >= {*required.split(), *optional.split()}, name
    assert "news__find" in tools


def test_searching_listing_and_reading(agent, world):
    claude = world.sites["claude"]
    long = claude.add_chat("Tides", [f"Neap {number}. " + "The moon pulls. " * 40 for number in range(8)])
    for number in range(40):
        claude.add_chat(f"Chat {number}")
    row = {"title": "Tides", "url": claude.url_of(long), "updated": "2026-09-21T14:13:20.000Z"}

    for found in (agent.data("search_conversations", query="neap", **site) for site in ({}, {"site": "claude"})):
        ((result,), (site,)) = found["results"], found["sites"]
        assert result.items() >= (row | {"site": "claude"}).items() and result["snippet"].startswith("Neap")
        assert site.items() >= {"site": "claude", "search": "full_text", "found": 1, "complete": True}.items()
        assert [type(note) for note in found["notes"]] in ([], [str])

    first = agent.data("list_conversations", site="claude")
    assert (first["conversations"][0].items() >= row.items(), first["notes"]) == (True, [])
    assert len({each["url"] for page in agent.listing("claude") for each in page}) == 41
    assert "closed" in agent.error("list_conversations", site="chatgpt")

    text, place = (block.text for block in agent.call("read_conversation", url=row["url"]))
    assert json.loads(place).items() >= {"next_cursor": None, "characters_read": len(text)}.items()
    assert (json.loads(place)["characters"], text.startswith("---\nctxport: v2\n")) == (len(text), True)
    pages = list(agent.pages(row["url"], format="full", max_tokens=500))
    assert len(pages) > 1 and "".join(pages).partition("\nnodes:")[2] == text.partition("\nnodes:")[2]
    assert "## Assistant" not in agent.page(row["url"], format="user-only", max_tokens=200_000)[0]


def test_an_adapter_written_to_the_released_api(agent, browser):
    def call(tool, **arguments):
        return agent.call("call_site_tool", adapter="news", tool=tool, **arguments)[0].text

    def failure(tool, **arguments):
        return agent.error("call_site_tool", adapter="news", tool=tool, **arguments)

    opened = agent.data("open_browser", url=SHOP)
    assert (opened["origin"], opened["tools"][0]) == (SHOP[:-1], {"adapter": "news", "tool": "find"})
    assert json.loads(call("find", arguments={"word": "tide"})) == agent.data("news__find", word="tide")
    assert agent.data("news__find", word="tide") == ["Shop", "tide"]
    assert "word" in failure("find", arguments={"word": 7})
    assert call("shop.test.nothing") == "null"
    assert all(piece in failure("refuse") for piece in ("sold out", "left"))
    assert ("closed today" in failure("fail"), "broken shelf" in failure("throw")) == (True, True)
    assert json.loads(call("reach")) == ["undefined", "undefined", "undefined", 200]
    assert (json.loads(call("turn")), call("where")) == ({"status": "navigating"}, SHOP + "second")
    assert json.loads(call("leave")).items() >= {"status": "navigated", "url": SHOP + "third"}.items()
    assert "turned off" in failure("switched_off")
    browser.user.close_other_tabs()


def test_a_screenshot(agent, browser):
    browser.user.open("https://other.test/")
    assert "toolbar icon" in agent.error("capture_screenshot")
    browser.click_toolbar_icon()
    _, picture = agent.call("capture_screenshot", fullPage=True)
    assert (picture.mime_type, base64.b64decode(picture.data)[:3]) == ("image/jpeg", b"\xff\xd8\xff")
