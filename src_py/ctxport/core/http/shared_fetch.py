"""A reply that is fetched once for concurrent callers, and kept for a while."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.host import Host, Job
from ctxport.core.runtime.boundary import spawn

SPECULATION_MS = 15_000
"""How long a reply stays good that no real job has used. Later, the user may have switched accounts."""


class SharedFetch:
    def __init__(
        self, host: Host, fetch: Callable[[Job], Coroutine[Any, Any, Any]], keep_for: Callable[[Any], float]
    ) -> None:
        """`keep_for` gives the milliseconds that a reply stays good."""
        self._host = host
        self._fetch = fetch
        self._keep_for = keep_for
        self._reply: Any = None
        self._good_until: float = 0
        self._good_until_if_used: float = 0
        self._pending: Awaitable[Any] | None = None
        self._is_speculation = False

    async def read(self, job: Job) -> Any:
        reply = self._reply if self._host.now() < self._good_until else await self._fresh(job)
        if not job.speculative:
            self._good_until = self._good_until_if_used
        return reply

    async def _fresh(self, job: Job) -> Any:
        while True:
            if self._pending is None:
                self._pending = spawn(self._renew(job))
                self._is_speculation = job.speculative
            pending, tried_less = self._pending, self._is_speculation and not job.speculative
            try:
                return await pending
            except CtxPortError as error:
                if job.cancelled or not (tried_less or error.kind == "cancelled"):  # else it was another's failure
                    raise
            finally:
                if self._pending is pending:
                    self._pending = None

    def discard(self, reply: Any) -> None:
        """Forget this reply, unless a newer one has already replaced it."""
        if self._reply is reply:
            self.expire()

    def expire(self) -> None:
        self._good_until = self._good_until_if_used = 0

    async def _renew(self, job: Job) -> Any:
        self._reply = await self._fetch(job)
        life = self._keep_for(self._reply)
        self._good_until = self._host.now() + (min(life, SPECULATION_MS) if job.speculative else life)
        self._good_until_if_used = self._host.now() + life
        return self._reply
