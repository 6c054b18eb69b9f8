"""A stand-in for chat.mistral.ai, which speaks tRPC."""

import json
from typing import Any

from ctxport.standins.chats import Chat, iso
from ctxport.standins.scripted import Message, Scripted, shown
from ctxport.standins.standin import route
from ctxport.standins.wire import Request, Response, json_response


def failure(code: str, status: int) -> Any:
    return {"error": {"json": {"message": code, "data": {"code": code, "httpStatus": status}}}}


def summary(chat: Chat) -> Any:
    titles = {"title": "New chat", "generatedTitle": chat.title, "userTitle": None}
    return {"id": chat.id, **titles, "updatedAt": iso(chat.updated), "pinned": chat.pinned, "projectId": chat.project}


def written(message: Message, turn: int, replaced: bool) -> Any:
    halves = [{"type": "text", "text": text} for text in (message.text[:5], message.text[5:])]
    return {
        "id": message.id,
        "role": message.role,
        "content": message.text,
        "contentChunks": halves if message.role == "assistant" else None,
        "turn": turn,
        "version": int(replaced and message.shown),
        "nextVersion": None if message.shown else 1,
        "parentId": message.parent,
        "createdAt": iso(message.time),
        "files": [{"type": "image", "name": message.upload.name}] if message.upload else [],
    }


def messages(chat: Chat) -> list[Any]:
    """Newest first, since the order is not promised."""
    depths: dict[str | None, int] = {None: -1}
    for message in chat.raw.messages:
        depths[message.id] = depths[message.parent] + 1
    replaced = {depths[m.id] for m in chat.raw.messages if not m.shown} if shown(chat) else set()
    return [written(m, depths[m.id] // 2, depths[m.id] in replaced) for m in reversed(chat.raw.messages)]


class Mistral(Scripted):
    id = "mistral"
    name = "Mistral"
    hosts = ("chat.mistral.ai",)
    home = "/chat"
    chat_path = "/chat/"
    extras = ("upload",)
    has_header = False

    @route("/api/trpc/([^/]+)")
    def trpc(self, request: Request, names: str) -> Response:
        try:
            inputs = json.loads(request.query["input"] if request.query["batch"] == "1" else "")
            calls = [(name, dict(inputs[str(index)]["json"])) for index, name in enumerate(names.split(","))]
        except (KeyError, TypeError, ValueError):
            return json_response([failure("BAD_REQUEST", 400)], 400)
        replies = [self.call(*call) if self.has_session(request) else failure("UNAUTHORIZED", 401) for call in calls]
        statuses = {reply["error"]["json"]["data"]["httpStatus"] if "error" in reply else 200 for reply in replies}
        return json_response(replies, statuses.pop() if len(statuses) == 1 else 207)

    def call(self, name: str, asked: dict[str, Any]) -> Any:
        chat = self.chats.get(asked.get("id" if name == "chat.byId" else "chatId", ""))
        if name == "chat.last":
            items = list(map(summary, self.listed(None)))
        elif chat and name == "message.all":
            items = messages(chat)
        elif chat and name == "chat.byId":
            return {"result": {"data": {"json": summary(chat)}}}
        else:
            return failure("NOT_FOUND", 404)
        page, cursor = self.paged(items, asked.get("cursor"))
        return {"result": {"data": {"json": {"items": page, "nextCursor": cursor}}}}
