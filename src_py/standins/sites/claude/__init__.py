"""A stand-in for claude.ai."""

import json
import re
from collections.abc import Sequence
from typing import Any

from standins.chats import Chat, Turn, epoch, is_uuid, new_id, page_of
from standins.scripted import HIDDEN
from standins.shell import View
from standins.sites.claude import messages
from standins.standin import StandIn, route
from standins.wire import Refusal, Request, Response

API_ONLY = "a910a910-0000-4000-8000-00000000000a"
PERSONAL = "0c1d0c1d-0000-4000-8000-00000000000b"
ORG = "/api/organizations/([^/]+)"
TAGGED = re.compile(r"<(antThinking|antArtifact)\b.*?</\1>", re.DOTALL)  # hidden, or drawn beside the chat
MERGED = {
    "platform": "CLAUDE_AI",
    "workspace_upgraded": True,
    "is_wiggle_enabled": False,
    "effective_thinking_mode": "auto",
}


def refusal(status: int, kind: str, message: str) -> Refusal:
    return Refusal(status, {"type": "error", "error": {"type": kind, "message": message}})


class Claude(StandIn):
    id = "claude"
    name = "Claude"
    hosts = ("claude.ai",)
    layouts = ("dframe", "2025-12", "merged")  # the last is an account on the merged Chat and Cowork app
    session_cookie = "sessionKey"
    home = "/new"

    def reset(self) -> None:
        super().reset()
        self.organizations = [API_ONLY, PERSONAL]  # the first cannot chat
        self.org_cookie: str | None = PERSONAL
        self.tasks: set[str] = set()

    def join_workspace(self) -> str:
        """Switch to a new organisation. Chats added from now on belong to it."""
        self.workspace = self.org_cookie = organization = new_id()
        self.organizations.append(organization)
        return organization

    def add_project(self, name: str) -> str:
        project_id = new_id()
        self.projects[project_id] = name
        return project_id

    def add_task(self, title: str, texts: Sequence[str] | None = None) -> str:
        """A Cowork task. It opens like a chat, but the routes for chats do not know it."""
        task_id = self.add_chat(title, texts)
        self.tasks.add(task_id)
        return task_id

    def compact(self, chat_id: str) -> None:
        """Summarise the chat for the model, as the site does when it grows long. The page shows nothing new."""
        raw = self.chats[chat_id].raw
        if self.layout == "merged":
            messages.append(raw, "assistant", [])
        else:
            messages.visible(self.chats[chat_id])[-1]["compaction_summary"] = [{"type": "text", "text": HIDDEN}]

    def listed(self, workspace: str | None, archived: bool = False) -> list[Chat]:
        return [chat for chat in super().listed(workspace, archived) if chat.id not in self.tasks]

    def compose(self, title: str, turns: list[Turn], updated: float) -> Any:
        return messages.compose(title, turns, updated)

    def adopt(self, raw: Any) -> Chat:
        if not is_uuid(raw.get("uuid")) or raw["uuid"] in self.chats:
            raw["uuid"] = new_id()
        return Chat(raw["uuid"], raw, raw.get("name") or "", epoch(raw.get("updated_at")))

    def turns_of(self, chat: Chat) -> list[Turn]:
        return [
            Turn(
                "user" if message["sender"] == "human" else "assistant", TAGGED.sub("", messages.text_of(message)), key
            )
            for key, message in messages.rows(chat).items()
        ]

    def path_of(self, chat: Chat) -> str:
        if not chat.temporary:
            return f"/chat/{chat.id}"
        return f"/chat/{chat.id}?incognito" if self.layout == "merged" else "/new?incognito"

    def view_of(self, request: Request) -> View:
        section, _, last = request.path[1:].partition("/")
        if "incognito" in request.query and self.layout != "merged":
            chat = next((chat for chat in self.chats.values() if chat.temporary), None)
            stored = {"incognito_temporary_conversation_uuid": json.dumps({"uuid": chat.id})} if chat else None
            return View("chat", chat, stored)
        if section == "share":
            return View("share", self.shares.get(last))
        return View("chat", self.chats.get(last)) if section == "chat" else View("home")

    def cookies(self) -> dict[str, str | None]:
        return {**super().cookies(), "lastActiveOrg": self.org_cookie}

    def authorize(self, request: Request, organization: str = PERSONAL) -> str | None:
        """The workspace that the request is for."""
        if not self.has_session(request):
            raise refusal(401, "authentication_error", "Invalid authorization")
        if organization == API_ONLY or organization not in self.organizations:
            raise refusal(403, "permission_error", "Invalid authorization for organization")
        return None if organization == PERSONAL else organization

    def chat_for(self, request: Request, organization: str, chat_id: str) -> Chat:
        workspace, chat = self.authorize(request, organization), self.chats.get(chat_id)
        if chat is None or chat.workspace != workspace or chat_id in self.tasks:
            raise refusal(404, "not_found_error", "chat_conversation_not_found")
        return chat

    @route("/api/organizations")
    def organization_list(self, request: Request) -> Any:
        self.authorize(request)
        return [
            {"uuid": uuid, "name": f"Organization {number}", "capabilities": ["api"] if uuid == API_ONLY else ["chat"]}
            for number, uuid in enumerate(self.organizations, 1)
        ]

    @route(f"{ORG}/chat_conversations/([^/]+)")
    def conversation(self, request: Request, organization: str, chat_id: str) -> Any:
        chat = self.chat_for(request, organization, chat_id)
        every_branch = request.query.get("tree") in ("True", "true")
        chosen = chat.raw["chat_messages"] if every_branch else messages.visible(chat)
        account = MERGED if self.layout == "merged" else {}
        return account | messages.summary(chat) | {"chat_messages": messages.rendered(chosen, request.query)}

    @route("/api(?:/organizations/([^/]+))?/chat_snapshots/([^/]+)")
    def snapshot(self, request: Request, organization: str | None, share_id: str) -> Any:
        if organization:
            self.authorize(request, organization)
        if share_id not in self.shares:
            raise refusal(404, "not_found_error", "Snapshot not found")
        chat = self.shares[share_id]
        return {
            "uuid": share_id,
            "snapshot_name": chat.title,
            "conversation_uuid": chat.id,
            "created_at": chat.raw.get("created_at"),
            "updated_at": chat.raw.get("updated_at"),
            "created_by": "Demo account",
            "creator": {"uuid": PERSONAL, "full_name": "Demo account"},
            "chat_messages": messages.rendered(list(map(messages.shared, messages.visible(chat))), request.query),
        }

    @route(f"{ORG}/chat_conversations(_v2)?")
    def conversations(self, request: Request, organization: str, v2: str | None) -> Any:
        chats = self.listed(self.authorize(request, organization), request.query.get("archived") == "true")
        if "starred" in request.query:
            chats = [chat for chat in chats if chat.pinned == (request.query["starred"] == "true")]
        limit = request.number("limit", 30 if v2 else len(chats))
        page, following = page_of(chats, request.number("offset", 0), limit)
        items = [messages.summary(chat) | {"project": None} for chat in page]
        return {"data": items, "has_more": following is not None} if v2 else items

    @route(f"{ORG}/conversation/search/v2", "GET POST")
    def found(self, request: Request, organization: str) -> Any:
        workspace = self.authorize(request, organization)
        asked = request.json() if request.method == "POST" else request.query
        if not asked.get("query") or not str(asked.get("n", 25)).isdecimal():
            raise refusal(400, "invalid_request_error", "query is required, and n must be a number")
        hits = self.search(workspace, asked["query"])
        page, following = page_of(hits, request.number("page_token", 0), int(asked.get("n", 25)))
        keys = ("uuid", "name", "updated_at", "project_uuid")
        data = [
            {"conversation": {key: messages.summary(chat).get(key) for key in keys}, "matched_snippet": {"text": text}}
            for chat, text in page
        ]
        return {"data": data, "next_page_token": following and str(following)}

    @route(f"{ORG}/projects/([^/]+)(/docs|/files)?")
    def project(self, request: Request, organization: str, project_id: str, contents: str | None) -> Any:
        self.authorize(request, organization)
        if project_id not in self.projects:
            raise refusal(404, "not_found_error", "Project not found")
        return [] if contents else {"uuid": project_id, "name": self.projects[project_id]}

    @route("/api/([^/]+)/files/([^/]+)/(?:preview|thumbnail)")
    @route(f"{ORG}/files/([^/]+)/contents")
    def file(self, request: Request, organization: str, key: str) -> Response:
        """`files` is keyed by file uuid, or by sandbox path."""
        self.authorize(request, organization)
        if key not in self.files:
            raise refusal(404, "not_found_error", "File not found")
        return Response(200, self.files[key].content, {"Content-Type": self.files[key].media_type})

    @route(f"{ORG}/conversations/([^/]+)/wiggle/download-file")
    def sandbox_file(self, request: Request, organization: str, chat_id: str) -> Response:
        self.chat_for(request, organization, chat_id)
        return self.file(request, organization, request.query.get("path", ""))

    @route(f"{ORG}/conversations/([^/]+)/wiggle/list-files")
    def sandbox_files(self, request: Request, organization: str, chat_id: str) -> Any:
        created = self.chat_for(request, organization, chat_id).raw.get("created_at")
        files = {path: file for path, file in self.files.items() if path.startswith(request.query.get("prefix") or "/")}
        metadata = [
            {"path": path, "size": len(file.content), "content_type": file.media_type, "created_at": created}
            for path, file in files.items()
        ]
        return {"files": list(files), "files_metadata": metadata}
