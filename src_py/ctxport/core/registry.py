"""The adapters that are loaded, and how to find the one for a page."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from typing_extensions import TypedDict

from ctxport.core.adapter import AdapterInput, ManifestAdapter
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Host
from ctxport.core.manifest import AdapterManifest, ListItem, ManifestEntry, Theme
from ctxport.core.manifest.conditions import first_capture
from ctxport.core.manifest.defaults import completed
from ctxport.core.manifest.validation import find_faults
from ctxport.core.model import Conversation


class Adapter(Protocol):
    def can_handle(self, page: AdapterInput, /) -> bool: ...
    def parse(self, page: AdapterInput, /) -> Awaitable[Conversation]: ...


class ListItemConfig(TypedDict):
    adapter_id: str
    provider: str
    list_item: ListItem | None
    conversation_url_template: str | None


class SiteConfig(TypedDict):
    id: str
    provider: str
    name: str
    host_permissions: list[str]
    host_patterns: list[str]
    conversation_url_patterns: list[str]
    get_conversation_id: Callable[[str], str | None]
    theme: Theme


_adapters: list[Any] = []


def register_adapter(adapter: Adapter) -> None:
    """Add any object that has `can_handle` and `parse`. Its `id`, if it has one, must be new."""
    adapter_id = getattr(adapter, "id", None)
    if adapter_id is not None and get_adapter(adapter_id):
        raise CtxPortError("invalid_manifest", adapter_id, "an adapter with this id is already registered")
    _adapters.append(adapter)


def register_manifest_adapter(entry: ManifestEntry, host: Host | None = None) -> ManifestAdapter:
    """Validate `{"manifest": ..., "hooks": ...}`, and add its adapter."""
    faults = find_faults(entry)
    if faults:
        raise CtxPortError("invalid_manifest", str(entry["manifest"].get("id")), "; ".join(faults))
    adapter = ManifestAdapter(entry["manifest"], entry.get("hooks"), host)
    register_adapter(adapter)
    return adapter


def register_manifest_adapters(entries: list[ManifestEntry], host: Host | None = None) -> list[ManifestAdapter]:
    """The same for several entries."""
    return [register_manifest_adapter(entry, host) for entry in entries]


def clear_adapters() -> None:
    """Empty the registry."""
    _adapters.clear()


def get_adapter(adapter_id: str) -> Adapter | None:
    """The adapter with this id, or None."""
    found = [adapter for adapter in _adapters if getattr(adapter, "id", None) == adapter_id]
    return found[0] if found else None


def _manifest_adapters() -> list[ManifestAdapter]:
    return [adapter for adapter in _adapters if isinstance(adapter, ManifestAdapter)]


def get_registered_manifests() -> list[ManifestEntry]:
    """The entry of each adapter that was made from a manifest."""
    return [{"manifest": adapter.manifest, "hooks": adapter.hooks} for adapter in _manifest_adapters()]


def find_adapter_by_host_url(url: str) -> ManifestAdapter | None:
    """The adapter of the site that any page belongs to, or None."""
    found = [adapter for adapter in _manifest_adapters() if adapter.is_host(url)]
    return found[0] if found else None


def get_list_item_configs() -> list[ListItemConfig]:
    """Each manifest's `adapter_id`, `provider`, `list_item` and `conversation_url_template`."""
    return [
        {
            "adapter_id": adapter.id,
            "provider": adapter.manifest["provider"],
            "list_item": adapter.manifest["injection"].get("list_item"),
            "conversation_url_template": adapter.manifest.get("conversation_url_template"),
        }
        for adapter in _manifest_adapters()
    ]


def _can_handle(adapter: Adapter, page: AdapterInput) -> bool:
    try:
        return adapter.can_handle(page)
    except Exception:  # one broken adapter must not hide the others
        return False


async def parse_with_adapters(page: AdapterInput) -> Conversation:
    """Read a page with the first adapter that can handle it."""
    for adapter in _adapters:
        if _can_handle(adapter, page):
            conversation: Conversation = await adapter.parse(page)
            return conversation
    raise CtxPortError("not_a_conversation", "supported")


def manifest_to_site_config(
    manifest: AdapterManifest, get_conversation_id: Callable[[str], str | None] | None = None
) -> SiteConfig:
    """A site's `id`, `provider`, `name`, `theme`, the lists of `urls`, and a `get_conversation_id(url)`."""
    manifest = completed(manifest)
    urls = manifest["urls"]
    return {
        "id": manifest["provider"],
        "provider": manifest["provider"],
        "name": manifest["name"],
        "host_permissions": urls["host_permissions"],
        "host_patterns": urls["host_patterns"],
        "conversation_url_patterns": urls["conversation_url_patterns"],
        "get_conversation_id": get_conversation_id
        or (lambda url: first_capture(urls["conversation_url_patterns"], url)),
        "theme": manifest["theme"],
    }
