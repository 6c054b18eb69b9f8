"""Join transpiled modules into classic scripts.

Scripts of one world share a table of modules, so a script can leave out what an earlier one has loaded.
"""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ctxport.locations import PACKAGE
from ctxport.toolchain.runtime import trim_runtime, words
from ctxport.toolchain.source_maps import Origin
from ctxport.toolchain.staging import Staged, stage
from ctxport.toolchain.transpile import transpile

RUNTIME = "runtime"
_RENAMED = re.compile(
    "arguments|case|clear|copy|deepcopy|default|enumerate|false|fromkeys|get|items|iter|keys|name|new|next|pop|"
    "popitem|replace|reversed|selector|setdefault|sort|split|switch|true|undefined|update|values"
)


@dataclass(frozen=True)
class Linked:
    modules: list[str]
    lines: list[tuple[str, Origin]]
    sources: dict[str, str]

    @property
    def code(self) -> str:
        return "\n".join(text for text, _ in self.lines)


def _in_javascript(name: str) -> str:
    return "py_metatype" if name == "type" else f"py_{name}" if _RENAMED.fullmatch(name) else name


def _binding(key: str, variable: str) -> str:
    return key if key == variable else f"{key}: {variable}"


class Program:
    """The entry modules and all that they import, transpiled once. An entry exports all its public names."""

    def __init__(self, entries: Sequence[str], roots: Sequence[Path] = (PACKAGE.parent,)) -> None:
        self._staged = stage(entries, roots)
        transpiled = transpile(self._staged)
        self._lines = transpiled.modules
        self._words = {name: words("\n".join(text for text, _ in lines)) for name, lines in self._lines.items()}
        self._runtime, self._builtins = trim_runtime(transpiled.runtime, set().union(*self._words.values()))
        self._exports: dict[str, set[str]] = {name: set() for name in self._staged}
        for module in self._staged.values():
            for wanted in module.imports:
                self._exports[wanted.module].add(wanted.name)
        for entry in entries:
            self._exports[entry] |= {name for name in self._staged[entry].defined if not name.startswith("_")}

    def link(self, entries: Iterable[str], loaded: Collection[str] = ()) -> Linked:
        needed = set(entries)
        for name in reversed(self._staged):
            if name in needed:
                needed |= {wanted.module for wanted in self._staged[name].imports}
        linked = Linked([], [], {})
        if RUNTIME not in loaded:
            used = self._builtins & set().union(*self._words.values())
            self._wrap(linked, RUNTIME, [(text, None) for text in self._runtime.split("\n")], sorted(used))
        for name, module in self._staged.items():
            if name in needed and name not in loaded:
                self._add(linked, module)
        return linked

    def _add(self, linked: Linked, module: Staged) -> None:
        own = set(map(_in_javascript, module.defined | {wanted.alias for wanted in module.imports}))
        taken = {RUNTIME: sorted((self._builtins & self._words[module.name]) - own)}
        for wanted in module.imports:
            taken.setdefault(wanted.module, []).append(_binding(wanted.name, _in_javascript(wanted.alias)))
        body: list[tuple[str, Origin]] = [
            (f"const {{{', '.join(names)}}} = modules[{_key(source)}];", None)
            for source, names in taken.items()
            if names
        ]
        source_name = module.path.as_posix().rpartition("/ctxport/")[2]
        body += [(text, (source_name, line)) for text, line in self._lines[module.name]]
        linked.sources[source_name] = module.path.read_text(encoding="utf-8")
        exports = [_binding(name, _in_javascript(name)) for name in sorted(self._exports[module.name])]
        self._wrap(linked, module.name, body, exports)

    @staticmethod
    def _wrap(linked: Linked, name: str, body: list[tuple[str, Origin]], exports: list[str]) -> None:
        linked.modules.append(name)
        linked.lines.append((f"modules[{_key(name)}] ??= (() => {{", None))
        linked.lines.extend(body)
        linked.lines.append((f"return {{{', '.join(exports)}}};}})();", None))


def module_key(name: str) -> str:
    """A module's name in the table, which is `globalThis.ctxport`."""
    return name.removeprefix("ctxport.")


def _key(name: str) -> str:
    return json.dumps(module_key(name))
