"""Why a tool adapter's call fails."""

from ctxport.core.errors import CtxPortError, Kind
from ctxport.protocol.problem import Problem

INVALID_ARGUMENTS = Problem("invalid_arguments", "$1")


def tool_error(kind: Kind, text: str) -> CtxPortError:
    return Problem(kind, "$1", key="tool_text").error(text)
