"""Reading a script or a registry: from a file, or over https alone, and never more than a set size."""

import http.client
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ctxport.desktop.tool_adapters.store import AdapterError

SIZE_LIMIT = 2 << 20
_SILENT_SECONDS = 20
_TOTAL_SECONDS = 120


class UnreachableError(AdapterError):
    """The server gave no usable answer, as opposed to one that we refuse."""


class _HttpsRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Any:
        if urlsplit(newurl).scheme != "https":
            fp.close()
            raise AdapterError(f"{req.full_url} redirects to {newurl}, which is not https.")
        return super().redirect_request(req, fp, code, msg, headers, newurl)


def _within_limit(content: bytes, origin: object) -> bytes:
    if len(content) > SIZE_LIMIT:
        raise AdapterError(f"{origin} is larger than the limit of {SIZE_LIMIT >> 20} MiB.")
    return content


def download(url: str) -> bytes:
    if not url.lower().startswith("https://"):
        raise AdapterError(f"{url} is not an https URL.")
    deadline = time.monotonic() + _TOTAL_SECONDS
    content = b""
    try:
        request = urllib.request.Request(url, headers={"User-Agent": "ctxport"})
        with urllib.request.build_opener(_HttpsRedirects).open(request, timeout=_SILENT_SECONDS) as reply:
            while piece := reply.read1(1 << 16):
                content = _within_limit(content + piece, url)
                if time.monotonic() > deadline:
                    raise TimeoutError(f"it took over {_TOTAL_SECONDS} s")
            if reply.length:
                raise ConnectionError("the connection closed early")
    except AdapterError:
        raise
    except urllib.error.HTTPError as error:
        error.close()
        raise UnreachableError(f"{url} answered with HTTP {error.code}.") from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise UnreachableError(f"{url} could not be fetched: {getattr(error, 'reason', error)}.") from None
    return content


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return _within_limit(file.read(SIZE_LIMIT + 1), path)
    except OSError as error:
        raise AdapterError(f"{path} cannot be read: {error.strerror}.") from None


def as_script(content: bytes, origin: object) -> str:
    try:
        script = content.decode("utf-8")
    except UnicodeDecodeError:
        raise AdapterError(f"{origin} is not UTF-8 text.") from None
    if script.lstrip("\ufeff \t\r\n").startswith("<"):
        raise AdapterError(f"{origin} is a web page, not a script. Use the address of the raw file.")
    if "__webmcpRegister" not in script:
        raise AdapterError(f"{origin} is not an adapter: it never calls window.__webmcpRegister.")
    return script
