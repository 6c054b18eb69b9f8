"""Tell who is signed in, and keep a job in the account that it began in."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from ctxport.core.errors import CtxPortError, Kind
from ctxport.core.host import Job
from ctxport.core.http.borrowing import is_refusal, progress
from ctxport.core.http.client import Client
from ctxport.core.http.listing import read_page
from ctxport.core.http.transport import Refusal
from ctxport.core.http.variables import STALE, Variables, is_stored
from ctxport.core.identity import account_origin
from ctxport.core.manifest import AccountSource
from ctxport.core.manifest.templates import fill_text, unfilled
from ctxport.core.model import Account
from ctxport.core.runtime.boundary import Regex

T = TypeVar("T")
Values = dict[str, str]

_AS_IF_ANOTHERS = ("not_found", "forbidden", "signed_out", "changed")
# An id is stored, and sent to other programs. An e-mail address or a token must not be, even if a field has moved.
_PRIVATE = Regex(r"@|eyJ[\w-]{0,60}\.|[^/]{64}")


class Accounts:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._variables = Variables(client)
        self._manifest = client.manifest
        self._source: AccountSource = self._manifest.get("account") or {
            "id_templates": [self._manifest.get("account_template", "")]
        }

    def at_hand(self, variables: Values) -> Account:
        """As far as a request's variables and the page's storage tell. It sends nothing."""
        for name, lookups in self._source.get("variables", {}).items():
            found = [value for one in lookups if is_stored(one) for value in self._variables.stored(one, variables)]
            variables = {name: found[0]} | variables if found else variables
        origin = account_origin(self._manifest, self.client.host.origin())
        return {"site": self._manifest["provider"], "origin": origin, "id": self._id(variables)}

    async def identify(self, given: Values, job: Job) -> Account:
        """A site that no longer tells has the id `""`, but not one that is only failing for now."""
        self.client.borrowing.end()  # the user may have switched since
        self._variables.forget(with_session=True)
        return await self._or_with_a_loan(given, job, lambda: self._identify(given, job))

    async def prepare(self, given: Values, job: Job) -> None:
        """Ask for what `attempt` would ask for first. The replies are kept."""
        if self._manifest["auth"]["method"] == "bearer-from-api":
            await self.client.session.read(job)
        await self._variables.find(self._manifest.get("variables", {}), given, job, [])

    async def attempt(self, given: Values, job: Job, work: Callable[[Values], Awaitable[T]]) -> T:
        """Do the work in the job's account. The user can switch at any moment, so that is checked afterwards too."""
        return await self._or_with_a_loan(given, job, lambda: self._attempt(given, job, work))

    async def _or_with_a_loan(self, given: Values, job: Job, work: Callable[[], Awaitable[T]]) -> T:
        """After a refusal, once more with the app's headers. The work begins anew, so it checks whose they are."""
        borrowing = self.client.borrowing
        earlier = borrowing.current()
        try:
            return await work()
        except CtxPortError as error:
            refusal = error
        if refusal.kind == "other_account":  # so that switching back is noticed
            borrowing.end()
        latest = borrowing.current()
        by_another_job = latest is not None and latest is not earlier and is_refusal(refusal)
        if not by_another_job and not await borrowing.borrow(refusal, job):
            raise refusal
        self._variables.forget(with_session=True)
        try:
            await self._workspaces(given, job, [])
            return await work()
        except CtxPortError as error:
            if progress(error) > progress(refusal):
                raise
        borrowing.give_up(refusal, latest, job)
        self._variables.forget(with_session=True)
        raise refusal

    async def _identify(self, given: Values, job: Job) -> Account:
        failures: list[CtxPortError] = []
        variables = await self._find(given, job, failures)
        account = self.at_hand(variables)
        passing = [failure for failure in failures if failure.kind in ("signed_out", "server_error")]
        if passing and not account["id"]:
            raise passing[0]
        if not account["id"] and "lists" in self._manifest and self.client.borrowing.is_possible():
            await self._try_list(variables, job)
        return account

    async def _try_list(self, variables: Values, job: Job) -> None:
        """If the job will need borrowed headers, they may tell the account, and it must be known now."""
        try:
            await read_page(self.client, self._manifest["lists"], variables, None, job)
        except CtxPortError as error:
            if error.kind == "cancelled" or is_refusal(error):
                raise

    async def _attempt(self, given: Values, job: Job, work: Callable[[Values], Awaitable[T]]) -> T:
        account = job.account
        is_list = job.lane == "list"
        if account and account["origin"] != account_origin(self._manifest, self.client.host.origin()):
            raise self._error("other_account")
        if not account or not account["id"]:
            return await self._variables.attempt(given, job, work)
        try:
            variables = await self._enter(account["id"], given, job, was_refused=False)
        except CtxPortError as error:
            if error.kind not in ("other_account", "signed_out"):
                raise
            self._variables.forget(with_session=True)  # the user may have switched back
            variables = await self._enter(account["id"], given, job, was_refused=False)
        for may_renew in (True, False):
            refusal = None
            try:
                result = await work(variables)
            except CtxPortError as error:
                if error.kind not in _AS_IF_ANOTHERS:
                    raise
                refusal = error
            # A list that names no workspace is answered for whoever is signed in.
            if refusal or (is_list and "workspaces" not in self._source):
                self._variables.forget(with_session=refusal is not None)
            used = variables
            variables = await self._enter(account["id"], given, job, was_refused=refusal is not None)
            if self._choice(variables) != self._choice(used):
                continue
            if refusal is None:
                return result
            loan = self.client.borrowing.current()
            if loan and not loan.suits(variables) and refusal.kind == "signed_out":
                break  # the headers that this job needs are now another workspace's
            if not (may_renew and refusal.kind in STALE and variables != used):
                await self.client.check_sign_in(variables, job, False)
                raise refusal
        raise self._error("other_account")

    async def _enter(self, account_id: str, given: Values, job: Job, *, was_refused: bool) -> Values:
        """The variables that address this account now."""
        failures: list[CtxPortError] = []
        offered = await self._workspaces(given, job, failures)
        # A cookie can go on naming a workspace that the user has left.
        choices = offered if offered and was_refused else offered + [{}]
        slots = self._source.get("slots", [])
        met: list[str] = []
        for choice in choices + slots:
            variables = await self._find(given | choice, job, failures)
            found = self._id(variables)
            if found == account_id:
                return variables
            if found and found in met[len(choices) :]:  # a slot past the last leads to the first
                break
            met.append(found)
        for failure in failures:
            if failure.kind == "server_error":  # the account may well be there
                raise failure
        if any(met):
            raise self._error("other_account")
        if all(failure.kind == "signed_out" for failure in failures):
            raise self._error("signed_out")
        raise Refusal("changed", self._manifest["name"], "it does not say who is signed in")

    async def _workspaces(self, given: Values, job: Job, failures: list[CtxPortError]) -> list[Values]:
        """Those that the site offers. Borrowed headers that name one of them are kept to it."""
        offered: list[Values] = []
        for name, lookup in self._source.get("workspaces", {}).items():
            values = await self._variables.look_up(lookup, {"origin": self.client.host.origin()} | given, job, failures)
            offered += [{name: value} for value in values]
        loan = self.client.borrowing.current()
        if loan:
            loan.place_among(offered + self._source.get("slots", []))
        return offered

    async def _find(self, given: Values, job: Job, failures: list[CtxPortError]) -> Values:
        if self.client.stored and not self.client.borrowing.current():
            await self.client.stored.obtain(job)
        variables = await self._variables.find(self._manifest.get("variables", {}), given, job, failures)
        return await self._variables.find(self._source.get("variables", {}), variables, job, failures)

    def _id(self, variables: Values) -> str:
        if any(name not in variables for name in self._manifest["endpoint"].get("requires", [])):
            return ""
        templates = [template for template in self._source["id_templates"] if not unfilled(template, variables)]
        ids = [fill_text(template, variables) for template in templates]
        return ([one for one in ids if not _PRIVATE.test(one)] + [""])[0]

    def _choice(self, variables: Values) -> list[str]:
        """The values by which a request picks one of several accounts."""
        choosers = list(self._source.get("workspaces", {})) + [
            n for slot in self._source.get("slots", []) for n in slot
        ]
        return [variables.get(name, "") for name in choosers]

    def _error(self, kind: Kind) -> CtxPortError:
        return CtxPortError(kind, self._manifest["name"])
