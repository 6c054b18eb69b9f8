"""The pacing's clocks, which outlast the browser. The worker writes them, and a page reads one for its estimate."""

from ctxport.browser.api.storage import Stored
from ctxport.core.http.pace import VERSION, Clock, idle_clock
from ctxport.core.identity import server_of
from ctxport.core.manifest import AdapterManifest


def clock_key(site: AdapterManifest, origin: str) -> str:
    """No site says whether its accounts or workspaces share a limit, so they are taken to."""
    return f"pacing:{site['id']}:{server_of(site, origin)}"


def _stored(key: str) -> Stored[Clock]:
    return Stored("local", key)


async def load_clock(key: str) -> Clock:
    clock = await _stored(key).load()
    return clock if clock and clock["version"] == VERSION else idle_clock()


async def save_clock(key: str, clock: Clock) -> None:
    await _stored(key).save(clock)
