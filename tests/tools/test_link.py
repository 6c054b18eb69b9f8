"""The real host and the real client, with the test playing the browser on the host's standard streams."""

import asyncio
import contextlib
import dataclasses
import json
import stat
import struct
import sys
from pathlib import Path

import pytest

from ctxport.core.errors import CtxPortError
from ctxport.desktop import checkup
from ctxport.desktop.link import endpoints
from ctxport.desktop.link.client import Link
from ctxport.desktop.link.frames import read_frame, to_chunks, to_frame
from ctxport.desktop.tool_adapters import store
from ctxport.protocol.link import CONNECTED, DISCONNECTED, PROTOCOL
from ctxport.protocol.method import Method
from tools.lab import named

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="about Unix sockets")
pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("home")]


class FakeWorker:
    def __init__(self, host):
        self.host = host
        self.largest_frame = 0

    def send(self, message):
        self.host.stdin.write(to_chunks(message))

    async def receive(self):
        text = ""
        while True:
            (length,) = struct.unpack("=I", await asyncio.wait_for(self.host.stdout.readexactly(4), 10))
            self.largest_frame = max(self.largest_frame, length)
            chunk = json.loads(await self.host.stdout.readexactly(length))
            text += chunk["text"]
            if not chunk["more"]:
                return json.loads(text)


@contextlib.asynccontextmanager
async def browser_running(profile="one", protocol=PROTOCOL):
    pipe = asyncio.subprocess.PIPE
    host = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "ctxport.desktop.link.host", stdin=pipe, stdout=pipe
    )
    worker = FakeWorker(host)
    hello = {"protocol": protocol, "profile": profile, "name": "Fake", "version": "0.1.0"}
    worker.send({"method": "link.hello", "params": hello})
    try:
        assert (await worker.receive())["method"] == "link.ready"
        yield worker
    finally:
        host.stdin.close()
        await asyncio.wait_for(host.wait(), 10)


async def test_clients_that_use_the_same_id_get_their_own_answers():
    async with browser_running() as worker, Link() as first, Link() as second:
        asked = [
            asyncio.create_task((await link.browser()).request(named("echo", n)))
            for n, link in enumerate([first, second])
        ]
        requests = [await worker.receive(), await worker.receive()]
        for request in reversed(requests):
            worker.send({"id": request["id"], "result": request["params"]})
        assert await asyncio.gather(*asked) == [0, 1]


async def test_large_messages_cross_in_frames_that_chrome_accepts():
    text = '"\\' * 700_000 + "😀汉\ud83d" * 200_000
    async with browser_running() as worker, Link() as link:
        asked = asyncio.create_task((await link.browser()).request(named("echo", text)))
        request = await worker.receive()
        worker.send({"id": request["id"], "result": request["params"]})
        assert await asked == text
        assert 900_000 < worker.largest_frame <= 1 << 20


async def test_cancelling_timing_out_and_leaving_all_cancel_in_the_worker():
    async with browser_running() as worker, Link() as link:
        browser = await link.browser()
        cancelled = asyncio.create_task(browser.request(named("slow")))
        request = await worker.receive()
        cancelled.cancel()
        assert await worker.receive() == {"cancel": request["id"]}
        worker.send({"id": request["id"], "result": "too late"})

        with pytest.raises(CtxPortError, match=r"did not answer slow within 0\.05 s"):
            await browser.request(named("slow"), timeout=0.05)
        request = await worker.receive()
        assert await worker.receive() == {"cancel": request["id"]}

        abandoned = asyncio.create_task(browser.request(named("slow")))
        request = await worker.receive()
        await browser.close()
        assert await worker.receive() == {"cancel": request["id"]}
        with pytest.raises(CtxPortError):
            await abandoned


async def test_a_listener_follows_profiles_as_they_come_and_go():
    heard, link = asyncio.Queue(), Link()
    for news in [CONNECTED, DISCONNECTED, Method("news")]:
        link.on(news, lambda params, browser, name=news.name: heard.put_nowait((browser.profile, name, params)))
    async with link:
        with pytest.raises(CtxPortError, match="No browser is connected"):
            await link.browser()
        async with browser_running("work"):
            assert await heard.get() == ("work", "link.connected", None)
            async with browser_running("home") as home:
                assert await heard.get() == ("home", "link.connected", None)
                home.send({"method": "news", "params": [1]})
                assert await heard.get() == ("home", "news", [1])
                pending = asyncio.create_task((await link.browsers())[1].request(named("slow")))
                await home.receive()
            assert await heard.get() == ("home", "link.disconnected", None)
            with pytest.raises(CtxPortError) as failure:
                await pending
            assert failure.value.kind == "disconnected"
            assert [browser.profile for browser in await link.browsers()] == ["work"]
    assert list(endpoints.run_folder().iterdir()) == []


async def test_a_killed_host_leaves_nothing_that_misleads_a_client():
    async with browser_running() as worker, Link() as link:
        worker.host.kill()
        await worker.host.wait()
        assert await link.browsers() == []
    assert list(endpoints.run_folder().iterdir()) == []


async def test_both_ends_insist_on_the_secrets():
    async with browser_running(), Link() as link:
        (endpoint,) = endpoints.published_endpoints()
        for greeting in [to_frame({"key": "wrong"}), to_frame({"id": 1, "method": "echo"}), b"GET / HTTP/1.1\r\n"]:
            reader, writer = await endpoints.dial(endpoint.address)
            writer.write(greeting)
            assert await read_frame(reader) is None
            writer.close()
        dataclasses.replace(endpoint, proof="another").publish()
        assert await link.browsers() == []


@posix_only
@pytest.mark.parametrize("depth", [0, 120])
async def test_the_socket_is_private_however_long_the_data_folder_is(home, monkeypatch, depth):
    monkeypatch.setenv("CTXPORT_HOME", str(home / ("d" * depth)))
    async with browser_running(), Link() as link:
        assert len(await link.browsers()) == 1
        socket = Path(endpoints.published_endpoints()[0].address)
        assert socket.is_socket()
        assert {stat.S_IMODE(folder.stat().st_mode) for folder in [socket.parent, endpoints.run_folder()]} == {0o700}
    assert not socket.exists()


async def test_an_extension_of_another_protocol_is_named_as_such():
    async with browser_running(protocol=1), Link() as link:
        with pytest.raises(CtxPortError, match="Reload it"):
            await (await link.browser()).request(named("echo"))


async def test_the_doctor_names_an_extension_that_is_behind():
    async with browser_running(protocol=1):
        findings = await asyncio.to_thread(lambda: list(checkup.findings()))
    assert findings[-1].verdict == "FAIL"
    assert "extension is older" in findings[-1].fix


async def test_a_newer_extension_is_not_blamed():
    async with browser_running(protocol=PROTOCOL + 1), Link() as link:
        with pytest.raises(CtxPortError, match=r"command line is older than the extension\. Update ctxport"):
            await (await link.browser()).request(named("echo"))


@pytest.mark.parametrize("extension", [1, PROTOCOL])
async def test_a_client_of_the_first_protocol_is_served_or_told_to_restart(extension):
    """It greets with the key alone, asks only a browser of protocol 1, and shows an `error`'s `message`."""
    async with browser_running(protocol=extension) as worker:
        (endpoint,) = endpoints.published_endpoints()
        reader, writer = await endpoints.dial(endpoint.address)
        writer.write(to_frame({"key": endpoint.key}) + to_frame({"id": 7, "method": "echo", "params": "a"}))
        assert (await read_frame(reader))["browser"]["protocol"] == 1
        if extension == 1:
            worker.send({"id": (await worker.receive())["id"], "result": "a"})
            assert await read_frame(reader) == {"id": 7, "result": "a"}
        else:
            reply = await read_frame(reader)
            assert (reply["id"], reply["error"]["code"]) == (7, "outdated")
            assert "restart the AI client" in reply["error"]["message"]
        writer.close()


async def test_the_host_answers_the_worker_and_keeps_its_ids_apart_from_a_client_s(home):
    async with browser_running() as worker, Link() as link:
        pending = asyncio.create_task((await link.browser()).request(named("echo")))
        number = (await worker.receive())["id"]

        worker.send({"id": number, "method": "desktop.about", "params": None})
        assert (await worker.receive())["result"]["data_folder"] == str(home)
        worker.send({"id": number, "method": "later", "params": None})
        assert (await worker.receive())["failure"]["kind"] == "unknown_method"

        worker.send({"id": number, "result": "for the client"})
        assert await pending == "for the client"


async def test_only_a_request_that_acts_may_have_been_done_when_its_browser_left():
    async with Link() as link:
        async with browser_running() as worker:
            browser = await link.browser()
            calls = [Method("slow", repeatable=repeatable).of(None) for repeatable in [True, False]]
            pending = [asyncio.create_task(browser.request(call)) for call in calls]
            await worker.receive(), await worker.receive()
        errors = await asyncio.gather(*pending, return_exceptions=True)
    assert ["may or may not have been done" in error.message for error in errors] == [False, True]


async def test_tools_are_remembered_across_pages_until_the_script_changes():
    adapter = store.Installed(id="shop", name="Shop", match=["shop.test"], source="", script="first")
    store.save(adapter)
    async with browser_running() as worker:
        for sha256, name in [(adapter.sha256, "search"), (adapter.sha256, "pay"), ("0" * 64, "stale")]:
            tools = [{"name": name, "description": "", "parameters": {"type": "object"}}]
            worker.send({"method": "tools.seen", "params": {"adapter": "shop", "sha256": sha256, "tools": tools}})
    assert [tool.name for tool in store.known_tools(adapter)] == ["search", "pay"]
    assert store.known_tools(adapter.model_copy(update={"script": "second"})) == []
