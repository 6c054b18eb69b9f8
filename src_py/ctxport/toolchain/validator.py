"""The JSON Schema validator with which the worker checks a pack."""

import re

import rjsmin

from ctxport.locations import TEMPLATES
from ctxport.toolchain.libraries import fetch_libraries

_LIBRARY = "@cfworker/json-schema"
_MODULES = ["deep-compare-strict", "pointer", "dereference", "format", "ucs2-length", "validate", "validator"]


def validator_script() -> str:
    """Its modules as one plain script, because a service worker cannot load a module on demand."""
    folder = fetch_libraries(TEMPLATES / "libraries") / _LIBRARY / "dist" / "esm"
    source = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _MODULES)
    code = rjsmin.jsmin(re.sub(r"(?m)^(?:import .*|export )", "", source))
    shell = 'self.jsonSchema = (() => {"use strict";' + code + ";return {Validator, format}})();"
    return f"// {_LIBRARY}, under the MIT licence\n{shell}\n"
