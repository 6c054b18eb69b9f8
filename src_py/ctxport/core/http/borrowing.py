"""Headers borrowed from a site's own app after a refusal. They are kept here, in one tab's memory, and nowhere else."""

from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.host import AppCall, Host, Job, Request
from ctxport.core.http.app_calls import best_call, lendable
from ctxport.core.http.stored_token import StoredToken
from ctxport.core.http.transport import Refusal
from ctxport.core.manifest import AdapterManifest

_LIFE_MS = 900_000
_REST_MS = 20_000
_BULK_REST_MS = 600_000  # an export may meet many chats that are rightly refused
_SHORTEST_SECRET = 8
# In the order in which a site checks: the form of a request, who asks, and what for.
_HURDLES = ["changed", "signed_out", "other_account", "forbidden", "not_found"]


def is_refusal(error: CtxPortError) -> bool:
    """One that a header may mend. A chat that is not found is gone, and a challenge is the user's to pass."""
    return error.kind in ("signed_out", "forbidden") or (error.kind == "changed" and isinstance(error, Refusal))


def progress(error: CtxPortError) -> int:
    """How far a request came before it failed. Of two tries, the one that came further has the true error."""
    was_stopped = is_refusal(error) or error.kind in ("other_account", "not_found")
    return _HURDLES.index(error.kind) if was_stopped else len(_HURDLES)


class Loan:
    def __init__(self, call: AppCall, until: float, own_token: str) -> None:
        self.headers = call["headers"]
        self.until = until
        self.own_token = own_token
        """What was in storage at the time. Another token means that someone has signed in since."""
        self._said = " ".join([call["url"]] + list(self.headers.values()))
        self._choice: dict[str, str] = {}

    def place_among(self, choices: list[dict[str, str]]) -> None:
        """Note which of the user's workspaces or slots the app's request named, if any."""
        for choice in choices:
            if all(value in self._said for value in choice.values()):
                self._choice = choice

    def suits(self, variables: dict[str, str]) -> bool:
        return all(variables.get(name, value) == value for name, value in self._choice.items())

    def signed(self, request: Request) -> Request:
        """A file may be sent on to another host, and the browser then drops `Authorization` alone."""
        lent = {name: value for name, value in self.headers.items() if name == "authorization" or not request["binary"]}
        own = {name: value for name, value in request["headers"].items() if name.lower() not in lent}
        signed: Request = request | {"headers": own | lent}
        return signed if request["binary"] else signed | {"confined": True}

    def is_echoed_in(self, text: str) -> bool:
        pieces = [piece for value in self.headers.values() for piece in value.split(" ")]
        return any(len(piece) >= _SHORTEST_SECRET and piece[:24] in text for piece in pieces)


class Borrowing:
    def __init__(self, manifest: AdapterManifest, host: Host, stored: StoredToken | None) -> None:
        self._manifest = manifest
        self._host = host
        self._stored = stored
        self._loan: Loan | None = None
        self._in_vain_at: dict[str, float] = {}
        self.last_sent: dict[str, str] = {}

    def is_possible(self) -> bool:
        """Not where the conversation comes as a page, which no app asks for, or is read without credentials."""
        endpoint = self._manifest.get("endpoint")
        if endpoint is None or "html" in endpoint or "json_pattern" in endpoint:
            return False
        return hasattr(self._host, "calls_of_app") and self._manifest["auth"]["method"] != "none"

    def current(self) -> Loan | None:
        if self._loan and (self._host.now() > self._loan.until or self._loan.own_token != self._own_token()):
            self.end()
        return self._loan

    def end(self) -> None:
        self._loan = None

    def due(self, request: Request) -> Loan | None:
        """The loan, if the request is for its account and goes to the app's origin."""
        at_home = request["url"].startswith(self._host.origin() + "/") and request["credentials"] != "omit"
        return self.current() if at_home and request.get("borrows") else None

    async def borrow(self, error: CtxPortError, job: Job) -> bool:
        """Whether there is a new loan to try."""
        if not self._may_help(error, job):
            return False
        host: Any = self._host  # a `BrowserHost`
        url = self._manifest["endpoint"]["url_template"].replace("{origin}", host.origin())
        ours: AppCall = {"url": url, "headers": lendable(self.last_sent)}
        try:
            calls: list[AppCall] = await host.calls_of_app(ours, job)
        except CtxPortError as failure:
            if failure.kind == "cancelled":
                raise
            calls = []  # the refusal says more than an app that did not load
        call = best_call(calls, ours, host.now())
        if call:
            self._loan = Loan(call, host.now() + _LIFE_MS, self._own_token())
        else:
            self.give_up(error, self._loan)
        return call is not None

    def give_up(self, error: CtxPortError, earlier: Loan | None) -> None:
        """Go back to the earlier loan, and believe such errors for a while."""
        self._loan = earlier
        self._in_vain_at[error.kind] = self._host.now()

    def _own_token(self) -> str:
        return self._stored.read() if self._stored else ""

    def _may_help(self, error: CtxPortError, job: Job) -> bool:
        may_be_anothers = error.kind == "not_found" and self._loan is not None  # the user may have switched since
        if not (is_refusal(error) or may_be_anothers) or not self.is_possible():
            return False
        if self._stored and self._stored.is_marked_signed_out():
            return False
        rest = _BULK_REST_MS if job.paced and error.kind != "signed_out" else _REST_MS
        return error.kind not in self._in_vain_at or self._host.now() - self._in_vain_at[error.kind] > rest
