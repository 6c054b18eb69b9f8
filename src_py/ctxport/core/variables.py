"""Find the values of a manifest's variables, and try the others when the first is refused."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from ctxport.core.boundary import parse_json
from ctxport.core.client import Client
from ctxport.core.conditions import holds
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Host, Job, Request, Store
from ctxport.core.manifest import Lookup
from ctxport.core.paths import get_by_path, text_at
from ctxport.core.shared_fetch import SharedFetch
from ctxport.core.templates import fill_text, unfilled

T = TypeVar("T")

_STORES: list[Store] = ["cookie", "local_storage", "session_storage"]
_KEEP_MS = 300_000
_REFUSED = ("not_found", "forbidden")
_LOOKUP_FAILED = ("not_found", "forbidden", "changed", "server_error", "signed_out")


def _values(lookup: Lookup, found: Any, variables: dict[str, str]) -> list[str]:
    found = get_by_path(found, fill_text(lookup.get("path", ""), variables))
    kept = [one for one in (found if isinstance(found, list) else [found]) if _is_wanted(lookup, one)]
    return [text for text in [text_at(one, lookup.get("take", "")) for one in kept] if text]


def _is_wanted(lookup: Lookup, value: Any) -> bool:
    return "where" not in lookup or holds(lookup["where"], value)


def stored_values(host: Host, lookup: Lookup, variables: dict[str, str]) -> list[str]:
    """What a lookup finds in cookies or storage."""
    for store in _STORES:
        text = host.stored(store, lookup[store]) if store in lookup else None
        if text:
            return _values(lookup, parse_json(text) if "path" in lookup else text, variables)
    return []


class Variables:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._replies: dict[str, SharedFetch] = {}

    async def attempt(self, given: dict[str, str], job: Job, work: Callable[[dict[str, str]], Awaitable[T]]) -> T:
        """Do the work with each variable's first value. Values in `given` win over the manifest's."""
        declared = {name: ways for name, ways in self.client.manifest.get("variables", {}).items() if name not in given}
        variables = {"origin": self.client.host.origin()} | given
        failures: list[CtxPortError] = []
        for name, lookups in declared.items():
            for lookup in lookups:
                values = [] if name in variables else await self._look_up(lookup, variables, job, failures)
                if values:
                    variables[name] = values[0]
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
            for lookup in lookups:
                for value in await self._look_up(lookup, variables, job, failures):
                    if value in tried:
                        continue
                    tried.add(value)
                    try:
                        return await work(variables | {name: value})
                    except CtxPortError as error:
                        if error.kind not in _REFUSED:
                            raise
                        refusal = error if error.kind == "not_found" else refusal
        raise refusal

    async def _look_up(
        self, lookup: Lookup, variables: dict[str, str], job: Job, failures: list[CtxPortError]
    ) -> list[str]:
        if unfilled(lookup.get("path", ""), variables):
            return []
        try:
            if "request" in lookup:
                shared = self._shared(self.client.request(lookup["request"], variables))
            elif lookup.get("session"):
                shared = self.client.session
            else:
                return stored_values(self.client.host, lookup, variables)
            return _values(lookup, await shared.read(job), variables)
        except CtxPortError as error:
            if error.kind not in _LOOKUP_FAILED:
                raise
            failures.append(error)
            return []

    def _shared(self, request: Request) -> SharedFetch:
        key = f"{request['url']} {request['body']}"
        if key not in self._replies:
            self._replies[key] = SharedFetch(
                self.client.host, lambda job: self.client.send(request, job, False), lambda _: _KEEP_MS
            )
        return self._replies[key]
