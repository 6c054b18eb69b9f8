"""Send one request to a site, within its limits, and name what went wrong."""

from collections.abc import Callable
from typing import Any

from ctxport.core.errors import CtxPortError, Kind, Subject
from ctxport.core.host import Host, Job, Reply, Request
from ctxport.core.http.pace import LONGEST_HOLD_MS
from ctxport.core.manifest import AdapterManifest, ErrorRule
from ctxport.core.manifest.conditions import holds, is_permitted, own_hosts
from ctxport.core.manifest.paths import text_at
from ctxport.core.runtime.boundary import Regex, floor, parse_json, parse_time

Decode = Callable[[Reply], Any]

_MOST_SERVER_RETRIES = 2
_MOST_RATE_RETRIES = 4
_FIRST_SERVER_PAUSE_MS = 500
_FIRST_RATE_PAUSE_MS = 60_000
_LONGEST_RATE_PAUSE_MS = 300_000
_SPECULATIVE_TIMEOUT_MS = 5000
_BY_STATUS: dict[str, Kind] = {
    "401": "signed_out",
    "403": "forbidden",
    "404": "not_found",
    "410": "not_found",
    "413": "too_large",
    "429": "rate_limited",
}
_HTML = Regex(r"^\s*<")
# An app's own page loads scripts for challenges and captchas too, so those words count only in the title.
_BOT_CHECK = Regex(
    r"<title[^<>]{0,200}>[^<]{0,200}(?:just a moment|attention required|challenge|captcha|verif|security check|验证)"
    r"|_cf_chl_opt|captcha-delivery\.com|aliyun_waf_|awsWafCookie",
    "i",
)
_SECONDS = Regex(r"^\d+(\.\d+)?$")


class Refusal(CtxPortError):
    """The site has said no, as opposed to answering with something that we cannot read."""


def _is_challenge(page: Reply) -> bool:
    start = page["text"][:20_000]
    asks_to_wait = page["status"] in (403, 503) and "just a moment" in start.lower()
    return "cf-mitigated" in page["headers"] or asks_to_wait or _BOT_CHECK.test(start)


def rate_limited(site: str, milliseconds: float, subject: Subject = "") -> CtxPortError:
    return CtxPortError("rate_limited", site, str(max(1, -floor(-milliseconds / 1000))), "", subject)


def _detail(reply: Reply, data: Any, rule: ErrorRule | None) -> str:
    stated = rule and (text_at(data, rule.get("detail_path"))[:200] or rule.get("detail"))
    if stated or reply["status"] >= 300:
        return stated or f"HTTP {reply['status']}"
    return "the reply is not JSON" if data is None else "an error in the reply"


class Transport:
    def __init__(self, manifest: AdapterManifest, host: Host) -> None:
        self._manifest = manifest
        self._host = host
        self._held_until: dict[str, float] = {}

    async def send(self, request: Request, job: Job, counted: bool = True, decode: Decode | None = None) -> Any:
        """The reply's data or, for a binary request, the reply. `counted` requests go by the site's pacing."""
        self._check_host(request)
        if job.speculative:  # a click may come to wait for it, and cannot cancel it
            request = request | {"timeout_ms": _SPECULATIVE_TIMEOUT_MS}
        server_retries = 0
        rate_retries = 0
        while True:
            await self._wait_out_hold(job)
            reply = await self._exchange(request, job, counted)
            data = reply if "base64" in reply else decode(reply) if decode else parse_json(reply["text"])
            rule = None if data is None or "base64" in reply else self._rule_for(reply, data)
            kind = rule["kind"] if rule else self._classify(reply, data)
            if kind is None:
                return data
            if job.speculative and kind in ("rate_limited", "server_error"):
                raise self._error(kind)
            asked = self._retry_after(reply)
            if kind == "rate_limited":
                usual = min(_FIRST_RATE_PAUSE_MS * 2**rate_retries, _LONGEST_RATE_PAUSE_MS)
                pause = usual if asked is None else asked
                self._hold(job, self._host.now() + pause, reply)
                rate_retries += 1
                if rate_retries > _MOST_RATE_RETRIES:
                    raise rate_limited(self._manifest["name"], pause)
            elif kind == "server_error" and server_retries < _MOST_SERVER_RETRIES and (asked or 0) <= job.patience_ms:
                await self._host.sleep(asked or _FIRST_SERVER_PAUSE_MS * 2**server_retries, job)
                server_retries += 1
            elif rule or reply["status"] >= 400:
                raise Refusal(kind, self._manifest["name"], _detail(reply, data, rule))
            else:
                raise self._error(kind, _detail(reply, data, rule))

    def _hold(self, job: Job, until: float, reply: Reply) -> None:
        self._held_until[job.lane] = until
        host: Any = self._host
        if getattr(host, "hold_lane", None):
            spent = text_at(self._manifest, "pacing.budget.spent_header").lower() in reply["headers"]
            host.hold_lane(self._manifest["id"], job.lane, until, spent)
        else:
            self._host.hold(self._manifest["id"], until)

    def _error(self, kind: Kind, detail: str = "") -> CtxPortError:
        return CtxPortError(kind, self._manifest["name"], detail)

    def _check_host(self, request: Request) -> None:
        hosts = own_hosts(self._manifest, self._host.origin())
        if not is_permitted(
            request["url"], hosts + self._manifest.get("file_hosts", []) if request["binary"] else hosts
        ):
            raise self._error("invalid_manifest", f"{request['url'].split('?')[0]} is not on one of its hosts")

    async def _exchange(self, request: Request, job: Job, counted: bool) -> Reply:
        try:
            if counted and not job.cancelled:
                await self._host.take_turn(self._manifest["id"], job)
            if job.cancelled:
                raise CtxPortError("cancelled")
            return await self._host.send(request, job)
        except CtxPortError as error:
            raise error.about(self._manifest["name"]) from None

    async def _wait_out_hold(self, job: Job) -> None:
        until = self._held_until.get(job.lane, 0)
        left = until - self._host.now()
        if left > job.patience_ms:
            raise rate_limited(self._manifest["name"], left)
        while left > 0 and not job.cancelled:
            if job.on_wait:
                job.on_wait(left)
            await self._host.sleep(min(left, 1000), job)
            left = until - self._host.now()
            if job.on_wait and left <= 0:
                job.on_wait(0)

    def _rule_for(self, reply: Reply, data: Any) -> ErrorRule | None:
        status = reply["status"]
        for rule in self._manifest.get("errors", []):
            if rule.get("status", status) == status and ("when" not in rule or holds(rule["when"], data)):
                return rule
        return None

    def _classify(self, reply: Reply, data: Any) -> Kind | None:
        status = reply["status"]
        is_page = data is None and status != 429 and _HTML.test(reply["text"])
        if is_page and _is_challenge(reply):
            return "challenge"
        if status >= 500:
            return "server_error"
        if 200 <= status < 300:
            return "changed" if data is None else None
        return _BY_STATUS.get(str(status), "changed")

    def _retry_after(self, reply: Reply) -> float | None:
        """Milliseconds, from either form of the header."""
        value = reply["headers"].get("retry-after", "").strip()
        if _SECONDS.test(value):
            return min(float(value) * 1000, LONGEST_HOLD_MS)
        moment = parse_time(value)
        return None if moment is None else min(max(0, moment - self._host.now()), LONGEST_HOLD_MS)
