"""A stand-in for www.kimi.com, and for www.kimi.ai with its own accounts. Its replies leave out empty fields."""

import functools
from typing import Any

from standins.chats import Chat, iso
from standins.expiring import Expiring
from standins.scripted import HIDDEN, Message, children
from standins.standin import route
from standins.wire import Refusal, Request, Response

SERVICE = r"/apiv2/kimi\.(?:gateway\.)?chat\.v1\.ChatService"
UNAUTHENTICATED = {"code": "unauthenticated", "message": "invalid user token"}
MARK = "\ue3a0cite\U0001f6e0web_search:1#0\ue3a8"
NOBODY, ROOT = "00000000-0000-0000-0000-000000000000", "5eed5eed-0000-4000-8000-000000000003"


def filled(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def summary(chat: Chat) -> Any:
    return filled(id=chat.id, name=chat.title, createTime=iso(chat.updated - 600), updateTime=iso(chat.updated))


def written(message: Message, below: list[str]) -> Any:
    blocks: list[Any] = [{"think": {"content": message.thinking}}] if message.thinking else []
    if file := message.upload:
        meta = {"name": file.name, "contentType": file.media_type, "sizeBytes": str(len(file.content))}
        blocks.append({"file": {"meta": meta, "blob": {"signUrl": "https://uploads.example/a?sig=x"}}})
    chunks = [{"id": "1", "base": message.source._asdict(), "refIndex": "web_search:1#0"}] if message.source else []
    return filled(
        id=message.id,
        parentId=message.parent or ROOT,
        childrenMessageIds=below,
        role=message.role,
        status="MESSAGE_STATUS_COMPLETED",
        createTime=iso(message.time),
        blocks=[*blocks, {"text": filled(content=message.cited(MARK))}],
        refs=filled(searchChunks=chunks, usedSearchChunks=chunks),
    )


class Kimi(Expiring):
    id = "kimi"
    name = "Kimi"
    hosts = ("www.kimi.com", "www.kimi.ai")
    chat_path = "/chat/"
    tells_branch = False
    has_header = False

    @functools.cached_property
    def abroad(self) -> "Kimi":
        """The other region, where the user is a guest until a test signs them in."""
        other: Kimi = type("KimiAbroad", (Kimi,), {"hosts": self.hosts[1:], "__module__": __name__})()
        other.signed_in = False
        return other

    def reset(self) -> None:
        super().reset()
        if "abroad" in vars(self):
            vars(self).pop("abroad").heal()

    def handle(self, request: Request) -> Response:
        return super().handle(request) if request.host == self.hosts[0] else self.abroad.handle(request)

    def keeps(self) -> dict[str, str | None]:
        return {"access_token": self.issue(self.user if self.signed_in else "guest")[0], "refresh_token": HIDDEN}

    def asked(self, request: Request) -> Any:
        if self.bearer(request) is None:
            raise Refusal(401, UNAUTHENTICATED)
        return request.json()

    def chat_for(self, request: Request) -> Chat:
        chat = self.chats.get(self.asked(request).get("chatId"))
        if chat is None or self.bearer(request) != self.user:
            raise Refusal(404, {"code": "not_found", "message": "chat not found"})
        return chat

    @route(r"/apiv2/kimi\.gateway\.order\.v1\.SubscriptionService/GetSubscription", "POST")
    def subscription(self, request: Request) -> Any:
        if self.asked(request) != {} or self.bearer(request) != self.user:
            raise Refusal(401, UNAUTHENTICATED)
        return {"subscription": {"goods": {"title": "Free"}}}

    @route(f"{SERVICE}/GetChat", "POST")
    def chat(self, request: Request) -> Any:
        return {"chat": summary(self.chat_for(request))}

    @route(f"{SERVICE}/ListMessages", "POST")
    def messages(self, request: Request) -> Any:
        chat, asked = self.chat_for(request), request.json()
        below = children(chat)
        root = filled(id=ROOT, parentId=NOBODY, childrenMessageIds=below[None], role="system")
        messages = [root, *(written(message, below[message.id]) for message in chat.raw.messages)]
        if asked.get("direction") != "DIRECTION_FORWARD":
            messages.reverse()
        page, token = self.paged(messages, asked.get("pageToken"), asked.get("pageSize"))
        return filled(messages=page, nextPageToken=token)

    @route(r"/apiv2/kimi\.chat\.v1\.ChatService/ListChats", "POST")
    def rows(self, request: Request) -> Any:
        asked = self.asked(request)
        chats = self.matching(asked.get("query")) if self.bearer(request) == self.user else []
        pinned = [summary(chat) for chat in chats if chat.pinned and asked.get("includePinned")]
        page, token = self.paged([c for c in chats if not c.pinned], asked.get("pageToken"), asked.get("pageSize"))
        return filled(chats=list(map(summary, page)), pinnedChats=pinned, nextPageToken=token)
