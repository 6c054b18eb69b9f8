"""A stand-in for chat.mistral.ai, which speaks tRPC. A chat in a project stands for one from before the apps merged."""

import json
from typing import Any

from standins.chats import Chat, iso
from standins.scripted import Message, Scripted
from standins.standin import route
from standins.wire import Refusal, Request, Response, json_response

A_DATE = {"values": {"cursor": ["Date"]}, "v": 1}


def failure(code: str, status: int) -> Any:
    return {"error": {"json": {"message": code, "data": {"code": code, "httpStatus": status}}}}


def success(payload: Any) -> Any:
    return {"result": {"data": {"json": payload}}}


def summary(chat: Chat) -> Any:
    titles = {"title": "New chat", "generatedTitle": chat.title, "userTitle": None}
    return {"id": chat.id, **titles, "updatedAt": iso(chat.updated), "pinned": chat.pinned, "projectId": chat.project}


def chunks(answer: Message) -> list[Any]:
    found: list[Any] = []
    if answer.thinking:
        found.append({"type": "text", "text": answer.thinking, "_context": {"type": "reasoning", "contextId": "r"}})
    if answer.source:
        result = {"results": [answer.source._asdict()]}
        found.append({"type": "tool_call", "name": "web_search", "publicArguments": "{}", "publicResult": result})
    return found + [{"type": "text", "text": text} for text in (answer.text[:5], answer.text[5:])]


def messages(chat: Chat, marks: str) -> list[Any]:
    """Newest first. The versions of a message share the first one's id."""
    written: dict[str | None, Any] = {None: {"id": None, "version": None, "depth": -1}}
    versions: dict[str | None, list[Message]] = {}
    for message in chat.raw.messages:
        versions.setdefault(message.parent, []).append(message)
    for message in chat.raw.messages:
        parent, rivals = written[message.parent], versions[message.parent]
        version, is_answer = rivals.index(message), message.role == "assistant"
        is_replaced = message is not rivals[-1]
        written[message.id] = {
            "id": rivals[0].id,
            "role": message.role,
            "content": "" if is_answer else message.text,
            "contentChunks": chunks(message) if is_answer else None,
            "depth": parent["depth"] + 1,
            "turn": (parent["depth"] + 1) // 2,
            "version": version,
            "parentId": parent["id"],
            "parentVersion": parent["version"],
            "nextVersion": version + 1 if is_replaced and marks == "next_version" else None,
            "createdAt": iso(message.time),
            "files": [{"type": "image", "name": message.upload.name}] if message.upload else [],
        }
        if marks == "status":
            written[message.id]["status"] = "inactive" if is_replaced else "active"
        if is_answer:
            written[message.id]["generationStatus"] = "success"
    return [{k: v for k, v in written[m.id].items() if k != "depth"} for m in reversed(chat.raw.messages)]


class Mistral(Scripted):
    id = "mistral"
    name = "Mistral"
    hosts = ("chat.mistral.ai",)
    home = "/work"
    chat_path = "/work/"
    has_header = False

    def reset(self) -> None:
        super().reset()
        self.marks = "status"  # how a replaced message is told: or "next_version"
        self.dated_messages = False  # whether the messages' cursor is a date, as the list's is

    @route("/api/trpc/([^/]+)")
    def trpc(self, request: Request, names: str) -> Response:
        try:
            inputs = json.loads(request.query["input"] if request.query["batch"] == "1" else "")
            given = [(name, inputs[str(index)]) for index, name in enumerate(names.split(","))]
            calls = [(name, dict(one["json"]), one.get("meta") == A_DATE) for name, one in given]
        except (KeyError, TypeError, ValueError):
            return json_response([failure("BAD_REQUEST", 400)], 400)
        replies = [self.call(*call) if self.has_session(request) else failure("UNAUTHORIZED", 401) for call in calls]
        statuses = {reply["error"]["json"]["data"]["httpStatus"] if "error" in reply else 200 for reply in replies}
        return json_response(replies, statuses.pop() if len(statuses) == 1 else 207)

    def call(self, name: str, asked: dict[str, Any], is_dated: bool) -> Any:
        chat = self.chats.get(asked.get("id" if name == "chat.byId" else "chatId", ""))
        if is_dated != ("cursor" in asked and (name == "chat.last" or self.dated_messages)):
            return failure("BAD_REQUEST", 400)
        if name == "user.session":
            return success({"id": self._session, "user": {"id": self.user, "email": "demo@example.com"}})
        if name == "chat.last":
            chats = [
                c for c in self.listed(None) if asked.get("productType", "work") == ("chat" if c.project else "work")
            ]
            return self.before(list(map(summary, chats)), "updatedAt", asked.get("cursor"))
        if chat is None or name not in ("chat.byId", "canva.all", "message.all"):
            return failure("NOT_FOUND", 404)
        if name != "message.all":
            return success(summary(chat) if name == "chat.byId" else {"items": []})
        if self.dated_messages:
            return self.before(messages(chat, self.marks), "createdAt", asked.get("cursor"))
        try:
            page, cursor = self.paged(messages(chat, self.marks), asked.get("cursor"))
        except Refusal:
            return failure("BAD_REQUEST", 400)
        return success({"items": page, "nextCursor": cursor})

    def before(self, items: list[Any], key: str, time: str | None) -> Any:
        older = sorted((item for item in items if time is None or item[key] < time), key=lambda i: i[key], reverse=True)
        page = older[: self.page_size]
        return success({"items": page, "nextCursor": page[-1][key] if len(older) > len(page) else None})
