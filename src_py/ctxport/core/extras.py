"""The machinery that only some manifests use. In the browser it comes with their scripts, and not with the engine."""

from ctxport.core.http.companions import add_companions
from ctxport.core.reading.declared_parts import read_declared

__all__ = ["add_companions", "read_declared"]
