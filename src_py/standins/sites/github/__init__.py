"""GitHub: pages drawn by the server, the stored query that pages an issue, and the public API."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt

from standins.chats import Chat, Turn
from standins.sites.github.threads import Comment, Event, Review, Thread
from standins.standin import StandIn, route
from standins.wire import Refusal, Request, Response, json_response, text_response

FOLDER = Path(__file__).parent
REPOSITORY = r"/([\w-]+/[\w.-]+)"
THREAD = r"(/[\w-]+/[\w.-]+/(?:issues|pull|discussions)/\d+)"
EMBEDDED_ITEMS = 15
PAGE_ITEMS = 20  # of a pull request or a discussion, before "Load more"
PAGE_THREADS = 3  # of a review
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER), autoescape=True, undefined=jinja2.StrictUndefined
)
TEMPLATES.filters["markdown"] = MarkdownIt("js-default", {"langPrefix": "highlight-source-"}).render
TEMPLATES.tests |= {"comment": lambda item: isinstance(item, Comment), "review": lambda item: isinstance(item, Review)}


class GitHub(StandIn):
    id = "github"
    name = "GitHub"
    hosts = ("github.com", "api.github.com")
    layouts = ("react", "older")
    session_cookie = "user_session"
    has_shell = False

    def reset(self) -> None:
        super().reset()
        self.query_hash = "c652a4589fe3db2aa2c32d0577666ec3"

    def compose(self, title: str, turns: list[Turn], updated: float) -> Thread:
        comments = [Comment("ada" if turn.role == "user" else "grace", turn.text) for turn in turns]
        return Thread(
            "issues", title, comments[0] if comments else Comment("ada", ""), [*comments[1:]], updated=updated
        )

    def adopt(self, raw: Thread) -> Chat:
        thread = replace(raw, number=raw.number or len(self.chats) + 1)
        return Chat(thread.path[1:], thread, thread.title, thread.updated)

    def turns_of(self, chat: Chat) -> list[Turn]:
        return [Turn("user", comment.body) for comment in [chat.raw.opening, *chat.raw.comments]]

    def path_of(self, chat: Chat) -> str:
        return "/" + chat.id

    def _visible(self, request: Request) -> list[Thread]:
        """The API knows no session, and a private thread is simply not there."""
        opened = self.signed_in and request.headers.get("sec-fetch-dest") == "document"  # stands for signing in
        signed_in = request.host == self.hosts[0] and (opened or self.has_session(request))
        return [chat.raw for chat in self.chats.values() if signed_in or not chat.raw.private]

    def _thread(self, request: Request, path: str) -> Thread:
        for thread in self._visible(request):
            if thread.path == path:
                return thread
        raise self._refusal(text_response("<!DOCTYPE html><title>Page not found · GitHub</title>", status=404))

    @staticmethod
    def _refusal(response: Response) -> Refusal:
        refusal = Refusal(response.status, None)
        refusal.response = response
        return refusal

    def _page(self, request: Request, **values: Any) -> Response:
        if request.headers.get("accept") == "application/json":
            return json_response({"error": "Not Acceptable"}, 406)
        sizes = {"page_items": PAGE_ITEMS, "page_threads": PAGE_THREADS, "embedded_items": EMBEDDED_ITEMS}
        html = TEMPLATES.get_template("page.html").render(site=self, **sizes, **values)
        return self._with_cookies(text_response(html))

    def _piece(self, request: Request, macro: str, *arguments: Any) -> Response:
        if "text/html" not in request.headers.get("accept", "text/html"):
            return json_response({"error": "Not Acceptable"}, 406)
        return text_response(getattr(TEMPLATES.get_template("timeline.html").module, macro)(*arguments))

    @route("/assets/page.css")
    def style(self, request: Request) -> Response:
        self.log.remove(request)  # the page's own traffic
        return text_response((FOLDER / "page.css").read_text(encoding="utf-8"), "text/css")

    @route("/")
    @route(REPOSITORY + "(?<!/page.css)(?:/(?:issues|pulls))?")
    def listing(self, request: Request, repository: str = "") -> Response:
        listed = request.path.count("/") == 3
        threads = [thread for thread in self._visible(request) if listed and thread.repository == repository]
        return self._page(request, thread=None, threads=threads, embedded=None)

    @route(THREAD + "(?:/(?:files|changes|commits))?")
    def page(self, request: Request, path: str) -> Response:
        thread = self._thread(request, path)
        return self._page(request, thread=thread, embedded=_embedded(thread))

    @route(THREAD + "/timeline_more_items")
    def more_items(self, request: Request, path: str) -> Response:
        return self._piece(
            request, "items", self._thread(request, path), request.number("after", 0), PAGE_ITEMS, PAGE_THREADS
        )

    @route(THREAD + r"/reviews/(\d+)/more_threads")
    def more_threads(self, request: Request, path: str, number: str) -> Response:
        thread = self._thread(request, path)
        [review] = [item for item in thread.items if isinstance(item, Review) and item.summary.number == int(number)]
        return self._piece(request, "review_threads", thread, review, request.number("after", 0), PAGE_THREADS)

    @route(THREAD + r"/threads/(\d+)")
    def resolved_thread(self, request: Request, path: str, number: str) -> Response:
        reviews = [item for item in self._thread(request, path).items if isinstance(item, Review)]
        [found] = [each for review in reviews for each in review.threads if each.number == int(number)]
        return self._piece(request, "thread_content", found)

    @route("/_graphql")
    def stored_query(self, request: Request) -> Any:
        if request.headers.get("x-requested-with") != "XMLHttpRequest" or "json" not in request.headers["accept"]:
            raise Refusal(422, {"message": "Unprocessable Entity"})
        body = json.loads(request.query["body"])
        if (body["persistedQueryName"], body["query"]) != ("NewTimelinePaginationFrontQuery", self.query_hash):
            return {"errors": [{"type": "unknownQuery", "message": "No query with given identifier known"}]}
        variables = body["variables"]
        threads = [thread for thread in self._visible(request) if f"I_{thread.opening.number}" == variables["id"]]
        if not threads or not 0 < variables["count"] <= 250 or not variables["cursor"].startswith("after:"):
            raise Refusal(422, {"message": "Unprocessable Entity"})
        start = int(variables["cursor"].removeprefix("after:"))
        return {"data": {"node": {"frontTimelineItems": _timeline(threads[0], start, variables["count"])}}}

    @route("/repos" + THREAD + "/comments")
    def public_comments(self, request: Request, path: str) -> Response:
        threads = [thread for thread in self._visible(request) if thread.path == path and request.host == self.hosts[1]]
        size = min(request.number("per_page", 30), 100)
        comments = threads[0].comments[(request.number("page", 1) - 1) * size :][:size] if threads else []
        listed = [
            {
                "id": each.number,
                "user": each.author and {"login": each.author},
                "body": each.body,
                "created_at": each.time,
            }
            for each in comments
        ]
        response = json_response(listed) if threads else json_response({"message": "Not Found"}, 404)
        response.headers["Access-Control-Allow-Origin"] = "*"
        return response


def _node(item: Comment | Event) -> dict[str, Any]:
    if isinstance(item, Event):
        return {"__typename": "LabeledEvent", "id": f"LE_{item.number}"}
    return {
        "__typename": "IssueComment",
        "id": f"IC_{item.number}",
        "databaseId": item.number,
        "author": item.author and {"login": item.author},
        "body": item.body,
        "createdAt": item.time,
        "isHidden": item.hidden is not None,
        "minimizedReason": item.hidden,
    }


def _timeline(thread: Thread, start: int, count: int) -> dict[str, Any]:
    items = [item for item in thread.items if not isinstance(item, Review)]
    end = min(start + count, len(items))
    return {
        "totalCount": len(items),
        "pageInfo": {"hasNextPage": end < len(items), "endCursor": f"after:{end}"},
        "edges": [{"node": _node(item)} for item in items[start:end]],
    }


def _embedded(thread: Thread) -> Any:
    common = {"number": thread.number, "title": thread.title, "state": "OPEN"}
    if thread.kind == "pull":
        pull = common | {"author": {"login": thread.opening.author}, "baseBranch": "main", "headBranch": "fix"}
        return {"payload": {"pullRequestsLayoutRoute": {"pullRequest": pull}}}
    if thread.kind == "discussions":
        return None
    issue = {
        **_node(thread.opening),
        **common,
        "__typename": "Issue",
        "id": f"I_{thread.opening.number}",
        "repository": {"isPrivate": thread.private},
        "labels": {"edges": [{"node": {"name": label}} for label in thread.labels]},
        "frontTimelineItems": _timeline(thread, 0, EMBEDDED_ITEMS),
        "backTimelineItems": {"edges": []},
    }
    query = {"queryName": "IssueViewerViewQuery", "result": {"data": {"repository": {"issue": issue}}}}
    return {"payload": {"preloadedQueries": [query]}}
