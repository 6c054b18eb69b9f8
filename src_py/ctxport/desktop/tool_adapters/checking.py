"""Checks tools' arguments in a process of its own, because nothing else can stop a pattern that never ends."""

import asyncio
import faulthandler
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE, Popen

from ctxport.core.errors import CtxPortError, as_error, as_failure
from ctxport.protocol.argument_faults import CHECK_TOO_SLOW
from ctxport.protocol.problem import joined
from ctxport.protocol.tools import ArgumentCheck


class Checker:
    """Its process starts at the first check, and ends with ours or when a check takes too long."""

    def __init__(self, limit_seconds: float = 10) -> None:
        self._limit_seconds = limit_seconds
        self._turns = ThreadPoolExecutor(1)
        self._child: Popen[str] | None = None

    async def check(self, asked: ArgumentCheck) -> None:
        """Raises unless the arguments are known to fit."""
        verdict = await asyncio.wrap_future(self._turns.submit(self._verdict, asked))
        if not verdict:
            raise CHECK_TOO_SLOW.error(self._limit_seconds)
        if faults := json.loads(verdict):
            raise joined(list(map(as_error, faults)))

    def _verdict(self, asked: ArgumentCheck) -> str:
        if self._child is None or self._child.poll() is not None:
            command = [sys.executable, "-P", "-m", __name__, str(self._limit_seconds)]
            self._child = Popen(command, stdin=PIPE, stdout=PIPE, encoding="ascii")
            if not _next_line(self._child):
                raise CtxPortError("internal", "", "", f"{__name__} does not start")
        print(json.dumps(asked), file=self._child.stdin, flush=True)
        return _next_line(self._child)


def _next_line(child: Popen[str]) -> str:
    """Empty once the child has ended."""
    line = child.stdout.readline() if child.stdout else ""
    if not line:
        child.communicate()
    return line


def _serve(limit_seconds: float) -> None:
    from ctxport.desktop.tool_adapters.schema import schema_faults

    print("ready", flush=True)
    for line in sys.stdin:
        faulthandler.dump_traceback_later(limit_seconds, exit=True)  # this timer fires while a pattern holds the GIL
        faults = schema_faults(**json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(list(map(as_failure, faults))), flush=True)


if __name__ == "__main__":
    _serve(float(sys.argv[1]))
