"""Citations, which leave no marker in Claude's text, only offsets."""

from typing import Any

from ctxport.core.hook_tools import Source, cite_at, field, host_of, is_number, list_at, text_at
from ctxport.core.runtime.boundary import floor


def add_source(page: Any, sources: list[Source]) -> str:
    """Lists the page if it has a web address, and gives that."""
    url = text_at(page, "url|details.url")
    if host_of(url):
        sources.append({"title": text_at(page, "metadata.preview_title|title|metadata.site_name"), "url": url})
    return url


def cited(text: str, citations: Any, sources: list[Source]) -> str:
    if not citations or not isinstance(citations, list):
        return text
    places: list[tuple[int, str]] = []
    for citation in citations:
        end = field(citation, "end_index")
        pages = list_at(citation, "sources")
        # In a report, a citation's own title is only the site's name.
        titled = [page for page in pages if field(page, "title") and field(page, "url") == field(citation, "url")]
        for page in (titled or [citation]) + pages:
            url = add_source(page, sources)
            if is_number(end) and 0 <= end < 1e9:
                places.append((floor(end), url))
    return cite_at(text, places)
