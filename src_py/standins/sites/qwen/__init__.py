"""A stand-in for chat.qwen.ai. Failures are HTTP 200."""

import json
from typing import Any

from standins.chats import Chat, new_id
from standins.expiring import Expiring, jwt
from standins.scripted import Message, children, leaf
from standins.standin import route
from standins.wire import Refusal, Request

API = "/api/v2/chats"
STATE, MARKER = "qwen_access_token_state", "qwen_token_logged_out_marker"
LONG_DEAD = 1_790_000_000


def envelope(data: Any, success: bool = True) -> Any:
    return {"success": success, "request_id": new_id(), "data": data}


def summary(chat: Chat) -> Any:
    return {"id": chat.id, "title": chat.title, "created_at": int(chat.updated) - 600, "updated_at": int(chat.updated)}


def body(message: Message) -> dict[str, Any]:
    if message.role == "user":
        link, uploads = (
            "https://cdn.qwenlm.ai/a?key=The-site-does-not-show-this",
            [message.upload] if message.upload else [],
        )
        files = [{"type": "image", "name": f.name, "file_type": f.media_type, "url": link} for f in uploads]
        return {"content": message.text, "files": files}
    phases: list[Any] = []
    if message.thinking:
        extra = {"summary_title": {"content": ["A plan"]}, "summary_thought": {"content": [message.thinking]}}
        phases.append({"phase": "thinking_summary", "content": "", "extra": extra})
    if message.source:
        phases.append({"phase": "web_search", "content": "", "extra": {"web_search_info": [message.source._asdict()]}})
    phases.append({"phase": "answer", "status": "finished", "content": message.text, "extra": None})
    return {"content": "", "model": "qwen3-max", "modelName": "Qwen3-Max", "done": True, "content_list": phases}


class Qwen(Expiring):
    id = "qwen"
    name = "Qwen"
    hosts = ("chat.qwen.ai",)
    chat_path = "/c/"
    remembers_leaf = True
    rows_have_ids = False
    subject_claim = "id"

    def reset(self) -> None:
        super().reset()
        self.old_keys = False  # the app of before 2026-09-30

    def keeps(self) -> dict[str, str | None]:
        """The present app leaves its predecessor's last token where it was."""
        lingering: dict[str, str | None] = {"token": jwt(LONG_DEAD, "user", "id"), "at_expire_time": f"{LONG_DEAD}000"}
        if not self.signed_in:
            return lingering | {STATE: None, MARKER: "1"}
        token, ends = self.issue(self.user)
        if self.old_keys:
            return {STATE: None, MARKER: None, "token": token, "at_expire_time": str(int(ends * 1000))}
        times = {"expiresAt": int(ends * 1000), "updatedAt": int((ends - self.token_life) * 1000)}
        return lingering | {STATE: json.dumps({"version": 1, "stateId": "s1", "token": token} | times), MARKER: None}

    def authorize(self, request: Request) -> None:
        if self.bearer(request) != self.user or request.headers.get("source") != "web":
            raise Refusal(200, envelope({"code": "Unauthorized"}, False))

    @route(f"{API}/(?!pinned)([^/]+)")
    def conversation(self, request: Request, chat_id: str) -> Any:
        """The array has the shown branch. The object is empty for a short chat, and has the whole tree otherwise."""
        self.authorize(request)
        if chat_id not in self.chats:
            return envelope({"code": "Not_Found"}, False)
        chat = self.chats[chat_id]
        below = children(chat)
        tree = {
            m.id: {
                "id": m.id,
                "parentId": m.parent,
                "childrenIds": below[m.id],
                "role": m.role,
                "timestamp": int(m.time),
            }
            | body(m)
            for m in chat.raw.messages
        }
        branch = [tree[turn.id] for turn in self.turns_of(chat)]
        sent = branch[-request.number("limit", len(branch)) :]
        history = {"currentId": leaf(chat), "messages": tree if len(branch) > 2 and sent == branch else {}}
        inner = {"history": history | {"pagination": {"has_more_older": sent != branch}}, "messages": sent}
        return envelope(summary(chat) | {"currentId": leaf(chat), "chat": inner})

    @route(f"{API}/(pinned)?")
    def rows(self, request: Request, pinned: str | None) -> Any:
        self.authorize(request)
        chats = [chat for chat in self.listed(None) if chat.pinned == bool(pinned)]
        return envelope(list(map(summary, chats if pinned else self.numbered(chats, request.number("page", 1) - 1))))
