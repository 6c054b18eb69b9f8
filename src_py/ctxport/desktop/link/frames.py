"""Length-prefixed JSON, as native messaging has it, and the chunks that get past Chrome's size limits."""

import asyncio
import json
import struct
from collections.abc import Iterator
from typing import IO

from ctxport.protocol.link import Message

_LENGTH = struct.Struct("=I")
_LARGEST_FRAME = 1 << 30
# Chrome closes the port on a frame over 1 MiB. Quoting ASCII JSON again at most doubles it.
_CHUNK_CHARACTERS = 500_000


def _to_text(message: Message) -> str:
    return json.dumps(message, separators=(",", ":"), allow_nan=False)


def _from_text(text: str | bytes) -> Message:
    message = json.loads(text)
    if not isinstance(message, dict):
        raise ValueError("a link message must be a JSON object")
    return message


def to_frame(message: Message) -> bytes:
    body = _to_text(message).encode("ascii")
    return _LENGTH.pack(len(body)) + body


async def read_frame(reader: asyncio.StreamReader, limit: int = _LARGEST_FRAME) -> Message | None:
    """The next message, or None once the peer has gone or stops making sense."""
    try:
        (length,) = _LENGTH.unpack(await reader.readexactly(_LENGTH.size))
        return _from_text(await reader.readexactly(length)) if length <= limit else None
    except (EOFError, OSError, ValueError):
        return None


def to_chunks(message: Message) -> bytes:
    """The frames that carry one message to the browser."""
    text = _to_text(message)
    return b"".join(
        to_frame({"text": text[start : start + _CHUNK_CHARACTERS], "more": start + _CHUNK_CHARACTERS < len(text)})
        for start in range(0, len(text), _CHUNK_CHARACTERS)
    )


def read_chunked(stream: IO[bytes]) -> Iterator[Message]:
    """The messages in a stream of chunks, until it closes."""
    pieces: list[str] = []
    while len(header := stream.read(_LENGTH.size)) == _LENGTH.size:
        (length,) = _LENGTH.unpack(header)
        if len(body := stream.read(length)) < length:
            return
        chunk = _from_text(body)
        pieces.append(chunk["text"])
        if not chunk["more"]:
            yield _from_text("".join(pieces))
            pieces = []
