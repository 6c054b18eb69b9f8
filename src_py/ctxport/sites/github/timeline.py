"""An issue's comments. The page embeds the first few; the site's own query has the rest, as has the public API."""

from typing import Any

from ctxport.core.hook_tools import (
    HookContext,
    decode_component,
    encode_component,
    first_capture,
    get_by_path,
    list_at,
    text_at,
    to_json,
)
from ctxport.core.manifest import Endpoint

_QUERY_URL = "https://github.com/_graphql?body="
_QUERY_HASH = "c652a4589fe3db2aa2c32d0577666ec3"  # on 2026-07-30
_QUERY_SIZE = 250
_PUBLIC_SIZE = 100


def embedded_issue(reply: Any, ctx: HookContext) -> Any:
    """None for any other kind of thread, and where the data is about another issue."""
    for issue in list_at(reply, "embedded.*.payload.preloadedQueries.*.result.data.repository.issue"):
        is_this = ctx.conversation_id.endswith("/" + text_at(issue, "number")) or issue.get("title") == reply["title"]
        if is_this and isinstance(get_by_path(issue, "frontTimelineItems.edges"), list) and "body" in issue:
            return issue
    return None


class Timeline:
    """What the replies so far hold."""

    def __init__(self, issue: Any, more: list[Any]) -> None:
        self.last = issue["frontTimelineItems"]
        self.refusals = 0
        self.public_pages = [answer["data"] for answer in more if not answer["url"].startswith(_QUERY_URL)]
        nodes = list_at(self.last, "edges.*.node")
        for answer in [answer for answer in more if answer["url"].startswith(_QUERY_URL)]:
            page = get_by_path(answer, "data.data.node.frontTimelineItems")
            if list_at(page, "edges") and text_at(page, "pageInfo.endCursor") != self.cursor():
                self.last = page
                nodes += list_at(page, "edges.*.node")
            else:
                self.refusals += 1
        nodes += list_at(issue, "backTimelineItems.edges.*.node")
        self._nodes = list({"id " + (text_at(node, "id") or str(at)): node for at, node in enumerate(nodes)}.values())
        self._comments = [node for node in self._nodes if _is_comment(node)]
        self.total: int = issue["frontTimelineItems"].get("totalCount") or 0

    def cursor(self) -> str:
        return text_at(self.last, "pageInfo.endCursor")

    def missing(self) -> int:
        """Comments and events, since GitHub counts them together."""
        page: Any = self.public_pages[-1] if self.public_pages else None
        listed = sum(len(each) for each in self.public_pages if _is_page(each))
        has_all = _is_page(page) and len(page) < _PUBLIC_SIZE and listed >= len(self._comments)
        if get_by_path(self.last, "pageInfo.hasNextPage") is False or has_all:
            return 0
        return max(0, self.total - len(self._nodes)) if self.total else 1

    def comments(self) -> list[Any]:
        known = {text_at(node, "databaseId") for node in self._comments}
        listed = [item for page in self.public_pages if _is_page(page) for item in page]
        found = self._comments + [item for item in listed if text_at(item, "id") not in known]
        return sorted(found, key=lambda node: text_at(node, "createdAt|created_at")[:19]) if listed else found


def _is_comment(node: Any) -> bool:
    """By its shape, should GitHub stop naming its type."""
    return bool(node["__typename"] == "IssueComment" if "__typename" in node else "body" in node)


def _is_page(data: Any) -> bool:
    return isinstance(data, list) and all(text_at(item, "id") and "body" in item for item in data)


def next_request(reply: Any, ctx: HookContext) -> Endpoint | None:
    issue = embedded_issue(reply, ctx)
    timeline = Timeline(issue, reply["more"]) if issue else None
    if timeline is None or timeline.missing() == 0:
        return None
    hashes = _hashes(reply["requested"])
    if timeline.refusals < len(hashes):
        return _query(hashes[timeline.refusals], text_at(issue, "id"), timeline.cursor())
    has_more = all(_is_page(page) and len(page) >= _PUBLIC_SIZE for page in timeline.public_pages)
    if get_by_path(issue, "repository.isPrivate") or not has_more:
        return None
    return {
        "url_template": f"https://api.github.com/repos/{ctx.conversation_id}/comments",
        "query_params": {"per_page": str(_PUBLIC_SIZE), "page": str(len(timeline.public_pages) + 1)},
        "credentials": "omit",
        "cache": "default",  # any other adds a header that the API's CORS rules may refuse
    }


def _hashes(requested: list[str]) -> list[str]:
    """The query's hash changes with GitHub's releases, so one that the page has used is tried first."""
    used = [first_capture([r'"query":\s*"(\w+)"'], decode_component(url)) or "" for url in reversed(requested)]
    return [found for found in used if found and found != _QUERY_HASH][:1] + [_QUERY_HASH]


def _query(query_hash: str, issue_id: str, cursor: str) -> Endpoint:
    body = {
        "persistedQueryName": "NewTimelinePaginationFrontQuery",
        "query": query_hash,
        "variables": {"id": issue_id, "cursor": cursor, "count": _QUERY_SIZE, "skip": None},
    }
    return {
        "url_template": _QUERY_URL + encode_component(to_json(body)),
        "headers": {"X-Requested-With": "XMLHttpRequest"},
    }
