"""A stand-in for www.perplexity.ai. Its entries take turns in the two layouts of blocks."""

import json
import secrets
from typing import Any
from urllib.parse import parse_qs, urlsplit

from standins import shell
from standins.chats import Chat, iso, page_of
from standins.scripted import HIDDEN, Message, Scripted, exchanges
from standins.standin import route
from standins.wire import Refusal, Request

UNPAGED = 99
PERSONAL, WORK = "4e1d0000-0000-4000-8000-000000000001", "4e1d0000-0000-4000-8000-000000000002"
ACCOUNT_COOKIE = "__Secure-pplx.session."


def results(answer: Message) -> list[Any]:
    return [{"name": answer.source.title, "url": answer.source.url, "snippet": "A snippet"}] if answer.source else []


def blocks(answer: Message, as_workflow: bool) -> list[Any]:
    text = answer.cited("[1]")
    found = {"intended_usage": "web_results", "web_result_block": {"progress": "DONE", "web_results": results(answer)}}
    others = [found, {"intended_usage": "answer_tabs", "answer_tabs_block": {"modes": []}}]
    if as_workflow:
        items = [
            {"type": "WORKFLOW_ITEM_TEXT", "variant": kind, "payload": {"text_payload": {"text": t, "variant": kind}}}
            for kind, t in (("thought", answer.thinking), ("answer", text))
            if t
        ]
        return [{"intended_usage": "workflow_root", "workflow_block": {"steps": [{"items": items}]}}, *others]
    markdown = {"progress": "DONE", "chunks": [text[:5], text[5:]], "answer": text}
    goals = [{"id": "0", "description": answer.thinking}] if answer.thinking else []
    return [
        {"intended_usage": "plan", "plan_block": {"progress": "DONE", "goals": goals}},
        {"intended_usage": "ask_text_0_markdown", "markdown_block": markdown},
        {"intended_usage": "ask_text", "markdown_block": markdown},
        *others,
    ]


def space(chat: Chat) -> Any:
    return {"uuid": chat.project, "title": "A space"} if chat.project else None


def entry(chat: Chat, prompt: Message, answer: Message | None, layout: str) -> Any:
    uploads = [f"https://uploads.example/{prompt.id}/{prompt.upload.name}?Signature=x"] if prompt.upload else []
    fields = {
        "uuid": prompt.id,
        "backend_uuid": (answer or prompt).id,
        "thread_url_slug": chat.id,
        "thread_title": chat.title,
        "query_str": prompt.text,
        "status": "COMPLETED" if answer else "PENDING",
        "collection_info": space(chat),
        "display_model": "turbo",
        "attachments": uploads,
        "entry_created_datetime": iso(prompt.time).replace("Z", "+00:00"),
        "updated_datetime": iso(prompt.time).removesuffix("Z"),
        "read_write_token": HIDDEN,
        "author_username": HIDDEN,
    }
    if answer is None:
        return fields | {"blocks": []}
    if layout == "steps":
        final = json.dumps({"answer": answer.cited("[1]"), "web_results": results(answer)})
        return fields | {"text": json.dumps([{"step_type": "FINAL", "content": {"answer": final}}])}
    return fields | {"blocks": blocks(answer, layout == "workflow")}


class Perplexity(Scripted):
    id = "perplexity"
    name = "Perplexity"
    hosts = ("www.perplexity.ai",)
    chat_path = "/search/"
    session_cookie = "__Secure-next-auth.session-token"

    def reset(self) -> None:
        """Two accounts are signed in. A chat of the second has the workspace `WORK`."""
        super().reset()
        self.migrated = True  # or the one account goes by the older cookie alone
        self.quotes_account = False  # the app stores it as JSON

    def new_chat_id(self) -> str:
        return f"a-question-{secrets.token_urlsafe(14)}._w"

    def cookies(self) -> dict[str, str | None]:
        """The older cookie lingers after migration."""
        session = self._session if self.signed_in and self.migrated else None
        return super().cookies() | {ACCOUNT_COOKIE + account: session for account in (PERSONAL, WORK)}

    def is_http_only(self, cookie: str) -> bool:
        return True

    def active_account(self) -> str | None:
        account = self.workspace or PERSONAL
        return None if not self.migrated else json.dumps(account) if self.quotes_account else account

    def local_storage(self) -> dict[str, str | None]:
        return {"pplx-last-active-account": self.active_account()}

    def view_of(self, request: Request) -> shell.View:
        account = self.active_account()
        return super().view_of(request)._replace(session_storage={"pplx-active-account": account} if account else None)

    def has_account(self, request: Request, account: str) -> bool:
        return self.signed_in and self.migrated and request.cookies.get(ACCOUNT_COOKIE + account) == self._session

    def account_of(self, request: Request) -> str | None:
        if not self.migrated:
            return PERSONAL if self.has_session(request) else None
        account = request.headers.get("x-pplx-account", "")
        return account if self.has_account(request, account) else None

    @route("/api/auth/session")
    def session(self, request: Request) -> Any:
        account = self.account_of(request)
        return {"user": {"id": account, "name": "Demo account"}} if account else {}

    @route("/api/auth/linked-accounts")
    def linked_accounts(self, request: Request) -> Any:
        return {"accounts": [{"user_id": one} for one in (PERSONAL, WORK) if self.has_account(request, one)]}

    @route("/rest/thread/(?!list_)([^/]+)")
    def thread(self, request: Request, slug: str) -> Any:
        slug = next((chat.id for chat in self.chats.values() if slug in [m.id for m in chat.raw.messages[:1]]), slug)
        if slug not in self.chats:
            raise Refusal(400, {"detail": {"error_code": "ENTRY_DELETED"}, "error_code": "ENTRY_DELETED"})
        chat, query = self.chats[slug], request.query
        if self.account_of(request) != (chat.workspace or PERSONAL):
            raise Refusal(403, {"detail": {"error_code": "VIEW_THREAD_NOT_ALLOWED"}})
        cases = parse_qs(urlsplit(request.url).query).get("supported_block_use_cases")
        layouts = ["markdown", "workflow"] if query.get("with_schematized_response") == "true" and cases else ["steps"]
        entries = [entry(chat, *pair, layouts[n % len(layouts)]) for n, pair in enumerate(exchanges(chat))]
        if query.get("from_first") != "true":
            page, cursor = entries[-UNPAGED:], None
        else:
            chosen, cursor = self.paged(entries, query.get("cursor"), request.number("limit", 10))
            page = [entries[entries.index(chosen[0]) - 1], *chosen] if query.get("cursor") else list(chosen)
        more = {"has_next_page": cursor is not None, "next_cursor": cursor}
        return {"entries": page, "thread_metadata": {"title": chat.title}, "background_entries": [], **more}

    @route("/rest/thread/list_ask_threads", "POST")
    def threads(self, request: Request) -> Any:
        account = self.account_of(request)
        if account is None:
            return []
        asked = request.json()
        offset, limit = asked.get("offset", 0), asked.get("limit", 20)
        if not isinstance(offset, int) or not isinstance(limit, int):
            raise Refusal(422, {"detail": "offset and limit must be integers"})
        chats = self.matching(asked.get("search_term"), None if account == PERSONAL else account)
        page, following = page_of(chats, offset, min(limit, self.page_size))
        same = {"has_next_page": following is not None, "total_threads": UNPAGED}
        return [
            {"uuid": c.raw.messages[0].id, "slug": c.id, "title": c.title, "last_query_datetime": iso(c.updated)[:-1]}
            | same
            | {"collection": space(c)}
            for c in page
        ]
