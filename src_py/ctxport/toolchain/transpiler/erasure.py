"""Staging, step one: remove what exists only for the type checker."""

import ast
import re
from collections.abc import Callable, Iterator

_TYPE_FACTORIES = {"TypeVar", "NewType", "ParamSpec", "TypedDict"}
_MARKS = {"final", "override"}
_CLASS_NAME = re.compile(r"_?[A-Z]\w*[a-z]\w*")


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _bare(node: ast.expr) -> ast.expr:
    """Without its type arguments."""
    return node.value if isinstance(node, ast.Subscript) else node


def _base_name(node: ast.expr) -> str:
    return ast.unparse(_bare(node))


def _is_type_alias(node: ast.Assign) -> bool:
    if isinstance(node.value, ast.Call):
        return _base_name(node.value.func) in _TYPE_FACTORIES
    camel_case = _CLASS_NAME.fullmatch(ast.unparse(node.targets[0]))
    return bool(camel_case) and isinstance(node.value, ast.Subscript | ast.BinOp | ast.Name)


class _Eraser(ast.NodeTransformer):
    def __init__(self, is_imported_typed_dict: Callable[[str], bool]) -> None:
        self._is_imported_typed_dict = is_imported_typed_dict
        self.typed_dicts: set[str] = set()
        self.erased: set[str] = set()

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            node.decorator_list = [each for each in node.decorator_list if ast.unparse(each) not in _MARKS]
        super().generic_visit(node)
        if getattr(node, "body", None) == [] and not isinstance(node, ast.Module):
            vars(node)["body"] = [ast.copy_location(ast.Pass(), node)]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if _is_docstring(node) else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.AST]:
        if ast.unparse(node.test) == "TYPE_CHECKING":
            return [kept for statement in node.orelse if (kept := self.visit(statement))]
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        if not _is_type_alias(node):
            return self.generic_visit(node)
        self.erased.add(ast.unparse(node.targets[0]))
        if isinstance(node.value, ast.Call) and _base_name(node.value.func) == "TypedDict":
            self.typed_dicts.add(ast.unparse(node.targets[0]))
        return None

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if ast.unparse(node.annotation) == "TypeAlias":
            self.erased.add(ast.unparse(node.target))
            return None
        if node.value is None:
            return None
        return self.generic_visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST | None:
        bases = set(map(_base_name, node.bases))
        if bases & {"TypedDict", *self.typed_dicts} or any(map(self._is_imported_typed_dict, bases)):
            self.typed_dicts.add(node.name)
        if node.name in self.typed_dicts or "Protocol" in bases:
            self.erased.add(node.name)
            return None
        node.bases = [_bare(base) for base in node.bases if _base_name(base) != "Generic"]
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST | None:
        node.returns = None
        return None if "overload" in map(ast.unparse, node.decorator_list) else self.generic_visit(node)

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST | None:
        return self.visit_FunctionDef(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if _CLASS_NAME.fullmatch(callee := _base_name(node.func)) or callee in ("dict", "list", "set"):
            node.func = _bare(node.func)
        self.generic_visit(node)
        return node.args[1] if isinstance(node.func, ast.Name) and node.func.id == "cast" else node


def erase_types(tree: ast.Module, parse_module: Callable[[str], ast.Module | None]) -> Iterator[tuple[int, str]]:
    """Erases in place. Gives the line of each use that an erased name still has, and its fix."""
    erased = _erase(tree, parse_module).erased
    return (
        (node.lineno, f"`{node.id}` is taken for a type, and is gone at run time; use it in annotations only")
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and node.id in erased
    )


def _erase(tree: ast.Module, parse_module: Callable[[str], ast.Module | None]) -> _Eraser:
    eraser = _Eraser(lambda name: _imports_typed_dict(tree, name, parse_module))
    eraser.visit(tree)
    return eraser


def _imports_typed_dict(tree: ast.Module, name: str, parse_module: Callable[[str], ast.Module | None]) -> bool:
    """Only its base tells a TypedDict from a real class with nothing but declarations in it."""
    for node in (node for node in tree.body if isinstance(node, ast.ImportFrom)):
        for alias in node.names:
            if (alias.asname or alias.name) == name and (source := parse_module(node.module or "")):
                defines = alias.name in _erase(source, parse_module).typed_dicts
                return defines or _imports_typed_dict(source, alias.name, parse_module)
    return False
