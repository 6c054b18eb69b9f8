"""A stand-in for huggingface.co/chat."""

import re
import secrets
from typing import Any

from standins.chats import Chat, File, iso
from standins.scripted import HIDDEN, Message, Scripted, children, shown, upload_in
from standins.standin import route
from standins.wire import Refusal, Request, Response

ROOT = "5eed5eed-0000-4000-8000-000000000002"
PASTE = "application/vnd.chatui.clipboard"


def summary(chat: Chat) -> Any:
    return {"id": chat.id, "title": chat.title, "updatedAt": iso(chat.updated), "model": "omni", "modelId": "omni"}


def body(message: Message, streaming: bool) -> dict[str, Any]:
    if message.role == "user":
        uploads = [message.upload] if message.upload else []
        files = [{"type": "hash", "name": f.name, "value": message.id, "mime": f.media_type} for f in uploads]
        return {"content": message.text, "files": files}
    thinking = f"<think>{message.thinking}</think>" if message.thinking else ""
    text = thinking + message.text
    started = {"type": "status", "status": "started"}
    if streaming:  # what is stored lags the screen
        return {"content": text[: len(text) // 2], "updates": [started]}
    ended = [{"type": "finalAnswer", "text": text, "interrupted": False}, {"type": "status", "status": "finished"}]
    return {
        "content": text,
        "updates": [started, *ended],
        "interrupted": False,
        "routerMetadata": {"route": "chat", "model": "org/model", "provider": "p"},
    }


def messages(chat: Chat, streaming: set[str]) -> list[Any]:
    below, above = children(chat), dict[str | None, list[str]]({None: [ROOT]})
    written = [{"id": ROOT, "from": "system", "content": HIDDEN, "ancestors": [], "children": below[None]}]
    for m in chat.raw.messages:
        above[m.id] = [*above[m.parent], m.id]
        links = {"ancestors": above[m.parent], "children": below[m.id]}
        written.append({"id": m.id, "from": m.role, "createdAt": iso(m.time), **links, **body(m, m.id in streaming)})
    return written


class HuggingChat(Scripted):
    id = "huggingchat"
    name = "HuggingChat"
    hosts = ("huggingface.co",)
    session_cookie = "hf-chat"
    home = "/chat/"
    chat_path = "/chat/conversation/"
    share_path = "/chat/r/"
    extras = ("thinking", "upload")

    def reset(self) -> None:
        super().reset()
        self.streaming: set[str] = set()  # the ids of replies that are being written

    def stream(self, chat_id: str) -> None:
        """The last reply is half written."""
        self.streaming.add(shown(self.chats[chat_id])[-1].id)

    def paste(self, chat_id: str, text: str) -> None:
        """The first prompt had a long paste, which the site turns into a file."""
        shown(self.chats[chat_id])[0].upload = File("Pasted Content", text.encode(), PASTE)

    def new_chat_id(self) -> str:
        return secrets.token_hex(12)

    def new_share_id(self) -> str:
        return secrets.token_hex(3) + "Z"

    def chat_for(self, request: Request, chat_id: str) -> Chat:
        if not re.fullmatch(r"[0-9a-f]{24}|.{7}", chat_id):
            raise Refusal(400, {"message": "Invalid conversation ID format"})
        if chat_id in self.shares:
            return self.shares[chat_id]
        if not self.has_session(request):
            raise Refusal(401, {"message": "Must have a valid session or user"})
        if chat_id not in self.chats:
            raise Refusal(404, {"message": "Conversation not found"})
        return self.chats[chat_id]

    @route("/chat/api/v2/user")
    def profile(self, request: Request) -> Any:
        return {"json": {"id": self.user, "email": "demo@example.com"} if self.has_session(request) else None}

    @route("/chat/api/v2/conversations/([^/]+)")
    def conversation(self, request: Request, chat_id: str) -> Any:
        chat = self.chat_for(request, chat_id)
        tree = {
            "preprompt": HIDDEN,
            "rootMessageId": ROOT,
            "shared": chat_id in self.shares,
            "messages": messages(chat, self.streaming),
        }
        return {"json": summary(chat) | tree, "meta": {"values": {"updatedAt": ["Date"]}}}

    @route("/chat/api/v2/conversations")
    def conversations(self, request: Request) -> Any:
        chats, index = self.listed(None) if self.has_session(request) else [], request.number("p", 0)
        rows = [summary(chat) | {"_id": chat.id} for chat in self.numbered(chats, index)]
        return {"json": {"conversations": rows, "hasMore": bool(self.numbered(chats, index + 1))}}

    @route("/chat/conversation/([^/]+)/output/([^/]+)")
    def output(self, request: Request, chat_id: str, value: str) -> Response:
        return upload_in(self.chat_for(request, chat_id), value)
