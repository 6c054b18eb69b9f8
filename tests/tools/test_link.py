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

from ctxport.desktop.link import endpoints
from ctxport.desktop.link.client import Link, LinkError
from ctxport.desktop.link.frames import read_frame, to_chunks, to_frame
from ctxport.desktop.tool_adapters import store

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
async def browser_running(profile="one", protocol=1):
    pipe = asyncio.subprocess.PIPE
    host = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "ctxport.desktop.link.host", stdin=pipe, stdout=pipe
    )
    worker = FakeWorker(host)
    worker.send({"method": "link.hello", "params": {"protocol": protocol, "profile": profile, "name": "Fake"}})
    try:
        assert (await worker.receive())["method"] == "link.ready"
        yield worker
    finally:
        host.stdin.close()
        await asyncio.wait_for(host.wait(), 10)


async def test_clients_that_use_the_same_id_get_their_own_answers():
    async with browser_running() as worker, Link() as first, Link() as second:
        asked = [
            asyncio.create_task((await link.browser()).request("echo", n)) for n, link in enumerate([first, second])
        ]
        requests = [await worker.receive(), await worker.receive()]
        for request in reversed(requests):
            worker.send({"id": request["id"], "result": request["params"]})
        assert await asyncio.gather(*asked) == [0, 1]


async def test_large_messages_cross_in_frames_that_chrome_accepts():
    text = '"\\' * 700_000 + "😀汉\ud83d" * 200_000
    async with browser_running() as worker, Link() as link:
        asked = asyncio.create_task((await link.browser()).request("echo", text))
        request = await worker.receive()
        worker.send({"id": request["id"], "result": request["params"]})
        assert await asked == text
        assert 900_000 < worker.largest_frame <= 1 << 20


async def test_cancelling_timing_out_and_leaving_all_cancel_in_the_worker():
    async with browser_running() as worker, Link() as link:
        browser = await link.browser()
        cancelled = asyncio.create_task(browser.request("slow"))
        request = await worker.receive()
        cancelled.cancel()
        assert await worker.receive() == {"cancel": request["id"]}
        worker.send({"id": request["id"], "result": "too late"})

        with pytest.raises(LinkError, match=r"did not answer slow within 0\.05 s"):
            await browser.request("slow", timeout=0.05)
        request = await worker.receive()
        assert await worker.receive() == {"cancel": request["id"]}

        abandoned = asyncio.create_task(browser.request("slow"))
        request = await worker.receive()
        await browser.close()
        assert await worker.receive() == {"cancel": request["id"]}
        with pytest.raises(LinkError):
            await abandoned


async def test_a_listener_follows_profiles_as_they_come_and_go():
    heard = asyncio.Queue()
    async with Link(lambda browser, *news: heard.put_nowait((browser.profile, *news))) as link:
        with pytest.raises(LinkError, match="No browser is connected"):
            await link.browser()
        async with browser_running("work"):
            assert await heard.get() == ("work", "link.connected", None)
            async with browser_running("home") as home:
                assert await heard.get() == ("home", "link.connected", None)
                home.send({"method": "news", "params": [1]})
                assert await heard.get() == ("home", "news", [1])
                pending = asyncio.create_task((await link.browsers())[1].request("slow"))
                await home.receive()
            assert await heard.get() == ("home", "link.disconnected", None)
            with pytest.raises(LinkError) as failure:
                await pending
            assert failure.value.code == "disconnected"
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
    async with browser_running(protocol=2), Link() as link:
        with pytest.raises(LinkError, match="Reload it"):
            await (await link.browser()).request("echo")


async def test_tools_are_remembered_across_pages_until_the_script_changes():
    adapter = store.Installed(id="shop", name="Shop", match=["shop.test"], source="", script="first")
    store.save(adapter)
    async with browser_running() as worker:
        for sha256, name in [(adapter.sha256, "search"), (adapter.sha256, "pay"), ("0" * 64, "stale")]:
            tools = [{"name": name, "description": "", "parameters": {"type": "object"}}]
            worker.send({"method": "tools.seen", "params": {"adapter": "shop", "sha256": sha256, "tools": tools}})
    assert [tool.name for tool in store.known_tools(adapter)] == ["search", "pay"]
    assert store.known_tools(adapter.model_copy(update={"script": "second"})) == []
