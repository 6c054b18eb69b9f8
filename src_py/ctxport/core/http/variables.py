"""Find the values of a manifest's variables, and try the others when the first is refused."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from ctxport.core.errors import CtxPortError
from ctxport.core.host import Job
from ctxport.core.http.client import Client
from ctxport.core.http.lookups import claims_in, stored_values, values_in
from ctxport.core.http.shared_fetch import SharedFetch
from ctxport.core.manifest import Endpoint, Lookup
from ctxport.core.manifest.templates import unfilled

T = TypeVar("T")

_KEEP_MS = 300_000
_REFUSED = ("not_found", "forbidden")
STALE = ("signed_out", "changed")
_NOT_OFFERED = ("not_found", "forbidden", "changed", "signed_out", "challenge")
_LOOKUP_FAILED = ("not_found", "forbidden", "changed", "server_error", "signed_out")


def is_stored(lookup: Lookup) -> bool:
    return "request" not in lookup and not lookup.get("session")


class Variables:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._replies: dict[str, SharedFetch] = {}

    async def attempt(self, given: dict[str, str], job: Job, work: Callable[[dict[str, str]], Awaitable[T]]) -> T:
        """Do the work with each variable's first value. Values in `given` win over the manifest's."""
        try:
            return await self._attempt(given, job, work)
        except CtxPortError as error:
            declared = self.client.manifest.get("variables", {}).values()
            if error.kind not in STALE or not any(lookup.get("renew") for ways in declared for lookup in ways):
                raise
        self.forget(with_session=False)
        return await self._attempt(given, job, work)

    def forget(self, *, with_session: bool) -> None:
        self._replies = {}
        if with_session:
            self.client.session.expire()

    async def find(
        self, declared: dict[str, list[Lookup]], given: dict[str, str], job: Job, failures: list[CtxPortError]
    ) -> dict[str, str]:
        """Those given, and the first value of each other. A lookup that fails is added to `failures`."""
        variables = {"origin": self.client.host.origin()} | given
        for name, lookups in declared.items():
            for lookup in lookups:
                values = [] if name in variables else await self.look_up(lookup, variables, job, failures)
                if values:
                    variables[name] = values[0]
        return variables

    async def _attempt(self, given: dict[str, str], job: Job, work: Callable[[dict[str, str]], Awaitable[T]]) -> T:
        declared = {name: ways for name, ways in self.client.manifest.get("variables", {}).items() if name not in given}
        failures: list[CtxPortError] = []
        variables = await self.find(declared, given, job, failures)
        try:
            return await work(variables)
        except CtxPortError as error:
            if failures and error.kind == "signed_out":  # the variable is missing because its lookup failed
                raise failures[0] from None
            if error.kind not in _REFUSED:
                raise
            refusal = error
        for name, lookups in declared.items():
            tried = {variables.get(name, "")}
            others = {key: value for key, value in variables.items() if key != name}
            for lookup in lookups:
                for value in await self.look_up(lookup, others, job, failures):
                    if value in tried:
                        continue
                    tried.add(value)
                    try:
                        return await work(variables | {name: value})
                    except CtxPortError as error:
                        if error.kind not in _REFUSED:
                            raise
                        refusal = error if error.kind == "not_found" else refusal
        await self.client.check_sign_in(variables, job, False)
        raise refusal

    async def look_up(
        self, lookup: Lookup, variables: dict[str, str], job: Job, failures: list[CtxPortError]
    ) -> list[str]:
        if unfilled(lookup.get("path", ""), variables):
            return []
        if is_stored(lookup):
            return self.stored(lookup, variables)
        if any(failure.kind == "signed_out" for failure in failures):
            return []
        try:
            shared = self._shared(lookup["request"], variables) if "request" in lookup else self.client.session
            return values_in(lookup, [await shared.read(job)], variables)
        except CtxPortError as error:
            if lookup.get("optional") and error.kind in _NOT_OFFERED:
                return []
            if error.kind not in _LOOKUP_FAILED or job.speculative:
                raise
            failures.append(error)
            return []

    def stored(self, lookup: Lookup, variables: dict[str, str]) -> list[str]:
        if lookup.get("claims"):
            return values_in(lookup, [claims_in(self.client.bearer())], variables)
        return stored_values(self.client.host, lookup, variables)

    def _shared(self, endpoint: Endpoint, variables: dict[str, str]) -> SharedFetch:
        request = self.client.request(endpoint, variables)
        decode = self.client.decoder(endpoint)
        key = f"{request['url']} {request['body']}"
        if key not in self._replies:
            self._replies[key] = SharedFetch(
                self.client.host, lambda job: self.client.send(request, job, False, decode), lambda _: _KEEP_MS
            )
        return self._replies[key]
