"""The web pages that a reply's references name."""

from typing import Any

from ctxport.core.hook_tools import Regex, Source, host_of, list_at, text_at

# Without the site's mark and the cited passage, a page has one address however often it is cited.
_NOISE = Regex(r"[?&]utm_source=(?:chatgpt\.com|openai)(?=#|$)|(?<=[?&])utm_source=(?:chatgpt\.com|openai)&|#?:~:.*")
_TITLE = "title|image_result.title|clicked_from_title|attribution"
_ADDRESS = "url|content_url|image_result.url|image_result.content_url|clicked_from_url"
_NOT_SOURCES = ("hidden", "products", "product_entity", "entity", "url")


def web_pages(pages: list[Any]) -> list[Source]:
    """Those that have a web address."""
    found: list[Source] = [
        {"title": text_at(page, _TITLE), "url": _NOISE.sub(text_at(page, _ADDRESS), "")} for page in pages
    ]
    return [source for source in found if host_of(source["url"])]


def add_sources(pages: list[Any], sources: list[Source]) -> list[Source]:
    added = web_pages(pages)
    sources.extend(added)
    return added


def pages_of(reference: Any) -> list[Any]:
    if text_at(reference, "type") in _NOT_SOURCES:
        return []
    pages = [reference] + list_at(reference, "sources")
    for item in list_at(reference, "items") or list_at(reference, "fallback_items"):
        pages.extend([item] + list_at(item, "supporting_websites"))
    return pages


def by_ref_id(pages: list[Any]) -> dict[str, Any]:
    """Each page under the ids, like `turn0search3`, by which the model cites it."""
    found = {}
    for page in pages:
        for ref in [page] + list_at(page, "refs"):
            pieces = [text_at(ref, f"ref_id.{key}|{key}") for key in ("turn_index", "ref_type", "ref_index")]
            found[text_at(ref, "ref_id|refid") or "turn" + "".join(pieces)] = page
    return found
