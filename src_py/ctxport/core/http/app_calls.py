"""The requests that a site's own app was seen to make, and what may be borrowed from them."""

from ctxport.core.host import AppCall, RefusedCall
from ctxport.core.http.lookups import claims_in
from ctxport.core.manifest.paths import as_milliseconds, get_by_path
from ctxport.core.runtime.boundary import Regex

_THE_BROWSERS = (
    r"^(accept|content-|sec-|proxy-|if-|x-browser-)|cookie"
    r"|^(host|origin|referer|user-agent|connection|cache-control|pragma|priority|range|dnt|x-client-data)$"
)
_ONE_REQUESTS = r"request-?id|trace|baggage|correlation|idempoten|method-override|^rsc$|^next-|^x-nextjs-"
# What shows a site that a person, or its own script, is asking. CtxPort claims neither.
_A_CHALLENGES = (
    r"challenge|captcha|turnstile|sentinel|arkose|proof|attest|clearance|fingerprint|nonce|signature|statsig|datadome"
    r"|kpsdk|shield|(^|[-_])(pow|dpop|cf|bx|px|waf|sign|sig|bot|antibot|human|hif)([-_]|$)"
)
_NEVER = Regex("|".join([_THE_BROWSERS, _ONE_REQUESTS, _A_CHALLENGES]))
_NO_TOKEN = 0
_EXPIRED = 1
_LIVE = 2


def lendable(headers: dict[str, str]) -> dict[str, str]:
    """With their names in lower case."""
    return {name.lower(): value for name, value in headers.items() if value and not _NEVER.test(name.lower())}


def bearer_in(headers: dict[str, str]) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def expiry_of(token: str) -> float | None:
    """Of a JWT."""
    return as_milliseconds(get_by_path(claims_in(token), "exp"))


def _standing(call: AppCall, now: float) -> int:
    """An app that is starting first calls without a token, or with one that has expired."""
    token = bearer_in(call["headers"])
    return _NO_TOKEN if not token else _EXPIRED if (expiry_of(token) or now) < now else _LIVE


def _is_to_the_api(call: AppCall, ours: AppCall) -> bool:
    """Their paths begin alike, as those of a site's telemetry and sign-in seldom do."""
    return call["url"].split("/")[3:4] == ours["url"].split("/")[3:4]


def _best(calls: list[AppCall], ours: AppCall, now: float) -> AppCall | None:
    best = None
    best_rank = -1
    for call in calls:
        rank = _standing(call, now) * 1000 + (100 if _is_to_the_api(call, ours) else 0) + len(call["headers"])
        if rank >= best_rank:
            best, best_rank = call, rank
    return best


def _differs(call: AppCall, ours: AppCall) -> bool:
    return any(ours["headers"].get(name) != value for name, value in call["headers"].items())


def best_call(calls: list[AppCall], ours: AppCall, now: float) -> AppCall | None:
    """The one to borrow from, if it has anything that we did not send. Two may be two accounts', so none are mixed."""
    call = _best(calls, ours, now)
    return call if call and _differs(call, ours) else None


def are_enough(calls: list[AppCall], ours: RefusedCall, now: float) -> bool:
    """Whether there is no need to wait for a better call, such as one with a new token."""
    call = _best(calls, ours, now)
    if call is None or not _is_to_the_api(call, ours):
        return False
    if _standing(call, now) == _LIVE:
        return _differs(call, ours) or not ours["signed_out"]
    return _standing(call, now) == _NO_TOKEN and _differs(call, ours) and not ours["signed_out"]
