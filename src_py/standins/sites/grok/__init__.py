"""A stand-in for grok.com."""

import json
from typing import Any

from standins.chats import Chat, iso, new_id
from standins.scripted import Message, Script, Scripted, shown, upload_in
from standins.shell import View
from standins.sites.grok.captures import Capture, read_capture
from standins.standin import route
from standins.wire import Refusal, Request, Response

API = "/rest/app-chat"
UNLISTED_ROOT = "5eed5eed-0000-4000-8000-000000000001"
CITATION = (
    '<grok:render card_id="c1" card_type="citation_card" type="render_inline_citation">'
    '<argument name="citation_id">0</argument></grok:render>'
)


def summary(chat: Chat) -> Any:
    times = {"createTime": iso(chat.updated - 600), "modifyTime": iso(chat.updated)}
    captured = chat.raw.summary if isinstance(chat.raw, Capture) else {}
    return {
        "starred": chat.pinned,
        "workspaces": [],
        **times,
        **captured,
        "conversationId": chat.id,
        "title": chat.title,
    }


def node(message: Message) -> dict[str, Any]:
    sender = "human" if message.role == "user" else "ASSISTANT" if message.source else "assistant"
    return {"responseId": message.id, "sender": sender, "parentResponseId": message.parent or UNLISTED_ROOT}


def response(chat: Chat, message: Message) -> Any:
    if isinstance(chat.raw, Capture):
        return chat.raw.responses[message.id]
    sources, uploads = [message.source] if message.source else [], [message.upload] if message.upload else []
    key = f"users/{chat.id}/{message.id}/content"
    return node(message) | {
        "message": message.cited(CITATION),
        "createTime": iso(message.time),
        "model": "grok-3",
        "partial": False,
        "isControl": False,
        "steps": [{"text": [message.thinking], "tags": ["header"]}] if message.thinking else [],
        "cardAttachmentsJson": [json.dumps({"id": "c1", "cardType": "citation_card", "url": s.url}) for s in sources],
        "webSearchResults": [{"url": s.url, "title": s.title, "preview": "A snippet"} for s in sources],
        "fileAttachmentsMetadata": [
            {"fileName": f.name, "fileMimeType": f.media_type, "fileUri": key} for f in uploads
        ],
        "generatedImageUrls": [],
        "streamErrors": [],
    }


class Grok(Scripted):
    id = "grok"
    name = "Grok"
    hosts = ("grok.com", "assets.grok.com")
    chat_path = "/c/"
    share_path = "/share/"

    def new_share_id(self) -> str:
        return f"bGVnYWN5_{new_id()}"

    def adopt(self, raw: Any) -> Chat:
        """`raw` is a script, or replies that were captured from the site."""
        return super().adopt(raw if isinstance(raw, Script) else read_capture(raw))

    def path_of(self, chat: Chat) -> str:
        return f"/project/{chat.project}?chat={chat.id}" if chat.project else super().path_of(chat)

    def view_of(self, request: Request) -> View:
        return (
            View("chat", self.chats.get(request.query["chat"])) if "chat" in request.query else super().view_of(request)
        )

    def authorize(self, request: Request) -> None:
        if not self.has_session(request):
            raise Refusal(401, {"code": 16, "message": "No credentials presented", "details": []})

    def chat_for(self, request: Request, chat_id: str) -> Chat:
        self.authorize(request)
        if chat_id not in self.chats:
            raise Refusal(404, {"code": 5, "message": "Not found", "details": []})
        return self.chats[chat_id]

    @route("/api/auth/session")
    def session(self, request: Request) -> Any:
        if not self.has_session(request):
            return {"status": "unauthenticated"}
        return {"status": "authenticated", "session": {"userId": self.user, "email": "demo@example.com"}}

    @route(f"{API}/conversations_v2/([^/]+)")
    def conversation(self, request: Request, chat_id: str) -> Any:
        return {"conversation": summary(self.chat_for(request, chat_id))}

    @route(f"{API}/conversations/([^/]+)/response-node")
    def tree(self, request: Request, chat_id: str) -> Any:
        script = self.chat_for(request, chat_id).raw
        if isinstance(script, Capture):
            return script.tree
        return {"responseNodes": list(map(node, script.messages)), "inflightResponses": []}

    @route(f"{API}/conversations/([^/]+)/load-responses", "POST")
    def responses(self, request: Request, chat_id: str) -> Any:
        """In no promised order."""
        chat, wanted = self.chat_for(request, chat_id), request.json().get("responseIds")
        if not isinstance(wanted, list):
            raise Refusal(400, {"code": 3, "message": "responseIds must be a list", "details": []})
        return {"responses": [response(chat, m) for m in reversed(chat.raw.messages) if m.id in wanted]}

    @route(f"{API}/conversations")
    def conversations(self, request: Request) -> Any:
        self.authorize(request)
        query, chats = request.query, self.listed(None)
        if query.get("filterIsStarred") == "true":
            chats = [chat for chat in chats if chat.pinned]
        if "workspaceId" in query or query.get("excludeProjects") == "true":
            chats = [chat for chat in chats if chat.project == query.get("workspaceId")]
        page, token = self.paged(chats, query.get("pageToken"), request.number("pageSize", 60))
        return {"conversations": list(map(summary, page))} | ({"nextPageToken": token} if token else {})

    @route(f"{API}/share_links/([^/]+)")
    def shared(self, request: Request, share_id: str) -> Any:
        if share_id not in self.shares:
            raise Refusal(404, {"code": 5, "message": "Not found", "details": []})
        chat = self.shares[share_id]
        return {"conversation": summary(chat), "responses": [response(chat, message) for message in shown(chat)]}

    @route("/users/([^/]+)/([^/]+)/content")
    def asset(self, request: Request, chat_id: str, message_id: str) -> Response:
        return upload_in(self.chats.get(chat_id) if request.host == self.hosts[1] else None, message_id)
