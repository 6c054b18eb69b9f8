"""The engine: a manifest and its hooks, made into something that reads conversations."""

from collections.abc import Awaitable, Callable
from typing import Any, NotRequired, TypeVar

from typing_extensions import TypedDict

from ctxport.core.errors import CtxPortError
from ctxport.core.hook_guard import guarded
from ctxport.core.hooks import AdapterHooks, HookContext
from ctxport.core.host import Host, Job, Lane, Reply
from ctxport.core.http.accounts import Accounts
from ctxport.core.http.client import Client
from ctxport.core.http.companions import add_companions
from ctxport.core.http.file_texts import fetch_file_texts, put_file_texts
from ctxport.core.http.listing import ListPage, page_url, read_page
from ctxport.core.http.lookups import stored_values
from ctxport.core.http.paging import fetch_page, fetch_whole, next_cursor
from ctxport.core.http.raw_reply import VERSION, RawReply, text_of
from ctxport.core.http.shared_fetch import SPECULATION_MS
from ctxport.core.identity import server_in, server_of
from ctxport.core.manifest import AdapterManifest, Endpoint, Rows
from ctxport.core.manifest.conditions import (
    id_in,
    is_permitted,
    matches_any,
    origin_of,
    own_hosts,
    shows_conversation,
)
from ctxport.core.manifest.defaults import completed
from ctxport.core.manifest.paths import as_text, text_at
from ctxport.core.manifest.templates import fill_text, snake_case
from ctxport.core.model import Account, Conversation, FileRef
from ctxport.core.notices import in_english, notice
from ctxport.core.reading.reply import read_reply
from ctxport.core.runtime.boundary import is_pending
from ctxport.core.screen.branches import Drawn, read_drawn_branch

T = TypeVar("T")

_WORTH_A_FALLBACK = ("not_found", "forbidden", "changed", "too_large", "server_error")


class AdapterInput(TypedDict):
    type: str
    """`ext`: a page that is open in the browser."""
    url: str
    document: NotRequired[Any]


class ManifestAdapter:
    def __init__(self, manifest: AdapterManifest, hooks: AdapterHooks | None = None, host: Host | None = None) -> None:
        """Without a host it can only read replies that it is given."""
        self.manifest = completed(manifest)
        self.hooks = hooks or {}
        self.guarded_hooks = guarded(self.hooks, manifest["name"])
        self.id = manifest["id"]
        self.version = manifest["version"]
        self.name = manifest["name"]
        self.supported_input_types = ["ext"]
        self._host = host
        self._host_accounts = Accounts(Client(self.manifest, host, self.guarded_hooks)) if host else None
        self._may_prepare_at: float = 0
        self.read_html: Callable[[Client, Endpoint, HookContext, Job], Awaitable[Any]] | None = None
        """Reads an endpoint that has `html`. That takes a DOM, so the content script brings it."""

    def can_handle(self, page: AdapterInput) -> bool:
        """Whether `{"type": "ext", "url": ...}` is a conversation's page."""
        return page["type"] == "ext" and shows_conversation(self.manifest, page["url"]) and self._may_be_at(page["url"])

    def is_host(self, url: str) -> bool:
        """Whether this is any page of the site."""
        return matches_any(self.manifest["urls"]["host_patterns"], url) and self._may_be_at(url)

    def _may_be_at(self, url: str) -> bool:
        """A self-hosted site's patterns match any origin, so it claims only its own page's, or those the user added."""
        urls = self.manifest["urls"]
        hosts = own_hosts(self.manifest, self._host.origin()) if self._host else urls["host_permissions"]
        return not urls.get("self_hosted") or is_permitted(url, hosts)

    def conversation_id(self, url: str) -> str | None:
        return self.guarded_hooks["extract_conversation_id"](url) or id_in(self.manifest, url)

    async def parse(self, page: AdapterInput, job: Job | None = None, drawn: Drawn | None = None) -> Conversation:
        """The conversation that a page shows."""
        if page["type"] != "ext":
            raise CtxPortError("not_a_conversation", self.name)
        url = page["url"]
        endpoint = self._route(url) or self._endpoint()  # first: a site that is read from its page needs no id
        ctx = self._context(url, self.conversation_id(url) or self._unsaved_id(url), page.get("document"))
        ctx.link = url
        return await self._fetch(endpoint, ctx, job or Job(), "extension-current", drawn)

    async def fetch_by_id(
        self, conversation_id: str, job: Job | None = None, url: str = "", drawn: Drawn | None = None
    ) -> Conversation:
        """A conversation that need not be open. `url` is its link, which may name a route or an account."""
        if conversation_id.strip(". ") == "":
            raise CtxPortError("not_a_conversation", self.name)
        link = url if url and self.conversation_id(url) == conversation_id else ""
        route = self._route(link)
        own_url = link if route else page_url(self.manifest, self._client().host.origin(), conversation_id)
        ctx = self._context(own_url or url, conversation_id)
        ctx.link = link
        return await self._fetch(route or self._endpoint(), ctx, job or Job(), "extension-list", drawn)

    async def prepare(self) -> None:
        """Get the token and the variables that a read will need, so that it takes one round trip. It reads no chat."""
        host = self._client().host
        url, urls = host.location(), self.manifest["urls"]
        is_read_from_page = "unsaved_id" not in urls and matches_any(urls.get("unsaved_url_patterns", []), url)
        if "endpoint" not in self.manifest or is_read_from_page or host.now() < self._may_prepare_at:
            return
        self._may_prepare_at = host.now() + SPECULATION_MS  # else a refused request would follow each move
        job = Job(False, 0)
        job.speculative = True
        job.may_run_app = False
        given = await self._given(self._context(url, self.conversation_id(url) or ""), headless=False)
        await self._accounts().prepare({name: value for name, value in given.items() if value}, job)

    async def read_reply(self, reply: Any, url: str = "") -> Conversation:
        """A conversation from a reply that was saved."""
        ctx = self._context(url, "")
        paging = self._endpoint().get("paging")
        if paging and "cursor_path" in paging and next_cursor(paging, reply, None, 0) is not None:
            ctx.warn(notice("one_page_only"))
        conversation = await read_reply(self.manifest, self.guarded_hooks, reply, ctx, "file")
        put_file_texts(self.manifest, conversation, [], ctx)
        conversation["id"] = conversation["id"] or (url and self.conversation_id(url)) or ""
        hosts = self.manifest["urls"]["host_permissions"]
        if not url and conversation["id"] and hosts and "regions" not in self.manifest["urls"]:  # a file names none
            origin = origin_of(hosts[0]).replace("*.", "")
            conversation["url"] = page_url(self.manifest, origin, conversation["id"])
        return self.placed(conversation)

    def placed(self, conversation: Conversation) -> Conversation:
        """With the `origin` that a self-hosted site's chat has: its page's or, from a file, its address's."""
        url = conversation["url"]
        address = self._host.origin() if self._host else server_in(self.manifest, url)
        server = server_of(self.manifest, address or origin_of(url).lower())
        return conversation | {"origin": server} if server else conversation

    async def list_page(self, cursor: str | None, job: Job) -> ListPage:
        return await self._page(self.manifest["lists"], {}, cursor, job)

    async def search_page(self, query: str, cursor: str | None, job: Job) -> ListPage:
        return await self._page([self.manifest["search"]], {"query": query}, cursor, job)

    async def identify(self, job: Job) -> Account:
        """Who is signed in now. Set as `job.account`, it keeps that job in this account."""
        job.lane = "list"
        return await self._accounts().identify(await self._given(self._context("", ""), headless=True), job)

    async def account(self, job: Job) -> str:
        """The `account_template`, filled."""

        async def fill(variables: dict[str, str]) -> str:
            return fill_text(self.manifest.get("account_template", ""), variables)

        return await self._attempt(self._context("", ""), {}, job, fill, lane="list")

    async def fetch_file(self, conversation_id: str, file: FileRef, job: Job) -> Reply:
        """A reply with the file's bytes in `base64`."""
        client = self._client()
        route = self.manifest["files"][file["route"]]

        async def download(variables: dict[str, str]) -> Any:
            request = client.request(route["endpoint"], variables)
            if "link_path" in route:
                link = text_at(await client.send(request, job), route["link_path"])
                if not link:
                    raise CtxPortError("not_found", self.name)
                request["url"] = variables["origin"] + link if link.startswith("/") else link
            request["headers"]["Accept"] = "*/*"
            return await client.send(request | {"binary": True}, job, "link_path" not in route)

        reply: Reply = await self._attempt(
            self._context("", conversation_id), file["variables"], job, download, lane="file"
        )
        return reply

    def _endpoint(self) -> Endpoint:
        if "endpoint" not in self.manifest:
            raise CtxPortError("page_only", self.name)
        return self.manifest["endpoint"]

    def _route(self, url: str) -> Endpoint | None:
        routes = [route for route in self.manifest.get("routes", []) if matches_any([route["url_pattern"]], url)]
        return routes[0]["endpoint"] if routes else None

    def _context(self, url: str, conversation_id: str, document: Any = None) -> HookContext:
        return HookContext(self._host, self.manifest["provider"], url, conversation_id, document)

    def _accounts(self) -> Accounts:
        if self._host_accounts is None:
            raise CtxPortError("internal", self.name, "the adapter was made without a host")
        return self._host_accounts

    def _client(self) -> Client:
        return self._accounts().client

    def _unsaved_id(self, url: str) -> str:
        urls = self.manifest["urls"]
        if not matches_any(urls.get("unsaved_url_patterns", []), url):
            raise CtxPortError("not_a_conversation", self.name)
        found = stored_values(self._client().host, urls.get("unsaved_id", {}), {})
        if not found:
            raise CtxPortError("no_id_yet", self.name)
        return found[0]

    async def _attempt(
        self,
        ctx: HookContext,
        given: dict[str, str],
        job: Job,
        work: Callable[[dict[str, str]], Awaitable[T]],
        *,
        lane: Lane,
        headless: bool = True,
    ) -> T:
        """Do the work with every variable: those given, the auth hook's, then the manifest's."""
        given = await self._given(ctx, headless=headless) | given
        job.lane = lane
        return await self._accounts().attempt(given, job, work)

    async def _given(self, ctx: HookContext, *, headless: bool) -> dict[str, str]:
        found: Any = None
        hooks = self.guarded_hooks
        for hook in [hooks["extract_auth_headless"] if headless else None, hooks["extract_auth"]]:
            if hook and found is None:
                found = hook(ctx)
                found = await found if is_pending(found) else found
        variables = {snake_case(name): as_text(value) for name, value in (found or {}).items() if value is not None}
        return variables | {"conversation_id": ctx.conversation_id}

    async def _page(self, lists: list[Rows], given: dict[str, str], cursor: str | None, job: Job) -> ListPage:
        def read(variables: dict[str, str]) -> Awaitable[ListPage]:
            return read_page(self._client(), lists, variables, cursor, job)

        return await self._attempt(self._context("", ""), given, job, read, lane="list")

    async def _fetch(
        self, endpoint: Endpoint, page: HookContext, job: Job, source_type: str, drawn: Drawn | None
    ) -> Conversation:
        async def read(asked: Endpoint, variables: dict[str, str]) -> Conversation:
            ctx = self._context(page.url, page.conversation_id, page.document)  # a failed try leaves no warnings
            ctx.template_vars = variables
            ctx.link = page.link
            if source_type == "extension-list" and not self._route(page.link):  # a hook may have lengthened the origin
                ctx.url = page_url(self.manifest, variables["origin"], ctx.conversation_id) or ctx.url
            try:
                reply = await self._ask(asked, ctx, job)
                of_requests = list(ctx.notices.values())
                conversation, ctx = await read_drawn_branch(
                    ctx, lambda own: read_reply(self.manifest, self.guarded_hooks, reply, own, source_type), drawn
                )
                texts = await fetch_file_texts(self._client(), conversation, ctx, job)
                put_file_texts(self.manifest, conversation, texts, ctx)
                if job.raw_replies is not None:
                    raw: RawReply = {
                        "raw_reply": VERSION,
                        "id": page.conversation_id,
                        "reply": reply,
                        "notices": of_requests,
                        "texts": texts,
                        "drawn_node": ctx.drawn_node,
                        "is_branch_known": bool(drawn) and in_english(notice("branch_unknown")) not in ctx.warnings,
                    }
                    job.raw_replies[conversation["id"]] = text_of(raw, asked, self._client(), variables)
                account = self._accounts().at_hand(variables)
                return conversation | {"account": account} if account["id"] else conversation
            except CtxPortError as error:
                is_doubted = error.kind == "signed_out" and bool(drawn and await drawn())  # the app has the chat
                if "fallback" not in asked or not (error.kind in _WORTH_A_FALLBACK or is_doubted):
                    raise
                first = error
            try:
                return await read(asked["fallback"], variables)
            except CtxPortError as error:
                raise (first if error.kind == "not_found" or first.kind == "signed_out" else error) from None

        by_id = source_type == "extension-list"
        reading = self._attempt(page, {}, job, lambda found: read(endpoint, found), lane="read", headless=by_id)
        return self.placed(await reading)

    async def _ask(self, endpoint: Endpoint, ctx: HookContext, job: Job) -> Any:
        client = self._client()
        if "html" in endpoint:
            if self.read_html is None:
                raise CtxPortError("internal", self.name, "its pages can be read only in a browser")
            return await self.read_html(client, endpoint, ctx, job)
        url = self.guarded_hooks["build_request_url"](ctx) if endpoint is self.manifest["endpoint"] else None
        if url:
            first = await client.fetch(endpoint, ctx.template_vars, job, url)
        else:
            first = await fetch_page(client, endpoint, ctx.template_vars, None, job)
        reply = await fetch_whole(client, endpoint, ctx.template_vars, first, job, ctx.warn)
        if "companions" in endpoint or "details" in endpoint:
            return await add_companions(client, endpoint, reply, ctx, job)
        return reply
