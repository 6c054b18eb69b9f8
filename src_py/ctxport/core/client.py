"""Turn an endpoint and its variables into a signed request."""

from typing import Any

from ctxport.core.boundary import encode_component, to_json
from ctxport.core.conditions import is_permitted
from ctxport.core.errors import CtxPortError
from ctxport.core.host import Host, Job, Request
from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.paths import as_milliseconds, get_by_path, text_at
from ctxport.core.shared_fetch import SharedFetch
from ctxport.core.templates import fill_each, fill_json, resolve_template, unfilled
from ctxport.core.transport import Transport

_TIMEOUT_MS = 60_000
_TOKEN_TTL_MS = 600_000
_EXPIRY_MARGIN_MS = 60_000


class Client:
    def __init__(self, manifest: AdapterManifest, host: Host) -> None:
        self.manifest = manifest
        self.host = host
        self._transport = Transport(manifest, host)
        self.session = SharedFetch(host, self._fetch_session, self._session_life)

    def url_of(self, endpoint: Endpoint, variables: dict[str, str]) -> str:
        for name in unfilled(endpoint["url_template"], variables):
            if name in self.manifest.get("variables", {}):
                raise CtxPortError("signed_out", self.manifest["name"])
            raise CtxPortError("invalid_manifest", self.manifest["name"], f"nothing filled {{{name}}} in its URL")
        url = resolve_template(endpoint["url_template"], variables)
        for key, value in fill_each(endpoint.get("query_params", {}), variables).items():
            url += f"{'&' if '?' in url else '?'}{encode_component(key)}={encode_component(value)}"
        return url

    def request(self, endpoint: Endpoint, variables: dict[str, str], url: str | None = None) -> Request:
        headers = {"Accept": "application/json"}
        body = endpoint.get("body_template")
        if body is not None:
            headers["Content-Type"] = "application/json"
        referrer = endpoint.get("referrer_template")
        return {
            "url": url or self.url_of(endpoint, variables),
            "method": endpoint.get("method", "GET"),
            "headers": headers | fill_each(self.manifest.get("headers", {}) | endpoint.get("headers", {}), variables),
            "body": None if body is None else to_json(fill_json(body, variables)),
            "credentials": endpoint.get("credentials", "omit" if self._method() == "none" else "include"),
            "cache": endpoint.get("cache", "no-store"),
            "referrer": resolve_template(referrer, variables)
            if referrer and not unfilled(referrer, variables)
            else None,
            "timeout_ms": endpoint.get("timeout_ms", _TIMEOUT_MS),
            "binary": False,
        }

    async def fetch(self, endpoint: Endpoint, variables: dict[str, str], job: Job, url: str | None = None) -> Any:
        request = self.request(endpoint, variables, url)
        try:
            return await self.send(request, job)
        except CtxPortError as error:
            if error.kind != "signed_out" or not endpoint.get("public") or self._method() != "bearer-from-api":
                raise
        return await self._transport.send(request, job)

    async def send(self, request: Request, job: Job, counted: bool = True) -> Any:
        """With the bearer token where one is due, renewed once if it is refused."""
        if not is_permitted(request["url"], self.manifest["urls"]["host_permissions"]):
            return await self._transport.send(request | {"headers": {}}, job, counted)
        if self._method() != "bearer-from-api":
            return await self._transport.send(request, job, counted)
        session = await self.session.read(job)
        try:
            return await self._transport.send(self._signed(request, session), job, counted)
        except CtxPortError as error:
            if error.kind != "signed_out":
                raise
        self.session.discard(session)
        return await self._transport.send(self._signed(request, await self.session.read(job)), job, counted)

    def _method(self) -> str:
        return self.manifest["auth"]["method"]

    def _token(self, session: Any) -> str:
        return text_at(session, self.manifest["auth"].get("token_path"))

    def _signed(self, request: Request, session: Any) -> Request:
        return request | {"headers": request["headers"] | {"Authorization": f"Bearer {self._token(session)}"}}

    async def _fetch_session(self, job: Job) -> Any:
        endpoint: Endpoint = {"url_template": self.manifest["auth"]["session_endpoint"]}
        session = await self._transport.send(self.request(endpoint, {}), job, False)
        if not self._token(session):  # a signed-out session can be a 200
            raise CtxPortError("signed_out", self.manifest["name"])
        return session

    def _session_life(self, session: Any) -> float:
        auth = self.manifest["auth"]
        life = auth.get("token_ttl_ms", _TOKEN_TTL_MS)
        expires = as_milliseconds(get_by_path(session, auth.get("expires_path")))
        return life if expires is None else min(life, expires - _EXPIRY_MARGIN_MS - self.host.now())
