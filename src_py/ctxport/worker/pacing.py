"""Space out a site's requests across its tabs. The waiting is done here, because a hidden tab's timers crawl."""

from typing_extensions import TypedDict

from ctxport.browser.catalog import site_by_id
from ctxport.browser.messaging import Sender, answer
from ctxport.browser.window import chrome, delay, detach, now
from ctxport.core.manifest import Pacing
from ctxport.protocol.worker import HOLD_SITE, SLEEP, TAKE_TURN, Hold, Turn, TurnWanted

_USUAL: Pacing = {"interval_ms": 1000, "burst": 3}
_LONGEST_WAIT_MS = 1000  # per question, so that the tab can count down and the worker is never idle long enough to stop


class _Clock(TypedDict):
    free_at: float
    """When the requests so far are paid for."""
    held_until: float


_clocks: dict[str, _Clock] = {}


async def _clock(site_id: str) -> _Clock:
    """Kept in session storage too, since the worker can be stopped during a hold."""
    if site_id not in _clocks:
        stored = await chrome.storage.session.get(f"pacing:{site_id}")
        idle: _Clock = {"free_at": 0, "held_until": 0}
        _clocks.setdefault(site_id, stored.get(f"pacing:{site_id}", idle))
    return _clocks[site_id]


def _save(site_id: str) -> None:
    detach(chrome.storage.session.set({f"pacing:{site_id}": _clocks[site_id]}))


async def _take_turn(question: TurnWanted, sender: Sender) -> Turn:
    """Grant the turn, or wait a little and say for how long the site is on hold."""
    site = await site_by_id(question["site"])
    pacing = site.get("pacing", _USUAL) if site else _USUAL
    allowance = pacing["interval_ms"] * pacing.get("burst", 1)
    clock = await _clock(question["site"])
    wait = max(clock["held_until"], clock["free_at"] + pacing["interval_ms"] - allowance) - now()
    if question["paced"] and wait > 0:
        await delay(min(wait, _LONGEST_WAIT_MS))
        return {"granted": False, "held_ms": max(0, clock["held_until"] - now())}
    clock["free_at"] = min(max(clock["free_at"], now()) + pacing["interval_ms"], now() + allowance)
    _save(question["site"])
    return {"granted": True, "held_ms": 0}


async def _hold(notice: Hold, sender: Sender) -> None:
    clock = await _clock(notice["site"])
    clock["held_until"] = max(clock["held_until"], notice["until"])
    _save(notice["site"])


def install() -> None:
    answer(TAKE_TURN, _take_turn)
    answer(HOLD_SITE, _hold)
    answer(SLEEP, lambda milliseconds, sender: delay(milliseconds))
