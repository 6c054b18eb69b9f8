"""What the list says of a site, and what a search finds it by."""

from typing_extensions import TypedDict

from ctxport.browser.catalog import sites_by_name
from ctxport.browser.regions import user_regions
from ctxport.core.manifest import AdapterManifest
from ctxport.core.runtime.boundary import Regex
from ctxport.core.text.links import host_of

_AROUND_AN_ADDRESS = Regex(r"^https?://(?:www\.)?|/\*?$")
_MARKS = Regex(r"[\s.。'-]")


class Entry(TypedDict):
    id: str
    name: str
    homes: list[str]
    """Where it opens. Empty for a self-hosted site with no server yet."""
    terms: list[str]


def short_address(url: str) -> str:
    return _AROUND_AN_ADDRESS.sub(url, "")


def _plain(text: str) -> str:
    """So "open-webui" and "OpenWebUI" are alike. An input method types 。 for a dot, and ' between syllables."""
    return _MARKS.sub(text.lower(), "")


def matches(entry: Entry, query: str) -> bool:
    """Each word must be in a name or an address. Of a pasted URL, the host counts."""
    words = [_plain(host_of(word) or word.removeprefix("www.")) for word in query.lower().split()]
    return all(any(word in term for term in entry["terms"]) for word in words)


async def _entry(site: AdapterManifest) -> Entry:
    urls = site["urls"]
    hosts = urls["host_permissions"]
    if "regions" in urls:
        origins = await user_regions(site)
        homes = [origin + "/" for origin in origins]
    else:
        homes = [host.removesuffix("*") for host in (hosts if urls.get("self_hosted") else hosts[:1])]
    other_names = site["meta"].get("other_names", []) if "meta" in site else []
    terms = [site["name"]] + other_names + [short_address(host) for host in hosts]
    return {"id": site["id"], "name": site["name"], "homes": homes, "terms": [_plain(term) for term in terms]}


async def all_entries() -> list[Entry]:
    entries = []
    for site in await sites_by_name():
        entries.append(await _entry(site))
    return entries
