"""A stand-in for chatgpt.com."""

import secrets
from collections.abc import Sequence
from typing import Any

from standins.budget import ReadBudget
from standins.chats import UUID, Chat, File, Turn, epoch, is_uuid, new_id, page_of
from standins.shell import View
from standins.sites.chatgpt import tree
from standins.standin import StandIn, route
from standins.wire import Refusal, Request, Response

PERSONAL = "0c1d0c1d-0000-4000-8000-00000000000a"
FILE_HOST = "files.oaiusercontent.com"
PAGE_SIZE = 20  # of the routes that page by cursor


class ChatGPT(StandIn):
    id = "chatgpt"
    name = "ChatGPT"
    hosts = ("chatgpt.com", "*.oaiusercontent.com")
    layouts = ("shell", "shell-no-links", "classic")
    session_cookie = "__Secure-next-auth.session-token"

    def reset(self) -> None:
        super().reset()
        self.token = secrets.token_urlsafe()
        self.workspaces: dict[str, str] = {}  # account ids, by the value of the `_account` cookie
        self.textdocs: dict[str, list[Any]] = {}  # by chat id
        self.owners: dict[str, str] = {}  # of other members' chats in a shared project, by chat id
        self.visitor_chats: set[str] = set()
        self.budget: ReadBudget | None = ReadBudget(150, 60)
        self._signed: dict[str, tuple[File, str]] = {}  # with the host that serves it, by signature
        self._cursors: dict[str, int] = {}
        self._on_file_host: set[str] = set()

    def expire_token(self) -> None:
        self.token = secrets.token_urlsafe()

    def join_workspace(self) -> str:
        """Switch to a new Team workspace. Chats added from now on belong to it."""
        self.workspace = self.workspaces[new_id()] = new_id()
        return self.workspace

    def add_project(self, name: str) -> str:
        project_id = f"g-p-{secrets.token_hex(16)}"
        self.projects[project_id] = name
        return project_id

    def add_members_chat(self, title: str, project: str, texts: Sequence[str] | None = None) -> str:
        """Another member's chat in a project that is shared with the user."""
        chat_id = self.add_chat(title, texts, project=project)
        self.owners[chat_id] = f"user-{secrets.token_hex(12)}"
        return chat_id

    def add_visitors_chat(self, title: str, texts: Sequence[str] | None = None) -> str:
        """Sign out, and chat. No route gives that chat: only its page has it."""
        self.signed_in = False
        chat_id = self.add_chat(title, texts, temporary=True)
        self.visitor_chats.add(chat_id)
        return chat_id

    def add_file(self, file_id: str, file: File, on_file_host: bool = False) -> None:
        """`file_id` is an asset pointer without its scheme, or a sandbox path."""
        self.files[file_id] = file
        if on_file_host:
            self._on_file_host.add(file_id)

    def compose(self, title: str, turns: list[Turn], updated: float) -> Any:
        return tree.compose(title, turns, updated)

    def adopt(self, raw: Any) -> Chat:
        own = raw.get("conversation_id") or raw.get("id")
        raw["conversation_id"] = own if is_uuid(own) and own not in self.chats else new_id()
        for key in ("create_time", "update_time"):
            raw[key] = epoch(raw.get(key))
        return Chat(raw["conversation_id"], raw, raw.get("title") or "", raw["update_time"])

    def turns_of(self, chat: Chat) -> list[Turn]:
        return tree.shown_turns(chat)

    def path_of(self, chat: Chat) -> str:
        if chat.id in self.visitor_chats:
            return f"/uc/{chat.id}"
        if chat.id in self.owners:
            return f"/g/{chat.project}-notes/shared/c/{chat.id}?owner_user_id={self.owners[chat.id]}"
        gizmo = chat.project or chat.raw.get("gizmo_id")
        return f"/g/{gizmo}-notes/c/{chat.id}" if gizmo else f"/c/{chat.id}"

    def view_of(self, request: Request) -> View:
        last = request.path.rsplit("/", 1)[-1]
        if request.path.startswith("/share/"):
            return View("share", self.shares.get(last))
        if request.query.get("temporary-chat") == "true":
            return View("chat", next((chat for chat in self.chats.values() if chat.temporary), None))
        is_chat = "/c/" in request.path or request.path.startswith("/uc/")
        return View("chat", self.chats.get(last)) if is_chat else View("home")

    def cookies(self) -> dict[str, str | None]:
        key = next((key for key, account in self.workspaces.items() if account == self.workspace), None)
        return {**super().cookies(), "_account": key}

    def authorize(self, request: Request) -> str | None:
        """The workspace that the request is for."""
        bearer = request.headers.get("authorization", "")
        if not self.has_session(request) or not bearer.startswith("Bearer "):
            raise Refusal(401, {"detail": {"message": "Unauthorized - Access token is missing"}})
        if bearer != f"Bearer {self.token}":
            raise Refusal(401, {"detail": {"message": "Your token has expired.", "code": "token_expired"}})
        account = request.headers.get("chatgpt-account-id", PERSONAL)
        if account != PERSONAL and account not in self.workspaces.values():
            raise Refusal(403, {"detail": {"message": "Not a member of this workspace"}})
        return None if account == PERSONAL else account

    def chat_for(self, request: Request, chat_id: str) -> Chat:
        workspace, chat = self.authorize(request), self.chats.get(chat_id)
        if chat is None or chat.workspace != workspace or not self._may_read(request, chat):
            raise Refusal(404, {"detail": {"message": "Can't load conversation", "code": "conversation_not_found"}})
        return chat

    def _spend_a_read(self) -> None:
        if self.budget and (seconds := self.budget.spend()):
            headers = {"X-OAI-History-Detail-Rate-Limited": "1", "Retry-After": str(seconds)}
            raise Refusal(429, {"detail": "Too many requests"}, headers)

    def _may_read(self, request: Request, chat: Chat) -> bool:
        if chat.id not in self.owners:
            return chat.id not in self.visitor_chats
        named = request.headers.get("chatgpt-project-id"), request.headers.get("chatgpt-conv-owner-id")
        return named == (chat.project, self.owners[chat.id])

    def by_cursor(self, request: Request, items: list[Any], size: int = PAGE_SIZE) -> Any:
        cursor = request.query.get("cursor", "")
        if cursor not in ("", "0") and cursor not in self._cursors:
            raise Refusal(400, {"detail": "Invalid cursor"})
        page, start = page_of(items, self._cursors.get(cursor, 0), size)
        if start is None:
            return {"items": page, "cursor": None}
        following = secrets.token_hex(8) + "+/=="  # fails unless the client encodes it
        self._cursors[following] = start
        return {"items": page, "cursor": following}

    @route("/api/auth/session")
    def session(self, request: Request) -> Any:
        if not self.has_session(request):
            return {}
        plan, structure = ("team", "workspace") if self.workspace else ("plus", "personal")
        return {
            "user": {"id": "user-demo", "name": "Demo account", "email": "demo@example.com"},
            "expires": "2099-01-01T00:00:00.000Z",
            "account": {"id": self.workspace or PERSONAL, "planType": plan, "structure": structure},
            "accessToken": self.token,
        }

    @route("/backend-api/accounts/check/v4-2023-04-27")
    def accounts(self, request: Request) -> Any:
        self.authorize(request)
        ids = {"default": PERSONAL, PERSONAL: PERSONAL, **self.workspaces}
        return {"accounts": {key: {"account": {"account_id": account}} for key, account in ids.items()}}

    @route("/backend-api/conversation/([^/]+)")
    def full_tree(self, request: Request, chat_id: str) -> Any:
        chat = self.chat_for(request, chat_id)
        self._spend_a_read()
        return {**chat.raw, "is_archived": chat.archived, "gizmo_id": chat.project or chat.raw.get("gizmo_id")}

    @route(f"/backend-api/conversations/({UUID})(/messages)?")
    def paged(self, request: Request, chat_id: str, older: str | None) -> Any:
        chat = self.chat_for(request, chat_id)
        self._spend_a_read()
        turn_count = request.number("num_turns", 10, most=100)
        if turn_count == 0 or (older and "before" not in request.query):
            raise Refusal(422, {"detail": "num_turns must be positive, and older turns need a cursor"})
        if older:
            return tree.page_before(chat, request.query["before"], turn_count)
        head = {key: chat.raw.get(key) for key in ("conversation_id", "title", "current_node")}
        return head | tree.page_before(chat, None, turn_count)

    @route("/backend-api/conversation/([^/]+)/textdocs")
    def documents(self, request: Request, chat_id: str) -> Any:
        return self.textdocs.get(self.chat_for(request, chat_id).id, [])

    @route("/backend-api/conversation/[^/]+/stream_status")
    def stream_status(self, request: Request) -> Any:
        self.authorize(request)
        return {"status": "COMPLETE"}

    @route("/backend-api/share/([^/]+)")
    def shared(self, request: Request, share_id: str) -> Any:
        self.authorize(request)
        if share_id not in self.shares:
            raise Refusal(404, {"detail": "Shared conversation not found"})
        chat = self.shares[share_id]
        return {**chat.raw, "conversation_id": share_id, "linear_conversation": tree.visible_nodes(chat)}

    @route("/backend-api/conversations")
    def conversations(self, request: Request) -> Any:
        workspace = self.authorize(request)
        offset, limit = request.number("offset", 0), request.number("limit", 28, most=100)
        if request.query.get("order", "updated") != "updated":
            raise Refusal(500, {"detail": "Internal Server Error"})
        archived = request.query.get("is_archived") == "true"
        chats = [chat for chat in self.listed(workspace, archived) if archived or not chat.project]
        items = [tree.list_item(chat) for chat in chats[offset : offset + limit]]
        total = min(len(chats), offset + limit + 1)  # it only says whether there is another page
        return {"items": items, "total": total, "limit": limit, "offset": offset}

    @route("/backend-api/gizmos/snorlax/sidebar")
    def project_list(self, request: Request) -> Any:
        self.authorize(request)
        gizmos = [{"id": key, "display": {"name": name}, "instructions": ""} for key, name in self.projects.items()]
        return self.by_cursor(request, [{"gizmo": {"gizmo": gizmo, "files": []}} for gizmo in gizmos])

    @route("/backend-api/gizmos/([^/]+)/conversations")
    def project_chats(self, request: Request, project_id: str) -> Any:
        chats = self.listed(self.authorize(request))
        if project_id not in self.projects:
            raise Refusal(404, {"detail": "Project not found"})
        items = [tree.list_item(chat) for chat in chats if chat.project == project_id]
        return self.by_cursor(request, items, request.number("limit", PAGE_SIZE, most=50))

    @route("/backend-api/conversations/search")
    def found(self, request: Request) -> Any:
        workspace = self.authorize(request)
        if not request.query.get("query"):
            raise Refusal(422, {"detail": [{"loc": ["query", "query"], "msg": "Field required"}]})
        items = [
            {
                "conversation_id": chat.id,
                "title": chat.title,
                "update_time": chat.updated,
                "is_archived": chat.archived,
                "payload": {"snippet": snippet},
            }
            for chat, snippet in self.search(workspace, request.query["query"])
        ]
        return self.by_cursor(request, items)

    @route("/backend-api/files/download/([^/]+)")
    @route("/backend-api/files/([^/]+)/download")
    def download_link(self, request: Request, file_id: str) -> Any:
        self.authorize(request)
        if file_id not in self.files:
            return {"status": "error", "error_code": "file_not_found"}
        file, signature = self.files[file_id], secrets.token_hex(16)
        elsewhere = file_id in self._on_file_host
        self._signed[signature] = (file, FILE_HOST if elsewhere else self.hosts[0])
        base = f"https://{FILE_HOST}/file-content" if elsewhere else f"{self.origin}/backend-api/estuary/content"
        url = f"{base}?id={signature[:8]}&sig={signature}"
        return {"status": "success", "download_url": url, "file_name": file.name, "file_size_bytes": len(file.content)}

    @route("/backend-api/conversation/([^/]+)/interpreter/download")
    def sandbox_link(self, request: Request, chat_id: str) -> Any:
        if request.query.get("message_id") not in self.chat_for(request, chat_id).raw["mapping"]:
            raise Refusal(422, {"detail": "Unknown message_id"})
        return self.download_link(request, request.query.get("sandbox_path", ""))

    @route("/backend-api/estuary/content")
    @route("/file-content")
    def download(self, request: Request) -> Response:
        """The file host sends no CORS header, so only an extension with a host permission can read it."""
        file, host = self._signed.get(request.query.get("sig", ""), (None, ""))
        if file is None or host != request.host:
            raise Refusal(403, {"detail": "Invalid signature"})
        if host != FILE_HOST and self.workspace and self.authorize(request) != self.workspace:
            raise Refusal(403, {"detail": "File stream access denied"})
        return Response(200, file.content, {"Content-Type": file.media_type})
