"""The worker's end of the link to the command line and the MCP server. `desktop/link` describes the messages.

Other modules offer a method with `provide` and reach every client with `notify`.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from ctxport.browser.messaging import failure_of
from ctxport.browser.window import chrome, deferred, delay, detach, new, now, win
from ctxport.core.errors import CtxPortError
from ctxport.core.runtime.boundary import parse_json, spawn, to_json

# Takes the params, and an AbortSignal that fires when the client cancels or goes away.
Method = Callable[[Any, Any], Awaitable[Any]]

PROTOCOL = 1
HOST_NAME = "dev.ctxport.host"
_CHUNK_LENGTH = 1_000_000
_QUIET_MS = 2000
_START_MS = 5000
_RETRY_MS = [250, 1000, 4000, 15000]
_ALARM = "native-link"


class LinkError(Exception):
    """A failure that the client gets with its code. Any other exception arrives as `internal`."""

    def __init__(self, code: str, message: str) -> None:
        self.code = code
        self.message = message
        super().__init__(message)


def as_link_error(error: Exception) -> LinkError:
    if isinstance(error, LinkError):
        return error
    if isinstance(error, CtxPortError):
        return LinkError(error.kind, error.message)
    code = "shutting_down" if "browser is shutting down" in str(error) else "internal"
    return LinkError(code, failure_of(error)["message"])


_methods: dict[str, Method] = {}
_when_linked: list[Callable[[], object]] = []


class _Connection:
    """One run of the native host."""

    def __init__(self, hello: Any) -> None:
        self.ready = False
        self.closed = False
        self.reason = ""
        self.settled = deferred()
        self._pieces: list[str] = []
        self._running: dict[str, Any] = {}
        self._port = chrome.runtime.connectNative(HOST_NAME)
        self._port.onMessage.addListener(self._on_chunk)
        self._port.onDisconnect.addListener(self._on_disconnect)
        self.send({"method": "link.hello", "params": hello})

    def send(self, message: Any) -> None:
        text: Any = to_json(message)
        start = 0
        while start < len(text) and not self.closed:
            end = start + _CHUNK_LENGTH
            if 0xD800 <= text.charCodeAt(end - 1) <= 0xDBFF:  # half an emoji would not survive as UTF-8
                end += 1
            self._port.postMessage({"text": text[start:end], "more": end < len(text)})
            start = end

    def _on_chunk(self, chunk: Any) -> None:
        self._pieces.append(chunk["text"])
        if chunk["more"]:
            return
        message = parse_json("".join(self._pieces))
        self._pieces = []
        if "id" in message:
            detach(self._answer(message))
        elif "cancel" in message:
            if str(message["cancel"]) in self._running:
                self._running[str(message["cancel"])].abort()
        elif message["method"] == "link.ready":
            self.ready = True
            self.settled.resolve()
            _link.on_ready()

    async def _answer(self, request: Any) -> None:
        cancellation = new(win.AbortController)
        self._running[str(request["id"])] = cancellation
        try:
            if request["method"] not in _methods:
                raise LinkError("unknown_method", f"The extension has no method {request['method']}. Reload it.")
            result = await _methods[request["method"]](request["params"], cancellation.signal)
            self.send({"id": request["id"], "result": result})
        except Exception as error:
            known = as_link_error(error)
            if known.code != "shutting_down":  # then the link's closing tells the client, and better
                self.send({"id": request["id"], "error": {"code": known.code, "message": known.message}})
        del self._running[str(request["id"])]

    def _on_disconnect(self) -> None:
        self.closed = True
        self.reason = chrome.runtime.lastError.message if chrome.runtime.lastError else ""
        for cancellation in self._running.values():
            cancellation.abort()
        self.settled.resolve()
        _link.on_lost(self.ready)


class _Link:
    """Keeps a host running if one is registered. With none it sets no timer: it only retries as the user browses."""

    def __init__(self) -> None:
        self.connection: _Connection | None = None
        self._hello: Any = None
        self._tried_at = 0.0
        self._retries: list[int] = []

    def is_up(self) -> bool:
        return self.connection is not None and self.connection.ready and not self.connection.closed

    async def connect(self) -> _Connection:
        if self._hello is None:
            self._hello = spawn(_introduction())
        self._tried_at = now()
        hello = await self._hello
        if self.connection is None or self.connection.closed:
            self.connection = _Connection(hello)
        return self.connection

    def nudge(self) -> None:
        if not self.is_up() and now() - self._tried_at > _QUIET_MS:
            detach(self.connect())

    def on_ready(self) -> None:
        # An open port keeps the worker alive. Should it be stopped all the same, the alarm starts it again.
        chrome.alarms.create(_ALARM, {"periodInMinutes": 0.5})
        for listener in _when_linked:
            listener()

    def on_lost(self, was_ready: bool) -> None:
        if was_ready:
            self._retries = list(_RETRY_MS)
        if self._retries:
            win.setTimeout(lambda: detach(self.connect()), self._retries.pop(0))
        else:
            chrome.alarms.clear(_ALARM)


_link = _Link()


async def _introduction() -> Any:
    stored = await chrome.storage.local.get("link_profile")
    profile = stored.get("link_profile") or win.crypto.randomUUID()
    if "link_profile" not in stored:
        await chrome.storage.local.set({"link_profile": profile})
    brands = [each.brand for each in win.navigator.userAgentData.brands if "Brand" not in each.brand]
    own = [brand for brand in brands if brand != "Chromium"]
    version = chrome.runtime.getManifest().version
    return {"protocol": PROTOCOL, "profile": profile, "name": own[0] if own else "Chromium", "version": version}


def provide(method: str, handler: Method) -> None:
    """Any process of this OS user can call it, so a handler checks the user's permission itself."""
    _methods[method] = handler


def notify(method: str, params: Any) -> None:
    """Tell every client that is connected now. Nothing is kept for later ones."""
    if _link.connection is not None and _link.is_up():
        _link.connection.send({"method": method, "params": params})


def when_linked(listener: Callable[[], object]) -> None:
    """Call it each time a host has started."""
    _when_linked.append(listener)


async def link_state() -> Any:
    """Whether a host is running, after a fresh try. `reason` is the browser's, if it is not."""
    connection = await _link.connect()
    await win.Promise.race([connection.settled.promise, delay(_START_MS)])
    return {"linked": _link.is_up(), "reason": connection.reason}


def install() -> None:
    tabs = chrome.tabs
    for event in [chrome.runtime.onStartup, chrome.alarms.onAlarm, chrome.windows.onFocusChanged, tabs.onUpdated]:
        event.addListener(lambda: _link.nudge())
    _link.nudge()
