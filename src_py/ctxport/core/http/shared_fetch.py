"""A reply that is fetched once for concurrent callers, and kept for a while."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.host import Host, Job
from ctxport.core.runtime.boundary import spawn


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
        self._pending: Awaitable[Any] | None = None

    async def read(self, job: Job) -> Any:
        while self._host.now() >= self._good_until:
            if self._pending is None:
                self._pending = spawn(self._renew(job))
            pending = self._pending
            try:
                return await pending
            except CtxPortError as error:
                if error.kind != "cancelled" or job.cancelled:  # else another caller gave up, and this one goes on
                    raise
            finally:
                if self._pending is pending:
                    self._pending = None
        return self._reply

    def discard(self, reply: Any) -> None:
        """Forget this reply, unless a newer one has already replaced it."""
        if self._reply is reply:
            self.expire()

    def expire(self) -> None:
        self._good_until = 0

    async def _renew(self, job: Job) -> Any:
        self._reply = await self._fetch(job)
        self._good_until = self._host.now() + self._keep_for(self._reply)
        return self._reply
