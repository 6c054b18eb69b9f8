"""What the engine is handed to reach the world. The content script has one; tests bring their own."""

from collections.abc import Awaitable, Callable
from typing import Literal, NotRequired, Protocol

from typing_extensions import TypedDict

from ctxport.core.errors import CtxPortError
from ctxport.core.model import Account

Lane = Literal["read", "list", "file"]
Store = Literal["cookie", "local_storage", "session_storage"]


class Request(TypedDict):
    url: str
    method: str
    headers: dict[str, str]
    body: str | None
    credentials: str
    cache: str
    referrer: str | None
    timeout_ms: int
    binary: bool
    borrows: NotRequired[bool]
    """It is made for the account from which headers have been borrowed."""
    confined: NotRequired[bool]
    """It fails rather than follow a redirect to another origin."""


class Reply(TypedDict):
    status: int
    headers: dict[str, str]
    """Names in lower case."""
    text: str
    base64: NotRequired[str]
    """In place of the text, when a binary request succeeds."""


class AppCall(TypedDict):
    """A request of the site's own app."""

    url: str
    headers: dict[str, str]
    """Those that may be borrowed. Names in lower case."""


class RefusedCall(AppCall):
    """A request of ours."""

    signed_out: bool
    """The site took it for a visitor's."""


class Job:
    """One thing the user asked for, and its way to be cancelled.

    A paced job takes its turn with the site's other bulk work. `patience_ms` is the longest rate limit that it
    waits out, telling `on_wait` the milliseconds left.
    """

    def __init__(
        self, paced: bool = False, patience_ms: int = 15_000, on_wait: Callable[[float], None] | None = None
    ) -> None:
        self.paced = paced
        self.patience_ms = patience_ms
        self.on_wait = on_wait
        self.account: Account | None = None
        """If set, the job runs in this account or fails."""
        self.lane: Lane = "read"
        """What it is asking for now. A site may limit one lane and not the others."""
        self.yields = False
        """Nobody is waiting for it, so it lets the user's other work go first, and leaves that some of the budget."""
        self.speculative = False
        """The user has not asked yet, and may not. It tries once, holds nothing up, and what it gets soon expires."""
        self.may_run_app = True
        """Whether the site's app may be started in a background tab, after a refusal."""
        self.raw_replies: dict[str, Callable[[], str]] | None = None
        """If set, each chat that is read leaves its raw reply here, by its id. See `core/http/raw_reply.py`."""
        self.borrowed = False
        """Whether it was served with headers borrowed from the site's app."""
        self.cancelled = False
        self.interrupts: list[Callable[[], None]] = []
        """The host lists here how to stop what it is doing for this job."""

    def cancel(self) -> None:
        self.cancelled = True
        for interrupt in list(self.interrupts):
            interrupt()

    def raise_if_cancelled(self) -> None:
        """For after a wait that cancelling does not interrupt, such as a script's loading."""
        if self.cancelled:
            raise CtxPortError("cancelled")


class Host(Protocol):
    def now(self) -> float:
        """Epoch milliseconds."""

    def origin(self) -> str:
        """Of the page, such as `https://example.com`. That of a self-hosted site has its sub-path too."""

    def location(self) -> str:
        """The page's whole address."""

    def stored(self, store: Store, key: str) -> str | None:
        """A cookie's decoded value, or an entry of the page's storage."""

    def send(self, request: Request, job: Job) -> Awaitable[Reply]:
        """Raises `CtxPortError` of the kind `offline`, `timeout` or `cancelled` when no whole reply arrives."""

    def sleep(self, milliseconds: float, job: Job) -> Awaitable[None]:
        """May return early when the job is cancelled."""

    def take_turn(self, site: str, job: Job) -> Awaitable[None]:
        """Count a request against the site's pacing, and wait until it is due if the job is paced.

        Raises `rate_limited` when the site is on hold for longer than the job's patience.
        """

    def hold(self, site: str, until: float) -> None:
        """Keep the site's paced jobs, in every tab, waiting until that time."""


class BrowserHost(Host, Protocol):
    """What a host may offer besides. The engine looks for each method before it calls it."""

    def stored_keys(self, store: Store) -> list[str]:
        """Of local or session storage, for a lookup's `key_pattern`."""

    def hold_lane(self, site: str, lane: Lane, until: float, spent: bool) -> None:
        """In place of `hold`, for one lane. `spent`: the site has said that none of its budget is left."""

    def token_from_app(self, refused: str, job: Job) -> Awaitable[str]:
        """Run `auth.app_url` until it has another token. Gives the token that it has in the end, or `""`."""

    def calls_of_app(self, refused: RefusedCall, job: Job) -> Awaitable[list[AppCall]]:
        """What the app asks of this origin in the next few seconds. It is started, if it asks nothing of use."""

    def note_visitor(self) -> None:
        """Comes with `calls_of_app`. The app's headers did not help: nobody is signed in."""
