"""Which types an expression can have, as far as annotations say so plainly. Where there is doubt, it has none.

Only the package's portable modules are read: mypy checks those, and what they call a list is never a NodeList.
They also run on CPython, so their names and annotations are looked up in the imported module.
"""

import ast
import builtins
import contextlib
import functools
import importlib
import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType, NoneType, UnionType
from typing import Any, Literal, TypeGuard, Union, get_args, get_origin

from typing_extensions import get_type_hints, is_protocol, is_typeddict

from ctxport.locations import PACKAGE

Types = tuple[Any, ...]
"""The members of a union, as `typing` writes them."""
UNKNOWN: Types = ()
SCALARS = {str, int, float, bool}

_PORTABLE = ("core", "bundle", "sites", "history")
_BUILT_IN_GIVES = {
    **dict.fromkeys(["all", "any", "bool", "callable", "isinstance"], bool),
    **{"int": int, "len": int, "list": list, "set": set, "sorted": list, "str": str},
}
_TEXT_GIVES = {
    **dict.fromkeys(["join", "lower", "lstrip", "removeprefix", "removesuffix", "replace", "rstrip", "strip"], str),
    **{"count": int, "endswith": bool, "find": int, "rfind": int, "split": list[str], "startswith": bool},
}


def kind_of(member: Any) -> Any:
    """Without its arguments. A TypedDict is a dict."""
    return dict if is_typeddict(member) else get_origin(member) or member


def kinds_of(types: Types) -> set[Any]:
    return set(map(kind_of, types))


def _union(choices: Iterable[Types]) -> Types:
    every = list(choices)
    return tuple(dict.fromkeys(member for types in every for member in types)) if all(every) else UNKNOWN


def _declared(annotation: Any) -> Types:
    if get_origin(annotation) in (Union, UnionType):
        return _union(map(_declared, get_args(annotation)))
    if get_origin(annotation) is TypeGuard:
        return (bool,)
    if get_origin(annotation) is Literal:
        return _union((type(value),) for value in get_args(annotation))
    kind = kind_of(annotation)
    is_own_class = inspect.isclass(kind) and kind.__module__.startswith("ctxport.") and not is_protocol(kind)
    return (annotation,) if is_own_class or kind in (*SCALARS, NoneType, list, dict, set) else UNKNOWN


@functools.cache
def _hints(owner: Any) -> dict[str, Any]:
    with contextlib.suppress(NameError):  # a name that is imported only for the type checker
        return get_type_hints(owner)
    return {}


def _returned_by(callee: object) -> Types:
    if inspect.isclass(callee):
        return _declared(callee)
    is_plain = inspect.isfunction(callee) and not inspect.iscoroutinefunction(callee)
    return _declared(_hints(callee).get("return")) if is_plain else UNKNOWN


def items_of(types: Types) -> Types:
    """Of a list."""
    return _union(_declared(get_args(one)[0]) if kind_of(one) is list and get_args(one) else UNKNOWN for one in types)


def values_of(types: Types, key: ast.expr) -> Types:
    """Of a dict, under that key."""

    def value(member: Any) -> Types:
        if is_typeddict(member) and isinstance(key, ast.Constant):
            return _declared(_hints(member).get(str(key.value)))
        return _declared(get_args(member)[1]) if get_origin(member) is dict else UNKNOWN

    return _union(map(value, types))


class Scope:
    """A function, with all that is nested in it. A variable has a type only if every value given to that name fits."""

    def __init__(self, module: ModuleType, root: ast.stmt) -> None:
        self._module = module
        self._variables: dict[str, Types] = {}
        nodes = list(ast.walk(root))
        bindings = sorted(self._bindings(nodes), key=lambda binding: binding[0].lineno)
        bound = {node: name for node in nodes if (name := name_bound_by(node))}
        self._own = set(bound.values())
        doubtful = {bound[node] for node in bound.keys() - {target for target, _, _ in bindings}}
        doubtful |= {name for name in self._own if hasattr(module, name) or hasattr(builtins, name)}
        for target, declared, value in bindings:
            if (name := bound[target]) not in doubtful:
                self._variables.setdefault(name, declared or self._given(value))
        while misfits := {
            name
            for target, declared, value in bindings
            if (known := self._variables.get(name := bound[target]))
            and not (declared in (UNKNOWN, known) and (value is None or self._fits(value, known)))
        }:
            self._variables |= dict.fromkeys(misfits, UNKNOWN)

    def _fits(self, value: ast.AST, variable: Types) -> bool:
        """An annotation proves nothing of foreign data, nor of what a list holds that was made from it."""
        types = self._given(value)
        is_empty = isinstance(value, ast.List | ast.Dict) and ast.unparse(value) in ("[]", "{}")
        return bool(types) and set(types) <= (kinds_of(variable) if is_empty else set(variable))

    def _bindings(self, nodes: list[ast.AST]) -> Iterator[tuple[ast.Name | ast.arg, Types, ast.AST | None]]:
        """Each target, with its annotation, and its value or its loop."""
        starred = {node.vararg for node in nodes if isinstance(node, ast.arguments)}  # annotated as one of its items
        for node in nodes:
            match node:
                case ast.arg(annotation=ast.expr() as annotation) if node not in starred:
                    yield node, self._annotated(annotation), None
                case ast.AnnAssign(target=ast.Name() as target, annotation=annotation, value=value):
                    yield target, self._annotated(annotation), value
                case ast.Assign(targets=[ast.Name() as target], value=value):
                    yield target, UNKNOWN, value
                case ast.AugAssign(target=ast.Name() as target):
                    yield target, UNKNOWN, ast.BinOp(target, node.op, node.value)
                case ast.For(target=ast.Name() as target) | ast.comprehension(target=ast.Name() as target):
                    yield target, UNKNOWN, node
                case ast.For(ast.Tuple([ast.Name() as index, ast.Name() as item]), ast.Call(callee, [items])):
                    if ast.unparse(callee) == "enumerate":
                        yield index, UNKNOWN, ast.Constant(0)
                        yield item, UNKNOWN, ast.comprehension(item, items, [], 0)

    def _annotated(self, annotation: ast.expr) -> Types:
        with contextlib.suppress(NameError):
            return _declared(eval(ast.unparse(annotation), vars(self._module)))
        return UNKNOWN

    def _given(self, value: ast.AST | None) -> Types:
        match value:
            case ast.For(iter=looped) | ast.comprehension(iter=looped):
                is_range = isinstance(looped, ast.Call) and ast.unparse(looped.func) == "range"
                return (int,) if is_range else items_of(self.types_of(looped))
            case ast.expr():
                return self.types_of(value)
        return UNKNOWN

    def global_value(self, node: ast.expr) -> object:
        """What a name of the module stands for."""
        return vars(self._module).get(node.id) if isinstance(node, ast.Name) and node.id not in self._own else None

    def types_of(self, node: ast.expr) -> Types:
        match node:
            case ast.Constant(value=value):
                return _declared(type(value))
            case ast.Name(id=name):
                return self._variables.get(name, UNKNOWN) if name in self._own else self._of_global(name)
            case ast.JoinedStr():
                return (str,)
            case ast.Compare() | ast.UnaryOp(op=ast.Not()):
                return (bool,)
            case ast.ListComp(ast.Name(kept), [ast.comprehension(ast.Name(item), items)]) if kept == item:
                return types if kinds_of(types := self.types_of(items)) == {list} else (list,)
            case ast.List() | ast.ListComp():
                return (list,)
            case ast.Dict() | ast.DictComp():
                return (dict,)
            case ast.BoolOp(values=choices):
                return _union(map(self.types_of, choices))
            case ast.IfExp(body=one, orelse=other):
                return _union(map(self.types_of, [one, other]))
            case ast.BinOp(left, ast.Add() | ast.Sub(), right):
                both = _union(map(self.types_of, [left, right]))
                return both if kinds_of(both) in ({str}, {list}, {int}, {float}, {int, float}) else UNKNOWN
            case ast.Subscript(owner, key):
                return _member_of(self.types_of(owner), key)
            case ast.Call():
                return self._of_call(node)
        return UNKNOWN

    def _of_global(self, name: str) -> Types:
        if name in (hints := _hints(self._module)):
            return _declared(hints[name])
        value = vars(self._module).get(name)
        if isinstance(value, list | tuple):  # a tuple is a list in the browser
            return (list[str] if value and all(isinstance(item, str) for item in value) else list,)
        return UNKNOWN if value is None else _declared(type(value))

    def _of_call(self, call: ast.Call) -> Types:
        match call.func:
            case ast.Name(id=name) if name in _BUILT_IN_GIVES and name not in self._own:
                return (_BUILT_IN_GIVES[name],)
            case ast.Attribute(owner, method):
                types = self.types_of(owner)
                if kinds_of(types) == {str}:
                    return _declared(_TEXT_GIVES.get(method))
                if kinds_of(types) == {dict} and method == "get":
                    fallback = self.types_of(call.args[1]) if call.args[1:] else (NoneType,)
                    return _union([values_of(types, call.args[0]), fallback])
                return _union(_returned_by(getattr(member, method, None)) for member in types)
        return _returned_by(self.global_value(call.func))


def _member_of(owner: Types, key: ast.expr) -> Types:
    if kinds_of(owner) == {str} or (kinds_of(owner) == {list} and isinstance(key, ast.Slice)):
        return owner
    return items_of(owner) or values_of(owner, key)


def name_bound_by(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler():
            return node.name or ""
        case ast.alias():
            return node.asname or node.name
    return ""


def is_checked(path: Path) -> bool:
    return any(path.is_relative_to(PACKAGE / folder) for folder in _PORTABLE) and not path.stem.endswith("_browser")


def scopes_in(tree: ast.Module, name: str, path: Path) -> dict[ast.stmt, Scope]:
    """Of each function and method. Ask before the annotations are erased."""
    if not is_checked(path):
        return {}
    members = [member for node in tree.body for member in (node.body if isinstance(node, ast.ClassDef) else [node])]
    functions = [node for node in members if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    return {function: Scope(importlib.import_module(name), function) for function in functions}
