"""From a fresh browser to a working adapter and back, as a user does it."""

import asyncio
import json
import os
import signal

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from selenium_axe_python import Axe

from ctxport.desktop.link.client import Link
from ctxport.desktop.link.endpoints import published_endpoints
from ctxport.desktop.tool_adapters import store
from ctxport.protocol.link import DISCONNECTED
from tools.lab import HERE, Lab, named

LINKED = 'return chrome.runtime.sendMessage({ kind: "link.state" }).then((reply) => reply.value.linked)'
GREEN, ORANGE = "#22c55e", "#f97316"


def script(*names, before=""):
    tools = ", ".join(f'{{ name: "{name}", handler: () => "{name} ran" }}' for name in names)
    return f"const once = 1; {before}\nwindow.__webmcpRegister({{ tools: [{tools}] }}); // no newline after this"


@pytest.fixture
def fresh(tmp_path, built_extension, tool_server):
    lab = Lab(tmp_path, built_extension)
    with lab.start(tool_server):
        yield lab


def test_setup_install_edit_and_remove_while_the_browser_runs(fresh, tmp_path, monkeypatch):
    lab, file = fresh, tmp_path / "other.test.js"

    def install(text):
        file.write_text(text, encoding="utf-8")
        return lab.cli("adapter", "install", "--file", file, "--reload")

    lab.cli("setup", "--user-data-dir", lab.profile)
    lab.user.wait(lambda: lab.user.open("https://mail.163.com/js6/main.jsp") or any(tmp_path.glob("data/run/*.json")))
    lab.await_badge(("!", ORANGE))
    with lab.popup() as section:
        assert "ctxport adapter install mail.163.com --reload" in section.text
        assert "Not yet checked on the live site" in section.text

    lab.user.open("https://other.test/")
    lab.user.run("window.sameDocument = true")
    assert lab.badge() == ""
    assert 'turn on "Allow user scripts"' in install(script("first")).stderr
    assert 'turn on "Allow user scripts"' in lab.cli("doctor", exit_code=1).stdout
    assert lab.failure("other.test", "first")[0] == "user_scripts_off"
    with lab.popup() as section:
        assert "Allow user scripts" in section.text

    lab.allow_user_scripts()
    lab.await_badge(("1", GREEN))
    assert "FAIL" not in lab.cli("doctor").stdout

    assert "https://other.test: second, third" in install(script("second", "third")).stdout
    assert lab.badge() == ("2", GREEN)
    assert lab.call("other.test", "second") == "second ran"
    monkeypatch.setenv("CTXPORT_HOME", str(tmp_path / "data"))
    assert [tool.name for tool in store.known_tools(store.load("other.test"))] == ["second", "third"]

    assert "syntax" in install(script("x", before="if (")).stderr.lower()
    assert lab.badge() == ""
    assert "missing is not defined" in install(script("x", before="missing()")).stderr
    assert "needs a name and a handler" in install('__webmcpRegister({ tools: [{ name: "idle" }] })').stderr
    assert "needs a `tools` array" in install("__webmcpRegister({})").stderr

    lab.cli("adapter", "new", "other.test", "--dir", tmp_path)
    lab.cli("adapter", "install", "--file", tmp_path / "other.test", "--reload")
    assert lab.call("other.test", "list_headings") == {"total": 1, "headings": ["Shop"]}

    assert "Live in" in lab.cli("adapter", "remove", "other.test", "--reload").stdout
    assert lab.badge() == ""
    assert not lab.chrome("permissions", "contains", {"origins": ["https://other.test/*"]})
    assert lab.user.run("return window.sameDocument")
    assert [error for error in lab.user.errors() if "/adapters/" not in error] == []  # the broken edits


def test_the_popup_words_each_fault_in_chinese_and_runs_nothing_unchecked(tmp_path, built_extension, tool_server):
    lab = Lab(tmp_path, built_extension)
    lab.cli("setup", "--user-data-dir", lab.profile)
    lab.cli("adapter", "install", "--file", HERE / "fixture_adapter.js", "--name", "shop.test")
    with lab.start(tool_server, language="zh-CN"):
        lab.allow_user_scripts()
        lab.user.open("https://shop.test/")
        with lab.popup() as section:
            order = section.find_element("css selector", "[data-tool=order]")
            order.find_element("tag name", "summary").click()

            def submit(expected):
                order.find_element("name", "item").send_keys("x", Keys.ENTER)
                lab.user.wait(lambda: order.find_element("tag name", "pre").text == expected, expected)

            order.find_element("name", "count").send_keys("0")
            order.find_element("name", "tags").send_keys("1")
            submit("arguments.count 不能小于 1。 arguments.tags 的类型必须是 array，而不是 integer。")
            lab.cli("setup", "--undo")
            (endpoint,) = tmp_path.glob("data/run/*.json")
            os.kill(json.loads(endpoint.read_text(encoding="utf-8"))["pid"], signal.SIGTERM)
            lab.user.wait(lambda: not lab.user.run(LINKED), "the host to go")
            submit("命令行未连接到此浏览器。请运行“ctxport setup”。")


def test_the_link_comes_back_after_the_worker_is_stopped(lab, shop, monkeypatch):
    monkeypatch.setenv("CTXPORT_HOME", str(lab.folder / "data"))

    async def scenario():
        lost, link = asyncio.Event(), Link()
        link.on(DISCONNECTED, lambda *_: lost.set())
        async with link:
            before = await link.browser(wait=10)
            assert await before.request(named("test.chrome", ["alarms", "get", "native-link"]))
            for command in ["enable", "stopAllWorkers", "disable"]:
                lab.user.cdp(f"ServiceWorker.{command}")
            await lost.wait()
            lab.user.open("https://pay.shop.test/")
            after = await link.browser(wait=10)
            assert after is not before
            assert after.profile == before.profile
            return await after.request(named("test.call", ["shop.test", "pay_now", {}, {}]))

    assert asyncio.run(scenario()) == "paid"


def test_the_worker_restarts_a_host_that_dies(lab):
    async def scenario():
        async with lab.linked() as browser:
            (endpoint,) = published_endpoints()
            os.kill(endpoint.pid, signal.SIGTERM)
            while browser.connected:
                await asyncio.sleep(0.01)

    asyncio.run(scenario())
    assert lab.ask("adapters.status")["user_scripts"]


def test_the_popup_tries_a_tool_by_keyboard(lab, shop):
    lab.await_badge(("14", GREEN))
    with lab.popup() as section:
        order = section.find_element("css selector", "[data-tool=order]")
        order.find_element("tag name", "summary").send_keys(Keys.ENTER)
        assert "<b>Not bold.</b>" in order.text

        def submit(outcome):
            order.find_element("name", "item").send_keys(Keys.ENTER)
            lab.user.wait(lambda: order.find_elements("css selector", f"[data-state={outcome}]"), outcome)
            return "".join(order.find_element("tag name", "pre").text.split())

        order.find_element("name", "item").send_keys("007")
        assert submit("done") == '{"item":"007"}'
        order.find_element("name", "tags").send_keys("[oops")
        assert submit("failed") == "arguments.tagsmustbeoftypearray,notstring."
        order.find_element("name", "tags").clear()
        order.find_element("name", "tags").send_keys('["<i>"]')
        order.find_element("name", "count").send_keys("3")
        Select(order.find_element("name", "sort")).select_by_visible_text("最新")
        Select(order.find_element("name", "gift")).select_by_visible_text("false")
        assert submit("done") == '{"item":"007","count":3,"sort":"最新","gift":false,"tags":["<i>"]}'

        axe = Axe(lab.user.driver)
        axe.inject()
        for scheme in ["light", "dark"]:
            lab.user.cdp("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
            assert lab.user.run("return axe.run('#tools')")["violations"] == []
