"""Talking to the extension, in every browser profile that is running.

async with Link(on_notification) as link:
    for browser in await link.browsers():
        status = await browser.request("adapters.status")

Cancelling the task that awaits a request cancels the request in the worker.
"""

import asyncio
import contextlib
import itertools
from collections.abc import Callable
from typing import Any, Self

from ctxport.desktop.link import PROTOCOL
from ctxport.desktop.link.endpoints import Endpoint, Streams, dial, published_endpoints
from ctxport.desktop.link.frames import read_frame, to_frame

NO_BROWSER = "No browser is connected. Open Chrome with CtxPort loaded; if it is open, run `ctxport doctor`."

_GREETING_SECONDS = 3
_WATCH_SECONDS = 0.5
_WAIT_SECONDS = 0.05

# Called with the browser, the method and its params. `link.connected` and `link.disconnected` come from this side.
OnNotification = Callable[["Browser", str, Any], None]


class LinkError(Exception):
    """`code` is the worker's, or one of `no_browser`, `disconnected`, `timeout` and `outdated`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Browser:
    """One browser profile. `profile` stays the same when it restarts; the object does not."""

    def __init__(self, streams: Streams, about: dict[str, Any], notify: OnNotification) -> None:
        self.name = str(about.get("name"))
        self.profile = str(about.get("profile"))
        self.extension_version = str(about.get("version"))
        self.protocol = about.get("protocol")
        self._reader, self._writer = streams
        self._notify = notify
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._reading = asyncio.create_task(self._read())

    @property
    def connected(self) -> bool:
        return not self._writer.is_closing()

    async def request(self, method: str, params: Any = None, timeout: float | None = 30) -> Any:
        if self.protocol != PROTOCOL:
            raise LinkError("outdated", "The extension is from another release. Reload it at chrome://extensions.")
        if not self.connected:
            raise self._gone()
        number = next(self._ids)
        frame = to_frame({"id": number, "method": method, "params": params})
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            self._writer.write(frame)
            async with asyncio.timeout(timeout):
                return await reply
        except TimeoutError:
            raise LinkError("timeout", f"{self.name} did not answer {method} within {timeout:g} s.") from None
        finally:
            del self._replies[number]
            if reply.cancelled() and self.connected:
                self._writer.write(to_frame({"cancel": number}))

    async def close(self) -> None:
        self._writer.transport.abort()
        await self._reading

    async def _read(self) -> None:
        try:
            while (message := await read_frame(self._reader)) is not None:
                reply = self._replies.get(message.get("id", 0))
                if "id" not in message:
                    self._notify(self, message["method"], message.get("params"))
                elif reply is None or reply.done():
                    continue
                elif "error" in message:
                    reply.set_exception(LinkError(message["error"]["code"], message["error"]["message"]))
                else:
                    reply.set_result(message.get("result"))
        finally:
            self._writer.close()
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_exception(self._gone())
            self._notify(self, "link.disconnected", None)

    def _gone(self) -> LinkError:
        return LinkError("disconnected", f"{self.name} closed, or its extension restarted, before it answered.")


class Link:
    """Follows browsers as they come and go. With a listener, it also looks for new ones in the background."""

    def __init__(self, on_notification: OnNotification | None = None) -> None:
        self._listener = on_notification
        self._browsers: dict[str, Browser] = {}
        self._looking = asyncio.Lock()
        self._watching: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        if self._listener:
            self._watching = asyncio.create_task(self._watch())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listener = None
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
                    self._notify(browser, "link.connected", None)
            return list(self._browsers.values())

    async def browser(self, wait: float = 0, wanted: Callable[[Browser], bool] = lambda _: True) -> Browser:
        """The first browser that is wanted, given `wait` seconds to appear."""
        deadline = asyncio.get_running_loop().time() + wait
        while not (found := [browser for browser in await self.browsers() if wanted(browser)]):
            if asyncio.get_running_loop().time() >= deadline:
                raise LinkError("no_browser", NO_BROWSER)
            await asyncio.sleep(_WAIT_SECONDS)
        return found[0]

    async def _watch(self) -> None:
        while True:
            await self.browsers()
            await asyncio.sleep(_WATCH_SECONDS)

    def _notify(self, browser: Browser, method: str, params: Any) -> None:
        if self._listener:  # through the loop, so that a listener's error cannot break the connection
            asyncio.get_running_loop().call_soon(self._listener, browser, method, params)

    async def _connect(self, endpoint: Endpoint) -> Browser | None:
        try:
            with contextlib.ExitStack() as unless_greeted:
                async with asyncio.timeout(_GREETING_SECONDS):
                    reader, writer = await dial(endpoint.address)
                    unless_greeted.callback(writer.close)
                    writer.write(to_frame({"key": endpoint.key}))
                    greeting = await read_frame(reader) or {}
                if greeting.get("proof") == endpoint.proof:
                    unless_greeted.pop_all()
                    return Browser((reader, writer), greeting["browser"], self._notify)
        except (FileNotFoundError, ConnectionRefusedError):
            endpoint.forget()  # its host was killed before it could tidy up
        except OSError:
            pass  # busy, or just leaving: the next look tries again
        return None
