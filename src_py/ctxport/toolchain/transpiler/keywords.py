"""Keyword arguments reach only keyword-only parameters in the browser, so each call is checked against the program."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

_BUILT_IN = {
    "sorted": {"key", "reverse"},
    "sort": {"key", "reverse"},
    "min": {"key"},
    "max": {"key"},
    "zip": {"strict"},
}


def callee_of(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else ast.unparse(call.func)


def own_keywords(call: ast.Call) -> list[ast.keyword]:
    """Those that are not for a built-in function, which Transcrypt's runtime reads in its own way."""
    return [keyword for keyword in call.keywords if keyword.arg not in _BUILT_IN.get(callee_of(call), ())]


def hidden_by_built_in(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    parameters = function.args.args + function.args.kwonlyargs
    return any(parameter.arg in _BUILT_IN.get(function.name, ()) for parameter in parameters)


@dataclass
class Keywords:
    """Each as `function.parameter`. Types are gone, so all functions of one name count as one."""

    only: set[str] = field(default_factory=set)
    positional: set[str] = field(default_factory=set)
    passed: list[tuple[int, str]] = field(default_factory=list)


def keywords_in(nodes: list[ast.AST]) -> Keywords:
    found = Keywords()
    for name, arguments in _signatures(nodes):
        found.only |= {f"{name}.{argument.arg}" for argument in arguments.kwonlyargs}
        found.positional |= {f"{name}.{argument.arg}" for argument in arguments.args}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        found.passed += [(call.lineno, f"{callee_of(call)}.{keyword.arg}") for keyword in own_keywords(call)]
    return found


def _signatures(nodes: list[ast.AST]) -> Iterator[tuple[str, ast.arguments]]:
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield node.name, node.args
        elif isinstance(node, ast.ClassDef):
            yield from (
                (node.name, m.args) for m in node.body if isinstance(m, ast.FunctionDef) and m.name == "__init__"
            )


def misplaced(module: Keywords, program: list[Keywords]) -> Iterator[tuple[int, str]]:
    for line, name in module.passed:
        if not any(name in each.only for each in program) or any(name in each.positional for each in program):
            function, _, keyword = name.rpartition(".")
            fix = "pass it by position, or put it after a `*` in every function of that name"
            yield line, f"`{keyword}` is not a keyword-only parameter of `{function}`; {fix}"
