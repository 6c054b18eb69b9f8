"""Checks a tool's arguments in a process of its own, because nothing else can stop a pattern that never ends."""

import asyncio
import faulthandler
import json
import subprocess
import sys

from ctxport.core.errors import CtxPortError, as_error, as_failure
from ctxport.protocol.argument_faults import CHECK_TOO_SLOW
from ctxport.protocol.problem import joined
from ctxport.protocol.tools import ArgumentCheck

_LIMIT_SECONDS = 10


async def check_arguments(check: ArgumentCheck) -> None:
    """Raises unless they are known to fit."""
    command, asked = [sys.executable, "-P", "-m", __name__], json.dumps(check).encode()
    try:
        done = await asyncio.to_thread(
            subprocess.run, command, input=asked, capture_output=True, timeout=_LIMIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise CHECK_TOO_SLOW.error(_LIMIT_SECONDS) from None
    if done.returncode:
        raise CtxPortError("internal", "", "", done.stderr.decode(errors="replace"))
    if faults := json.loads(done.stdout):
        raise joined(list(map(as_error, faults)))


if __name__ == "__main__":
    from ctxport.desktop.tool_adapters.schema import schema_faults

    faulthandler.dump_traceback_later(2 * _LIMIT_SECONDS, exit=True)  # the host may be killed while it waits
    print(json.dumps(list(map(as_failure, schema_faults(**json.load(sys.stdin))))))
