"""A site's allowance of reads: so many in a row, then one more every so often."""

import math
import threading
import time
from collections.abc import Callable


class ReadBudget:
    def __init__(self, size: int, refill_s: float, now: Callable[[], float] = time.monotonic) -> None:
        self._size = size
        self._refill_s = refill_s
        self._now = now
        self._lock = threading.Lock()
        self._left = float(size)
        self._counted_at = now()
        self.lowest = self._left

    def spend(self) -> int:
        """0 if the read is allowed, else the seconds until one is."""
        with self._lock:
            now = self._now()
            self._left = min(self._size, self._left + (now - self._counted_at) / self._refill_s)
            self._counted_at = now
            if self._left < 1:
                return math.ceil((1 - self._left) * self._refill_s)
            self._left -= 1
            self.lowest = min(self.lowest, self._left)
            return 0
