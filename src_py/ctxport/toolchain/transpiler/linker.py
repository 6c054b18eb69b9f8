"""Join transpiled modules into classic scripts.

Scripts of one world share a table of modules, so a script can leave out what an earlier one has loaded.
"""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ctxport.locations import PACKAGE
from ctxport.toolchain.transpiler.runtime import trim_runtime, words
from ctxport.toolchain.transpiler.shortening import private_attributes, short_names, shorten
from ctxport.toolchain.transpiler.source_maps import Origin
from ctxport.toolchain.transpiler.staging import Staged, stage
from ctxport.toolchain.transpiler.transpile import transpile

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


class Program:
    """The entry modules and all that they import, transpiled once. An entry exports its public names as they are."""

    def __init__(
        self,
        entries: Sequence[str],
        roots: Sequence[Path] = (PACKAGE.parent,),
        debug: bool = False,
        only: Mapping[str, str] | None = None,
    ) -> None:
        self._debug = debug
        self._staged = stage(entries, roots, only)
        transpiled = transpile(self._staged)
        self._lines = transpiled.modules
        code = {name: "\n".join(text for text, _ in lines) for name, lines in self._lines.items()}
        self._runtime, builtins = trim_runtime(transpiled.runtime, words("\n".join(code.values())))
        self._attributes = short_names(private_attributes("\n".join(code.values())), "$")
        self._imports = {
            name: self._imports_of(module, builtins & words(code[name])) for name, module in self._staged.items()
        }
        # The key that each name is exported under. Every module imports from the runtime, so its keys are shortened.
        self._exports: dict[str, dict[str, str]] = {name: {} for name in [RUNTIME, *self._staged]}
        for imports in self._imports.values():
            for source, name, _ in imports:
                self._exports[source][name] = name
        for entry in entries:
            self._exports[entry] |= {name: name for name in sorted(self._staged[entry].defined) if name[0] != "_"}
        if not debug:
            self._exports[RUNTIME] = short_names(list(self._exports[RUNTIME]))

    @staticmethod
    def _imports_of(module: Staged, builtins: set[str]) -> list[tuple[str, str, str]]:
        """Each as the module it comes from, its name there and its name here."""
        own = set(map(_in_javascript, module.defined | {wanted.alias for wanted in module.imports}))
        from_runtime = [(RUNTIME, name, name) for name in sorted(builtins - own)]
        return from_runtime + [(wanted.module, wanted.name, _in_javascript(wanted.alias)) for wanted in module.imports]

    def link(self, entries: Iterable[str], loaded: Collection[str] = ()) -> Linked:
        needed = set(entries)
        for name in reversed(self._staged):
            if name in needed:
                needed |= {wanted.module for wanted in self._staged[name].imports}
        linked = Linked([], [], {})
        if RUNTIME not in loaded:
            _add(linked, RUNTIME, [*self._runtime.split("\n"), self._return(RUNTIME)], [])
        for name, module in self._staged.items():
            if name in needed and name not in loaded:
                self._add_module(linked, module)
        return linked

    def _return(self, module: str) -> str:
        members = (f"{key}: {_in_javascript(name)}" for name, key in self._exports[module].items())
        return f"return {{{', '.join(members)}}};"

    def _add_module(self, linked: Linked, module: Staged) -> None:
        taken: dict[str, list[str]] = {}
        for source, name, variable in self._imports[module.name]:
            taken.setdefault(source, []).append(f"{self._exports[source][name]}: {variable}")
        heads = (f"{{{', '.join(names)}}} = $[{_key(source)}]" for source, names in taken.items())
        lines = self._lines[module.name]
        code = "\n".join(
            [f"const {', '.join(heads)};" if taken else "", *(text for text, _ in lines), self._return(module.name)]
        )
        source_name = module.path.as_posix().rpartition("/ctxport/")[2]
        origins: list[Origin] = []
        if self._debug:
            linked.sources[source_name] = module.path.read_text(encoding="utf-8")
            origins = [None, *((source_name, line) for _, line in lines)]
        else:
            declared = {
                *map(_in_javascript, module.bound),
                *(variable for _, _, variable in self._imports[module.name]),
            }
            code = shorten(code, declared, self._attributes)
        _add(linked, module.name, code.split("\n"), origins)


def _add(linked: Linked, name: str, body: list[str], origins: list[Origin]) -> None:
    linked.modules.append(name)
    linked.lines.extend([(f"$[{_key(name)}] ??= (() => {{", None), *zip_longest(body, origins), ("})();", None)])


def module_key(name: str) -> str:
    """A module's name in the table, which is `globalThis.ctxport`, and `$` in a script."""
    return name.removeprefix("ctxport.")


def _key(name: str) -> str:
    return json.dumps(module_key(name))
