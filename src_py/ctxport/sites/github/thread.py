"""One thread from its page: an issue's own Markdown where the page embeds it, and otherwise what the HTML shows."""

from typing import Any

from ctxport.core.hook_tools import (
    CtxPortError,
    HookContext,
    Regex,
    Transformed,
    get_by_path,
    list_at,
    literal,
    text_at,
    text_part,
    unknown_part,
)
from ctxport.core.notices import notice
from ctxport.sites.github.timeline import Timeline, embedded_issue

THREAD = r"[\w-]+/(?!\.\.?/)[\w.-]+/(?:issues|pull|discussions)/\d+"
_ID = Regex(f"^{THREAD}$")
_COUNT = Regex(r"(?<![\d,])(\d[\d,]*) (?:comment|repl|suggested answer|answer)")
_KINDS = {"issues": "Issue", "pull": "Pull request", "discussions": "Discussion"}


def page_of(ctx: HookContext) -> str:
    """An id is a path, such as `owner/repo/issues/7`, so it is checked and not encoded."""
    if not _ID.test(ctx.conversation_id):
        raise CtxPortError("not_a_conversation", "GitHub")
    return "https://github.com/" + ctx.conversation_id


def as_thread(reply: Any, ctx: HookContext) -> Transformed:
    ctx.url = page_of(ctx)
    issue = embedded_issue(reply, ctx)
    messages = _from_data(issue, reply, ctx) if issue else _from_html(reply, ctx)
    if not messages:
        raise CtxPortError("changed", "GitHub", "its page holds no comments")
    messages[0]["parts"].insert(0, text_part(_summary(issue, reply, ctx)))
    title = text_at(issue, "title") or reply["title"]
    return {"data": {"title": title, "updated": text_at(issue, "updatedAt"), "messages": messages}}


def _from_data(issue: Any, reply: Any, ctx: HookContext) -> list[Any]:
    timeline = Timeline(issue, reply["more"])
    if timeline.missing():
        code = "issue_cut_short_by" if timeline.total else "issue_cut_short"
        ctx.warn(notice(code, "GitHub", timeline.missing(), timeline.total))
    return [_message(node) for node in [issue | {"body": issue["body"] or ""}] + timeline.comments()]


def _message(node: Any) -> Any:
    body = node.get("body")
    parts = [text_part(body) if isinstance(body, str) else unknown_part("comment without text")]
    if node.get("isHidden"):
        parts.insert(
            0, text_part(f"[Hidden: {literal(text_at(node, 'minimizedReason').lower()) or 'no reason given'}]")
        )
    author = text_at(node, "author.login|user.login") or "ghost"  # as GitHub calls a deleted account
    about = {"id": text_at(node, "node_id|id"), "author": author, "time": text_at(node, "createdAt|created_at")}
    return about | {"role": "user", "parts": parts}


def _from_html(reply: Any, ctx: HookContext) -> list[Any]:
    for warning in reply["warnings"]:
        ctx.warn(warning)
    for gap in reply["gaps"]:
        ctx.warn(notice("gap_not_fetched", gap))
    for message in reply["messages"]:
        if message["parts"][0]["text"] == "reviewed":  # a review's heading, where it has no verdict
            message["parts"].pop(0)
    messages = [message for message in reply["messages"] if message["parts"]]
    stated = sum(int(found.groups[1].replace(",", "")) for found in _COUNT.find_all(text_at(reply, "texts.count.0")))
    if stated >= len(messages) > 0:  # the opening post is not counted
        ctx.warn(notice("comments_missing", stated - len(messages) + 1, stated))
    return messages


def _summary(issue: Any, reply: Any, ctx: HookContext) -> str:
    owner, repository, kind, number = ctx.conversation_id.split("/")
    pull = get_by_path(list_at(reply, "embedded.*.payload.pullRequestsLayoutRoute.pullRequest"), "0")
    place = repository if owner == "orgs" else f"{owner}/{repository}"
    facts = [f"{_KINDS['pull' if pull else kind]} {place}#{number}", text_at(issue or pull, "state").lower()]
    if text_at(pull, "headBranch"):
        facts.append(f"{text_at(pull, 'headBranch')} into {text_at(pull, 'baseBranch')}")
    labels = list_at(issue, "labels.edges.*.node.name") or list_at(reply, "texts.labels")
    if labels:
        facts.append("labels: " + ", ".join(labels))
    return f"[{literal(' · '.join([fact for fact in facts if fact]))}]"
