"""The hooks a site may define, and what they are given.

A hook wins over the manifest. One that returns None leaves the matter to the manifest. Hooks never fetch.
`hook_guard.py` catches what they raise, and checks what they return.
"""

from collections.abc import Awaitable, Callable
from typing import Any, NotRequired

from typing_extensions import TypedDict

from ctxport.core.host import Host
from ctxport.core.model import Message, Part, Source
from ctxport.core.notices import OF_MISSING_MESSAGES, Notice, in_english

Warn = Callable[[Notice], None]


class HookContext:
    """One reading of one conversation."""

    def __init__(self, host: Host | None, provider: str, url: str, conversation_id: str, document: Any = None) -> None:
        self._host = host
        self.provider = provider
        self.url = url
        self.link = ""
        """The address by which the conversation was asked for. It is empty where only the id is known."""
        self.conversation_id = conversation_id
        self.document = document
        self.template_vars: dict[str, str] = {}
        self.reply: Any = None
        """The whole reply, once it has arrived."""
        self.state: dict[str, Any] = {}
        """For hooks that carry something from one message to the next."""
        self.drawn_node = ""
        """Not for hooks, nor are the next three. The branch goes through this message, which the page shows."""
        self.nodes: dict[str, Any] = {}
        """The reply's tree, by id."""
        self.branch: list[str] = []
        """The ids of the nodes that were read."""
        self.has_other_nodes = False
        """Whether the tree has any besides."""
        self.passed_over: list[Any] = []
        """What `pass_over` was given for the message being read."""
        self.warnings: list[str] = []
        self.notices: dict[str, Notice] = {}
        self.causes: list[str] = []
        self.partial = False
        """Set it when the site gave only some of the messages."""

    def again(self) -> "HookContext":
        """For another reading of the same reply. It has what the requests left here."""
        other = HookContext(self._host, self.provider, self.url, self.conversation_id, self.document)
        other.link = self.link
        other.template_vars = self.template_vars
        other.state = dict(self.state)
        other.warnings = list(self.warnings)
        other.notices = dict(self.notices)
        other.causes = list(self.causes)
        other.partial = self.partial
        return other

    def location(self) -> str:
        """The address of the tab that asks. `url` is the conversation's, which need not be open."""
        return self._host.location() if self._host else self.url

    def seconds(self) -> int:
        """The time, in whole epoch seconds."""
        return int(self._host.now() / 1000) if self._host else 0

    def cookie(self, name: str) -> str | None:
        return self._host.stored("cookie", name) if self._host else None

    def local_storage(self, key: str) -> str | None:
        return self._host.stored("local_storage", key) if self._host else None

    def session_storage(self, key: str) -> str | None:
        return self._host.stored("session_storage", key) if self._host else None

    def warn(self, text: str | Notice) -> None:
        """Tell the user, in the front matter and the toast, that the copy lacks something.

        A `Notice` is shown in the user's language, and a string as it is.
        """
        if not isinstance(text, str):
            coded = text
            text = in_english(coded)
            self.notices[text] = coded
            self.partial = self.partial or coded["code"] in OF_MISSING_MESSAGES
        if text not in self.warnings:
            self.warnings.append(text)

    def withdraw(self, unfounded: Notice) -> None:
        """Not for hooks. Takes back a warning that the page has answered."""
        text = in_english(unfounded)
        if text in self.warnings:
            self.warnings.remove(text)
            del self.notices[text]


class Transformed(TypedDict):
    data: Any
    title: NotRequired[str | None]


class Content(TypedDict):
    """A text hook's fullest answer."""

    parts: list[Part]
    sources: NotRequired[list[Source]]
    unfinished: NotRequired[bool]
    starts_turn: NotRequired[bool]
    """Keeps this message apart from the reply before it, where `join_replies` would merge them."""


Extracted = str | list[Part] | Content | None
Variables = dict[str, str] | None


class AdapterHooks(TypedDict, total=False):
    extract_conversation_id: Callable[[str], str | None]
    """`url`: The id in a page's URL."""
    extract_auth: Callable[[HookContext], Variables | Awaitable[Variables]]
    """`ctx`: Template variables. It may be async."""
    extract_auth_headless: Callable[[HookContext], Variables | Awaitable[Variables]]
    """`ctx`: The same, in place of `extract_auth`, when a conversation is fetched by id."""
    build_request_url: Callable[[HookContext], str | None]
    """`ctx`: The whole URL of the main endpoint, from `ctx.template_vars`."""
    decode_reply: Callable[[str], Any]
    """`text`: The data in a reply that is not JSON. `errors` and paging read the result."""
    follow_up: Callable[[Any, HookContext], Any]
    """`reply, ctx`: One more request, as an `Endpoint`, that a page read by `html` needs."""
    transform_response: Callable[[Any, HookContext], Transformed | None]
    """`reply, ctx`: `{"data": ..., "title": ...}`, where `data` is what `parsing` then reads."""
    prepare_message: Callable[[Any, HookContext], Any]
    """`raw, ctx`: The message, reshaped for `parsing.parts`."""
    extract_message_text: Callable[[Any, HookContext], Extracted | Awaitable[Extracted]]
    """`raw, ctx`: A string, a list of parts, or `{"parts": ..., "sources": ..., "unfinished": ...}`. It is called in
    order along the visible branch, and may be async."""
    after_parse: Callable[[list[Message], HookContext], list[Message] | None]
    """`messages, ctx`: The final messages."""
