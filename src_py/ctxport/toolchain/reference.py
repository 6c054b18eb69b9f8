"""The documentation that is generated from the schema and the manifests."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from typing_extensions import get_type_hints, is_typeddict

from ctxport.core import registry
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import MESSAGES, CtxPortError
from ctxport.core.hooks import AdapterHooks
from ctxport.core.manifest import AdapterManifest, field_types
from ctxport.toolchain.schema import fields_of
from ctxport.toolchain.sites import load_sites

_OFFERED: list[Callable[..., Any]] = [
    ManifestAdapter.can_handle,
    ManifestAdapter.parse,
    ManifestAdapter.fetch_by_id,
    ManifestAdapter.identify,
    registry.register_manifest_adapter,
    registry.register_manifest_adapters,
    registry.register_adapter,
    registry.get_adapter,
    registry.get_registered_manifests,
    registry.find_adapter_by_host_url,
    registry.get_list_item_configs,
    registry.parse_with_adapters,
    registry.clear_adapters,
    registry.manifest_to_site_config,
]
_PLAIN = {str: "text", int: "number", bool: "bool", Any: "any"}
_CONSTRAINED = {
    "Pattern": "regex",
    "CapturePattern": "regex with a group",
    "Positive": "number",
    "Tokens": "integer, 1,000 or more",
    "Slug": "slug",
    "HttpsUrl": "URL",
    "Origin": "origin",
    "PageUrl": "URL",
    "HostPermission": "match pattern",
    "Colour": "colour",
}


def _table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join("| " + " | ".join(_one_line(cell).replace("|", r"\|") for cell in line) + " |" for line in lines)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _notes(kind: Any) -> dict[str, str]:
    """The string under each field of a class."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0]
    return {
        ast.unparse(field.target): ast.literal_eval(note.value)
        for field, note in pairwise(getattr(definition, "body", []))
        if isinstance(field, ast.AnnAssign) and isinstance(note, ast.Expr)
    }


def _type_name(kind: Any, met: list[Any]) -> str:
    """Adds to `met` the schema's classes that it names."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return next(label for name, label in _CONSTRAINED.items() if getattr(field_types, name) == kind)
    if origin is Literal:
        return ", ".join(f"`{value}`" for value in arguments)
    if origin in (list, dict):
        return f"{origin.__name__} of {_type_name(arguments[-1], met)}"
    if is_typeddict(kind):
        met += [] if kind in met else [kind]
        return f"[{kind.__name__}](#{kind.__name__.lower()})"
    return ", ".join(_type_name(member, met) for member in arguments) if arguments else _PLAIN[kind]


def fields() -> str:
    met: list[Any] = [AdapterManifest]
    sections = []
    for kind in met:
        notes, required = _notes(kind), kind.__required_keys__
        rows = [
            [
                f"**`{name}`**" if name in required else f"`{name}`",
                "[error kind](#errors)" if get_args(member) == tuple(MESSAGES) else _type_name(member, met),
                notes.get(name, ""),
            ]
            for name, member in fields_of(kind).items()
        ]
        about = _one_line(kind.__doc__ or "")
        sections += [f"### {kind.__name__}", *([about] if about else []), _table(["Field", "Type", "Meaning"], rows)]
    return "\n\n".join(sections)


def hooks() -> str:
    notes = _notes(AdapterHooks)
    rows = [[f"`{name}`", *notes[name].split(": ", 1)] for name in get_type_hints(AdapterHooks)]
    return _table(["Hook", "Takes", "Gives"], rows)


def functions() -> str:
    rows = []
    for function in _OFFERED:
        given = [one for name, one in inspect.signature(function).parameters.items() if name != "self"]
        names = [one.name if one.default is one.empty else f"{one.name}={one.default!r}" for one in given]
        waits = "await " if inspect.iscoroutinefunction(function) else ""
        name = function.__qualname__.replace("ManifestAdapter", "adapter")
        rows.append([f"`{waits}{name}({', '.join(names)})`", function.__doc__ or ""])
    return _table(["Call", "Meaning"], rows)


def errors() -> str:
    rows = [[f"`{kind}`", f"`{CtxPortError(kind).code}`", message] for kind, message in MESSAGES.items()]
    return _table(["Kind", "Code", "Message"], rows)


def _manifests() -> list[AdapterManifest]:
    return sorted((entry["manifest"] for entry in load_sites().values()), key=lambda one: one["name"].lower())


def sites() -> str:
    rows = []
    for manifest in _manifests():
        meta: Any = manifest.get("meta", {})
        abilities = {
            "copy without opening": "list_item" in manifest["injection"],
            "export and sync": "lists" in manifest,
            "use the site's search": "search" in manifest,
            "download files": "files" in manifest,
        }
        live = f"; the live site, {meta['last_verified']}" if "last_verified" in meta else ""
        further = ", ".join(name for name, has in abilities.items() if has) or "nothing more"
        rows.append([manifest["name"], meta.get("coverage", ""), further, meta.get("tested_against", "Nothing") + live])
    return _table(["Site", "What it copies", "It can also", "What it was tested on"], rows)


def limits() -> str:
    known = {one["name"]: one["meta"].get("known_limitations", []) for one in _manifests() if "meta" in one}
    return _table(["Site", "Known limits"], [[name, " ".join(lines)] for name, lines in known.items() if lines])


_SECTIONS = {section.__name__: section for section in (fields, hooks, functions, errors, sites, limits)}
_MARKED = re.compile(rf"(<!-- ({'|'.join(_SECTIONS)}) -->).*?(<!-- /\2 -->)", re.DOTALL)


def stale_pages(checkout: Path) -> dict[Path, str]:
    """The pages whose text between `<!-- name -->` and `<!-- /name -->` is out of date, with their new text."""
    stale = {}
    for page in [checkout / "README.md", *sorted((checkout / "docs").glob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        fresh = _MARKED.sub(lambda found: f"{found[1]}\n{_SECTIONS[found[2]]()}\n{found[3]}", text)
        if fresh != text:
            stale[page] = fresh
    return stale
