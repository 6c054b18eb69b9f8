"""A base for stand-ins that keep a chat as a neutral script, and write the site's own format at each request."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from standins import shell
from standins.chats import Chat, File, Item, Turn, new_id, page_of
from standins.standin import StandIn
from standins.wire import Refusal, Request, Response

HIDDEN = "The site does not show this"  # in every abandoned message, system prompt and secret
THINKING = "Weighing the two options"
UPLOAD = File("tide-chart.png", b"\x89PNG\r\n\x1a\n a chart", "image/png")


class Source(NamedTuple):
    title: str
    url: str


SOURCE = Source("Tide tables", "https://example.org/tides")


@dataclass
class Message:
    id: str
    parent: str | None
    role: str
    text: str
    time: float
    shown: bool = True
    thinking: str = ""
    source: Source | None = None
    upload: File | None = None

    def cited(self, mark: str) -> str:
        """The text, with the site's citation mark if it has a source."""
        return self.text + mark if self.source else self.text


@dataclass
class Script:
    title: str
    updated: float
    messages: list[Message]  # in the order they were written


class Scripted(StandIn):
    """Every chat has an edited first prompt and a regenerated last answer. A site without branches leaves them out."""

    chat_path: ClassVar[str]
    share_path: ClassVar[str | None] = None
    remembers_leaf: ClassVar[bool] = False  # then the user has gone back, and the newest answer is not the shown one
    tells_branch: ClassVar[bool] = True  # or nothing says which branch is on screen
    extras: ClassVar[tuple[str, ...]] = ("thinking", "source", "upload")  # those whose format is known
    serves_whole_chats: ClassVar[bool] = True  # or only the page can load the older messages
    has_header: ClassVar[bool] = True
    rows_have_ids: ClassVar[bool] = True

    def reset(self) -> None:
        super().reset()
        self.page_size = 10  # the most that any paged route gives, whatever is asked
        self.token = self.new_token()

    def switch_user(self, user: str) -> None:
        super().switch_user(user)
        self.token = self.new_token()

    def new_token(self) -> str:
        return new_id()

    def new_chat_id(self) -> str:
        return new_id()

    def new_share_id(self) -> str:
        return new_id()

    def new_message_id(self, number: int) -> str:
        return new_id()

    def compose(self, title: str, turns: list[Turn], updated: float) -> Script:
        messages: list[Message] = []

        def write(parent: str | None, role: str, text: str) -> str:
            number = len(messages) + 1
            time = updated - len(turns) - 4 + number
            messages.append(Message(self.new_message_id(number), parent, role, text, time, text != HIDDEN))
            return messages[-1].id

        parent = None
        if turns:
            write(write(None, "user", HIDDEN), "assistant", HIDDEN)
        for turn in turns:
            regenerated = turn is turns[-1] and turn.role == "assistant"
            if regenerated and not self.remembers_leaf:
                write(parent, turn.role, HIDDEN)
            written = write(parent, turn.role, turn.text)
            if regenerated and self.remembers_leaf:
                write(parent, turn.role, HIDDEN)
            parent = written
        return Script(title, updated, messages)

    def adopt(self, raw: Script) -> Chat:
        return Chat(self.new_chat_id(), raw, raw.title, raw.updated)

    def enrich(self, chat_id: str) -> str:
        """Give the first prompt `UPLOAD`, and the last answer `THINKING` and `SOURCE`."""
        messages = shown(self.chats[chat_id])
        messages[0].upload, messages[-1].thinking, messages[-1].source = UPLOAD, THINKING, SOURCE
        return chat_id

    def share(self, chat_id: str) -> str:
        share_id = self.new_share_id()
        self.shares[share_id] = snapshot = copy.deepcopy(self.chats[chat_id])
        snapshot.raw.messages = shown(snapshot)
        return f"{self.origin}{self.share_path}{share_id}"

    def turns_of(self, chat: Chat) -> list[Turn]:
        return [Turn(message.role, message.text, message.id) for message in shown(chat)]

    def path_of(self, chat: Chat) -> str:
        return self.chat_path + chat.id

    def view_of(self, request: Request) -> shell.View:
        if self.share_path and request.path.startswith(self.share_path):
            return shell.View("share", self.shares.get(request.path.removeprefix(self.share_path)))
        return super().view_of(request) if self.signed_in else shell.View("home")

    def page_with(self, request: Request, markup: str) -> Response:
        """The app's page, with data that the site embeds in it."""
        page = self._with_cookies(shell.page(self, request))
        return replace(page, body=page.body.replace(b"</head>", markup.encode() + b"</head>", 1))

    def has_bearer(self, request: Request) -> bool:
        return self.signed_in and request.headers.get("authorization") == f"Bearer {self.token}"

    def paged(self, items: Sequence[Item], cursor: Any, size: Any = None) -> tuple[Sequence[Item], str | None]:
        """One page and the next cursor. Like the sites' own, a cursor is opaque and has characters to escape."""
        start = str(cursor or "at+/0=").removeprefix("at+/").removesuffix("=")
        if not start.isdecimal() or cursor not in (None, "", f"at+/{start}="):
            raise Refusal(400, {"message": "Invalid cursor"})
        page, following = page_of(items, int(start), min(int(size or self.page_size), self.page_size))
        return page, f"at+/{following}=" if following else None

    def numbered(self, items: Sequence[Item], index: int) -> Sequence[Item]:
        """One page, counted from 0."""
        return page_of(items, index * self.page_size, self.page_size)[0] if index >= 0 else []

    def matching(self, query: str | None, workspace: str | None = None) -> list[Chat]:
        """The chats that hold `query`, or all of them."""
        return [chat for chat, _ in self.search(workspace, query)] if query else self.listed(workspace)


def shown(chat: Chat) -> list[Message]:
    return [message for message in chat.raw.messages if message.shown]


def exchanges(chat: Chat) -> list[tuple[Message, Message | None]]:
    """Each shown prompt with its answer."""
    messages = shown(chat)
    answers = {message.parent: message for message in messages}
    return [(message, answers.get(message.id)) for message in messages if message.role == "user"]


def children(chat: Chat) -> dict[str | None, list[str]]:
    """The ids below each message, oldest first. The roots are below None."""
    below: dict[str | None, list[str]] = {None: []} | {message.id: [] for message in chat.raw.messages}
    for message in chat.raw.messages:
        below[message.parent].append(message.id)
    return below


def leaf(chat: Chat) -> str | None:
    return next((message.id for message in reversed(shown(chat))), None)


def upload_in(chat: Chat | None, message_id: str) -> Response:
    """The bytes of a message's upload."""
    for message in chat.raw.messages if chat else []:
        if message.id == message_id and message.upload:
            return Response(200, message.upload.content, {"Content-Type": message.upload.media_type})
    raise Refusal(404, {"message": "File not found"})
