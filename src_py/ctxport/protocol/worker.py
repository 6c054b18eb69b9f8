"""What a content script asks the worker."""

from typing_extensions import TypedDict

from ctxport.core.host import AppCall, Lane, Reply, Request
from ctxport.core.manifest import AdapterManifest
from ctxport.protocol.method import Method


class TurnWanted(TypedDict):
    site: str
    lane: Lane
    paced: bool


class Turn(TypedDict):
    granted: bool
    held_ms: float
    """How long the site's rate limit, or its budget, still holds the lane."""
    saving: bool
    """It is the budget."""


class Hold(TypedDict):
    site: str
    lane: Lane
    until: float
    spent: bool
    """The site has said that none of its budget is left."""


class AppWanted(TypedDict, total=False):
    """What the site refused: a stored token, for the app to renew, or a call, for the app to show a better one."""

    token: str
    call: AppCall


class AppSeen(TypedDict):
    token: str
    calls: list[AppCall]


class Chat(TypedDict):
    id: str
    """Empty for the open page, which is read by its URL."""
    url: str
    title: str


class ExportWanted(TypedDict):
    site: str
    chats: list[Chat] | None
    """None for the whole account."""


SITE_HERE: Method[None, AdapterManifest | None] = Method("catalog.site", repeatable=True)
LOAD_SCRIPT: Method[str, None] = Method("scripts.load", repeatable=True)
TAKE_TURN: Method[TurnWanted, Turn] = Method("pacing.turn", repeatable=True)
HOLD_SITE: Method[Hold, None] = Method("pacing.hold", repeatable=True)
SLEEP: Method[float, None] = Method("pacing.sleep", repeatable=True)
FETCH_FROM_FILE_HOST: Method[Request, Reply] = Method("files.fetch", repeatable=True)
WATCH_TAB: Method[None, list[AppCall]] = Method("app.watch", repeatable=True)
"""The requests that the asking tab makes in the next moment."""
RUN_APP: Method[AppWanted, AppSeen] = Method("app.run", repeatable=True)
OPEN_EXPORT: Method[ExportWanted, None] = Method("pages.export")
OPEN_OPTIONS: Method[None, None] = Method("pages.options", repeatable=True)
