"""Work that outlasts its call. Clients give up after about a minute, so we answer first, and let them call again."""

import asyncio
import json
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from mcp import types

from ctxport.desktop.mcp.results import text_block, text_result

ANSWER_SECONDS = 45
FRESH_SECONDS = 10
KEEP_READING_SECONDS = 2 * 60
KEEP_ACTION_SECONDS = 10 * 60
KEEP_NOTICE_SECONDS = 24 * 60 * 60

_CALL_AGAIN = (
    "This is no failure, and the work goes on. Call this tool again with the same arguments to get the result: "
    "that joins this call, and repeats nothing."
)
_READING_WAITS = f"Still waiting for the browser or the site, which may be limiting requests. {_CALL_AGAIN}"
_ACTION_WAITS = f"Still waiting for the page, or for the user to answer CtxPort's prompt in the browser. {_CALL_AGAIN}"
_NOT_REPEATED = "Nothing was done now. Check the page, and call again only if it should be done anew."
_EXPIRED = "Error: An earlier call with these arguments {}, but its result was not collected in time."


@dataclass(eq=False)
class _Job:
    key: str
    acts: bool
    outcome: asyncio.Future[types.CallToolResult]
    callers: int = 0
    is_owed: bool = False
    """A call has ended without the outcome. Until one has, a like call is a second order, sent in parallel."""
    ended: float | None = None
    timer: asyncio.TimerHandle | None = None

    def after(self, seconds: float, then: Callable[[], None]) -> None:
        self.stop_timer()
        self.timer = asyncio.get_running_loop().call_later(seconds, then)

    def stop_timer(self) -> None:
        if self.timer:
            self.timer.cancel()


class Jobs:
    """One client's calls whose outcome it has not had."""

    def __init__(self) -> None:
        self._jobs: list[_Job] = []

    async def answer(
        self, call: object, acts: bool, start: Callable[[], Coroutine[Any, Any, types.CallToolResult]]
    ) -> types.CallToolResult:
        """`call` is the tool and its arguments, as JSON data. A tool that `acts` is not safe to repeat."""
        key = json.dumps(call, sort_keys=True)
        owed = [job for job in self._jobs if job.key == key and job.is_owed]
        job = min(owed, key=lambda job: job.callers) if owed else self._begin(key, acts, start())
        job.stop_timer()
        job.callers += 1
        try:
            await asyncio.wait([job.outcome], timeout=ANSWER_SECONDS)
        except asyncio.CancelledError:  # we answer before a client's time limit, so this is the user's Stop
            self._leave(job)
            if not job.callers and not job.outcome.done():
                self._forget(job)
            raise
        if not job.outcome.done():
            self._leave(job)
            return text_result(_ACTION_WAITS if acts else _READING_WAITS, is_error=True)
        self._forget(job)
        return _dated(job.outcome.result(), time.time() - (job.ended or time.time()))

    def forget_readings(self) -> None:
        """The user may have closed a site, so what was read and not collected must be asked for again."""
        for job in [job for job in self._jobs if job.outcome.done() and not job.acts]:
            self._forget(job)

    def close(self) -> None:
        for job in list(self._jobs):
            self._forget(job)

    def _begin(self, key: str, acts: bool, work: Coroutine[Any, Any, types.CallToolResult]) -> _Job:
        job = _Job(key, acts, asyncio.create_task(work))
        job.outcome.add_done_callback(lambda outcome: None if outcome.cancelled() else self._keep(job))
        self._jobs.append(job)
        return job

    def _leave(self, job: _Job) -> None:
        job.callers -= 1
        job.is_owed = True
        if job.outcome.done():
            self._keep(job)

    def _keep(self, job: _Job) -> None:
        job.ended = job.ended or time.time()  # the wall clock, which runs on while the machine sleeps
        if not job.callers and job in self._jobs:
            failed = job.outcome.exception() or job.outcome.result().is_error
            notice = _EXPIRED.format("ended in an error" if failed else "was done")
            job.after(KEEP_ACTION_SECONDS if job.acts else KEEP_READING_SECONDS, lambda: self._give_up(job, notice))

    def _give_up(self, job: _Job, notice: str) -> None:
        """A reading can simply be made again. An action leaves a notice, so that it is not repeated unawares."""
        self._forget(job)
        if job.acts:
            left = _Job(job.key, True, asyncio.get_running_loop().create_future(), is_owed=True)
            left.outcome.set_result(text_result(f"{notice} {_NOT_REPEATED}", is_error=True))
            left.after(KEEP_NOTICE_SECONDS, lambda: self._forget(left))
            self._jobs.append(left)

    def _forget(self, job: _Job) -> None:
        job.stop_timer()
        job.outcome.cancel()
        if job in self._jobs:
            self._jobs.remove(job)


def _dated(result: types.CallToolResult, age: float) -> types.CallToolResult:
    if age < FRESH_SECONDS:
        return result
    note = f"[Note from CtxPort: this is the result of your earlier call, which ended {age:.0f} s ago.]"
    return result.model_copy(update={"content": [*result.content, text_block(note)]})
