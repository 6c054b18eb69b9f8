"""Where a native host listens, and how a client finds it. Only this OS user can do either."""

import asyncio
import contextlib
import json
import os
import secrets
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ctxport import locations
from ctxport.desktop.atomic import write_atomically

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Accept = Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]]

_LONGEST_SOCKET_PATH = 100  # sun_path holds 104 bytes on macOS, 108 on Linux


@dataclass(frozen=True)
class Endpoint:
    """A client opens with `key` and the host answers with `proof`.

    A Unix socket's folder already keeps other users out. A named pipe has no folder, so there the secrets do it.
    """

    name: str
    address: str
    key: str
    proof: str
    pid: int
    version: int = 1

    def forget(self) -> None:
        (run_folder() / f"{self.name}.json").unlink(missing_ok=True)
        if sys.platform != "win32":
            socket = Path(self.address)
            socket.unlink(missing_ok=True)
            if socket.parent != run_folder():
                with contextlib.suppress(OSError):
                    socket.parent.rmdir()

    def publish(self) -> None:
        write_atomically(run_folder() / f"{self.name}.json", json.dumps(asdict(self)))


def run_folder() -> Path:
    return locations.data_folder() / "run"


def new_endpoint() -> Endpoint:
    run_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    run_folder().chmod(0o700)
    name = secrets.token_hex(6)
    return Endpoint(name, _new_address(name), secrets.token_hex(32), secrets.token_hex(32), os.getpid())


def _is_own_address(endpoint: Endpoint) -> bool:
    """A dead host's address is deleted, so a damaged record must not name some other file."""
    address = os.fsdecode(os.fsencode(endpoint.address))
    return "\0" not in address and address.endswith((f"ctxport-{endpoint.name}", f"{endpoint.name}.sock", "link.sock"))


def published_endpoints() -> list[Endpoint]:
    found = []
    for record in sorted(run_folder().glob("*.json")):
        # Its host is just leaving or is another release, or the record is damaged.
        with contextlib.suppress(OSError, ValueError, TypeError, RecursionError):
            endpoint = Endpoint(**json.loads(record.read_text(encoding="utf-8")))
            if endpoint.name == record.stem and _is_own_address(endpoint):
                found.append(endpoint)
    return found


if sys.platform == "win32":

    def _new_address(name: str) -> str:
        return rf"\\.\pipe\ctxport-{name}"

    async def _listen(address: str, accept: Accept) -> Any:
        loop: Any = asyncio.get_running_loop()
        servers = await loop.start_serving_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader(), accept), address
        )
        return servers[0]

    async def dial(address: str) -> Streams:
        loop: Any = asyncio.get_running_loop()
        reader = asyncio.StreamReader()
        transport, protocol = await loop.create_pipe_connection(lambda: asyncio.StreamReaderProtocol(reader), address)
        return reader, asyncio.StreamWriter(transport, protocol, reader, loop)

else:

    def _new_address(name: str) -> str:
        address = run_folder() / f"{name}.sock"
        if len(os.fsencode(address)) <= _LONGEST_SOCKET_PATH:
            return str(address)
        short = None if len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_SOCKET_PATH - 30 else "/tmp"
        return str(Path(tempfile.mkdtemp(prefix="ctxport-", dir=short)) / "link.sock")

    async def _listen(address: str, accept: Accept) -> Any:
        server = await asyncio.start_unix_server(accept, address)
        Path(address).chmod(0o600)
        return server

    async def dial(address: str) -> Streams:
        return await asyncio.open_unix_connection(address)


@contextlib.asynccontextmanager
async def listening(endpoint: Endpoint, accept: Accept) -> AsyncIterator[None]:
    server = await _listen(endpoint.address, accept)
    try:
        endpoint.publish()
        yield
    finally:
        server.close()
        endpoint.forget()
