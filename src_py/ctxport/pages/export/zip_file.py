"""Write a ZIP from Blobs, which the browser keeps on disk, so that its size is not limited by memory."""

from typing import Any

from typing_extensions import TypedDict

from ctxport.browser.window import new, win

_GZIP_HEAD = 10
_GZIP_TAIL = 8
_MOST_16 = 0xFFFF
_MOST_32 = 0xFFFFFFFF
_ZIP64_VERSION = 45
_UTF8_NAMES = 0x800
_DEFLATE = 8


class Packed(TypedDict):
    path: str
    size: int
    crc: int
    deflated: Any


async def pack(path: str, content: Any) -> Packed:
    """`content` is text or a Blob. A gzip stream is a deflate stream with its CRC after it: all that a ZIP needs."""
    blob = new(win.Blob, [content])
    gzip = await new(win.Response, blob.stream().pipeThrough(new(win.CompressionStream, "gzip"))).blob()
    tail = new(win.DataView, await gzip.slice(-_GZIP_TAIL).arrayBuffer())
    return {
        "path": path,
        "size": blob.size,
        "crc": tail.getUint32(0, True),
        "deflated": gzip.slice(_GZIP_HEAD, -_GZIP_TAIL),
    }


def _record(*fields: tuple[int, int]) -> Any:
    """Little-endian numbers, each given with its width in bytes."""
    values = []
    for width, number in fields:
        for _ in range(width):
            values.append(number % 256)
            number //= 256
    return new(win.Uint8Array, values)


def _dos_stamp(moment: Any) -> int:
    date = (moment.getFullYear() - 1980) * 512 + (moment.getMonth() + 1) * 32 + moment.getDate()
    stamp: int = date * 65536 + moment.getHours() * 2048 + moment.getMinutes() * 32 + moment.getSeconds() // 2
    return stamp


def zip_blob(entries: list[Packed]) -> Any:
    stamp = _dos_stamp(new(win.Date))
    encoder = new(win.TextEncoder)
    pieces: list[Any] = []
    directory: list[Any] = []
    offset = 0
    for entry in entries:
        name = encoder.encode(entry["path"])
        far = _record((2, 1), (2, 8), (8, offset)) if offset >= _MOST_32 else _record()
        version = _ZIP64_VERSION if len(far) else 20
        sizes = _record((4, stamp), (4, entry["crc"]), (4, entry["deflated"].size), (4, entry["size"]), (2, len(name)))
        shared = [_record((2, version), (2, _UTF8_NAMES), (2, _DEFLATE)), sizes]
        local = [_record((4, 0x04034B50))] + shared + [_record((2, 0)), name, entry["deflated"]]
        place = _record((2, len(far)), (2, 0), (2, 0), (2, 0), (4, 0), (4, min(offset, _MOST_32)))
        directory += [_record((4, 0x02014B50), (2, version))] + shared + [place, name, far]
        pieces += local
        offset += sum(len(piece) for piece in local)
    size = sum(len(piece) for piece in directory)
    return new(win.Blob, pieces + directory + _ending(len(entries), offset, size), {"type": "application/zip"})


def _ending(count: int, start: int, size: int) -> list[Any]:
    few = min(count, _MOST_16)
    end = _record((4, 0x06054B50), (4, 0), (2, few), (2, few), (4, size), (4, min(start, _MOST_32)), (2, 0))
    if count < _MOST_16 and start < _MOST_32:
        return [end]
    head = _record((4, 0x06064B50), (8, 44), (2, _ZIP64_VERSION), (2, _ZIP64_VERSION), (8, 0))
    totals = _record((8, count), (8, count), (8, size), (8, start))
    return [head, totals, _record((4, 0x07064B50), (4, 0), (8, start + size), (4, 1)), end]
