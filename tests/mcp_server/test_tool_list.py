"""What clients are offered, with no browser running."""

import json
import re
import shlex
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp.shared.exceptions import MCPError

from ctxport.bundle.tokens import estimate_tokens
from ctxport.desktop.mcp import browsers, server
from ctxport.desktop.mcp.configuration import client_configurations
from ctxport.desktop.mcp.names import names_for
from ctxport.desktop.mcp.sizes import page_end
from ctxport.desktop.tool_adapters import store
from mcp_server.rig import Agent, configured_server
from tools.lab import isolate, run_cli

NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
FIXED = [
    *("search_conversations", "list_conversations", "read_conversation"),
    *("list_site_tools", "call_site_tool", "open_browser", "capture_screenshot"),
]


@pytest.fixture
def home(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    return tmp_path


def install(adapter_id, *tools, script="first"):
    adapter = store.Installed(id=adapter_id, name=adapter_id, match=["shop.test"], source="", script=script)
    store.save(adapter)
    usual = {"description": "", "parameters": {"type": "object"}}
    store.remember_tools(adapter.id, adapter.sha256, [usual | tool for tool in tools])


def until(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_configured_command_starts_with_no_browser(home, portal):
    install("shop.test", {"name": "shop.test.pay_now"})
    with portal.wrap_async_context_manager(Agent(portal, "first").connected(configured_server(), "legacy")) as agent:
        assert agent.client.server_capabilities.tools.list_changed
        assert list(agent.tools()) == [*FIXED, "shop_test__pay_now"]
        assert "No browser is connected" in agent.error("search_conversations", query="retry")
        listed = agent.data("list_site_tools")
    assert listed["adapters"][0]["tools"][0]["tool"] == "shop.test.pay_now"
    assert "No browser is connected" in listed["notes"][0]


def test_both_eras_hear_once_that_the_list_changed(stdio_agents, browser, portal):
    new, old = stdio_agents[:2]
    assert "shop_test__echo" in old.tools()
    heard = old.changes
    with portal.wrap_async_context_manager(new.client.listen(tools_list_changed=True)) as events:
        event = portal.start_task_soon(anext, events)
        try:
            install("extra", {"name": "look"})
            assert type(event.result(10)).__name__ == "ToolsListChanged"
            until(lambda: old.changes > heard)
            assert "extra__look" in new.tools().keys() & old.tools().keys()
            assert old.changes == heard + 1
        finally:
            store.remove("extra")
    assert "extra__look" not in old.tools()


def test_no_adapter_can_spoil_the_list(home, connect):
    good = {"type": "object", "properties": {"sort": {"enum": ["综合"]}}, "required": ["sort"]}
    bad = [
        {"type": "array"},
        {"type": "object", "properties": []},
        {"type": "object", "properties": {"a": True}},
        {"type": "object", "properties": {"关键词": {"type": "string"}}},
        {"type": "object", "properties": {"a": {"type": "text"}}},
        {"type": "object", "properties": {"pair": {"items": [{"type": "string"}]}}},
        {"type": "object", "anyOf": [{"required": ["a"]}]},
    ]
    install(
        "shop.test",
        {"name": "shop.test.find", "parameters": good},
        {"name": "buy", "description": "Call shop.test.find first."},
        *[{"name": f"odd{number}", "parameters": schema} for number, schema in enumerate(bad)],
    )
    (home / "data" / "adapters" / "adapter-broken.json").write_text("{", encoding="utf-8")

    tools = connect().tools()

    assert tools["shop_test__find"].input_schema == good
    assert tools["shop_test__buy"].description.startswith("Call shop_test__find first.")
    for number, schema in enumerate(bad):
        tool = tools[f"shop_test__odd{number}"]
        assert tool.input_schema == {"type": "object", "properties": {}}
        assert json.loads(tool.description.partition("JSON Schema: ")[2]) == schema


@settings(max_examples=50, deadline=None)
@given(
    st.dictionaries(
        st.from_regex(r"a[ab._-]{0,4}|a{60,100}", fullmatch=True),
        st.lists(
            st.text("ab._-中", min_size=1, max_size=5) | st.text(min_size=45, max_size=70), unique=True, max_size=6
        ),
        max_size=6,
    )
)
def test_names_fit_and_never_collide(adapters):
    names = [name for adapter, tools in adapters.items() for name in names_for(adapter, tools)]
    assert all(NAME.fullmatch(name) for name in names)
    assert len({*names, *FIXED}) == len(names) + len(FIXED)


def test_names_stay_as_documented():
    assert names_for("mail.163.com", ["mail.163.com.search_emails"]) == ["mail_163_com__search_emails"]
    plain, hashed = names_for("shop.test", ["echo", "shop.test.echo"])
    assert plain == "shop_test__echo"
    assert re.fullmatch("shop_test_echo-[0-9a-f]{12}", hashed)
    assert names_for("shop_test", ["echo"]) != [plain]


@pytest.mark.parametrize("unit", ["a", " ", "世", "😀", "1,", "word ", "\n", "## User\n\nHello there.\n\n"])
def test_pages_fit_and_lose_nothing_whatever_the_text(unit):
    text, ends = unit * 6000, [0]
    while ends[-1] < len(text):
        ends.append(page_end(text, ends[-1], 500))
        assert 100 < ends[-1] - ends[-2] <= 2500 or ends[-1] == len(text)
        assert estimate_tokens(text[ends[-2] : ends[-1]]) <= 500
    assert len(ends) > 2


def test_bad_arguments_are_named(home, connect):
    agent = connect()
    for tool, arguments, expected in [
        ("search_conversations", {}, "'query' is a required property"),
        ("search_conversations", {"query": "  "}, "query: is empty"),
        ("search_conversations", {"query": "a" * 501}, "query: is over 500 characters"),
        ("search_conversations", {"query": "a", "sites": []}, "'sites' was unexpected"),
        ("list_conversations", {"site": "claude", "cursor": "2"}, "cursor has expired"),
        ("read_conversation", {"url": "u", "format": "pdf"}, "format: 'pdf' is not one of ['full'"),
        ("read_conversation", {"url": "u", "max_tokens": 1}, "max_tokens: 1 is less than the minimum of 500"),
        ("read_conversation", {"url": "u", "cursor": "2"}, "not a cursor of read_conversation"),
        ("call_site_tool", {"adapter": "a", "tool": "b", "arguments": "{}"}, "is not of type 'object'"),
        ("list_site_tools", {"adapter": "a"}, "not installed"),
    ]:
        assert expected in agent.error(tool, **arguments)
    with pytest.raises(MCPError, match="Unknown tool: pay_now"):
        agent.call("pay_now")


@pytest.mark.parametrize(
    ("read", "expected"),
    [({"record": {"version": 9}, "options": {"format": "full"}}, "it is of version 9"), ({}, "failed unexpectedly")],
)
def test_a_record_that_cannot_be_rendered_is_a_tool_error(home, connect, monkeypatch, read, expected):
    async def answer(self, browser, call, timeout):
        return read

    monkeypatch.setattr(browsers.Browsers, "first_able", lambda self, attempt: attempt(None))
    monkeypatch.setattr(browsers.Browsers, "ask", answer)
    assert expected in connect().error("read_conversation", url="https://chat.example/1")


def test_a_long_wait_sends_progress(home, connect, monkeypatch):
    monkeypatch.setattr(server, "_PROGRESS_SECONDS", 0.02)
    monkeypatch.setattr(browsers, "_FIRST_LOOK_SECONDS", 0.3)
    agent, steps = connect(), []

    async def note(progress, total, message):
        steps.append(progress)

    agent.portal.call(lambda: agent.client.call_tool("capture_screenshot", progress_callback=note))
    assert steps[:2] == [1, 2]


def test_each_client_gets_its_configuration(home, monkeypatch):
    monkeypatch.setenv("CTXPORT_HOME", str(home / "my data"))
    printed = run_cli("mcp", "--config").stdout
    assert all(client in printed for client in ["Claude Code", "Claude Desktop", "Cursor"])
    (command,) = [line for line in client_configurations("linux").splitlines() if line.startswith("claude ")]
    words, entry = shlex.split(command), configured_server()
    assert words[words.index("--") - 1 :] == ["ctxport", "--", entry.command, "mcp"]
    assert f"CTXPORT_HOME={home / 'my data'}" in words
    assert entry.env["CTXPORT_HOME"] == str(home / "my data")
