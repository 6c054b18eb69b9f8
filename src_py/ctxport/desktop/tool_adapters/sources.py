"""Turns a hub id, a URL or a file into an adapter that is ready to save."""

import re
from collections.abc import Callable
from pathlib import Path, PurePath, PurePosixPath
from urllib.parse import unquote, urlsplit

from ctxport.desktop.tool_adapters.download import UnreachableError, as_script, download, read_file
from ctxport.desktop.tool_adapters.hub import Hub
from ctxport.desktop.tool_adapters.store import (
    AdapterError,
    Installed,
    Meta,
    Registry,
    checked_host,
    checked_id,
    is_host,
    parse,
    script_hash,
)

_MATCH_LIST = re.compile(r"""\bmatch["']?\s*:\s*\[([^\]]*)\]""")
_STRING = re.compile(r"""["'`]([^"'`\s]+)["'`]""")


def from_hub(hub: Hub, listed_id: str, name: str | None, hosts: list[str], warn: Callable[[str], None]) -> Installed:
    path = f"adapters/{checked_id(listed_id)}/index.js"
    try:
        fresh = hub.registry()
    except UnreachableError as error:
        warn(f"{error} Trying the adapter's own address.")
        fresh = None
    listing = _listing(fresh or hub.last_registry(), listed_id)
    if fresh and not listing:
        known = ", ".join(each.id for each in fresh.adapters) or "none"
        raise AdapterError(f"The hub has no adapter {listed_id}. It has: {known}.")
    script = as_script(hub.read(path), hub.locate(path))
    expected = getattr(listing, "sha256", None)
    if not expected:
        warn("The hub gives no SHA-256 for this script, so it cannot be verified.")
    elif script_hash(script) != expected:
        raise AdapterError(f"{hub.locate(path)} does not match the SHA-256 in the registry. Nothing was installed.")
    adapter = _adapter(checked_id(name or listed_id), script, hub.locate(path) if hub.base else "hub", hosts, listing)
    if fresh:
        hub.remember(fresh)
    return adapter


def from_url(hub: Hub, url: str, name: str | None, hosts: list[str]) -> Installed:
    script = as_script(download(url), url)
    parts = urlsplit(url)
    adapter_id = checked_id(name) if name else _id_from(PurePosixPath(unquote(parts.path)))
    source = f"https://{parts.netloc.rpartition('@')[2]}{parts.path}"  # a query may hold a token
    return _adapter(adapter_id, script, source, hosts, _listing(hub.last_registry(), adapter_id))


def from_file(hub: Hub, file: Path, name: str | None, hosts: list[str]) -> Installed:
    file = file.expanduser().resolve()
    if file.is_dir():
        file /= "index.js"
    script = as_script(read_file(file), file)
    beside = file.with_name("meta.json")
    meta = parse(Meta, read_file(beside), beside) if file.name == "index.js" and beside.exists() else None
    adapter_id = checked_id(name) if name else meta.id if meta else _id_from(file)
    return _adapter(adapter_id, script, str(file), hosts, meta or _listing(hub.last_registry(), adapter_id))


def _listing(registry: Registry | None, adapter_id: str) -> Meta | None:
    return next((each for each in registry.adapters if each.id == adapter_id), None) if registry else None


def _id_from(path: PurePath) -> str:
    try:
        return checked_id(path.parent.name if path.name == "index.js" else path.name.removesuffix(".js"))
    except AdapterError as error:
        raise AdapterError(f"{error} Choose one with --name.") from None


def _adapter(adapter_id: str, script: str, source: str, hosts: list[str], meta: Meta | None) -> Installed:
    match = [checked_host(host) for host in hosts or (meta.match if meta else _guess_hosts(adapter_id, script))]
    if not match:
        raise AdapterError(f"Nothing says which sites {adapter_id} is for. Name them: --match example.com")
    name = meta.name if meta else adapter_id
    return Installed(id=adapter_id, name=name, match=list(dict.fromkeys(match)), source=source, script=script)


def _guess_hosts(adapter_id: str, script: str) -> list[str]:
    """The id, if it is a host (`www.example.com` stands for the whole domain), and the script's `match` lists."""
    domain = adapter_id.removeprefix("www.")
    declared = [host for listed in _MATCH_LIST.findall(script) for host in _STRING.findall(listed)]
    hosts = [host.lower() for host in [domain if is_host(domain) else adapter_id, *declared] if is_host(host)]
    return [host for host in hosts if not any(host.endswith(f".{other}") for other in hosts)]
