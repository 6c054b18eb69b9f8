"""Check a pack against the manifest's JSON Schema, with a library that is loaded when there is a pack."""

from typing import Any

from typing_extensions import TypedDict

from ctxport.browser.catalog import built_file
from ctxport.browser.window import new, win
from ctxport.core.runtime.boundary import decode_component
from ctxport.core.validation.faults import Fault, fault
from ctxport.core.validation.formats import FORMATS, format_faults
from ctxport.core.validation.judging import Schema

_LIBRARY = "validator.js"
_SUMMARIES = ["$ref", "properties", "additionalProperties", "items", "anyOf"]


class _Error(TypedDict):
    keyword: str
    instanceLocation: str
    error: str


def has_validator() -> bool:
    """A build that could not fetch it has an empty file."""
    if win.jsonSchema is None:
        win.importScripts(_LIBRARY)
    return win.jsonSchema is not None


async def pack_schema() -> Schema:
    """Without the validator, the packs that were checked when they were installed stay in use."""
    built = await built_file("pack_schema.json")
    return {
        "parse": lambda text: win.JSON.parse(text),
        "faults_in": lambda pack: _faults(pack, built["schema"]) if has_validator() else [],
        "hooks": built["hooks"],
    }


def _faults(manifest: object, schema: object) -> list[Fault]:
    for name in FORMATS:
        _teach(name)
    errors: list[_Error] = new(win.jsonSchema.Validator, schema, "2020-12", False).validate(manifest).errors
    return [_describe(error, manifest) for error in errors if error["keyword"] not in _SUMMARIES]


def _teach(name: str) -> None:
    win.jsonSchema.format[name] = lambda text: not format_faults("", text, name)


def _describe(error: _Error, value: Any) -> Fault:
    steps = error["instanceLocation"].split("/")[1:]
    keys = [decode_component(step).replace("~1", "/").replace("~0", "~") for step in steps]
    where = ".".join(keys)
    if error["keyword"] == "required":
        return fault(".".join(keys + [_quoted(error)]), "missing")
    if error["keyword"] == "format":
        for key in keys:
            value = value[key]
        return format_faults(where, value, _quoted(error))[0]
    return (
        fault(where, "unknown") if error["keyword"] == "false" else fault(where, "invalid", error["error"].rstrip("."))
    )


def _quoted(error: _Error) -> str:
    """The library names a missing field, or a format, only in its sentence."""
    return error["error"].split('"')[1]


def install() -> None:
    win.addEventListener("install", lambda: has_validator())  # later, a worker can load only what it has loaded here
