"""Write a ZIP from Blobs, which the browser keeps on disk, so that its size is not limited by memory."""

from typing import NotRequired, Protocol

from typing_extensions import TypedDict

from ctxport.browser.javascript import Blob
from ctxport.browser.window import new, win

_GZIP_HEAD = 10
_GZIP_TAIL = 8
_MOST_16 = 0xFFFF
_MOST_32 = 0xFFFFFFFF
_ZIP64_VERSION = 45
_UTF8_NAMES = 0x800
_DEFLATE = 8
# Debian's unzip takes the names of an entry that was made on DOS for a code page, whatever its flag says.
_MADE_ON_UNIX = 3 * 256
_FILE_MODE = 0o100644
_FIRST_YEAR = 1980


class _Bytes(Protocol):
    def __len__(self) -> int: ...


class Packed(TypedDict):
    path: str
    size: int
    crc: int
    deflated: Blob
    time: NotRequired[str]


async def pack(path: str, content: str | Blob, time: str) -> Packed:
    """A gzip stream is a deflate stream with its CRC after it: all that a ZIP needs."""
    blob = new(win.Blob, [content])
    gzip = await new(win.Response, blob.stream().pipeThrough(new(win.CompressionStream, "gzip"))).blob()
    tail = new(win.DataView, await gzip.slice(-_GZIP_TAIL).arrayBuffer())
    return {
        "path": path,
        "size": blob.size,
        "crc": tail.getUint32(0, True),
        "deflated": gzip.slice(_GZIP_HEAD, -_GZIP_TAIL),
        "time": time,
    }


async def unpack(packed: Packed) -> Blob:
    stream = new(win.Blob, [packed["deflated"]]).stream().pipeThrough(new(win.DecompressionStream, "deflate-raw"))
    content: Blob = await new(win.Response, stream).blob()
    return content


def _record(*fields: tuple[int, int]) -> _Bytes:
    """Little-endian numbers, each given with its width in bytes."""
    values = []
    for width, number in fields:
        for _ in range(width):
            values.append(number % 256)
            number //= 256
    record: _Bytes = new(win.Uint8Array, values)
    return record


def _dos_stamp(time: str) -> int:
    moment = new(win.Date, time)
    if not _FIRST_YEAR <= moment.getFullYear() < _FIRST_YEAR + 128:
        moment = new(win.Date)
    date = (moment.getFullYear() - _FIRST_YEAR) * 512 + (moment.getMonth() + 1) * 32 + moment.getDate()
    stamp: int = date * 65536 + moment.getHours() * 2048 + moment.getMinutes() * 32 + moment.getSeconds() // 2
    return stamp


def zip_blob(entries: list[Packed]) -> Blob:
    encoder = new(win.TextEncoder)
    pieces: list[_Bytes | Blob] = []
    directory: list[_Bytes] = []
    offset = 0
    for entry in entries:
        name = encoder.encode(entry["path"])
        far = _record((2, 1), (2, 8), (8, offset)) if offset >= _MOST_32 else _record()
        version = _ZIP64_VERSION if len(far) else 20
        stamp = _dos_stamp(entry.get("time", ""))
        sizes = _record((4, stamp), (4, entry["crc"]), (4, entry["deflated"].size), (4, entry["size"]), (2, len(name)))
        shared = [_record((2, version), (2, _UTF8_NAMES), (2, _DEFLATE)), sizes]
        local = [_record((4, 0x04034B50))] + shared + [_record((2, 0)), name]
        place = _record((2, len(far)), (2, 0), (2, 0), (2, 0), (4, _FILE_MODE * 65536), (4, min(offset, _MOST_32)))
        directory += [_record((4, 0x02014B50), (2, _MADE_ON_UNIX + version))] + shared + [place, name, far]
        pieces.extend(local)
        pieces.append(entry["deflated"])
        offset += sum(len(piece) for piece in local) + entry["deflated"].size
    size = sum(len(piece) for piece in directory)
    whole: Blob = new(win.Blob, pieces + directory + _ending(len(entries), offset, size), {"type": "application/zip"})
    return whole


def _ending(count: int, start: int, size: int) -> list[_Bytes]:
    few = min(count, _MOST_16)
    end = _record((4, 0x06054B50), (4, 0), (2, few), (2, few), (4, size), (4, min(start, _MOST_32)), (2, 0))
    if count < _MOST_16 and start < _MOST_32:
        return [end]
    head = _record((4, 0x06064B50), (8, 44), (2, _ZIP64_VERSION), (2, _ZIP64_VERSION), (8, 0))
    totals = _record((8, count), (8, count), (8, size), (8, start))
    return [head, totals, _record((4, 0x07064B50), (4, 0), (8, start + size), (4, 1)), end]
