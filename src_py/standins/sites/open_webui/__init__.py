"""A stand-in for a server that runs Open WebUI. Its answers take turns in the current and the older format."""

from typing import Any

from standins.chats import Chat
from standins.expiring import jwt
from standins.scripted import HIDDEN, Message, Scripted, children, leaf, upload_in
from standins.standin import route
from standins.wire import Refusal, Request, Response

API = "/api/v1/chats"


def summary(chat: Chat) -> Any:
    return {"id": chat.id, "title": chat.title, "created_at": int(chat.updated) - 600, "updated_at": int(chat.updated)}


def body(chat: Chat, message: Message, older: bool) -> dict[str, Any]:
    if message.role == "user":
        key, uploads = f"{chat.id}_{message.id}", [message.upload] if message.upload else []
        return {
            "content": message.text,
            "files": [{"type": "file", "id": key, "url": key, "name": f.name} for f in uploads],
        }
    text, fields = message.cited(" [1]"), dict[str, Any](model="m", modelName="A model", done=True)
    if message.source:
        page = {"source": message.source.url, "name": message.source.title}
        fields["sources"] = [{"source": {"id": "web", "name": "search"}, "document": ["A snippet"], "metadata": [page]}]
    if older:
        details = (
            f'<details type="reasoning" done="true" duration="4">\n<summary>Thought</summary>\n> {message.thinking}'
        )
        return fields | {"content": f"{details}\n</details>\n{text}" if message.thinking else text}
    items = [(kind, t) for kind, t in (("reasoning", message.thinking), ("message", text)) if t]
    output = [{"type": kind, "content": [{"type": "output_text", "text": t}]} for kind, t in items]
    return fields | {"content": "", "output": output}


def conversation(chat: Chat) -> Any:
    below = children(chat)
    messages = {
        m.id: {"id": m.id, "parentId": m.parent, "childrenIds": below[m.id], "role": m.role, "timestamp": int(m.time)}
        | body(chat, m, number % 4 == 1)
        for number, m in enumerate(chat.raw.messages)
    }
    history = {"currentId": leaf(chat), "messages": messages}
    inner = {"title": chat.title, "models": ["m"], "params": {"system": HIDDEN}, "messages": [], "history": history}
    return summary(chat) | {"current_message_id": leaf(chat), "folder_id": chat.project, "chat": inner}


class OpenWebUI(Scripted):
    id = "open-webui"
    name = "Open WebUI"
    hosts = ("webui.example",)
    chat_path = "/c/"
    share_path = "/s/"
    remembers_leaf = True

    def reset(self) -> None:
        super().reset()
        self.pages_archive = True  # older releases give all of it, whatever page is asked for

    def new_token(self) -> str:
        return jwt(4_000_000_000, self.user, "id")

    def local_storage(self) -> dict[str, str | None]:
        return {"token": self.token if self.signed_in else None}

    def authorize(self, request: Request) -> None:
        if not self.has_bearer(request):
            raise Refusal(401, {"detail": "Not authenticated"})

    @route("/api/version")
    def version(self, request: Request) -> Any:
        return {"version": "0.12.4"}

    @route("/api/config")
    def config(self, request: Request) -> Any:
        return {
            "status": True,
            "name": "Our chat",
            "version": "0.12.4",
            "default_locale": "",
            "features": {"auth": True},
        }

    @route(f"{API}/(share/)?(?!search|archived)([^/]+)")
    def chat(self, request: Request, shared: str | None, key: str) -> Any:
        self.authorize(request)
        chat = (self.shares if shared else self.chats).get(key)
        if chat is None:
            raise Refusal(401, {"detail": "We could not find what you're looking for :/"})
        return conversation(chat)

    @route(f"{API}/(search)?")
    def rows(self, request: Request, searching: str | None) -> Any:
        self.authorize(request)
        chats, query = self.matching(request.query.get("text") if searching else None), request.query
        if not searching:
            chats = [chat for chat in chats if not chat.pinned or query.get("include_pinned") == "true"]
            chats = [chat for chat in chats if not chat.project or query.get("include_folders") == "true"]
        chats = [chat for chat in chats if not chat.archived]
        chats.sort(key=lambda chat: -chat.updated)
        return list(map(summary, self.numbered(chats, request.number("page", 1) - 1) if "page" in query else chats))

    @route(f"{API}/archived")
    def archived(self, request: Request) -> Any:
        self.authorize(request)
        chats = self.listed(None, archived=True)
        return list(map(summary, self.numbered(chats, request.number("page", 1) - 1) if self.pages_archive else chats))

    @route("/api/v1/files/([^/]+)_([^/]+)/content")
    def file(self, request: Request, chat_id: str, message_id: str) -> Response:
        self.authorize(request)
        return upload_in(self.chats.get(chat_id), message_id)
