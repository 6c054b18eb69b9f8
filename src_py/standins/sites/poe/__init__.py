"""A stand-in for poe.com. A page embeds its newest messages; the rest need a key that only the site's script has."""

import json
import secrets
from dataclasses import replace
from typing import Any

from standins.chats import Chat
from standins.scripted import HIDDEN, Message, Scripted, shown
from standins.standin import route
from standins.wire import Refusal, Request, Response

BOT = {"displayName": "Assistant", "nickname": "capybara"}


def edge(message: Message) -> Any:
    uploads, link = [message.upload] if message.upload else [], f"https://pfst.cf2.poecdn.net/base/{message.id}"
    thinking = f"*Thinking...*\n\n> {message.thinking}\n\n" if message.thinking else ""
    node = {
        "messageId": int(message.id),
        "author": "human" if message.role == "user" else BOT["nickname"],
        "bot": None if message.role == "user" else BOT,
        "text": thinking + message.text,
        "creationTime": int(message.time * 1_000_000),
        "state": "complete",
        "contentType": "text_markdown",
        "isDeleted": not message.shown,
        "attachments": [
            {"name": f.name, "isInline": False, "file": {"url": link, "mimeType": f.media_type}} for f in uploads
        ],
    }
    return {"cursor": message.id, "node": node}


class Poe(Scripted):
    id = "poe"
    name = "Poe"
    hosts = ("poe.com",)
    session_cookie = "p-b"
    chat_path = "/chat/"
    share_path = "/s/"
    extras = ("thinking", "upload")
    serves_whole_chats = False

    def new_chat_id(self) -> str:
        return "3k" + secrets.token_hex(8)

    def new_share_id(self) -> str:
        return "Ad" + secrets.token_hex(9)

    def new_message_id(self, number: int) -> str:
        return str(13_692_000 + number)

    def with_data(self, request: Request, query: Any) -> Response:
        preview = {"edges": [edge(Message("1", None, "user", HIDDEN, 0))], "pageInfo": {"hasPreviousPage": False}}
        sidebar = {"chats": {"edges": [{"node": {"chatCode": "another", "messagesConnection": preview}}]}}
        props = {"pageProps": {"data": {"mainQuery": sidebar | query}}}
        data = json.dumps({"page": request.path, "props": props}).replace("<", "\\u003c")
        return self.page_with(request, f'<script id="__NEXT_DATA__" type="application/json">{data}</script>')

    def newest(self, chat: Chat) -> Any:
        messages = chat.raw.messages[-self.page_size :]
        info = {"hasPreviousPage": len(messages) < len(chat.raw.messages), "startCursor": messages and messages[0].id}
        connection = {"pageInfo": info, "edges": list(map(edge, messages))}
        return {"chatCode": chat.id, "title": chat.title, "defaultBotObject": BOT, "messagesConnection": connection}

    @route("/chat/([^/]+)")
    def chat_page(self, request: Request, code: str) -> Response:
        if not self.signed_in:
            return replace(self._with_cookies(Response(307)), headers={"Location": "/login"})
        return self.with_data(request, {"chatOfCode": self.newest(self.chats[code]) if code in self.chats else None})

    @route("/s/([^/]+)")
    def share_page(self, request: Request, code: str) -> Response:
        if code not in self.shares:
            return self.with_data(request, {"chatShare": None})
        page, cursor = self.paged(shown(self.shares[code]), None)
        connection = {"edges": list(map(edge, page)), "pageInfo": {"hasNextPage": bool(cursor), "endCursor": cursor}}
        return self.with_data(
            request, {"chatShare": {"chatBot": BOT, "shareCode": code, "messagesConnection": connection}}
        )

    @route("/login")
    def login(self, request: Request) -> Response:
        return self.with_data(request, {})

    @route("/api/gql_POST", "POST")
    def graphql(self, request: Request) -> Any:
        raise Refusal(403, {"errors": [{"message": "Invalid formkey"}]})
