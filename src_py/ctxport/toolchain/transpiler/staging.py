"""Turn source modules into the plainer Python that Transcrypt is given. Imports are left to the linker."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ctxport.locations import own_sites
from ctxport.toolchain.problems import BuildError, place
from ctxport.toolchain.transpiler.erasure import erase_types
from ctxport.toolchain.transpiler.inference import scopes_in
from ctxport.toolchain.transpiler.keywords import Keywords, keywords_in, misplaced
from ctxport.toolchain.transpiler.lowering import lower
from ctxport.toolchain.transpiler.on_demand import load_when_reached
from ctxport.toolchain.transpiler.pruning import keep_only
from ctxport.toolchain.transpiler.refusals import bound_names, find_refusals
from ctxport.toolchain.transpiler.shortcuts import take_shortcuts

_SITES = "ctxport/sites/"


@dataclass(frozen=True)
class Import:
    module: str
    name: str
    alias: str
    line: int


@dataclass(frozen=True)
class Staged:
    name: str
    path: Path
    code: str
    source_lines: dict[int, int]
    """From a line of `code` to the line of `path` that it came from."""
    imports: list[Import]
    passed_on: dict[str, str]
    """The module behind each name that it offers with `import x as x`."""
    defined: set[str]
    """At the top level."""
    bound: set[str]
    """Anywhere."""
    keywords: Keywords


def find_module(name: str, roots: Sequence[Path]) -> Path | None:
    """The module's file. A `_browser` twin takes its place."""
    stem = name.replace(".", "/")
    stems = [root / stem for root in roots]
    if stem.startswith(_SITES):
        stems.append(own_sites() / stem.removeprefix(_SITES))
    candidates = (Path(f"{one}{ending}") for one in stems for ending in ("_browser.py", ".py", "/__init__.py"))
    return next((path for path in candidates if path.is_file()), None)


def _statements(parent: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(parent):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, ast.expr):
            yield from _statements(child)


def _defined(tree: ast.Module) -> set[str]:
    names = set()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            targets = (name for target in node.targets for name in ast.walk(target))
            names |= {name.id for name in targets if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)}
    return names


def parse_source(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_text(encoding="utf-8"))
    except SyntaxError as error:
        raise BuildError(f"{place(path, error.lineno)}: {error.msg}") from None


def _refuse(path: Path, refusals: Iterable[tuple[int, str]]) -> None:
    if found := sorted(set(refusals)):
        raise BuildError(*(f"{place(path, line)}: {fault}" for line, fault in found))


def _stage(name: str, path: Path, roots: Sequence[Path], only: str | None) -> Staged:
    tree = parse_source(path)
    scopes = scopes_in(tree, name, path)
    gone = erase_types(tree, lambda module: parse_source(found) if (found := find_module(module, roots)) else None)
    load_when_reached(tree)
    if only:
        keep_only(tree, only)
    nodes = list(ast.walk(tree))
    defined, bound, keywords = _defined(tree), bound_names(nodes), keywords_in(nodes)
    if only in bound - defined:
        raise BuildError(f"{place(path)}: `{only}` would be missing in the browser; assign it at the top level here")
    _refuse(path, [*gone, *find_refusals(nodes)])
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    aliases = {
        alias: Import(node.module or "", alias.name, alias.asname or alias.name, node.lineno)
        for node in tree.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    imports = [wanted for wanted in aliases.values() if wanted.alias in used]
    passed_on = {alias.name: wanted.module for alias, wanted in aliases.items() if alias.asname == alias.name}
    tree.body = [node for node in tree.body if not isinstance(node, ast.ImportFrom)]
    take_shortcuts(scopes)
    lower(tree)
    code = ast.unparse(tree) + "\n"
    pairs = zip(_statements(ast.parse(code)), _statements(tree), strict=True)
    lines = {new.lineno: old.lineno for new, old in pairs}
    return Staged(name, path, code, lines, imports, passed_on, defined, bound, keywords)


def stage(entries: Iterable[str], roots: Sequence[Path], only: Mapping[str, str] | None = None) -> dict[str, Staged]:
    """The entries and all that they import, each after its imports. `only` has the one name wanted of some modules."""
    staged: dict[str, Staged] = {}

    def visit(name: str, path: Path, trail: list[str]) -> Staged:
        if name not in staged:
            module = _stage(name, path, roots, (only or {}).get(name))
            staged[name] = replace(module, imports=[follow(wanted, path, trail) for wanted in module.imports])
        return staged[name]

    def follow(wanted: Import, path: Path, trail: list[str]) -> Import:
        """The same import, from the module that defines the name."""
        where = place(path, wanted.line)
        source = find_module(wanted.module, roots)
        if source is None:
            raise BuildError(
                f"{where}: `{wanted.name}` from `{wanted.module}` does not exist in the browser; "
                "use it in annotations only, or take it from ctxport.core.runtime.boundary"
            )
        if wanted.module in trail:
            cycle = " -> ".join([*trail, wanted.module])
            raise BuildError(f"{where}: import cycle ({cycle}); move what they share to a module of its own")
        module = visit(wanted.module, source, [*trail, wanted.module])
        if wanted.name in module.defined:
            return wanted
        if wanted.name in module.passed_on:
            return follow(replace(wanted, module=module.passed_on[wanted.name]), path, [*trail, wanted.module])
        raise BuildError(
            f"{where}: {place(source)} defines no `{wanted.name}` at run time; "
            "import it from the module that defines it, and use types in annotations only"
        )

    for entry in entries:
        path = find_module(entry, roots)
        if path is None:
            raise BuildError(f"there is no module {entry}")
        visit(entry, path, [entry])
    for module in staged.values():
        _refuse(module.path, misplaced(module.keywords, [each.keywords for each in staged.values()]))
    return staged
