"""Talking to the extension, in every browser profile that is running.

async with Link() as link:
    for browser in await link.browsers():
        status = await browser.request(ADAPTERS_STATUS.of(None))

Cancelling the task that awaits a request cancels the request in the worker.
"""

import asyncio
import contextlib
import itertools
from collections.abc import Callable
from typing import Any, Self, cast

from ctxport.core.errors import as_error
from ctxport.desktop.link.endpoints import Endpoint, Streams, dial, published_endpoints
from ctxport.desktop.link.frames import read_frame, to_frame
from ctxport.protocol.link import (
    BROWSER_GONE,
    BROWSER_GONE_MIDWAY,
    CONNECTED,
    DISCONNECTED,
    NO_ANSWER,
    NO_BROWSER,
    PROTOCOL,
    Hello,
    Message,
    check_protocols,
)
from ctxport.protocol.method import Call, Method, Params, Result

_GREETING_SECONDS = 3
_WATCH_SECONDS = 0.5
_WAIT_SECONDS = 0.05


class Browser:
    """One browser profile. `profile` stays the same when it restarts; the object does not."""

    def __init__(self, streams: Streams, hello: Hello, notify: Callable[["Browser", str, object], None]) -> None:
        self.name = hello["name"]
        self.profile = hello["profile"]
        self.extension_version = hello["version"]
        self._protocol = hello["protocol"]
        self._reader, self._writer = streams
        self._notify = notify
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Message | None]] = {}
        self._reading = asyncio.create_task(self._read())

    @property
    def connected(self) -> bool:
        return not self._writer.is_closing()

    async def request(self, call: Call[Result], timeout: float = 30) -> Result:
        check_protocols(extension=self._protocol, desktop=PROTOCOL)
        if not self.connected:
            raise BROWSER_GONE.error(self.name)
        number = next(self._ids)
        frame = to_frame({"id": number, "method": call.name, "params": call.params})
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            self._writer.write(frame)
            async with asyncio.timeout(timeout):
                response = await reply
        except TimeoutError:
            raise NO_ANSWER.error(self.name, call.name, f"{timeout:g}") from None
        finally:
            del self._replies[number]
            if reply.cancelled() and self.connected:
                self._writer.write(to_frame({"cancel": number}))
        if response is None:
            raise (BROWSER_GONE if call.repeatable else BROWSER_GONE_MIDWAY).error(self.name)
        if "failure" in response:
            raise as_error(response["failure"])
        return cast(Result, response.get("result"))

    async def close(self) -> None:
        self._writer.transport.abort()
        await self._reading

    async def _read(self) -> None:
        try:
            while (message := await read_frame(self._reader)) is not None:
                reply = self._replies.get(message.get("id", 0))
                if "id" not in message:
                    self._notify(self, message["method"], message.get("params"))
                elif reply and not reply.done():
                    reply.set_result(message)
        finally:
            self._writer.close()
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result(None)
            self._notify(self, DISCONNECTED.name, None)


class Link:
    """Follows browsers as they come and go. Given listeners before it is entered, it also looks for new ones."""

    def __init__(self) -> None:
        self._listeners: dict[str, Callable[[Any, Browser], object]] = {}
        self._browsers: dict[str, Browser] = {}
        self._looking = asyncio.Lock()
        self._watching: asyncio.Task[None] | None = None

    def on(self, news: Method[Params, None], listener: Callable[[Params, Browser], object]) -> None:
        self._listeners[news.name] = listener

    async def __aenter__(self) -> Self:
        if self._listeners:
            self._watching = asyncio.create_task(self._watch())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listeners.clear()
        if self._watching:
            self._watching.cancel()
            await asyncio.wait([self._watching])
        for browser in self._browsers.values():
            await browser.close()

    async def browsers(self) -> list[Browser]:
        """Those connected now, in the order they were found."""
        async with self._looking:
            self._browsers = {name: browser for name, browser in self._browsers.items() if browser.connected}
            for endpoint in published_endpoints():
                if endpoint.name not in self._browsers and (browser := await self._connect(endpoint)):
                    self._browsers[endpoint.name] = browser
                    self._notify(browser, CONNECTED.name, None)
            return list(self._browsers.values())

    async def browser(self, wait: float = 0, wanted: Callable[[Browser], bool] = lambda _: True) -> Browser:
        """The first browser that is wanted, given `wait` seconds to appear."""
        deadline = asyncio.get_running_loop().time() + wait
        while not (found := [browser for browser in await self.browsers() if wanted(browser)]):
            if asyncio.get_running_loop().time() >= deadline:
                raise NO_BROWSER.error()
            await asyncio.sleep(_WAIT_SECONDS)
        return found[0]

    async def _watch(self) -> None:
        while True:
            await self.browsers()
            await asyncio.sleep(_WATCH_SECONDS)

    def _notify(self, browser: Browser, method: str, params: object) -> None:
        if method in self._listeners:  # through the loop, so that a listener's error cannot break the connection
            asyncio.get_running_loop().call_soon(self._listeners[method], params, browser)

    async def _connect(self, endpoint: Endpoint) -> Browser | None:
        try:
            with contextlib.ExitStack() as unless_greeted:
                async with asyncio.timeout(_GREETING_SECONDS):
                    reader, writer = await dial(endpoint.address)
                    unless_greeted.callback(writer.close)
                    writer.write(to_frame({"key": endpoint.key, "protocol": PROTOCOL}))
                    greeting = await read_frame(reader) or {}
                if greeting.get("proof") == endpoint.proof:
                    unless_greeted.pop_all()
                    return Browser((reader, writer), greeting["browser"], self._notify)
        except (FileNotFoundError, ConnectionRefusedError):
            endpoint.forget()  # its host was killed before it could tidy up
        except OSError:
            pass  # busy, or just leaving: the next look tries again
        return None
