"""Find out whether a self-hosted site's app answers at an address, before the address is added."""

from typing import Literal

from typing_extensions import TypedDict

from ctxport.browser.window import win
from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import any_holds
from ctxport.core.runtime.boundary import parse_json

_PATIENCE_MS = 10_000


class Finding(TypedDict):
    kind: Literal["added", "guarded", "silent", "slow", "redirects", "failing", "other_app"]
    """It names the text `servers_<kind>`."""
    status: int


async def check_server(site: AdapterManifest, origin: str) -> Finding:
    """It asks as a visitor and follows no redirect: the address may be a typo, and belong to anyone."""
    check = site["urls"].get("server_check")
    timeout = win.AbortSignal.timeout(_PATIENCE_MS)
    options = {"credentials": "omit", "redirect": "manual", "cache": "no-store", "signal": timeout}
    try:
        response = await win.fetch(origin + (check["path"] if check else "/"), options)
        text: str = await response.text()
    except Exception:
        return {"kind": "slow" if timeout.aborted else "silent", "status": 0}
    status: int = response.status
    if status in (401, 403):
        return {"kind": "guarded", "status": status}
    if status == 429 or status >= 500:
        return {"kind": "failing", "status": status}
    if check is None or (response.ok and any_holds(check["when"], parse_json(text))):
        return {"kind": "added", "status": status}
    return {"kind": "redirects" if response.type == "opaqueredirect" else "other_app", "status": status}
