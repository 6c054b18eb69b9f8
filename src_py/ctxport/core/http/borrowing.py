"""Headers borrowed from a site's own app after a refusal. They are kept here, in one tab's memory, and nowhere else."""

from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.host import AppCall, Host, Job, Request
from ctxport.core.http.app_calls import bearer_in, best_call, lendable
from ctxport.core.http.lookups import claims_in
from ctxport.core.http.transport import Refusal
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.paths import text_at
from ctxport.core.runtime.boundary import Regex

_LIFE_MS = 900_000
_REST_MS = 20_000
_BULK_REST_MS = 600_000  # an export may meet many chats that are rightly refused
_SHORTEST_SECRET = 8
_NAMES_AN_ACCOUNT = Regex("account|user|org|workspace|tenant|team|profile")


def is_refusal(error: CtxPortError) -> bool:
    """One that a header may mend. A chat that is not found is gone, and a challenge is the user's to pass."""
    return error.kind in ("signed_out", "forbidden") or (error.kind == "changed" and isinstance(error, Refusal))


class Loan:
    def __init__(self, call: AppCall, number: int, until: float) -> None:
        self.headers = call["headers"]
        self.number = number
        self.until = until
        self.served = 0
        """How many pieces of work it has made possible."""
        self.own_token: str | None = None
        """The one that we had beside it. Another means that someone has signed in since."""
        self._said = " ".join([call["url"]] + list(self.headers.values()))

    def mentions(self, value: str) -> bool:
        return value in self._said

    def owner(self) -> str:
        """Tells one account's loan from another's, or is `""`. It may be stored, so it is a short digest."""
        marks = [self.headers[name] for name in sorted(self.headers) if _NAMES_AN_ACCOUNT.test(name)]
        marks = [text_at(claims_in(mark), "sub|id|user_id") or mark for mark in marks]
        digest = 0
        for letter in text_at(claims_in(bearer_in(self.headers)), "sub|id|user_id") + "".join(marks):
            digest = (digest * 131 + ord(letter)) % 4_294_967_291
        return f"app-{digest}" if digest else ""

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
    def __init__(self, manifest: AdapterManifest, host: Host) -> None:
        self._manifest = manifest
        self._host = host
        self._loan: Loan | None = None
        self._loans = 0
        self._asked_at: dict[str, float] = {}
        self.last_sent: dict[str, str] = {}

    def is_possible(self) -> bool:
        """Not where the conversation comes as a page, which no app asks for, or is read without credentials."""
        endpoint = self._manifest["endpoint"]
        is_page = "html" in endpoint or "json_pattern" in endpoint
        return hasattr(self._host, "calls_of_app") and not is_page and self._manifest["auth"]["method"] != "none"

    def current(self) -> Loan | None:
        if self._loan and self._host.now() > self._loan.until:
            self.end()
        return self._loan

    def end(self) -> None:
        """The next refusal may then borrow at once."""
        if self._loan:
            self._loan = None
            self._asked_at = {}

    def go_back(self, earlier: Loan | None) -> None:
        """After a loan that did not help."""
        self._loan = earlier

    def suiting(self, variables: dict[str, str]) -> Loan | None:
        """The loan, unless the variables pick another workspace or slot than the app's request did."""
        loan = self.current()
        if loan is None:
            return None
        account: Any = self._manifest.get("account", {})
        slots = [slot for slot in account.get("slots", []) if all(loan.mentions(value) for value in slot.values())]
        in_slot = not slots or all(variables.get(name, value) == value for name, value in slots[-1].items())
        in_workspace = all(loan.mentions(variables.get(name, "")) for name in account.get("workspaces", {}))
        return loan if in_slot and in_workspace else None

    def due(self, request: Request) -> Loan | None:
        """The loan that the request was made under, if it still holds and the request goes to the app's origin."""
        loan = self.current()
        at_home = request["url"].startswith(self._host.origin() + "/") and request["credentials"] != "omit"
        return loan if loan and at_home and request.get("loan") == loan.number else None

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
        self._asked_at[error.kind] = host.now()
        call = best_call(calls, ours, host.now())
        if call:
            self._loans += 1
            self._loan = Loan(call, self._loans, host.now() + _LIFE_MS)
        return call is not None

    def _may_help(self, error: CtxPortError, job: Job) -> bool:
        if not is_refusal(error) or not self.is_possible():
            return False
        if error.kind not in self._asked_at:
            return True
        if error.kind == "signed_out" and self._loan and self._loan.served > 1:  # its token has run out
            self._loan.served = 0
            return True
        rest = _BULK_REST_MS if job.paced and error.kind != "signed_out" else _REST_MS
        return self._host.now() - self._asked_at[error.kind] > rest
