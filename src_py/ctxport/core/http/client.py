"""Turn an endpoint and its variables into a signed request."""

from collections.abc import Awaitable
from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import AdapterHooks
from ctxport.core.host import Host, Job, Reply, Request
from ctxport.core.http.app_calls import bearer_in
from ctxport.core.http.borrowing import Borrowing
from ctxport.core.http.shared_fetch import SharedFetch
from ctxport.core.http.stored_token import StoredToken
from ctxport.core.http.transport import Decode, Refusal, Transport
from ctxport.core.manifest import AdapterManifest, Endpoint
from ctxport.core.manifest.conditions import first_capture, is_permitted, own_hosts
from ctxport.core.manifest.paths import as_milliseconds, get_by_path, text_at
from ctxport.core.manifest.templates import fill_each, fill_json, fill_query, resolve_template, unfilled
from ctxport.core.runtime.boundary import parse_json, to_json

_TIMEOUT_MS = 60_000
_TOKEN_TTL_MS = 600_000
_EXPIRY_MARGIN_MS = 60_000


class Client:
    def __init__(self, manifest: AdapterManifest, host: Host, hooks: AdapterHooks | None = None) -> None:
        self.manifest = manifest
        self._hooks = hooks or {}
        self.host = host
        self._transport = Transport(manifest, host)
        self.session = SharedFetch(host, self._fetch_session, self._session_life)
        self.stored = StoredToken(manifest, host) if self._method() == "bearer-from-storage" else None
        self.borrowing = Borrowing(manifest, host, self.stored)

    def url_of(self, endpoint: Endpoint, variables: dict[str, str]) -> str:
        required = [name for name in endpoint.get("requires", []) if name not in variables]
        for name in unfilled(endpoint["url_template"], variables) + required:
            if name in self.manifest.get("variables", {}):
                raise CtxPortError("signed_out", self.manifest["name"])
            raise CtxPortError("invalid_manifest", self.manifest["name"], f"nothing filled {{{name}}} in its URL")
        url = resolve_template(endpoint["url_template"], variables)
        query = fill_query(endpoint.get("query_params", {}), variables)
        return url + ("&" if "?" in url else "?") + query if query else url

    def request(self, endpoint: Endpoint, variables: dict[str, str], url: str | None = None) -> Request:
        headers = {"Accept": "application/json"}
        body = None
        if "form" in endpoint:
            headers["Content-Type"] = "application/x-www-form-urlencoded;charset=UTF-8"
            body = fill_query(endpoint["form"], variables)
        elif endpoint.get("body_template") is not None:
            headers["Content-Type"] = "application/json"
            body = to_json(fill_json(endpoint["body_template"], variables))
        referrer = endpoint.get("referrer_template")
        request: Request = {
            "url": url or self.url_of(endpoint, variables),
            "method": endpoint.get("method", "GET"),
            "headers": headers | fill_each(self.manifest.get("headers", {}) | endpoint.get("headers", {}), variables),
            "body": body,
            "credentials": endpoint.get("credentials", "omit" if self._method() == "none" else "include"),
            "cache": endpoint.get("cache", "no-store"),
            "referrer": resolve_template(referrer, variables)
            if referrer and not unfilled(referrer, variables)
            else None,
            "timeout_ms": endpoint.get("timeout_ms", _TIMEOUT_MS),
            "binary": False,
        }
        loan = self.borrowing.current()
        return request | {"borrows": True} if loan and loan.suits(variables) else request

    def decoder(self, endpoint: Endpoint) -> Decode:
        """What turns the endpoint's replies into data, or into None where they hold none."""

        def decode(reply: Reply) -> Any:
            text = reply["text"]
            if "html" in endpoint and reply["status"] < 300:
                return self._whole_page(text)
            if "json_pattern" in endpoint and reply["status"] < 300:
                # An ordinary page that has lost its data has changed; it is no bot check.
                absent = text if "just a moment" in text[:20_000].lower() else "{}"
                text = first_capture([endpoint["json_pattern"]], text) or absent
            data = parse_json(text)
            return self._hooks["decode_reply"](text) if data is None and "decode_reply" in self._hooks else data

        return decode

    def _whole_page(self, text: str) -> str | None:
        """None for a bot check. A browser would parse half a page without complaint."""
        if "</head>" in text and "</html>" not in text:
            raise CtxPortError("changed", self.manifest["name"], "its page breaks off")
        return None if "<title>Just a moment...</title>" in text[:20_000] else text

    async def fetch(self, endpoint: Endpoint, variables: dict[str, str], job: Job, url: str | None = None) -> Any:
        request = self.request(endpoint, variables, url)
        decode = self.decoder(endpoint)
        try:
            return await self.send(request, job, True, decode)
        except CtxPortError as error:
            if error.kind != "signed_out" or not endpoint.get("public") or not self._method().startswith("bearer"):
                raise
        return await self._transport.send(request, job, True, decode)

    async def send(self, request: Request, job: Job, counted: bool = True, decode: Decode | None = None) -> Any:
        """With the bearer token where one is due, renewed once if it is refused."""
        if not is_permitted(request["url"], own_hosts(self.manifest, self.host.origin())):
            return await self._transport.send(request | {"headers": {}}, job, counted, decode)

        def send_with(token: str) -> Awaitable[Any]:
            signature = {"Authorization": f"Bearer {token}"} if token else {}
            return self._send(request | {"headers": request["headers"] | signature}, job, counted, decode)

        loan = self.borrowing.due(request)
        if loan and (self.stored or "authorization" in loan.headers):  # if it is refused, we borrow anew
            return await send_with(self.bearer())
        if self.stored:
            return await self.stored.use(send_with, job)
        if self._method() != "bearer-from-api":
            return await send_with("")
        session = await self.session.read(job)
        try:
            return await send_with(self._token(session))
        except CtxPortError as error:
            if error.kind != "signed_out":
                raise
        self.session.discard(session)
        return await send_with(self._token(await self.session.read(job)))

    async def _send(self, request: Request, job: Job, counted: bool, decode: Decode | None) -> Any:
        loan = self.borrowing.due(request)
        signed = loan.signed(request) if loan else request
        self.borrowing.last_sent = signed["headers"]
        try:
            data = await self._transport.send(signed, job, counted, decode)
        except CtxPortError as error:
            if loan and loan.is_echoed_in(error.detail):  # an error is shown, stored and sent on
                raise Refusal(error.kind, error.site) from None
            raise
        if loan:
            self.borrowing.note_served(loan, job)
        return data

    def bearer(self) -> str:
        """The borrowed token, or else the stored one."""
        loan = self.borrowing.current()
        return (bearer_in(loan.headers) if loan else "") or (self.stored.current() if self.stored else "")

    async def check_sign_in(self, variables: dict[str, str], job: Job, must_know: bool) -> None:
        """Raises `signed_out` for a visitor. A check that has moved is an error only where we must know."""
        check = self.manifest["auth"].get("check")
        if check is None:
            return
        try:
            reply = await self.fetch(check["endpoint"], variables, job)
        except CtxPortError as error:
            if error.kind not in ("not_found", "forbidden", "changed"):
                raise
            if must_know:
                raise CtxPortError("changed", self.manifest["name"], "it does not say who is signed in") from None
            return
        if "user_path" in check and get_by_path(reply, check["user_path"]) is None:
            raise CtxPortError("signed_out", self.manifest["name"])

    def _method(self) -> str:
        return self.manifest["auth"]["method"]

    def _token(self, session: Any) -> str:
        return text_at(session, self.manifest["auth"].get("token_path", ""))

    async def _fetch_session(self, job: Job) -> Any:
        endpoint: Endpoint = {"url_template": self.manifest["auth"]["session_endpoint"]}
        try:
            session = await self._send(self.request(endpoint, {}), job, False, None)
        except CtxPortError as error:
            if error.kind != "not_found":
                raise
            raise Refusal("changed", self.manifest["name"], error.detail) from None  # the route is gone, not a chat
        if not self._token(session) and not self.bearer():  # a signed-out session can be a 200
            raise CtxPortError("signed_out", self.manifest["name"])
        return session

    def _session_life(self, session: Any) -> float:
        auth = self.manifest["auth"]
        life = auth.get("token_ttl_ms", _TOKEN_TTL_MS)
        expires = as_milliseconds(get_by_path(session, auth.get("expires_path")))
        return life if expires is None else min(life, expires - _EXPIRY_MARGIN_MS - self.host.now())
