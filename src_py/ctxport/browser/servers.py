"""The servers on which the user runs a self-hosted site: one versioned object in `chrome.storage.local`."""

from collections.abc import Callable
from typing import cast

from typing_extensions import TypedDict

from ctxport.browser.api.permissions import Access, permissions
from ctxport.browser.api.storage import Stored
from ctxport.browser.window import new, win
from ctxport.core.manifest.conditions import whole_hosts
from ctxport.core.runtime.boundary import Regex

_VERSION = 1
_PORT = Regex(r":\d+$")
_servers: Stored[object] = Stored("local", "servers")


class Server(TypedDict):
    site: str
    origin: str


class _Servers(TypedDict):
    version: int
    list: list[Server]


def with_port(pattern: str) -> str:
    """With the default port spelled out: Chrome takes a match pattern without a port for every port of the host."""
    pieces = pattern.split("/")
    if not _PORT.test(pieces[2]):
        pieces[2] += ":443" if pieces[0] == "https:" else ":80"
    return "/".join(pieces)


def access_for(patterns: list[str]) -> Access:
    return {"origins": [with_port(host) for host in whole_hosts(patterns)]}


def access_to(origin: str) -> Access:
    return access_for([new(win.URL, origin).origin + "/*"])


def _is_server(entry: object) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("site"), str) and win.URL.canParse(entry.get("origin"))


async def _stored() -> _Servers:
    stored = await _servers.load()
    if isinstance(stored, dict) and isinstance(stored.get("list"), list):
        return cast(_Servers, stored)
    return {"version": _VERSION, "list": []}


async def load_servers() -> list[Server]:
    stored = await _stored()
    return [entry for entry in stored["list"] if _is_server(entry)]


async def save_servers(servers: list[Server]) -> None:
    await _servers.save((await _stored()) | {"list": servers})


async def allowed_servers() -> list[Server]:
    """Those to which Chrome gives access. The user can take it away on Chrome's own page."""
    allowed = []
    for server in await load_servers():
        if await permissions.contains(access_to(server["origin"])):
            allowed.append(server)
    return allowed


def on_servers(handler: Callable[[], object]) -> None:
    """Call the handler when the list, or the access to a server, changes."""
    _servers.watch(lambda _: handler())
    permissions.onAdded.addListener(lambda _: handler())
    permissions.onRemoved.addListener(lambda _: handler())
