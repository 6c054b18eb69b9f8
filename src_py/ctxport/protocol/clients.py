"""What the MCP server asks the worker for an AI client, and what the options and the approval prompt ask about them."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from ctxport.bundle.options import Options
from ctxport.core.model import Account, Summary
from ctxport.core.record import Record
from ctxport.history.pages import Bookmark
from ctxport.history.search import Finding, SearchKind
from ctxport.protocol.method import Method
from ctxport.protocol.tools import AdapterPage

Level = Literal["off", "ask", "allow"]
LEVELS: list[Level] = ["off", "ask", "allow"]
MOST_CALLS = 200
"""In the log."""
NEWS = "ai-clients"
"""Names the database of the choices and the log, and the channel on which pages hear that they have changed."""
SiteState = Literal["open", "closed", "disabled"]
"""`disabled` where CtxPort itself is off for the site."""
Outcome = Literal["running", "done", "failed", "refused", "denied", "unanswered", "cancelled", "interrupted"]
Verdict = Literal["deny", "once", "always"]


class SiteAccess(TypedDict):
    site: str
    name: str
    state: SiteState
    search: SearchKind


class ToolAccess(TypedDict):
    tool: str
    description: str
    level: Level


class AdapterAccess(TypedDict):
    adapter: str
    name: str
    hosts: list[str]
    edition: str
    tools: list[ToolAccess]


class LoggedCall(TypedDict):
    id: str
    time: float
    client: str
    tool: str
    target: str
    outcome: Outcome
    count: int


class Choices(TypedDict):
    adapters: list[AdapterAccess]
    calls: list[LoggedCall]


class SiteChoice(TypedDict):
    site: str
    open: bool


class ToolChoice(TypedDict):
    adapter: str
    edition: str
    """The one that the user was shown."""
    tool: str
    level: Level


class Question(TypedDict):
    client: str
    adapter: str
    tool: str
    description: str
    origin: str
    title: str
    arguments: object


class Answer(TypedDict):
    id: str
    answer: Verdict


CHOICES: Method[None, Choices] = Method("clients.choices", repeatable=True, pages_only=True)
SITE_ACCESS: Method[None, list[SiteAccess]] = Method("clients.sites", repeatable=True, pages_only=True)
SET_SITE: Method[SiteChoice, bool] = Method("clients.set_site", pages_only=True)
"""False if the desktop may still go by the earlier ticks."""
TELL_TICKS: Method[None, bool] = Method("clients.tell_ticks", repeatable=True, pages_only=True)
"""The same, once a site has been turned off or on."""
SET_TOOL: Method[ToolChoice, None] = Method("clients.set_tool", pages_only=True)
CLEAR_CALLS: Method[None, None] = Method("clients.clear_calls", pages_only=True)
QUESTION: Method[str, Question | None] = Method("clients.question", pages_only=True)
ANSWER: Method[Answer, None] = Method("clients.answer", pages_only=True)


# The rest cross the link.


class ForClient(TypedDict):
    client: str
    """What it calls itself, for the prompt and the log."""


class ForSite(ForClient):
    site: str
    """Its id or its name."""


class ForUrl(ForClient):
    url: str


class HistoryPlace(TypedDict):
    host: str
    """Which installation: its first host permission."""
    account: Account | None
    """Known from the first page on, so that the list cannot go on in another."""
    bookmark: Bookmark | None


class ListWanted(ForSite):
    place: HistoryPlace | None
    """None at first, then what the last answer gave."""


class HistoryPage(TypedDict):
    rows: list[Summary]
    place: HistoryPlace | None


class ChatRead(TypedDict):
    record: Record
    options: Options
    """The user's settings for a copy."""


class SearchWanted(ForClient):
    query: str
    site: str | None
    skip: NotRequired[list[str]]
    """The ids of sites for which the library has answered."""


class Findings(TypedDict):
    findings: list[Finding]
    closed: list[str]
    options_url: str


class ToolWanted(ForClient):
    adapter: str
    tool: str
    arguments: object


class Opened(TypedDict):
    origin: str
    loaded: bool
    pages: list[AdapterPage]


class Screenshot(TypedDict):
    jpeg: str
    """In base64."""
    width: int
    height: int
    origin: str


class Overview(TypedDict):
    pages: list[AdapterPage]
    adapters: list[AdapterAccess]
    sites: list[SiteAccess]


class TickedSite(TypedDict):
    site: str
    name: str
    servers: list[str]
    """Of a self-hosted site, the host permissions that the tick covers."""


class Ticks(TypedDict):
    """What the desktop needs to answer for a profile from the library."""

    profile: str
    open: list[TickedSite]
    closed: list[str]
    options: Options
    options_url: str


class CallMade(ForClient):
    time: float
    tool: str
    target: str


SEARCH_HISTORY: Method[SearchWanted, Findings] = Method("history.search", repeatable=True)
LIST_HISTORY: Method[ListWanted, HistoryPage] = Method("history.list", repeatable=True)
READ_HISTORY: Method[ForUrl, ChatRead] = Method("history.read", repeatable=True)
# The server asks these before it hands out each further page of what it holds.
MAY_LIST_ON: Method[ForSite, None] = Method("history.list_on", repeatable=True)
MAY_READ_ON: Method[ForUrl, None] = Method("history.read_on", repeatable=True)
CURRENT_TICKS: Method[None, Ticks] = Method("clients.ticks", repeatable=True)
LOG_CALL: Method[CallMade, None] = Method("clients.log_call")
"""One that the library has answered."""
OVERVIEW: Method[None, Overview] = Method("clients.overview", repeatable=True)
CALL_TOOL: Method[ToolWanted, object] = Method("clients.call")
OPEN_TAB: Method[ForUrl, Opened] = Method("clients.open")
TAKE_SCREENSHOT: Method[ForClient, Screenshot] = Method("clients.screenshot")
ACCESS_CHANGED: Method[None, None] = Method("clients.access_changed")
"""From the worker: a server may hold a result that its client has yet to collect."""

# Answered by the host.
KEEP_TICKS: Method[Ticks, None] = Method("clients.keep_ticks")
TAKE_CALLS: Method[str, list[CallMade]] = Method("clients.take_calls")
"""Those made while that profile was closed, the oldest first. They are given once."""
