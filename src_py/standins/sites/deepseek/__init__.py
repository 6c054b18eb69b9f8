"""A stand-in for chat.deepseek.com. Every failure is an HTTP 200."""

import json
import secrets
from typing import Any

from standins.chats import Chat
from standins.scripted import HIDDEN, Message, Scripted, leaf, upload_in
from standins.standin import route
from standins.wire import Refusal, Request, Response


def envelope(data: Any, code: int = 0, reason: str = "") -> Any:
    return {"code": 0, "msg": "", "data": {"biz_code": code, "biz_msg": reason, "biz_data": data}}


def summary(chat: Chat) -> Any:
    return {"id": chat.id, "title": chat.title, "pinned": chat.pinned, "updated_at": chat.updated + 0.306}


def fragments(chat: Chat, message: Message) -> list[Any]:
    found: list[dict[str, Any]] = []
    if message.upload:
        file = {"id": "file-1", "file_name": message.upload.name, "file_size": len(message.upload.content)}
        signed = f"/file?file_id={message.id}&state={chat.id}"
        found.append({"type": "FILE", "files": [file | {"is_image": True, "status": "SUCCESS", "signed_path": signed}]})
    if message.source:
        uncited = {"url": "https://example.org/other", "title": "Another page", "cite_index": None}
        found.append({"type": "SEARCH", "results": [uncited, {**message.source._asdict(), "cite_index": 1}]})
        found.append({"type": "TIP", "content": HIDDEN, "style": "INFO"})
    if message.thinking:
        found.append({"type": "THINK", "content": message.thinking, "elapsed_secs": 1.5})
    found.append(
        {"type": "REQUEST" if message.role == "user" else "RESPONSE", "content": message.cited("[citation:1]")}
    )
    return [{"id": number, **fragment} for number, fragment in enumerate(found, 1)]


def messages(chat: Chat, request: Request) -> list[Any]:
    """Without the page's headers they are flat, and lack sources and files."""
    like_the_page = "x-client-platform" in request.headers and "x-client-version" in request.headers
    return [
        {
            "message_id": int(m.id),
            "parent_id": m.parent and int(m.parent),
            "role": m.role.upper(),
            "model": "",
            "status": "FINISHED",
            "inserted_at": m.time - 1.005 * (m.role == "assistant"),  # an answer's time can precede its prompt's
        }
        | ({"fragments": fragments(chat, m)} if like_the_page else {"content": m.text, "thinking_content": m.thinking})
        for m in chat.raw.messages
    ]


class DeepSeek(Scripted):
    id = "deepseek"
    name = "DeepSeek"
    hosts = ("chat.deepseek.com", "files.deepseeksvc.com")
    chat_path = "/a/chat/s/"
    share_path = "/share/"
    remembers_leaf = True

    def new_share_id(self) -> str:
        return secrets.token_hex(9)

    def new_message_id(self, number: int) -> str:
        return str(number * 2)

    def local_storage(self) -> dict[str, str | None]:
        return {"userToken": json.dumps({"value": self.token if self.signed_in else None, "__version": "0"})}

    def authorize(self, request: Request) -> None:
        if not self.has_bearer(request):
            code, reason = (40003, "INVALID_TOKEN") if "authorization" in request.headers else (40002, "Missing Token")
            raise Refusal(200, {"code": code, "msg": reason, "data": None})

    @route("/api/v0/users/current")
    def current_user(self, request: Request) -> Any:
        self.authorize(request)
        return envelope({"id": self.user, "token": self.token, "email": "d***o@example.com"})

    @route("/api/v0/chat/history_messages")
    def history(self, request: Request) -> Any:
        self.authorize(request)
        chat = self.chats.get(request.query.get("chat_session_id", ""))
        if chat is None:
            return envelope(None, 1, "invalid chat session id")
        current = leaf(chat)
        session = summary(chat) | {"current_message_id": current and int(current), "inserted_at": chat.updated - 600}
        if "cache_version" in request.query:
            return envelope({"chat_session": session, "chat_messages": [], "cache_control": "MERGE"})
        return envelope({"chat_session": session, "chat_messages": messages(chat, request), "cache_control": "REPLACE"})

    @route("/api/v0/chat_session/fetch_page")
    def sessions(self, request: Request) -> Any:
        """The cursor is inclusive."""
        self.authorize(request)
        count, rows = request.number("count", 100), list(map(summary, self.listed(None)))
        if not 2 <= count <= 100 or request.query.get("lte_cursor.pinned") not in ("true", "false"):
            return envelope(None, 1, "ILLEGAL_COUNT")
        if "lte_cursor.updated_at" in request.query:
            cursor = (request.query["lte_cursor.pinned"] == "true", float(request.query["lte_cursor.updated_at"]))
            rows = [row for row in rows if (row["pinned"], row["updated_at"]) <= cursor]
        count = min(count, self.page_size)
        return envelope({"chat_sessions": rows[:count], "has_more": len(rows) > count})

    @route("/api/v0/share/content")
    def shared(self, request: Request) -> Any:
        chat = self.shares.get(request.query.get("share_id", ""))
        if chat is None:
            return envelope(None, 1, "share does not exist")
        return envelope({"title": chat.title, "messages": messages(chat, request)})

    @route("/api/file")
    def file(self, request: Request) -> Response:
        signed = request.host == self.hosts[1] and request.query.get("ty") in ("r", "p")
        return upload_in(self.chats.get(request.query.get("state", "")) if signed else None, request.query["file_id"])
