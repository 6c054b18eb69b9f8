"""The link: `client <-> local socket <-> native host <-> worker <-> extension page`.

The socket and the native port carry the same messages:

    request       {"id": 1, "method": "name", "params": ...}
    response      {"id": 1, "result": ...}  or  {"id": 1, "failure": Failure}
    cancellation  {"cancel": 1}, of a client's request
    notification  {"method": "name", "params": ...}, from the worker to the host and every client

A client's request goes to the worker, and the worker's is answered by the host. Each end numbers its own.
"""

from typing import Any

from typing_extensions import TypedDict

from ctxport.protocol.method import Method
from ctxport.protocol.problem import Problem

PROTOCOL = 2
"""Raise it when a message between the extension and the desktop changes its shape or meaning."""
HOST_NAME = "dev.ctxport.host"


Message = dict[str, Any]


class Chunk(TypedDict):
    """A piece of a message's JSON on the native port, since Chrome takes at most 1 MB at a time from a host."""

    text: str
    more: bool


class Greeting(TypedDict):
    protocol: int


class Hello(Greeting):
    profile: str
    """Stays the same when the browser restarts."""
    name: str
    """The browser's."""
    version: str


class LinkState(TypedDict):
    linked: bool
    registered: bool
    """Whether the browser knows of a host. Someone who only copies has none."""
    reason: str
    """The browser's words for why the host is not running."""


class Relayed(TypedDict):
    method: str
    params: object


class Desktop(TypedDict):
    version: str
    data_folder: str


# The first message each way. They keep their shape in every protocol.
HELLO: Method[Hello, None] = Method("link.hello")
READY: Method[Greeting, None] = Method("link.ready")

# A client tells its own listeners these.
CONNECTED: Method[None, None] = Method("link.connected")
DISCONNECTED: Method[None, None] = Method("link.disconnected")

# From a page to the worker.
LINK_STATE: Method[None, LinkState] = Method("link.state", repeatable=True, pages_only=True)
RELAY: Method[Relayed, object] = Method("link.relay", pages_only=True)
"""Carries a request for the host. See `browser/desktop.py`."""

# Answered by the host.
ABOUT_DESKTOP: Method[None, Desktop] = Method("desktop.about", repeatable=True)

NO_BROWSER = Problem(
    "no_browser", "No browser is connected. Open Chrome with CtxPort loaded; if it is open, run `ctxport doctor`."
)
NO_DESKTOP = Problem("no_desktop", "The command line is not connected to this browser. Run `ctxport setup`.")
DESKTOP_GONE = Problem(
    "disconnected", "The native host stopped before it answered. Run `ctxport doctor` to see why.", key="desktop_gone"
)
BROWSER_GONE = Problem("disconnected", "$1 closed, or its extension restarted, before it answered.", key="browser_gone")
BROWSER_GONE_MIDWAY = Problem(
    "disconnected",
    f"{BROWSER_GONE.english} It may or may not have been done: check before you repeat it.",
    key="browser_gone_midway",
)
NO_ANSWER = Problem("timeout", "$1 did not answer $2 within $3 s.", key="no_answer")
OLD_EXTENSION = Problem(
    "outdated",
    "The extension is older than the command line. Reload it at chrome://extensions, after `ctxport build`.",
    key="old_extension",
)
OLD_DESKTOP = Problem(
    "outdated",
    "The command line is older than the extension. Update ctxport, run `ctxport setup`, and restart the AI client.",
    key="old_desktop",
)
UNKNOWN_TO_EXTENSION = Problem(
    "unknown_method",
    "The extension has no method $1. Reload it at chrome://extensions, after `ctxport build`.",
    key="unknown_to_extension",
)
UNKNOWN_TO_DESKTOP = Problem(
    "unknown_method",
    "The command line has no method $1. Update ctxport, run `ctxport setup`, and restart the browser.",
    key="unknown_to_desktop",
)


def check_protocols(*, extension: int, desktop: int) -> None:
    if extension != desktop:
        raise (OLD_EXTENSION if extension < desktop else OLD_DESKTOP).error()
