"""The machinery that only some manifests use."""

from ctxport.core.companions import add_companions as _add_companions
from ctxport.core.declared_parts import read_declared as _read_declared

add_companions = _add_companions
read_declared = _read_declared
